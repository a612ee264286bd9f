extends "travel_test.gd"
## Changes to a building that is large enough to be mended piece by piece.

const SIDE := 6


func before_each():
	super()
	var joins := []
	for room in SIDE * SIDE:
		if room % SIDE < SIDE - 1:
			joins.append([room, room + 1])
		if room < SIDE * (SIDE - 1):
			joins.append([room, room + SIDE])
	await build(SIDE, SIDE, joins, true)
	await frames(2)


func chance_in(beliefs: HuntBeliefs, room: int) -> float:
	return beliefs.get_room_beliefs().get(plan.rooms[room], 0.0)


func add_hunter(room: int) -> HuntBeliefs:
	var beliefs := HuntBeliefs.new()
	plan.body(plan.rooms[room].position).add_child(beliefs)
	return beliefs


func test_a_room_that_leaves_and_returns_is_relinked_and_searched():
	var beliefs := add_hunter(35)
	beliefs.target_speed = 0
	beliefs.suspect(plan.rooms[30].position, 0.9)
	var spots := beliefs.get_spots().size()
	var room := plan.rooms[7]
	var own := room.get_doors()
	var parent := room.get_parent()
	parent.remove_child(room)
	await seconds(0.5)
	assert_eq(plan.graph.get_rooms().size(), 35)
	assert_eq(plan.graph.get_room_at(room.position), null)
	assert_true(own.all(func(door): return not door.get_front_room() or not door.get_back_room()))
	assert_eq(chance_in(beliefs, 7), 0.0)
	parent.add_child(room)
	await seconds(0.5)
	assert_eq(room.get_neighbours().size(), 4)
	assert_true(chance_in(beliefs, 7) > 0.01 and chance_in(beliefs, 30) > 0.8)
	assert_eq(beliefs.get_spots().size(), spots)
	assert_eq(plan.graph.get_warnings(), PackedStringArray())
	assert_eq(await result_of(send(Vector3.ZERO, room), 30), true)


func test_a_door_that_goes_leaves_an_open_way_and_one_that_moves_is_followed():
	var place := doors[0].position
	doors[0].position = plan.rooms[0].position
	await frames(1)
	assert_true("unlinked" in str(plan.graph.get_warnings()))
	doors[0].name = "Stray"
	assert_true("Stray: This door is unlinked" in str(plan.graph.get_warnings()))
	await seconds(1)
	assert_true(plan.rooms[1] in plan.rooms[0].get_neighbours())
	assert_eq(plan.graph.find_route(plan.rooms[0], plan.rooms[1]), [])
	doors[0].position = place
	await seconds(1)
	assert_eq(plan.graph.find_route(plan.rooms[0], plan.rooms[1]), [doors[0]])
	assert_eq(plan.graph.get_warnings(), PackedStringArray())


func test_a_link_and_a_wing_with_a_region_of_its_own_are_taken_in():
	var wing := Room3D.new()
	wing.size = Vector3(6, 0, 6)
	wing.position.x = -9
	var region := NavigationRegion3D.new()
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.vertices = [
		Vector3(-3, 0, -3), Vector3(3, 0, -3), Vector3(3, 0, 3), Vector3(-3, 0, 3)
	]
	region.navigation_mesh.add_polygon([0, 1, 2, 3])
	wing.add_child(region)
	var link := NavigationLink3D.new()
	link.start_position.x = 2
	link.end_position.x = 7
	wing.add_child(link)
	plan.add_child(wing)
	var has_neighbours := func(wanted: Array):
		OS.delay_msec(2)
		return wing.get_neighbours() == wanted
	assert_true(await until(has_neighbours.bind([plan.rooms[0]]), 60))
	wing.position.z = FloorPlan.CELL
	assert_true(await until(has_neighbours.bind([plan.rooms[SIDE]]), 60))
	link.free()
	assert_true(await until(has_neighbours.bind([]), 60))


func test_the_cells_of_a_grid_map_are_followed_too():
	var grid := GridMap.new()
	var patch := NavigationMesh.new()
	patch.vertices = [Vector3(-1, 0, -1), Vector3(1, 0, -1), Vector3(1, 0, 1), Vector3(-1, 0, 1)]
	patch.add_polygon([0, 1, 2, 3])
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_mesh(0, PlaneMesh.new())
	grid.mesh_library.set_item_navigation_mesh(0, patch)
	grid.bake_navigation = true
	grid.cell_center_y = false
	plan.add_child(grid)
	var wings := [Room3D.new(), Room3D.new()]
	for index in 2:
		wings[index].size = Vector3(2, 0, 2)
		wings[index].position = Vector3(-19 + index * 4, 0, 1)
		plan.add_child(wings[index])
		grid.set_cell_item(Vector3i(-10 + index * 2, 0, 0), 0)
	var are_joined := func(wanted: bool):
		OS.delay_msec(2)
		return (wings[1] in wings[0].get_neighbours()) == wanted
	for is_bridged in [true, false]:
		grid.set_cell_item(Vector3i(-9, 0, 0), 0 if is_bridged else -1)
		assert_true(await until(are_joined.bind(is_bridged), 60))


func test_hunters_who_come_together_update_on_different_frames():
	var hunters := range(12).map(add_hunter)
	for beliefs in hunters:
		beliefs.suspect(Vector3.ZERO, 0.9)
	var updates := []
	for _frame in 40:
		var before := hunters.map(chance_in.bind(0))
		await frames(1)
		var after := hunters.map(chance_in.bind(0))
		updates.append(range(12).filter(func(index): return before[index] != after[index]).size())
	assert_true(updates.max() <= 2, str(updates))
	assert_true(updates.reduce(func(a, b): return a + b) >= 24, str(updates))


func test_hunters_who_pick_at_once_take_turns_and_all_get_a_spot():
	var picked := []
	for room in 5:
		var tree := send(plan.rooms[room].position, null, 'PickLikeliestSpot(into: "goal")')
		tree.get_parent().add_child(HuntBeliefs.new())
		tree.finished.connect(func(_succeeded): picked.append(Engine.get_physics_frames()))
	await frames(10)
	assert_eq(results.values(), [true, true, true, true, true])
	assert_eq(picked[-1] - picked[0], 4)
