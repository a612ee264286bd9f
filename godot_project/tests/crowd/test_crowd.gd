extends "res://tests/crowd/yard_test.gd"


func test_a_member_sees_over_a_low_wall_and_walks_round_it():
	add_wall(1.0)
	await bake()
	var crowd := add_crowd()
	var member := crowd.spawn(Vector3(0, 0, -6))
	var blows := []
	crowd.blow_landed.connect(func(by, target, damage): blows.append([by, target, damage]))
	var widest := 0.0
	for _frame in 360:
		await frames(1)
		widest = maxf(widest, absf(crowd.get_member_position(member).x))
		if blows:
			break
	assert_eq(blows, [[member, player, 10.0]])
	assert_eq(player.wounds, [10.0])
	assert_true(widest > 5.2, "it went round the end")
	assert_near(crowd.get_member_position(member).y, 0.0, 0.02, "its feet are on the floor")


func test_a_high_wall_hides_the_target():
	add_wall(3.0)
	await bake()
	var crowd := add_crowd(tree('"sees_target": Bool(false), "target": Node', "Idle()"))
	var hidden := crowd.spawn(Vector3(0, 0, -6))
	var exposed := crowd.spawn(Vector3(0, 0, 6))
	var far := crowd.spawn(Vector3(0, 0, 22))
	await seconds(0.3)
	var sees := func(member): return crowd.get_value(member, &"sees_target")
	assert_eq([hidden, exposed, far].map(sees), [false, true, false])
	assert_eq(crowd.get_value(exposed, &"target"), player)
	assert_eq(crowd.get_value(hidden, &"target", "nobody"), "nobody")


func test_members_wait_for_a_navmesh_that_is_baked_later():
	var crowd := add_crowd()
	crowd.count = 200
	var early := crowd.spawn(Vector3(50, 9, 0))
	await frames(5)
	add_wall(1.0)
	region.bake_navigation_mesh(false)
	assert_true(await until(func(): return crowd.get_member_count() == 200, 2))
	assert_true(crowd.get_member_position(early).x < 30)
	await seconds(2)
	for position in crowd.get_positions():
		assert_true(AABB(Vector3(-30, -0.1, -30), Vector3(60, 0.2, 60)).has_point(position))
		assert_false(Rect2(-5.2, -3.4, 10.4, 0.8).has_point(Vector2(position.x, position.z)))
	crowd.count = 20
	await frames(2)
	assert_eq(crowd.get_multimesh().visible_instance_count, 20)
	assert_true(crowd.is_alive(early), "the oldest stay")


func test_a_new_level_never_gets_the_ground_of_the_last():
	await bake()
	add_crowd().count = 1
	await frames(2)
	region.free()
	var crowd := add_crowd()
	crowd.count = 5
	await frames(2)
	assert_eq(crowd.get_member_count(), 0)


func test_scripts_wound_find_and_remove_members():
	await bake()
	var crowd := add_crowd()
	var near := crowd.spawn(Vector3(0, 0, 5))
	var far := crowd.spawn(Vector3(0, 0, 9))
	assert_eq(crowd.find_members(Vector3(0, 0, 10), 6), PackedInt64Array([far, near]))
	assert_eq(crowd.intersect_ray(Vector3.UP, Vector3(0, 1, 20)).member, near)
	assert_eq(crowd.intersect_ray(Vector3.UP, Vector3(20, 1, 0)), {})
	crowd.damage(near, 80)
	await seconds(0.3)
	assert_eq(crowd.get_value(near, &"health"), 0.2)
	assert_eq(
		[crowd.get_running_nodes(near)[1], crowd.get_running_nodes(far)[1]], ["Flee", "Pursue"]
	)
	var dead := []
	crowd.member_died.connect(func(member): dead.append([member, crowd.remove(member)]))
	crowd.damage(near, 80)
	assert_eq(dead, [[near, true]])
	assert_eq(crowd.get_members(), PackedInt64Array([far]))


func test_the_model_is_animated_in_one_multimesh():
	await bake()
	var crowd := add_crowd()
	crowd.model = load(GHOUL)
	var member := crowd.spawn(Vector3(0, 0, 12))
	var clips := []
	for _frame in 200:
		await frames(1)
		var buffer := (
			crowd.get_multimesh().buffer if crowd.get_multimesh() else PackedFloat32Array()
		)
		if buffer and buffer[16] not in clips:
			clips.append(buffer[16])
	var row := crowd.get_multimesh().buffer
	assert_eq(Vector3(row[3], row[7], row[11]), crowd.get_member_position(member))
	assert_eq(clips.size(), 4, "idle, walk, run and attack")
	assert_eq(crowd.get_child_count(), 0)


func test_members_share_the_keys_of_a_blackboard():
	await bake()
	var root := """ReactiveSelector(children: [
		Guard(when: "alarm", child: Sequence(children: [SendSignal(signal: "run", value: 2), Idle()])),
		Guard(when: "scout", child: Set(key: "alarm", to: "true")), Idle()])"""
	var crowd := add_crowd(tree('"alarm": Bool(false), "scout": Bool(false)', root))
	crowd.blackboard = Blackboard.new()
	add_child(crowd.blackboard)
	crowd.blackboard.set_value(&"alarm", false)
	var sent := []
	crowd.signal_sent.connect(func(member, name, value): sent.append([member, name, value]))
	var members := [crowd.spawn(Vector3.ONE), crowd.spawn(Vector3.BACK * 9)]
	crowd.set_value(members[0], &"scout", true)
	await seconds(0.5)
	sent.sort()
	assert_eq(sent, [[members[0], &"run", 2], [members[1], &"run", 2]])
	assert_eq(crowd.blackboard.get_value(&"alarm"), true)
	assert_eq(crowd.get_value(members[1], &"scout"), false)


func test_members_hear_noises_and_find_nodes_by_path():
	await bake()
	player.name = "Player"
	var root := 'Sequence(children: [Check(when: "heard_noise"), MoveTo(target: "../Player")])'
	var crowd := add_crowd(tree('"heard_noise": Bool(false)', root))
	var near := crowd.spawn(Vector3(0, 0, 8))
	var far := crowd.spawn(Vector3(0, 0, -12))
	HearingSensor3D.make_noise(player, 10)
	await seconds(3)
	assert_true(crowd.get_member_position(near).length() < 1)
	assert_near(crowd.get_member_position(far).z, -12.0, 0.01)


func test_threads_and_loading_change_nothing():
	add_wall(1.0)
	await bake()
	BehaviourServer.manual = true
	var crowds := [add_crowd(), add_crowd(), add_crowd()]
	for crowd in crowds:
		crowd.collision_layer = 0
	for index in 2:
		crowds[index].threads = index + 1
		crowds[index].spawn_radius = 45
		crowds[index].count = 4200
	for step in 40:
		if step == 20:
			assert_eq(crowds[2].load_state(crowds[0].save_state()), OK)
		BehaviourServer.step(1.0 / 60)
	assert_eq(crowds[0].get_member_count(), 4200)
	assert_true(crowds[0].get_positions() == crowds[1].get_positions(), "on two threads")
	assert_true(crowds[0].get_positions() == crowds[2].get_positions(), "after a load")
	assert_eq(Performance.get_custom_monitor(&"Prowl crowds/Members"), 12600.0)


func test_a_tree_that_it_cannot_run_is_refused_by_name():
	expect_error("a crowd cannot run `Call`")
	expect_error("spawn() needs")
	var crowd := add_crowd(tree("", 'Call(method: "growl")'))
	await frames(3)
	assert_eq(crowd.spawn(Vector3.ZERO), 0)


func test_bad_calls_are_refused():
	await bake()
	var crowd := add_crowd(tree('"notes": Array', "Idle()"))
	var member := crowd.spawn(Vector3.ZERO)
	var endless := []
	endless.append(endless)
	for message in [
		"spawn() needs", "damage() needs", "teleport() needs", "count must", "no key", "no member"
	]:
		expect_error(message)
	for message in ["cannot take that value", "holds Array values", "cannot load"]:
		expect_error(message)
	crowd.spawn(Vector3.INF)
	crowd.damage(member, NAN)
	crowd.teleport(member, Vector3.INF)
	crowd.count = -1
	crowd.set_value(member, &"nonsense", 1)
	crowd.set_value(-5, &"notes", [])
	crowd.set_value(member, &"notes", endless)
	crowd.set_value(member, &"notes", 1)
	endless.clear()
	assert_eq(crowd.load_state(crowd.save_state().slice(0, 30)), ERR_INVALID_DATA)
	expect_error("The old value stays", 5)
	for property in [&"speed", &"radius", &"tick_interval", &"sight_range", &"walk_clip_speed"]:
		crowd.set(property, NAN)
	await frames(3)
	assert_eq(crowd.get_members(), PackedInt64Array([member]))
	assert_true(crowd.get_member_position(member).is_finite())
	assert_false(crowd.remove(99) or crowd.is_alive(0))


func test_a_crowd_outside_the_scene_tree_is_harmless():
	expect_error("save_state() needs")
	var crowd := NpcCrowd3D.new()
	assert_eq(crowd.spawn(Vector3.ONE), 1)
	assert_eq(crowd.save_state().size(), 0)
	crowd.free()


func test_a_handler_may_free_the_target_and_the_crowd():
	await bake()
	var crowd := add_crowd()
	crowd.count = 30
	crowd.spawn_radius = 1.5
	crowd.blow_landed.connect(func(_member, target, _damage): target.free())
	assert_true(await until(func(): return not get_tree().has_group(&"player"), 2))
	await seconds(0.3)
	assert_eq(crowd.get_running_nodes(1)[1], "Wander")
	crowd.member_died.connect(func(_member): crowd.queue_free())
	assert_true(crowd.damage(1, 100))
	await frames(2)


func test_a_missing_navmesh_and_an_empty_group_are_reported():
	expect_warning("no navmesh to walk on")
	expect_warning('no Node3D is in the group "heroes"')
	var crowd := add_crowd()
	crowd.target_group = &"heroes"
	crowd.count = 5
	await seconds(11)
	assert_eq(crowd.get_member_count(), 0)


func test_an_event_reaches_one_member():
	await bake()
	var root := """StateMachine(children: [
		State(name: "Calm", child: Idle(), transitions: [To(state: "Hurt", event: "hit", into: "power")]),
		State(name: "Hurt", child: Idle(), transitions: [To(state: "Calm", after: 1)]),
	])"""
	var crowd := add_crowd(tree('"power": Int', root))
	var members := [crowd.spawn(Vector3(3, 0, 0)), crowd.spawn(Vector3(-3, 0, 0))]
	var state_of := func(member): return crowd.get_running_nodes(member)[1]
	crowd.send_event(members[0], &"hit", 4)
	await seconds(0.5)
	assert_eq(members.map(state_of), ["Hurt", "Calm"])
	assert_eq(crowd.get_value(members[0], &"power"), 4)
	await seconds(1.5)
	assert_eq(members.map(state_of), ["Calm", "Calm"])
