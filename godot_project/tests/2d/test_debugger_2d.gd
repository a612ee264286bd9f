extends "tile_yard.gd"

var overlay := HuntOverlay2D.new()
var guard: CharacterBody2D


func before_each():
	await lay_hall()
	add_player(Vector2(2, 2))
	var text := 'blackboard: {"goal": Position}, root: MoveTo(name: "Errand", target: Var("goal"))'
	guard = add_npc(Vector2(10, 6), text, [SightSensor2D.new(), HearingSensor2D.new()])
	guard.name = "Guard"
	guard.get_node("BehaviourTree").blackboard.set_value(&"goal", tiles.at(Vector2(22, 6)))
	add_child(overlay)


func corners() -> Array:
	return overlay.get_child(0, true).mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX]


func is_drawn_near(point: Vector2) -> bool:
	return corners().any(func(corner): return corner.distance_to(point) < 16)


func test_the_overlay_draws_the_cone_the_route_and_noises_in_pixels():
	await frames(10)
	var hall := Rect2(tiles.at(Vector2(9, 0.3)), Vector2(16, 12.4) * METRE).grow(METRE / 2)
	assert_true(corners().all(hall.has_point))
	assert_true(is_drawn_near(tiles.at(Vector2(24.5, 12.5))))
	overlay.show_sight = false
	HearingSensor2D.make_noise(player, 3.0)
	await frames(2)
	assert_true(is_drawn_near(tiles.at(Vector2(22, 6))) and is_drawn_near(tiles.at(Vector2(5, 2))))
	assert_false(is_drawn_near(tiles.at(Vector2(24.5, 12.5))))


func test_a_caption_keeps_its_size_under_a_zoom():
	var camera := Camera2D.new()
	camera.zoom = Vector2(4, 4)
	add_child(camera)
	await frames(10)
	var caption: Label = overlay.get_child(0, true).get_child(0)
	assert_eq(caption.text.strip_edges(), "Guard\nErrand")
	assert_near(caption.get_global_transform_with_canvas().get_scale(), Vector2.ONE, 0.001)
	assert_near(caption.get_global_rect().get_center(), guard.position, METRE)


func test_the_panels_list_agents_from_the_screens_middle_and_edit_pixels():
	var near := add_npc(Vector2(20, 11), "root: Idle()")
	near.name = "Near"
	var camera := Camera2D.new()
	camera.position = near.position
	add_child(camera)
	var monitor := BehaviourMonitor.new()
	monitor.agent = guard
	monitor.size = Vector2(1200, 700)
	add_child(monitor)
	await frames(7)
	var client = monitor.get_child(0, true).client
	var goal := func():
		return client.reader.get_keys().filter(func(it): return it.name == "goal")[0]
	assert_eq(goal.call().value, "(720, 208)")
	client.edit(goal.call(), "(100, 90)")
	await frames(7)
	assert_eq(key_of(guard, &"goal"), Vector2(100, 90))
	var listed := []
	client.agents_found.connect(func(answer): listed.assign(answer.listed))
	client.search("")
	await frames(7)
	assert_eq(listed.map(func(agent): return agent.name), ["Near", "Guard"])
	assert_near(listed[0].distance, 0.0, 0.01)
