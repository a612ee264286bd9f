extends "res://tests/crowd/yard_test.gd"


class Sneak:
	extends Node3D
	var visibility := 0.0


func patch_of(rectangle: Rect2) -> NavigationMesh:
	var mesh := NavigationMesh.new()
	var corners := [Vector2.ZERO, Vector2.RIGHT, Vector2.ONE, Vector2.DOWN].map(
		func(corner): return rectangle.position + corner * rectangle.size
	)
	mesh.vertices = corners.map(func(corner): return Vector3(corner.x, 0, corner.y))
	mesh.add_polygon([0, 1, 2, 3])
	return mesh


func add_patch(rectangle: Rect2, parent: Node = self) -> NavigationRegion3D:
	var patch := NavigationRegion3D.new()
	patch.navigation_mesh = patch_of(rectangle)
	parent.add_child(patch)
	return patch


## The farthest that a member strays from z = 0 on its way to x = 8.
func detour_of(crowd: NpcCrowd3D) -> float:
	var member := crowd.spawn(Vector3(-10, 0, 0))
	var widest := 0.0
	for _frame in 600:
		await frames(1)
		var feet := crowd.get_member_position(member)
		widest = maxf(widest, absf(feet.z))
		if feet.x > 8:
			crowd.remove(member)
			return widest
	return INF


func test_members_go_round_obstacles_and_colliders_that_the_bake_did_not_know():
	player.position.z = 20
	add_box(Vector3(20, 1.5, 20), Vector3(6, 3, 6))
	await bake()
	var crowd := add_crowd(walk_to(Vector3(12, 0, 0)))
	assert_near(await detour_of(crowd), 0.0, 0.05)
	var crate := add_box(Vector3(0, 0.5, 0), Vector3(1, 1, 6))
	assert_near(await detour_of(crowd), 3.6, 0.4, "a crate")
	crate.position.z = 10
	assert_near(await detour_of(crowd), 0.0, 0.05, "once it has been moved")
	add_box(Vector3(0, 0.1, 0), Vector3(1, 0.2, 6))
	add_box(Vector3(0, 2.5, 0), Vector3(1, 1, 6))
	assert_near(await detour_of(crowd), 0.0, 0.05, "a kerb and a beam")
	var obstacle := NavigationObstacle3D.new()
	obstacle.radius = 2
	add_child(obstacle)
	assert_near(await detour_of(crowd), 2.6, 0.4, "an obstacle")
	crowd.avoidance_mask = 2
	assert_near(await detour_of(crowd), 0.0, 0.05, "on another layer")


func test_members_walk_up_a_ramp_of_their_navmesh():
	add_box(Vector3(0, 0.8, 0), Vector3(10, 0.2, 4)).rotation.z = 0.2
	add_box(Vector3(9.8, 0.95, 0), Vector3(10, 1.9, 4))
	player.position.z = 20
	await bake()
	assert_true(await detour_of(add_crowd(walk_to(Vector3(12, 1.9, 0)))) < 1.5)


func test_members_heed_costs_layers_and_links():
	for rectangle in [Rect2(-12, -2, 10, 10), Rect2(2, -2, 12, 10)]:
		add_patch(rectangle)
	var ford := add_patch(Rect2(-2, -2, 4, 4))
	var link := NavigationLink3D.new()
	link.start_position = Vector3(-2, 0, 6)
	link.end_position = Vector3(2, 0, 6)
	add_child(link)
	player.position.z = 20
	var crowd := add_crowd(walk_to(Vector3(12, 0, 0)))
	assert_near(await detour_of(crowd), 0.0, 0.05)
	ford.travel_cost = 10
	assert_near(await detour_of(crowd), 6.0, 0.6, "the ford is dear")
	link.navigation_layers = 2
	assert_near(await detour_of(crowd), 0.0, 0.05, "the link is not for them")
	ford.enabled = false
	assert_eq(await detour_of(crowd), INF)


func test_members_wait_for_ground_that_is_streamed_out():
	add_patch(Rect2(-5, -5, 10, 10))
	var far := add_patch(Rect2(95, -5, 10, 10))
	var crowd := add_crowd()
	crowd.position.x = 100
	crowd.count = 10
	await seconds(1)
	remove_child(far)
	await frames(2)
	var waiting := crowd.get_positions()
	await seconds(2)
	assert_eq(crowd.get_positions(), waiting)
	add_child(far)
	await seconds(4)
	assert_ne(crowd.get_positions(), waiting)
	assert_eq(crowd.find_members(Vector3(100, 0, 0), 8).size(), 10)


func test_members_ride_a_ship_and_a_lift():
	var ship := Node3D.new()
	add_child(ship)
	add_patch(Rect2(-5, -5, 10, 10), ship)
	var lift := add_patch(Rect2(5, -1, 2, 2), ship)
	var crowd := add_crowd(tree("", "Idle()"))
	await frames(3)
	var members := [crowd.spawn(Vector3(3, 0, 3)), crowd.spawn(Vector3(6, 0, 0))]
	for _frame in 60:
		ship.position.x += 0.2
		ship.rotation.y += 0.02
		await frames(1)
	for _frame in 60:
		lift.position.y += 0.05
		await frames(1)
	await frames(1)
	var aboard := members.map(crowd.get_member_position).map(ship.to_local)
	assert_near(aboard[0], Vector3(3, 0, 3), 0.02)
	assert_near(aboard[1], Vector3(6, 3, 0), 0.02)


func test_members_walk_on_a_grid_map():
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_mesh(0, PlaneMesh.new())
	grid.mesh_library.set_item_navigation_mesh(0, patch_of(Rect2(-1, -1, 2, 2)))
	grid.bake_navigation = true
	grid.cell_center_y = false
	for x in range(-6, 7):
		for z in range(-1, 3):
			if x != 0 or z == 2:
				grid.set_cell_item(Vector3i(x, 0, z), 0)
	add_child(grid)
	player.position.z = 20
	var crowd := add_crowd(walk_to(Vector3(12, 0, 0)))
	await frames(3)
	assert_near(await detour_of(crowd), 4.3, 0.4)
	grid.set_cell_item(Vector3i(0, 0, 0), 0)
	await frames(3)
	assert_true(await detour_of(crowd) < 0.5)


func test_a_target_is_seen_by_its_visibility():
	await bake()
	player.free()
	var sneak := Sneak.new()
	sneak.add_to_group(&"player")
	add_child(sneak)
	var crowd := add_crowd(tree('"sees_target": Bool(false)', "Idle()"))
	var members := [4, 12].map(func(x): return crowd.spawn(Vector3(x, 0, 0)))
	for trial in [[0.0, [false, false]], [0.1, [true, false]], [1.0, [true, true]]]:
		sneak.visibility = trial[0]
		await seconds(0.5)
		assert_eq(members.map(crowd.get_value.bind(&"sees_target")), trial[1])


func test_a_mob_hems_a_player_in_unless_it_is_on_no_layer_of_theirs():
	await bake()
	var body := add_solid_player(Vector3.ZERO)
	var crowd := add_crowd()
	crowd.spawn_radius = 5
	crowd.count = 120
	await seconds(2)
	for trial in [[1, 0.0], [2, 10.0]]:
		crowd.collision_layer = trial[0]
		for _frame in 120:
			body.velocity = Vector3.RIGHT * 5
			body.move_and_slide()
			await frames(1)
		assert_near(body.position.x, trial[1], 1.5)


func test_two_armies_fight_unless_the_table_makes_them_friends():
	await bake()
	player.free()
	var table := NpcFactionTable.new()
	table.friends = ["red, blue"]
	add_child(table)
	var armies := [add_crowd(), add_crowd()]
	var struck := {}
	for index in 2:
		armies[index].faction = ["red", "blue"][index]
		armies[index].position.x = index * 6
		armies[index].spawn_radius = 3
		armies[index].max_health = 10
		armies[index].count = [30, 8][index]
		armies[index].blow_landed.connect(func(_member, target, _damage): struck[index] = target)
	await seconds(3)
	assert_eq(struck, {})
	table.friends = []
	assert_true(await until(func(): return armies[1].get_member_count() == 0, 20))
	assert_eq([struck[0], struck[1]], [armies[1], armies[0]])


func test_members_hunt_an_npc_of_another_faction():
	await bake()
	player.free()
	var guard := Node3D.new()
	var vitals := NpcVitals.new()
	vitals.max_health = 100
	guard.add_child(NpcFaction.new())
	guard.add_child(vitals)
	add_child(guard)
	var crowd := add_crowd()
	crowd.faction = &"enemies"
	crowd.spawn(Vector3(3, 0, 0))
	await seconds(3)
	assert_eq(vitals.get_health(), 1.0)
	crowd.faction = &"undead"
	assert_true(await until(func(): return vitals.get_health() < 1, 6))


func test_a_thousand_count_to_a_thousand():
	await bake()
	var root := 'Sequence(children: [Set(key: "count", to: "count + 1"), Idle()])'
	var crowd := add_crowd(tree('"count": Int(0)', root))
	crowd.blackboard = Blackboard.new()
	add_child(crowd.blackboard)
	crowd.blackboard.set_value(&"count", 0)
	crowd.count = 1000
	await seconds(0.4)
	assert_eq(crowd.blackboard.get_value(&"count"), 1000)
