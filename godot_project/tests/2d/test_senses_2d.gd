extends "senses_stage.gd"


func test_a_target_is_noticed_by_degrees_and_its_place_is_in_pixels():
	var seen := []
	sight.target_seen.connect(seen.append)
	assert_true(await until(func(): return sight.get_awareness(player) > 0.0, 1))
	assert_false(sight.can_see(player))
	assert_true(await sees())
	assert_eq([seen, sight.get_visible_target(), key("target")], [[player], player, player])
	for point in [key("last_seen_position"), key("lead_position"), sight.get_target_point()]:
		assert_eq(point, Vector2(200, 0))
	assert_eq(npc.get_node("Memory").get_records()[0].position, Vector2(200, 0))
	assert_eq(key("alert_level"), "alert")


func test_ranges_are_metres_and_the_front_is_x():
	for place in [Vector2(-100, 0), Vector2(-20, 100), Vector2(21 * 32, 0)]:
		player.position = place
		await seconds(1)
		assert_eq(sight.get_awareness(player), 0.0, str(place))
	player.position.x = 19 * 32
	assert_true(await sees())
	player.position.x = -30
	assert_true(await sees(), "it is felt")
	assert_eq(key("lead_sense"), "touch")


func test_sight_turns_and_mirrors_with_the_body():
	player.position.x = -200
	npc.scale.x = -1
	assert_true(await sees())
	npc.transform = Transform2D(PI / 2, Vector2.ZERO)
	sight.field_of_view = 90
	assert_false(await sees())
	player.position = Vector2(0, 200)
	assert_true(await sees())


func test_a_wall_hides_all_but_an_edge_that_sticks_out_and_another_npc_nothing():
	add_npc(Vector2(50, 0))
	assert_true(await sees())
	var wall := add_wall(Vector2(180, 0), Vector2(4, 100))
	assert_false(await sees())
	wall.position.y = 48
	assert_true(await sees())
	sight.target_points = [Vector2.ZERO]
	assert_false(await sees())


func test_a_noise_carries_metres_and_is_placed_in_pixels():
	var heard := []
	player.position.x = -200
	npc.get_node("Hearing").noise_heard.connect(func(at, _a, by, _b): heard.append([at, by]))
	HearingSensor2D.make_noise(player, 6)
	assert_eq(heard, [])
	HearingSensor2D.make_noise_at(player, Vector2(0, 160), 10)
	assert_eq(heard, [[Vector2(0, 160), player]])
	assert_eq([key("noise_position"), key("noise_loudness")], [Vector2(0, 160), 0.5])
	assert_eq([key("lead_position"), key("alert_level")], [Vector2(0, 160), "suspicious"])
	assert_eq(HearingSensor2D.trace_sound(player, Vector2(120, 0)).distance, 10.0)
	await seconds(1.2)
	assert_false(key("heard_noise"))


func test_a_script_tells_a_memory_in_pixels():
	var memory: NpcMemory = npc.get_node("Memory")
	var noticed := []
	memory.noticed.connect(func(_a, at, _b, _c): noticed.append(at))
	memory.notice(null, Vector2(64, 96), 0.8, "smell")
	assert_eq([noticed, key("lead_position")], [[Vector2(64, 96)], Vector2(64, 96)])
	expect_error("a Vector2")
	memory.notice(null, Vector3.ONE, 0.8, "smell")


func test_one_with_no_eyes_feels_a_foe_that_is_up_against_it():
	sight.free()
	player.position.x = 30
	await seconds(1)
	assert_eq(key("alert_level"), "calm")
	player.position.x = 22
	await seconds(1)
	assert_eq([key("alert_level"), key("lead_sense")], ["alert", "touch"])


func test_factions_fight_until_a_table_makes_peace():
	player.free()
	npc.get_node("Faction").faction = "red"
	add_npc(Vector2(60, 40), "red")
	var foe := add_npc(Vector2(300, 0), "blue")
	await seconds(2)
	assert_eq(sight.get_visible_target(), foe)
	var table := NpcFactionTable.new()
	table.friends = ["red, blue"]
	add_child(table)
	await seconds(0.5)
	assert_eq(sight.get_visible_target(), null)


func test_a_squad_tells_those_in_earshot():
	var squad := NpcSquad.new()
	var barks := []
	squad.has_radio = false
	squad.barked.connect(func(member, bark): barks.append([member, bark]))
	add_child(squad)
	var members := [npc, add_npc(Vector2(-19 * 32, 0)), add_npc(Vector2(0, 30 * 32))]
	for member in members:
		member.add_to_group("squad")
	await seconds(2)
	assert_eq(squad.get_members(), members)
	assert_eq(members.map(func(one): return key("alert_level", one)), ["alert", "alert", "calm"])
	assert_eq(key("lead_position", members[1]), Vector2(200, 0))
	assert_true([npc, "spotted"] in barks, str(barks))


func test_one_among_many_is_seen_and_one_in_another_world_is_not():
	var viewport := SubViewport.new()
	add_child(viewport)
	var stranger := add_body(Vector2(60, 30), viewport)
	stranger.add_to_group("player")
	for index in 30:
		add_body(Vector2(5000, index * 100)).add_to_group("player")
	HearingSensor2D.make_noise(stranger, 50)
	assert_false(key("heard_noise") == true)
	assert_true(await sees())
	assert_eq(sight.get_awareness(stranger), 0.0)


func test_what_was_seen_and_heard_is_saved():
	await sees()
	HearingSensor2D.make_noise(player, 20)
	var bytes := BehaviourServer.save_state(self)
	player.position.x = -5000
	await seconds(8)
	npc.get_node("Memory").forget()
	assert_eq(BehaviourServer.load_state(self, bytes), OK)
	assert_true(sight.can_see(player) and key("heard_noise"))
	assert_eq([key("noise_position"), key("lead_position")], [Vector2(200, 0), Vector2(200, 0)])


func test_a_sensor_of_the_wrong_dimension_is_named():
	var solid := CharacterBody3D.new()
	add_child(solid)
	for type in ["SightSensor", "HearingSensor"]:
		expect_error("use a %s2D instead" % type)
		npc.add_child(ClassDB.instantiate(type + "3D"))
		expect_error("use a %s3D instead" % type)
		solid.add_child(ClassDB.instantiate(type + "2D"))
	assert_eq(solid.get_child_count(), 2)


func test_a_shooter_holds_its_fire_for_a_wall_or_a_friend_but_not_for_a_foe():
	var vitals := NpcVitals.new()
	npc.add_child(vitals)
	npc.get_node("Faction").faction = "red"
	var root := 'Sequence(children: [CanShoot(target: Var("target"), range: 500), Idle()])'
	var text := 'Tree(blackboard: {"target": Node}, root: %s)' % root
	var tree: BehaviourTree = npc.get_node("Tree")
	var would_shoot := func():
		await frames(3)
		tree.behaviour = BehaviourTreeResource.from_text(text)
		tree.blackboard.set_value("target", player)
		await frames(3)
		return "Idle" in tree.get_running_nodes()
	var other := add_npc(Vector2(100, 0), "blue")
	other.collision_layer = 8
	assert_true(await would_shoot.call())
	other.get_node("Faction").faction = "red"
	assert_false(await would_shoot.call())
	other.position.y = 30
	assert_true(await would_shoot.call())
	add_wall(Vector2(150, 0), Vector2(4, 100))
	assert_false(await would_shoot.call())
