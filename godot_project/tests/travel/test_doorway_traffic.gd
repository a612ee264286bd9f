extends "travel_test.gd"

const DAWDLE := 'TakeTurn(door: Var("goal"), child: Wait(seconds: 5))'


func test_a_door_slammed_on_every_frame_is_still_passed_open():
	await build(2, 1, [[0, 1]])
	var tree := send(Vector3.ZERO, Vector3(8, 0, 0))
	var narrowest := 1.0
	var openings := []
	doors[0].opened.connect(openings.append.bind(true))
	for frame in 300:
		doors[0].close()
		if absf(tree.get_parent().position.x - 4) < 0.45:
			narrowest = minf(narrowest, doors[0].get_openness())
		await frames(1)
	assert_eq(results.get(tree), true)
	assert_eq([narrowest, doors[0].get_openness(), openings.size()], [1.0, 0.0, 1])


func test_neither_a_walk_nor_a_knockback_passes_a_door_that_is_only_ajar():
	await build(2, 1, [[0, 1]], true)
	doors[0].swing_time = 2
	for is_knocked in [false, true]:
		var mover := plan.mover(Vector3(3.4, 0, 0))
		var body: CharacterBody3D = mover.get_parent()
		doors[0].open(body)
		await frames(3)
		if is_knocked:
			body.velocity = Vector3.RIGHT * 8
			await seconds(0.6)
			assert_near(body.position.x, 3.6, 0.05)
		else:
			mover.move_to(Vector3(8, 0, 0))
			assert_true(await until(func(): return body.position.x > 4, 3))
			assert_true(doors[0].get_openness() > 0.7)
		body.free()
		doors[0].close()
		await seconds(2.5)


func test_a_body_in_the_doorway_is_gone_round():
	await build(2, 2, LOOP)
	doors[0].open()
	await seconds(0.6)
	plan.body(Vector3(4.2, 0, 0))
	assert_eq(await result_of(send(Vector3.ZERO, Vector3(8, 0, 0)), 20), true)
	assert_eq(crossed, [1, 2, 3])


func test_eight_agents_pass_one_door_in_both_directions():
	await build(2, 1, [[0, 1]])
	var bodies := []
	for index in 8:
		var side := 1 if index % 2 else -1
		var lane := (index >> 1) * 1.5 - 2.25
		var tree := send(Vector3(4 + side * 2, 0, lane), Vector3(4 - side * 7, 0, lane))
		bodies.append(tree.get_parent())
	var most_in_doorway := 0
	for frame in 60 * 25:
		var inside := bodies.filter(func(body): return absf(body.position.x - 4) < 0.45)
		most_in_doorway = maxi(most_in_doorway, inside.size())
		if results.size() < 8:
			await frames(1)
	assert_eq(results.values(), [true, true, true, true, true, true, true, true])
	assert_eq([crossed.size(), most_in_doorway], [8, 1])


func test_an_agent_freed_in_mid_crossing_leaves_the_door_free():
	await build(2, 1, [[0, 1]])
	var first := send(Vector3(2, 0, 0), Vector3(8, 0, 0))
	var second := send(Vector3(-1, 0, 1), Vector3(8, 0, 0))
	await reaches(first, 3.8)
	first.get_parent().free()
	assert_eq(await result_of(second, 4), true)
	assert_true(await until(func(): return doors[0].get_openness() == 0, 5))


func test_a_blocked_door_is_tried_again_once_the_body_has_gone():
	await build(2, 1, [[0, 1]])
	doors[0].open()
	await seconds(0.6)
	var blocker := plan.body(Vector3(4.2, 0, 0))
	var tree := send(Vector3.ZERO, Vector3(8, 0, 0))
	assert_eq(await result_of(tree, 5), false)
	assert_near(tree.get_parent().position.x, 2.8, 0.2, "it backed out")
	results.clear()
	blocker.position.z = 3
	blocker.position.x = 6
	tree.active = true
	assert_eq(await result_of(tree, 3), true)


func test_a_save_made_in_mid_crossing_goes_on():
	await build(2, 1, [[0, 1]])
	var first := send(Vector3.ZERO, Vector3(8, 0, 0))
	await reaches(first, 3.9)
	var saved := [first.get_parent().position, first.save_state(), plan.graph.save_state()]
	first.get_parent().free()
	assert_true(await until(func(): return doors[0].get_openness() == 0, 5))
	assert_eq(plan.graph.load_state(saved[2]), OK)
	var second := send(saved[0], null)
	assert_eq(second.load_state(saved[1]), OK)
	assert_eq(await result_of(second, 1.6), true)
	assert_eq(crossed, [0])


func test_a_teleport_in_mid_crossing_frees_the_door_and_ends_the_bend():
	await build(2, 1, [[0, 1]])
	var first := send(Vector3(2, 0, 0), Vector3(8, 0, 3))
	var mover := NavigationMover3D.new()
	first.get_parent().add_child(mover)
	var bends := []
	first.signal_sent.connect(func(_name, value): bends.append(value))
	var second := send(Vector3(-1, 0, 1), Vector3(8, 0, 0))
	await reaches(first, 3.8)
	mover.teleport(Vector3(11, 0, 3))
	assert_eq(await result_of(second, 4), true)
	assert_eq([results.get(first), bends, crossed], [true, [doors[0], false], [0]])
	assert_true(await until(func(): return doors[0].get_openness() == 0, 5))


func test_nobody_leaves_a_balcony_to_wait_for_its_door():
	plan.graph = RoomGraph.new()
	plan.add_child(plan.graph)
	for floor_at in [[Vector3.ZERO, Vector2(8, 8)], [Vector3(5.4, 0, 0), Vector2(2.8, 2.4)]]:
		var room := Room3D.new()
		room.floors = [plan.ground(floor_at[0], floor_at[1])]
		plan.graph.add_child(room)
	plan.wall(Vector3(4, 0, 0), Vector3.RIGHT, plan.door(Vector3(4, 0, 0), Vector3.LEFT).width)
	plan.ground(Vector3(8, -4, 0), Vector2(8, 12))
	var ladder := NavigationLink3D.new()
	ladder.start_position = Vector3(6.3, 0, 0)
	ladder.end_position = Vector3(7.6, -4, 0)
	plan.add_child(ladder)
	plan.bake(true)
	await plan.synced()
	send(Vector3(2.8, 0, 0), plan.find_children("*", "Door", false, false)[0], DAWDLE)
	await seconds(0.5)
	var waiter := send(Vector3(5.2, 0, 0), Vector3(0, 0, 2))
	var lowest := 0.0
	for frame in 60 * 4:
		lowest = minf(lowest, waiter.get_parent().position.y)
		await frames(1)
	assert_near(lowest, 0.0, 0.1)
	assert_eq(await result_of(waiter, 8), true)


func test_one_who_is_shut_out_of_every_room_searches_the_ground_round_him():
	plan.ground(Vector3(-24, 0, 0), Vector2(30, 30))
	await build(1, 1, [])
	var start := Vector3(-24, 0, 0)
	var tree := send(start, null, 'PickSearchSpot(into: "goal")')
	assert_eq(await result_of(tree, 1), true)
	assert_near(tree.blackboard.get_value("goal").distance_to(start), 7.75, 4.25)
