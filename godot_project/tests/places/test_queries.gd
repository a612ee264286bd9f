extends "arena.gd"

const START = Vector3(15.5, 0, 14)

var player: Dummy


func start():
	await super()
	player = add_player(Vector3(0, -50, 0))


func labels(overlay: HuntOverlay3D) -> Array:
	var shown := overlay.get_child(0, true).get_children().filter(func(label): return label.visible)
	return shown.map(func(label): return label.text.strip_edges())


func test_cover_is_behind_the_nearest_wall_that_is_high_enough_and_is_drawn():
	await start()
	var overlay := HuntOverlay3D.new()
	add_child(overlay)
	var npc := add_npc(START, Vector3.BACK, once("take_cover"))
	assert_true(await until(func(): return runs(npc, "Travel"), 2))
	await frames(2)
	assert_true(labels(overlay).any(func(text): return text.is_valid_float()))
	await until_done(npc)
	assert_false(is_exposed(npc))
	assert_near(npc.position, Vector3(11.8, 0, 15.3), 1.2)
	assert_near(-npc.basis.z, npc.position.direction_to(THREAT), 0.2, "he faces the threat")


func test_a_player_in_the_line_changes_no_query():
	await start()
	var chosen := []
	for place in [Vector3(0, -50, 0), Vector3(15.1, 0, 5.6)]:
		player.position = place
		var npc := add_npc(START, Vector3.BACK, once("take_cover"))
		await until(func(): return runs(npc, "Travel"), 2)
		chosen.append(key_of(npc, "chosen_position"))
		npc.free()
	assert_ne(chosen[0], null)
	assert_eq(chosen[0], chosen[1])


func test_two_take_different_cover():
	await start()
	var npcs := [0, 1].map(
		func(x): return add_npc(START + Vector3.RIGHT * x, Vector3.BACK, once("take_cover"))
	)
	for npc in npcs:
		await until_done(npc)
		assert_false(is_exposed(npc))
	var chosen := npcs.map(func(npc): return key_of(npc, "chosen_position"))
	assert_true(chosen[0].distance_to(chosen[1]) >= 1.2, str(chosen))


func test_a_distance_is_kept_with_a_line_of_fire():
	await start()
	for from in [Vector3(14, 0, 7), Vector3(10.5, 0, 18)]:
		var npc := add_npc(from, Vector3.BACK, once("keep_distance"))
		await until_done(npc)
		assert_near(npc.position.distance_to(THREAT), 9.0, 0.5)
		assert_true(is_exposed(npc) and npc.position.z > 9, str(npc.position))
		npc.free()


func test_a_flank_is_to_one_side_and_a_save_in_mid_query_ends_the_same_way():
	await start()
	var npc := add_npc(START, Vector3.BACK, once("flank"))
	assert_true(await until(func(): return runs(npc, "ByWalk"), 2))
	var saved := BehaviourServer.save_state(level)
	await until_done(npc)
	var chosen: Vector3 = key_of(npc, "chosen_position")
	assert_near(rad_to_deg((START - THREAT).angle_to(npc.position - THREAT)), 90.0, 40.0)
	assert_true(is_exposed(npc))
	assert_eq(BehaviourServer.load_state(level, saved), OK)
	assert_false(runs(npc, "Done"))
	await until_done(npc)
	assert_eq(key_of(npc, "chosen_position"), chosen)


func test_the_manuals_query_weighs_pickups_and_skips_one_that_is_out_of_reach():
	await start()
	var script := GDScript.new()
	script.source_code = "extends Node3D\nvar rounds := 0"
	script.reload()
	var stock := {Vector3(15, 0, 15): 0, Vector3(18, 0, 14): 5, Vector3(15, 0, 17): 30}
	stock[Vector3(15, 6, 14)] = 99
	for place in stock:
		var pickup: Node3D = script.new()
		pickup.position = place
		pickup.rounds = stock[place]
		pickup.add_to_group("ammo")
		level.add_child(pickup)
	var text: String = preload("../manual/pages.gd").blocks("docs/position-queries.md", "ron")[1]
	var npc := add_npc(START, Vector3.BACK, text.replace("weight: 2", "weight: 0.1"))
	assert_true(await until(func(): return npc.position.distance_to(Vector3(15, 0, 17)) < 0.6, 5))


func test_an_area_is_kept_out_of():
	await start()
	var fire := Area3D.new()
	fire.collision_layer = 4
	fire.position = START
	fire.add_child(CollisionShape3D.new())
	fire.get_child(0).shape = SphereShape3D.new()
	fire.get_child(0).shape.radius = 3
	level.add_child(fire)
	await frames(2)
	var steps := "GridPoints(spacing: 0.5, radius: 5), ByOverlap(layers: 4), ByDistance(prefer: Low)"
	var text := 'Tree(blackboard: {"to": Vector3}, root: FindPosition(into: "to", children: [%s]))'
	var npc := add_npc(START, Vector3.BACK, text % steps)
	assert_true(await until(func(): return tree_of(npc).blackboard.has_value("to"), 2))
	assert_near(key_of(npc, "to").distance_to(START), 3.45, 0.15)
