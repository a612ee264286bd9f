extends "res://tests/crowd/yard_test.gd"

const LAPS := """Sequence(children: [
	Set(key: "laps", to: "laps + 1"),
	MoveTo(name: "Out", target: Vector3(20, 0, 5)), Idle(name: "There")])"""


func test_a_member_becomes_a_body_and_back_in_mid_action():
	await bake()
	var crowd := add_crowd(tree('"laps": Int(0), "health": Float(1.0)', LAPS))
	crowd.model = load(GHOUL)
	var member := crowd.spawn(Vector3(5, 0, 5))
	await seconds(1)
	crowd.damage(member, 25)
	var left_at := crowd.get_member_position(member)
	var body: CharacterBody3D = crowd.promote(member)
	assert_near(body.global_position, left_at, 0.1)
	assert_eq([crowd.get_body(member), crowd.promote(member)], [body, body])
	await seconds(1)
	assert_true(body.global_position.x > left_at.x + 2, "it walks on")
	assert_near(crowd.get_member_position(member), body.global_position, 0.2)
	assert_eq(crowd.get_multimesh().visible_instance_count, 0)
	crowd.damage(member, 25)
	var state := func():
		var keys := [&"laps", &"health"].map(func(key): return crowd.get_value(member, key))
		return keys + [crowd.get_running_nodes(member)[1]]
	assert_eq(state.call(), [1, 0.5, "Out"])
	crowd.set_value(member, &"laps", 7)
	assert_true(crowd.demote(member) and not crowd.demote(member))
	assert_eq(state.call(), [7, 0.5, "Out"])
	assert_true(await until(func(): return state.call() == [7, 0.5, "There"], 5))
	assert_false(is_instance_valid(body))


func test_the_nearest_are_bodies_while_they_are_near():
	await bake()
	var crowd := add_crowd()
	crowd.model = load(GHOUL)
	crowd.body_distance = 4
	crowd.most_bodies = 2
	var bodies := {}
	var strikers := {}
	crowd.member_promoted.connect(func(member, body): bodies[member] = body)
	crowd.member_demoted.connect(func(member, _body): bodies.erase(member))
	crowd.blow_landed.connect(func(member, _target, _damage): strikers[member] = true)
	for index in 4:
		crowd.spawn(Vector3(8, 0, 0).rotated(Vector3.UP, index * PI / 2))
	assert_true(await until(func(): return strikers.size() == 4, 6), "bodies strike too")
	assert_eq(bodies.size(), 2)
	player.position.x = 25
	assert_true(await until(func(): return bodies.is_empty(), 1))


func test_a_body_dies_is_freed_and_is_saved_as_a_member():
	await bake()
	var crowd := add_crowd(tree('"laps": Int(0)', LAPS))
	crowd.model = load(GHOUL)
	var members := [0, 3, 6].map(func(z): return crowd.spawn(Vector3(5, 0, z)))
	await seconds(0.5)
	var bodies := members.map(crowd.promote)
	var dead := []
	crowd.member_died.connect(dead.append)
	NpcVitals.deal_damage(bodies[0], 1000)
	bodies[1].free()
	await frames(2)
	assert_eq([dead, crowd.get_members()], [[members[0]], PackedInt64Array([members[2]])])
	crowd.set_value(members[2], &"laps", 5)
	var saved := BehaviourServer.save_state(self)
	await seconds(3.1)
	assert_false(is_instance_valid(bodies[0]), "the corpse has gone")
	assert_eq(crowd.get_body(members[2]), bodies[2])
	assert_eq(BehaviourServer.load_state(self, saved), OK)
	assert_eq([crowd.get_body(members[2]), crowd.get_value(members[2], &"laps")], [null, 5])
	assert_eq(crowd.get_running_nodes(members[2])[1], "Out")


func test_a_crowd_with_no_scene_for_a_body_says_so():
	await bake()
	expect_error("Set its Body Scene")
	var crowd := add_crowd()
	assert_eq(crowd.promote(crowd.spawn(Vector3.ONE)), null)


func test_a_body_hears_as_a_member_does():
	await bake()
	var crowd := add_crowd(tree('"heard_noise": Bool(false)', "Idle()"))
	crowd.model = load(GHOUL)
	var members := [crowd.spawn(Vector3(5, 0, 5)), crowd.spawn(Vector3(5, 0, -5))]
	await seconds(0.3)
	crowd.promote(members[0])
	await seconds(0.3)
	HearingSensor3D.make_noise(player, 20)
	await seconds(0.4)
	assert_eq(members.map(crowd.get_value.bind(&"heard_noise")), [true, true])
