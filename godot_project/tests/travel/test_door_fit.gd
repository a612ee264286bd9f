extends "travel_test.gd"
## Doors in tight places, of other sizes, and on any bake.

const MOVE := 'MoveTo(target: Var("goal"))'


func has_path(from: Vector3, to: Vector3) -> bool:
	OS.delay_msec(1)
	var map := plan.get_world_3d().navigation_map
	var path := NavigationServer3D.map_get_path(map, from, to, true)
	return not path.is_empty() and path[-1].distance_to(to) < 1


## Two rooms, with a door of that width at x = 4.
func two_rooms(width: float):
	plan.grid(0, 0, [])
	for x in [0, 8]:
		var room := Room3D.new()
		room.position.x = x
		room.floors = [plan.ground(room.position, Vector2(8, 8))]
		plan.add_child(room)
	plan.wall(Vector3(4, 0, 0), Vector3.RIGHT, width)
	doors = [plan.door(Vector3(4, 0, 0), Vector3.LEFT)]
	doors[0].width = width


func push(body: CharacterBody3D, velocity: Vector3, time: float):
	for frame in int(time * 60):
		body.velocity = velocity
		body.move_and_slide()
		await frames(1)


func test_ready_made_doors_resize():
	for scene in ["hinged_door", "double_door", "sliding_door", "archway"]:
		var door := plan.door(Vector3.ZERO, Vector3.BACK, scene)
		var other := plan.door(Vector3.RIGHT * 9, Vector3.BACK, scene)
		door.width = 0.8
		door.height = 2.5
		for pair in [[door, Vector2(1, 2.6)], [other, Vector2(other.width + 0.2, 2.2)]]:
			var bounds := AABB(pair[0].position, Vector3.ZERO)
			for part in pair[0].find_children("*", "MeshInstance3D"):
				bounds = bounds.merge(part.global_transform * part.get_aabb())
			assert_near(Vector2(bounds.size.x, bounds.size.y), pair[1], 0.01, scene)
		var slabs := door.find_children("*", "CollisionShape3D")
		for slab in slabs:
			assert_near(slab.shape.size, Vector3(0.8 / slabs.size(), 2.5, 0.06), 0.001, scene)
			assert_near(absf(slab.global_position.x), 0.2 * (slabs.size() - 1), 0.001, scene)


func test_a_plain_move_passes_an_open_door_that_is_baked_into_the_navmesh():
	two_rooms(1.2)
	plan.graph.free()
	expect_warning("Add a RoomGraph")
	doors[0].reparent(plan.region)
	doors[0].close_after = 0
	plan.bake()
	await plan.synced()
	assert_true(await until(has_path.bind(Vector3.ZERO, Vector3(8, 0, 0)), 2))
	var shut_out := send(Vector3(0, 0, -3), Vector3(8, 0, 3), MOVE)
	assert_eq(await result_of(shut_out, 15), false)
	assert_true(shut_out.get_parent().position.x < 4)
	shut_out.get_parent().free()
	doors[0].open()
	assert_eq(await result_of(send(Vector3(0, 0, 3), Vector3(8, 0, 3), MOVE), 8), true)
	doors[0].locked = true
	assert_true(await until(func(): return not has_path(Vector3.ZERO, Vector3(8, 0, 0)), 3))


func test_a_plain_move_prefers_open_doors_to_a_shut_one():
	await build(2, 2, LOOP)
	for door in doors.slice(1):
		door.close_after = 0
		door.open()
	assert_true(await until(has_path.bind(Vector3.ZERO, Vector3(8, 0, 0)), 2))
	assert_eq(await result_of(send(Vector3.ZERO, Vector3(8, 0, 0), MOVE), 15), true)
	assert_false(doors[0].is_open())


func test_a_narrow_door_on_a_narrow_landing_is_used_both_ways():
	two_rooms(0.8)
	plan.block(Vector3(5.4, 1.5, 0), Vector3(0.2, 3, 8))
	plan.bake(true)
	await plan.synced()
	await frames(2)
	assert_near(doors[0].get_entry_point(Vector3(5, 0, 0)).x, 4.75, 0.16)
	for trip in [[Vector3.ZERO, Vector3(4.7, 0, 3)], [Vector3(4.7, 0, -3), Vector3.ZERO]]:
		var tree := send(trip[0], trip[1])
		tree.get_parent().get_child(0).shape.radius = 0.35
		assert_eq(await result_of(tree, 8), true)
		tree.get_parent().free()


func test_a_queue_down_a_narrow_hall_all_gets_through():
	two_rooms(0.9)
	for side in [-1, 1]:
		plan.block(Vector3(0, 1.5, side * 0.75), Vector3(8, 3, 0.2))
	plan.bake(true)
	await plan.synced()
	for index in 6:
		send(Vector3(1.5 - index * 0.95, 0, 0), Vector3(10, 0, index * 1.2 - 3))
	assert_true(await until(func(): return results.size() == 6, 30))
	assert_eq(results.values(), [true, true, true, true, true, true])


func test_agents_pass_a_door_on_a_narrow_landing_from_both_sides():
	two_rooms(0.9)
	plan.block(Vector3(5.4, 1.5, 0), Vector3(0.2, 3, 8))
	plan.bake(true)
	await plan.synced()
	send(Vector3(1, 0, 0), Vector3(4.7, 0, 3.2))
	send(Vector3(4.7, 0, 2.2), Vector3(-2, 0, 2))
	send(Vector3(4.7, 0, -2.6), Vector3(-2, 0, -2))
	assert_true(await until(func(): return results.size() == 3, 30))
	assert_eq(results.values(), [true, true, true])


func test_a_body_that_is_too_wide_is_told_so():
	two_rooms(0.7)
	plan.bake()
	await plan.synced()
	expect_warning("0.70 m wide, which seals it")
	assert_eq(await result_of(send(Vector3.ZERO, Vector3(8, 0, 0)), 15), false)


func test_an_open_leaf_stops_a_player_and_shoves_nobody():
	two_rooms(1.2)
	doors[0].close_after = 0
	var leaf: Node3D = doors[0].get_node("Leaf/Panel")
	var hinge: Vector3 = doors[0].get_node("Leaf").global_position
	var start := Vector3(4.7, 0.01, hinge.z)
	var player := plan.body(start)
	doors[0].open(plan.marker(Vector3.ZERO))
	await push(player, Vector3.ZERO, 1)
	assert_near(player.position, start, 0.02, "the leaf swung into him")
	var away := Vector3.BACK * signf(hinge.z)
	await push(player, away * 2, 1)
	await push(player, away * -2, 2)
	assert_near((player.position - leaf.global_position).dot(away), 0.43, 0.1)


func test_an_open_leaf_gives_way_to_an_agent_in_a_narrow_hall():
	two_rooms(0.9)
	plan.block(Vector3(5.4, 1.5, 0), Vector3(0.2, 3, 8))
	doors[0].close_after = 0
	doors[0].open(plan.marker(Vector3.ZERO))
	plan.bake(true)
	await plan.synced()
	await seconds(1)
	var panel: Node3D = doors[0].get_node("Leaf/Panel")
	var open := panel.global_position
	for way in [1, -1]:
		var tree := send(Vector3(4.8, 0, -3 * way), Vector3(4.8, 0, 3 * way), MOVE)
		var nearest := INF
		for frame in 180:
			var offset: Vector3 = panel.global_position - tree.get_parent().position
			nearest = minf(nearest, Vector2(offset.x, offset.z).length())
			await frames(1)
		assert_eq(results.get(tree), true)
		assert_true(nearest > 0.3, str(nearest))
		assert_near(panel.global_position, open, 0.001)
		tree.get_parent().free()
