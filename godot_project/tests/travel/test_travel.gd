extends "travel_test.gd"


func test_a_bare_body_chases_another_with_no_rooms_and_no_mover():
	plan.ground()
	plan.bake()
	for root in ['MoveTo(target: Var("goal"))', TRAVEL]:
		var lane := Vector3.BACK * results.size() * 5
		var tree := send(lane, plan.body(lane + Vector3.RIGHT * 8), root)
		await plan.synced()
		assert_eq(await result_of(tree, 4), true)
		assert_near(tree.get_parent().position.x, 7.2, 0.1)


func test_an_abort_stops_the_body():
	await build(1, 1, [])
	var tree := send(Vector3(-3, 0, 0), Vector3(3, 0, 0))
	await reaches(tree, 0)
	tree.active = false
	await seconds(1)
	assert_near(tree.get_parent().position.x, 0.0, 0.15)


func test_crosses_every_kind_of_door_bent():
	for scene in ["hinged_door", "double_door", "sliding_door", "archway"]:
		plan.free()
		before_each()
		await build(2, 1, [[0, 1]], false, scene)
		var tree := send(Vector3(0, 0, 2), Vector3(10, 0, -2))
		var bends := []
		var note := func(_name, value): bends.append([value, roundi(tree.get_parent().position.x)])
		tree.signal_sent.connect(note)
		assert_eq(await result_of(tree, 6), true, scene)
		assert_eq(bends, [[doors[0], 3], [false, 5]], scene)


func test_crosses_the_sample_level_and_its_stairs():
	var level: Node3D = load("res://game/level/harrow_house.tscn").instantiate()
	plan.add_child(level)
	plan.region = level.get_node("Navigation")
	await plan.synced()
	for door in level.get_node("%RoomGraph").get_doors():
		door.crossed.connect(func(_by): crossed.append(door.name))
	var tree := send(level.get_node("%Cell/Spot").global_position, level.get_node("%Parlour"))
	tree.get_parent().collision_mask = 3
	assert_eq(await result_of(tree, 60), true)
	assert_true(crossed.size() >= 5, str(crossed))


func test_a_door_locked_on_the_way_gives_a_new_route():
	await build(2, 2, LOOP)
	var tree := send(Vector3(-3, 0, 0), Vector3(8, 0, 0))
	await reaches(tree, 1)
	doors[0].locked = true
	assert_eq(await result_of(tree, 15), true)
	assert_eq(crossed, [1, 2, 3])


func test_doors_may_come_and_go_on_the_way():
	await build(2, 2, LOOP)
	var tree := send(Vector3(-3, 0, 0), Vector3(8, 0, 0))
	plan.remove_child(doors[0])
	await until(func(): return tree.get_parent().position.z > 1, 3)
	plan.add_child(doors[0])
	doors[1].free()
	assert_eq(await result_of(tree, 15), true)
	assert_eq(crossed, [0])


func test_a_door_freed_in_mid_crossing_is_survived():
	await build(2, 1, [[0, 1]])
	var tree := send(Vector3.ZERO, Vector3(8, 0, 0))
	await reaches(tree, 3.5)
	doors[0].free()
	assert_eq(await result_of(tree, 5), true, "by the opening that it leaves")


func test_a_key_opens_a_locked_door():
	await build(2, 1, [[0, 1]])
	doors[0].locked = true
	doors[0].key_group = &"keyholders"
	assert_eq(await result_of(send(Vector3(0, 0, 3), Vector3(8, 0, 0)), 0.1), false)
	var tree := send(Vector3.ZERO, Vector3(8, 0, 0))
	tree.get_parent().add_to_group(&"keyholders")
	assert_eq(await result_of(tree, 5), true)
	assert_false(doors[0].locked)


func test_shuts_a_safe_rooms_door_bangs_waits_and_fails():
	await build(2, 1, [[0, 1]], true)
	plan.rooms[1].safe = true
	doors[0].close_after = 0
	doors[0].open()
	var heard := []
	for name in ["closed", "banged"]:
		doors[0].connect(name, heard.append.bind(name))
	var tree := send(Vector3.ZERO, plan.marker(Vector3(8, 0, 0)))
	await until(func(): return heard.size() == 4, 5)
	assert_eq(heard, ["closed", "banged", "banged", "banged"])
	await seconds(5.4)
	assert_false(results.has(tree))
	assert_eq(await result_of(tree, 0.4), false)
	assert_near(tree.get_parent().position.x, 2.8, 0.35)


func test_a_plain_move_does_not_enter_a_safe_room():
	await build(2, 1, [[0, 1]], true, "archway")
	plan.rooms[1].safe = true
	var tree := send(Vector3.ZERO, Vector3(8, 0, 0), 'MoveTo(target: Var("goal"))')
	assert_eq(await result_of(tree, 3), false)
	assert_true(tree.get_parent().position.x < 3.5)


func test_can_reach_asks_the_navmesh():
	plan.ground()
	plan.ground(Vector3(30, 0, 0), Vector2(6, 6))
	plan.bake()
	await plan.synced()
	var root := 'CanReach(target: Var("goal"))'
	assert_eq(await result_of(send(Vector3.ZERO, Vector3(9, 0, 0), root), 1), true)
	assert_eq(await result_of(send(Vector3.BACK, Vector3(30, 0, 0), root), 1), false)


func test_a_walker_sleeps_until_the_level_has_rooms():
	plan.ground()
	plan.bake()
	await plan.synced()
	var nodes := 'InSameRoom(target: Var("goal")), MoveTo(target: Var("goal"))'
	var root := "ReactiveSequence(children: [%s])" % nodes
	var body: CharacterBody3D = plan.agent(Vector3(-3, 0, 0), root, Vector3(10, 0, 0)).get_parent()
	await seconds(0.5)
	assert_eq(Performance.get_custom_monitor("Prowl/Trees awake"), 0)
	plan.grid(2, 1, [[0, 1]])
	await seconds(0.3)
	assert_eq(body.velocity, Vector3.ZERO)
