extends "bake_test.gd"


func test_a_level_with_only_a_graph_is_baked_and_hunted_in():
	level.rotation.y = 0.6
	graph.bake_door_scene = HINGED
	build()
	await next_bake()
	assert_eq(counts(), [3, 2])
	var door: Door = room_at(2).get_doors()[0]
	assert_near(door.global_position, level.to_global(Vector3(5.1, 0, 2.45)), 0.1)
	assert_eq([door.width, door.height, door.kind].map(snappedf.bind(0.01)), [0.9, 2.1, 0.0])
	assert_true(await is_hunted_at(13))
	assert_eq(graph.get_warnings(), PackedStringArray())


func test_a_walk_waits_for_a_slow_bake():
	build()
	var body := CharacterBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = CapsuleShape3D.new()
	var mover := NavigationMover3D.new()
	for part in [collider, mover]:
		body.add_child(part)
	body.position = Vector3(2, 1, 2)
	level.add_child(body)
	var endings := []
	mover.arrived.connect(endings.append.bind("arrived"))
	mover.failed.connect(endings.append.bind("failed"))
	mover.move_to(Vector3(4, 0, 2))
	# The bake takes real time, and these game seconds take next to none.
	Engine.time_scale = 12
	await frames(12)
	Engine.time_scale = 1
	if bakes == 0:
		await next_bake()
	await until(func(): return not endings.is_empty(), 20)
	assert_eq(endings, ["arrived"])


func test_csg_a_grid_map_and_a_bare_mesh_are_read():
	var house := CSGBox3D.new()
	house.size = Vector3(10, 3, 5)
	house.position = Vector3(5, 1.3, 2.5)
	for hole in [
		[-2.5, Vector3(4.6, 2.6, 4.6)], [2.5, Vector3(4.6, 2.6, 4.6)], [0, Vector3(1, 2, 1)]
	]:
		var cut := CSGBox3D.new()
		cut.operation = CSGShape3D.OPERATION_SUBTRACTION
		cut.size = hole[1]
		cut.position = Vector3(hole[0], cut.size.y / 2 - 1.3, 0)
		house.add_child(cut)
	house.use_collision = true
	level.add_child(house)
	level.add_child(graph)
	await bake()
	assert_eq(counts(), [2, 1], "CSG")

	var drawn := MeshInstance3D.new()
	drawn.mesh = house.bake_static_mesh()
	drawn.transform = house.transform.translated(Vector3.RIGHT * 20)
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_shapes(0, [house.bake_collision_shape(), Transform3D()])
	grid.cell_size = Vector3(12, 2.6, 6)
	house.free()
	level.add_child(drawn)
	await bake()
	assert_true(counts() == [2, 1] and room_at(22) != null, "a mesh with no collider")

	drawn.free()
	for x in 2:
		grid.set_cell_item(Vector3i(x, 0, 0), 0)
	level.add_child(grid)
	await bake()
	assert_eq(counts(), [4, 2], "a GridMap")


func test_baking_again_keeps_what_was_done_by_hand():
	build()
	await bake()
	var hall := room_at(2)
	hall.name = "Hall"
	hall.safe = true
	var door: Door = hall.get_doors()[0]
	door.locked = true
	room_at(12).get_doors()[0].free()
	var middle := room_at(7)
	middle.height = 2.2
	block(Vector3(0, 0, 0), Vector3(1, 2.7, 5))
	await bake()
	assert_eq([room_at(2), room_at(7), room_at(0.5)], [hall, middle, null])
	assert_eq([hall.name, hall.safe, door.locked], [&"Hall", true, true])
	assert_near(middle.height, 2.2, 0.001)
	assert_eq([counts(), regions().size()], [[3, 1], 1])

	room_at(12).free()
	await bake()
	assert_eq(counts(), [2, 1], "a deleted room stays so")
	for child in graph.get_children():
		child.free()
	await bake()
	assert_eq(counts(), [3, 2], "until all are deleted")


func test_what_was_baked_is_known_again_in_a_saved_scene():
	build()
	await bake()
	for node in level.find_children("*", "", true, false):
		node.owner = level
	var scene := PackedScene.new()
	scene.pack(level)
	ResourceSaver.save(scene, "user://baked.tscn")
	level.free()
	level = (
		ResourceLoader.load("user://baked.tscn", "", ResourceLoader.CACHE_MODE_IGNORE).instantiate()
	)
	graph = level.find_children("", "RoomGraph")[0]
	graph.baked.connect(func(): bakes += 1)
	add_child(level)
	await seconds(1)
	assert_eq([bakes, counts()], [1, [3, 2]])
	block(Vector3(0, 0, 0), Vector3(1, 2.7, 5))
	await bake()
	assert_eq([counts(), room_at(0.5)], [[3, 2], null])


func test_rooms_and_doors_that_are_placed_by_hand_are_left_alone():
	var room := Room3D.new()
	room.size = Vector3(5, 0, 5)
	room.position = Vector3(2.5, 0, 2.5)
	level.add_child(room)
	var door: Door = HINGED.instantiate()
	door.transform = Transform3D(Basis(Vector3.UP, PI / 2), Vector3(10.1, 0, 2.45))
	level.add_child(door)
	build()
	await seconds(1)
	assert_false(bakes > 0 or graph.is_baking(), "it has a room, so it waits to be asked")
	await bake()
	assert_eq([counts(), room_at(2), room_at(12).get_doors()[0]], [[3, 2], room, door])


func test_it_gives_way_to_a_game_that_adds_rooms_later():
	build()
	await next_bake()
	var room := Room3D.new()
	room.size = Vector3(5, 0, 5)
	level.add_child(room)
	await frames(3)
	assert_eq([graph.get_rooms(), graph.get_doors(), regions()], [[room], [], []])


func test_it_gives_way_to_a_navmesh_that_is_baked_later():
	build()
	await next_bake()
	var own := NavigationRegion3D.new()
	own.navigation_mesh = regions()[0].navigation_mesh.duplicate()
	level.add_child(own)
	await seconds(1)
	assert_eq([regions(), counts()], [[own], [3, 2]])


func test_after_an_unasked_bake_it_sleeps_until_a_door_is_marked():
	var idle := get_tree().process_frame.get_connections().size()
	build()
	await next_bake()
	await seconds(2)
	assert_eq(get_tree().process_frame.get_connections().size(), idle)
	var door: Door = HINGED.instantiate()
	door.transform = Transform3D(Basis(Vector3.UP, PI / 2), Vector3(5.1, 0, 2.45))
	level.add_child(door)
	await next_bake()
	assert_eq([counts(), door in graph.get_doors()], [[3, 2], true])


func test_a_bake_that_is_asked_for_takes_over_from_an_unasked_one():
	build()
	await until(graph.is_baking, 1)
	await bake()
	await seconds(1)
	assert_eq([bakes, counts()], [1, [3, 2]])


func test_a_part_is_baked_as_it_streams_in_and_leaves_with_its_rooms():
	var parts := [Node3D.new(), Node3D.new()]
	level.add_child(graph)
	for index in 2:
		build_room(index * 10, false, parts[index])
		build_room(index * 10 + 5, index == 1, parts[index])
	level.add_child(parts[0])
	var end := block(Vector3(10, 0, 0), Vector3(10.2, 2.7, 5))
	await bake(parts[0])
	var first := room_at(2)
	assert_eq(counts(), [2, 1])
	end.free()
	level.add_child(parts[1])
	await bake(parts[1])
	assert_eq([counts(), room_at(2), regions().size()], [[4, 3], first, 2])
	assert_true(await is_hunted_at(18))
	parts[1].free()
	assert_eq(counts(), [2, 1])


func test_an_empty_level_and_a_wrong_scene_are_named():
	level.add_child(graph)
	expect_warning("has nothing to bake")
	await bake()
	expect_error("a scene whose root is a door")
	graph.bake_door_scene = load("res://examples/common/stage.tscn")
