extends EngineTest
## Rooms, doors and a navmesh from a level with no marks: three rooms of 5 m in a row along x.

var level := Node3D.new()
var graph := RoomGraph.new()
var bakes := 0


func before_each():
	add_child(level)
	graph.baked.connect(func(): bakes += 1)


func after_each():
	if not graph.is_inside_tree():
		graph.free()


func block(least: Vector3, most: Vector3, parent: Node = level) -> StaticBody3D:
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = most - least
	var body := StaticBody3D.new()
	body.position = (least + most) / 2
	body.add_child(collider)
	parent.add_child(body)
	return body


## The room from `x` on, with a doorway in its west wall unless it is the first.
func build_room(x: float, is_last: bool, parent: Node = level):
	block(Vector3(x, -0.5, 0), Vector3(x + 5, 0, 5), parent)
	for z in [0, 4.8]:
		block(Vector3(x, 0, z), Vector3(x + 5, 2.7, z + 0.2), parent)
	block(Vector3(x, 0, 0), Vector3(x + 0.2, 2.7, 2), parent)
	block(Vector3(x, 2.1 if x > 0 else 0.0, 2), Vector3(x + 0.2, 2.7, 2.9), parent)
	block(Vector3(x, 0, 2.9), Vector3(x + 0.2, 2.7, 5), parent)
	if is_last:
		block(Vector3(x + 4.8, 0, 0), Vector3(x + 5, 2.7, 5), parent)


func build():
	for x in [0, 5, 10]:
		build_room(x, x == 10)
	level.add_child(graph)


## Other threads do the work, so game time says nothing of it.
func next_bake() -> bool:
	var before := bakes
	var is_done := func():
		OS.delay_msec(5)
		return bakes > before
	return assert_true(await until(is_done, 200), "the bake ends")


func bake(part: Node = null):
	graph.bake(part)
	await next_bake()


func counts() -> Array:
	return [graph.get_rooms().size(), graph.get_doors().size()]


func room_at(x: float) -> Room3D:
	return graph.get_room_at(level.to_global(Vector3(x, 0.1, 2.5)))


func regions() -> Array:
	return level.find_children("", "NavigationRegion3D", true, false)


func is_hunted_at(x: float) -> bool:
	var player := preload("res://tests/crowd/yard_test.gd").Player3D.new()
	player.add_to_group(&"player")
	player.position = Vector3(x, 0, 1)
	level.add_child(player)
	var stalker: Node3D = load("res://addons/prowl/stalker/stalker.tscn").instantiate()
	stalker.position = Vector3(2, 0, 4)
	level.add_child(stalker)
	var is_struck := func():
		OS.delay_usec(200)
		return not player.wounds.is_empty()
	return await until(is_struck, 60)


func test_a_level_with_only_a_graph_is_baked_and_hunted_in():
	level.rotation.y = 0.6
	graph.bake_door_scene = load("res://addons/prowl/doors/hinged_door.tscn")
	build()
	await next_bake()
	assert_eq(counts(), [3, 2])
	var door: Door = room_at(2).get_doors()[0]
	assert_near(door.global_position, level.to_global(Vector3(5.1, 0, 2.45)), 0.1)
	assert_eq([door.width, door.height, door.kind].map(snappedf.bind(0.01)), [0.9, 2.1, 0.0])
	assert_true(await is_hunted_at(13))
	assert_eq(graph.get_warnings(), PackedStringArray())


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
	var door: Door = load("res://addons/prowl/doors/hinged_door.tscn").instantiate()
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


## A door as a user might make one: a fixed body on a hinge, which a script or a clip turns.
func own_door_scene() -> PackedScene:
	var door := Node3D.new()
	door.set_script(preload("own_door.gd"))
	var hinge := Node3D.new()
	hinge.name = "Hinge"
	door.add_child(hinge)
	block(Vector3(-0.03, 0, 0), Vector3(0.03, 2.1, 0.9), hinge)
	var clip := Animation.new()
	clip.track_set_path(clip.add_track(Animation.TYPE_VALUE), "Hinge:rotation:y")
	clip.track_insert_key(0, 0.0, 0.0)
	clip.track_insert_key(0, 1.0, 1.7)
	var player := AnimationPlayer.new()
	player.name = "Clips"
	player.add_animation_library("", AnimationLibrary.new())
	player.get_animation_library("").add_animation("swing", clip)
	door.add_child(player)
	for part in door.find_children("*", "", true, false):
		part.owner = door
	var scene := PackedScene.new()
	scene.pack(door)
	door.free()
	ResourceSaver.save(scene, "user://own_door.tscn")
	return load("user://own_door.tscn")


func adopt(settings: Dictionary) -> Node3D:
	var controls := DoorControls.new()
	controls.scene = own_door_scene()
	for property in settings:
		controls.set(property, settings[property])
	graph.bake_own_doors = [controls]
	var own: Node3D = controls.scene.instantiate()
	own.position = Vector3(5.1, 0, 2)
	level.add_child(own)
	build()
	await bake()
	return own


func test_the_games_own_door_is_worked_by_its_methods_and_followed():
	var own = await adopt(
		{open_method = "toggle", close_method = "toggle", locked_property = "is_bolted"}
	)
	var door: Door = room_at(2).get_doors()[0]
	assert_eq([counts(), door.get_node(door.adopted)], [[3, 2], own])
	own.toggle()
	await seconds(1.5)
	assert_true(door.is_open(), "the player opened it")
	own.toggle()
	own.is_bolted = true
	await seconds(1.5)
	assert_eq([door.is_open(), door.locked, own.toggles], [false, true, 2])
	door.locked = false
	await frames(2)
	assert_false(own.is_bolted)
	assert_true(await is_hunted_at(13))
	assert_eq(own.toggles, 3)


func test_the_games_own_door_is_worked_by_its_animation():
	var own = await adopt({animation = "swing"})
	assert_true(await is_hunted_at(8))
	assert_near(own.get_node("Hinge").rotation.y, 1.7, 0.01)


func test_a_method_that_the_games_door_lacks_is_named():
	await adopt({open_method = "togle"})
	expect_error("did you mean `toggle`?")
	room_at(2).get_doors()[0].open()
	await frames(3)
