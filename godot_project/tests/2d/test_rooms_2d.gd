extends "tile_house.gd"
## Rooms and doors in 2D, and those who travel and hunt through them.

const HONEST := """version: 1, units: Metres,
	root: Subtree(tree: "res://addons/prowl/trees/stalker_honest.bt.ron")"""


func is_blocked(index: int, way: Vector2) -> bool:
	var at := tiles.at(DOORWAYS[index])
	var ray := PhysicsRayQueryParameters2D.create(at - way * 40, at + way * 40)
	return not tiles.get_world_2d().direct_space_state.intersect_ray(ray).is_empty()


func test_a_room_is_the_first_floor_that_it_has():
	await lay(HOUSE)
	var rooms := MIDDLES.map(func(_cell): return Room2D.new())
	rooms[0].position = tiles.at(Vector2(3.5, 3))
	rooms[0].size = Vector2(6, 5) * METRE
	rooms[1].floors = [tiles] as Array[Node2D]
	rooms[1].grid_cells = Rect2i(8, 1, 6, 5)
	var ring := [Vector2(0.5, 6.5), Vector2(6.5, 6.5), Vector2(6.5, 11.5), Vector2(0.5, 11.5)]
	rooms[2].outlines = [PackedVector2Array(ring.map(tiles.at))] as Array[PackedVector2Array]
	var drawn := Polygon2D.new()
	drawn.polygon = ring.map(tiles.at)
	drawn.position.x = 7 * METRE
	rooms[3].add_child(drawn)
	rooms.map(add_child)
	add_graph()
	await frames(3)
	assert_eq(range(4).map(room), rooms)
	assert_eq(rooms[0].get_neighbours().size(), 2, "the navigation joins them with no door")
	assert_eq(graph.get_room_at(Vector2(-50, -50)), null)
	assert_eq(graph.get_warnings(), PackedStringArray())
	var stray := Door2D.new()
	stray.name = "Stray"
	stray.position = tiles.at(MIDDLES[0])
	add_child(stray)
	assert_true("X axis" in graph.get_warnings()[0])
	assert_true("Stray: This door has nothing to move" in graph.get_warnings()[1])
	stray.kind = Door2D.KIND_ARCHWAY
	assert_eq(graph.get_warnings().size(), 1)


func test_a_level_that_moves_keeps_its_rooms_and_a_wall_that_falls_joins_two():
	await build()
	var before := range(4).map(room)
	var walls := [Vector2i(7, 1), Vector2i(7, 2)]
	for _frame in 40:
		tiles.position.x += 5
		graph.position.x += 5
		await frames(1)
		assert_eq(range(4).map(room), before)
	door(0).free()
	tiles.set_cell(Vector2i(7, 3), 0, Tiles.WALL)
	var are_joined := func(wanted: bool):
		OS.delay_msec(2)
		return (before[1] in before[0].get_neighbours()) == wanted
	assert_true(await until(are_joined.bind(false), 60))
	walls.map(func(cell): tiles.set_cell(cell, 0, Tiles.FLOOR))
	assert_true(await until(are_joined.bind(true), 60))


func test_each_kind_of_door_fits_blocks_opens_and_shuts_itself():
	for scene in ["hinged", "sliding", "double"]:
		await build(scene)
		var heard := []
		door(0).opened.connect(heard.append.bind("opened"))
		door(0).closed.connect(heard.append.bind("closed"))
		for aside in [-15, 1, 15]:
			var at := tiles.at(DOORWAYS[0]) + Vector2(0, aside)
			var query := PhysicsPointQueryParameters2D.new()
			query.position = at
			assert_eq(tiles.get_world_2d().direct_space_state.intersect_point(query).size(), 1)
		assert_true(door(0).open())
		await seconds(1)
		assert_false(is_blocked(0, Vector2.RIGHT), scene)
		await seconds(4)
		assert_true(is_blocked(0, Vector2.RIGHT), scene)
		assert_eq(heard, ["opened", "closed"])
		graph.free()
		tiles.free()


func test_a_door_swings_away_from_its_user_and_never_shuts_on_him():
	await build()
	for side in [-1, 1]:
		add_player(DOORWAYS[0] + Vector2(side * 1.5, 0))
		assert_near(door(0).get_entry_point(player.position).x, 240 + side * 38.4, 0.5)
		door(0).open(player)
		await seconds(1)
		var leaf: Node2D = door(0).get_node("Leaf/Shape")
		assert_near(leaf.global_position.x, 240.0 - side * 16, 1)
		player.position = tiles.at(DOORWAYS[0])
		await seconds(5)
		assert_eq(door(0).get_openness(), 1.0)
		player.free()
		assert_true(await until(func(): return door(0).get_openness() == 0))


func test_a_door_that_stands_open_sleeps_until_an_agent_comes_or_it_is_changed():
	await build()
	var leaf: AnimatableBody2D = door(0).get_node("Leaf")
	door(0).close_after = 0
	door(0).open()
	await seconds(1)
	assert_false(door(0).is_physics_processing_internal())
	door(0).open_layer = 8
	await frames(2)
	assert_eq(leaf.collision_layer, 9)
	var npc := add_npc(Vector2(1, 11), "root: Idle()", [NavigationMover2D.new()])
	await frames(2)
	assert_false(door(0).is_physics_processing_internal())
	npc.position = leaf.get_node("Shape").global_position
	await frames(3)
	assert_eq(leaf.collision_layer, 8, "it gives way")
	npc.free()
	await seconds(2)
	assert_eq([leaf.collision_layer, door(0).is_physics_processing_internal()], [9, false])
	door(0).close()
	assert_true(await until(func(): return door(0).get_openness() == 0))


func test_a_shut_door_stops_sight_and_muffles_sound():
	await build()
	add_player(Vector2(9, 3))
	var eyes := SightSensor2D.new()
	var ears := HearingSensor2D.new()
	var npc := add_npc(Vector2(5, 3), "root: Idle()", [eyes, ears])
	var heard := []
	ears.noise_heard.connect(func(_at, _loudness, _source, doorway): heard.append(doorway))
	for is_open in [false, true]:
		await seconds(2)
		HearingSensor2D.make_noise(player, 8)
		await seconds(0.3)
		assert_eq(key_of(npc, &"sees_target") == true, is_open)
		assert_eq(heard, [door(0)] if is_open else [])
		door(0).open()


func test_a_traveller_opens_doors_and_goes_round_a_locked_one():
	for is_isometric in [false, true]:
		await build("hinged", is_isometric)
		var crossed := []
		for index in 4:
			door(index).crossed.connect(func(_by): crossed.append(index))
		door(0).locked = true
		assert_eq(graph.find_route(room(0), room(1)), [door(1), door(3), door(2)])
		var npc := send(MIDDLES[0], room(1))
		assert_eq(await result_of(npc, 40), true)
		assert_eq(crossed, [1, 3, 2])
		assert_eq(graph.get_room_at(npc.position), room(1))
		for node in [npc, graph, tiles]:
			node.free()


func test_travellers_queue_from_both_sides():
	await build()
	var results := []
	for row in [1, 3, 5]:
		for ends in [[2, 12], [12, 2]]:
			var npc := send(
				Vector2(ends[0] + signi(7 - ends[0]) * 2, row), tiles.at(Vector2(ends[1], row))
			)
			var tree: BehaviourTree = npc.get_node("BehaviourTree")
			tree.finished.connect(results.append, CONNECT_ONE_SHOT)
	await until(func(): return results.size() == 6, 60)
	assert_eq(results, [true, true, true, true, true, true])


func test_a_safe_room_is_banged_at_and_not_entered():
	await build()
	room(1).safe = true
	var bangs := []
	door(0).banged.connect(bangs.append.bind(1))
	var npc := send(MIDDLES[0], tiles.at(MIDDLES[1]))
	assert_eq(await result_of(npc, 30), false)
	assert_false(bangs.is_empty())
	assert_eq(graph.get_room_at(npc.position), room(0))


func test_doors_are_saved_with_the_scene_and_found_again_when_renamed():
	await build()
	door(0).locked = true
	door(1).close_after = 0
	door(1).open()
	await seconds(1)
	var saved := BehaviourServer.save_state(self)
	door(0).locked = false
	door(0).name = "North"
	door(1).close()
	await seconds(1)
	assert_eq(BehaviourServer.load_state(self, saved), OK)
	await frames(2)
	assert_eq([door(0).locked, door(1).get_openness(), door(2).locked], [true, 1.0, false])
	assert_false(is_blocked(1, Vector2.DOWN))


func test_beliefs_are_in_pixels_and_lead_a_hunter_to_one_who_hides():
	await build()
	add_player(Vector2(13, 11))
	var marker := add_marker("Nook", Vector2(1, 11))
	marker.add_to_group(&"search_spot")
	var beliefs := HuntBeliefs.new()
	var npc := add_npc(MIDDLES[0], HONEST, [SightSensor2D.new(), NpcVitals.new(), beliefs])
	var marked := beliefs.get_spots().filter(func(spot): return spot.marked)
	assert_eq(
		marked.map(func(spot): return [spot.position, spot.room]), [[marker.position, room(2)]]
	)
	beliefs.suspect(tiles.at(MIDDLES[1]), 0.9)
	assert_true(beliefs.get_room_beliefs()[room(1)] > 0.9)
	assert_true(await until(func(): return graph.get_room_at(npc.position) == room(1), 20))
	assert_true(await until(func(): return player.damage > 0, 120))


func test_a_director_feels_nearness_and_gives_hints():
	await build()
	add_player(MIDDLES[3])
	var director := HuntDirector.new()
	var beliefs := HuntBeliefs.new()
	director.near_distance = 6
	director.hint_time = 2
	var hints := []
	director.hint_given.connect(hints.append)
	var npc := add_npc(MIDDLES[0], "root: Idle()", [SightSensor2D.new(), beliefs, director])
	assert_true(await until(func(): return not hints.is_empty()))
	assert_true(hints[0] in [room(1), room(2), room(3)])
	assert_true(beliefs.get_room_beliefs()[hints[0]] > 0.6)
	assert_eq(director.get_menace(), 0.0)
	player.position = npc.position + Vector2(-60, 0)
	await seconds(3)
	assert_true(director.get_menace() > 0)


func test_a_node_of_the_wrong_dimension_is_named():
	var levels := [Node2D.new(), Node3D.new()]
	levels.map(add_child)
	for pair in [
		[Door.new(), Door2D.new()],
		[Room3D.new(), Room2D.new()],
		[RoomGraph.new(), RoomGraph2D.new()]
	]:
		for index in 2:
			expect_error("use a %s instead" % pair[1 - index].get_class())
			levels[index].add_child(pair[index])
	assert_true("use a RoomGraph2D" in levels[0].get_child(2).get_warnings()[0])
