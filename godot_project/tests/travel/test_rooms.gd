extends EngineTest

const FloorPlan := preload("floor_plan.gd")

var plan: FloorPlan


func before_each():
	plan = FloorPlan.new()
	add_child(plan)


func room_with(piece: Node3D, at: Vector3) -> Room3D:
	var room := Room3D.new()
	room.position = at
	room.add_child(piece)
	plan.add_child(room)
	return room


func slab(size: Vector3) -> MeshInstance3D:
	var piece := MeshInstance3D.new()
	piece.mesh = BoxMesh.new()
	piece.mesh.size = size
	return piece


func test_doors_link_themselves_and_routes_avoid_locks():
	var doors := plan.grid(2, 2, [[0, 1], [0, 2], [2, 3], [1, 3]])
	var rooms := plan.rooms
	assert_eq([doors[0].get_front_room(), doors[0].get_back_room()], [rooms[0], rooms[1]])
	assert_eq(rooms[0].get_neighbours(), [rooms[1], rooms[2]])
	assert_eq(rooms[0].get_doors(), [doors[0], doors[1]])
	assert_eq(plan.graph.find_route(rooms[0], rooms[1]), [doors[0]])
	doors[0].locked = true
	assert_eq(plan.graph.find_route(rooms[0], rooms[1]), [doors[1], doors[2], doors[3]])
	doors[2].locked = true
	assert_eq(plan.graph.find_route(rooms[0], rooms[1]), [])


func test_a_door_may_lead_outside():
	var doors := plan.grid(2, 1, [[0, 1]])
	var front := plan.door(Vector3(-4, 0, 0), Vector3.LEFT)
	assert_eq(front.get_front_room(), null)
	assert_eq(plan.graph.find_route(null, plan.rooms[1]), [front, doors[0]])
	assert_near(front.get_entry_point(Vector3(-9, 0, 3)), Vector3(-5.2, 0, 0), 0.001)


func test_a_travellers_route_heeds_keys_bars_and_safe_rooms():
	var doors := plan.grid(2, 1, [[0, 1]])
	var agent := plan.body(Vector3.ZERO)
	var route := func(): return plan.graph.find_route(plan.rooms[0], plan.rooms[1], agent)
	doors[0].locked = true
	doors[0].key_group = &"brass_key"
	assert_eq(route.call(), [])
	agent.add_to_group(&"brass_key")
	assert_eq(route.call(), doors)
	plan.rooms[1].safe = true
	assert_eq(route.call(), [])
	plan.rooms[1].safe = false
	doors[0].barred_groups = ["brass_key"]
	assert_eq(route.call(), [])


func test_routes_by_doors_or_by_distance():
	var doors := plan.grid(4, 1, [[0, 1], [1, 2], [2, 3]])
	var outer := [
		plan.door(Vector3(-4, 0, 0), Vector3.LEFT), plan.door(Vector3(28, 0, 0), Vector3.LEFT)
	]
	assert_eq(plan.graph.find_route(plan.rooms[0], plan.rooms[3]), outer)
	plan.graph.route_mode = RoomGraph.ROUTE_DISTANCE
	assert_eq(plan.graph.find_route(plan.rooms[0], plan.rooms[3]), doors)


func test_floors_of_every_source():
	plan.grid(0, 0, [])
	var csg := CSGCylinder3D.new()
	csg.radius = 2
	csg.height = 0.2
	var area := Area3D.new()
	area.add_child(FloorPlan.collider(FloorPlan.box(Vector3(4, 3, 4)), Vector3.UP * 1.5))
	var solid := StaticBody3D.new()
	solid.add_child(FloorPlan.collider(FloorPlan.box(Vector3(4, 0.2, 4))))
	var rooms := []
	for piece in [slab(Vector3(4, 0.2, 4)), csg, area, solid, Node3D.new()]:
		rooms.append(room_with(piece, Vector3.RIGHT * 10 * rooms.size()))
	rooms[-1].size = Vector3(4, 3, 4)
	await frames(2)
	for room in rooms:
		assert_eq(plan.graph.get_room_at(room.position + Vector3(1.5, 1, 0)), room)
		for away in [Vector3(2.5, 1, 0), Vector3.DOWN, Vector3.UP * 5]:
			assert_eq(plan.graph.get_room_at(room.position + away), null)
	assert_eq(plan.graph.get_room_at(Vector3(11.9, 1, 1.9)), null, "the CSG floor is round")


func test_rooms_share_a_grid_map():
	plan.grid(0, 0, [])
	var map := GridMap.new()
	map.mesh_library = MeshLibrary.new()
	map.cell_center_y = false
	for item in 2:
		map.mesh_library.create_item(item)
		map.mesh_library.set_item_mesh(item, PlaneMesh.new())
	for x in 5:
		map.set_cell_item(Vector3i(x, 0, 0), 1 if x == 4 else 0)
	plan.add_child(map)
	var rooms := []
	for cells in [AABB(Vector3.ZERO, Vector3(2, 1, 1)), AABB(Vector3(2, 0, 0), Vector3(3, 1, 1))]:
		rooms.append(room_with(Node3D.new(), Vector3.ZERO))
		rooms[-1].floors = [map] as Array[Node3D]
		rooms[-1].grid_cells = cells
		rooms[-1].grid_items = [0]
	var found := range(5).map(func(x): return plan.graph.get_room_at(Vector3(x * 2 + 1, 1, 1)))
	assert_eq(found, [rooms[0], rooms[0], rooms[1], rooms[1], null])


func test_a_ceiling_is_not_a_floor():
	plan.grid(0, 0, [])
	var room := room_with(slab(Vector3(4, 0.2, 4)), Vector3.ZERO)
	room.add_child(slab(Vector3(4, 0.2, 4)))
	room.get_child(1).position.y = 4
	assert_eq(plan.graph.get_room_at(Vector3.UP), room)
	assert_eq(plan.graph.get_room_at(Vector3.UP * 5), null)


func test_a_threshold_is_stable():
	plan.grid(2, 1, [[0, 1]])
	assert_eq(plan.graph.get_room_at(Vector3(4.1, 0, 0)), plan.rooms[1])
	assert_eq(plan.graph.get_room_at(Vector3(4.1, 0, 0), plan.rooms[0]), plan.rooms[0])
	assert_eq(plan.graph.get_room_at(Vector3(4.4, 0, 0), plan.rooms[0]), plan.rooms[1])


func test_linking_keeps_up_with_changes():
	var door := plan.grid(3, 1, [[0, 1]])[0]
	assert_eq(door.get_back_room(), plan.rooms[1])
	door.position.x += 8
	await frames(2)
	assert_eq(door.get_back_room(), plan.rooms[2])
	plan.rooms[2].free()
	assert_eq(door.get_back_room(), null)
	plan.rooms[1].floors[0].free()
	plan.graph.relink()
	assert_eq(door.get_front_room(), null)


func test_worlds_do_not_share_rooms():
	plan.grid(1, 1, [])
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	var other := FloorPlan.new()
	viewport.add_child(other)
	add_child(viewport)
	other.grid(2, 1, [])
	assert_eq(plan.graph.get_rooms(), plan.rooms)
	assert_eq(other.graph.get_room_at(Vector3.ZERO), other.rooms[0])


func test_warnings_name_each_fault():
	var doors := plan.grid(3, 1, [[0, 1]], "double_door")
	plan.door(Vector3(0, 0, 2), Vector3.BACK).name = "Stray"
	plan.rooms[2].add_child(Room3D.new(), true)
	plan.bake(true)
	await plan.synced()
	var expected := ["Room2: This room is unreachable", "Room3D: This room has no floor"]
	assert_warnings(expected + ["Stray: This door is unlinked"])
	plan.get_node("Stray").free()
	plan.body(Vector3.ZERO, 0.9).add_child(NavigationMover3D.new())
	assert_warnings(expected + ["m wide, which seals it"])


func test_floor_that_nobody_fits_is_named():
	plan.grid(3, 1, [[0, 1], [1, 2]])
	plan.block(Vector3(13.1, 1.5, 0), Vector3(0.2, 3, 8))
	plan.block(Vector3(13.9, 1.5, 0), Vector3(0.2, 3, 8))
	for side in [-1, 1]:
		plan.block(Vector3(8, 1.5, side * 2.1), Vector3(2, 3, 3.8))
	plan.bake()
	await plan.synced()
	await frames(2)
	assert_warnings(["Room1: No navmesh leads from Door0 to Door1", "back is off the navmesh"])
	assert_true("widen the way" in plan.graph.get_warnings()[0])


func test_the_sample_level_has_no_warnings():
	var level: Node3D = load("res://game/level/harrow_house.tscn").instantiate()
	plan.add_child(level)
	plan.region = level.get_node("Navigation")
	plan.graph = level.get_node("%RoomGraph")
	await plan.synced()
	await frames(2)
	assert_warnings([])


func test_nodes_outside_the_scene_answer_harmlessly():
	expect_error("to be in the scene tree", 2)
	var nodes := [RoomGraph.new(), Room3D.new(), Door.new()]
	assert_eq(nodes[0].get_room_at(Vector3.ZERO), null)
	assert_eq(nodes[0].find_route(nodes[1], null), [])
	assert_eq(nodes[0].get_warnings(), PackedStringArray())
	assert_eq(nodes[1].get_doors(), [])
	assert_true(nodes[2].open())
	expect_error("width must be")
	nodes[2].width = NAN
	expect_error("a living Node or null")
	nodes[2].open("me")
	for node in nodes:
		node.free()


func assert_warnings(expected: Array):
	var warnings := plan.graph.get_warnings()
	if assert_eq(warnings.size(), expected.size(), "\n".join(warnings)):
		for index in expected.size():
			assert_true(expected[index] in warnings[index], warnings[index])
