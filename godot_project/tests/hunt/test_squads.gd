extends "field.gd"

var barks := []


func add_squad() -> NpcSquad:
	var squad := NpcSquad.new()
	squad.name = "Squad"
	squad.member_group = "stalker"
	squad.barked.connect(func(member, bark): barks.append([member, bark]))
	level.add_child(squad)
	return squad


func building(columns: int, rows: int, joins: Array):
	level.grid(columns, rows, joins)
	level.bake(true)
	await level.synced()
	await frames(30)


func room_of(npc: Node3D) -> int:
	return level.rooms.find(level.graph.get_room_at(npc.position))


func test_a_sighting_rouses_the_squad_which_then_calms_down_with_a_bark_for_each_step():
	await open_ground()
	var levels := []
	add_squad().alert_level_changed.connect(levels.append)
	var player := add_player(Vector3(0, 0, 6))
	var lookout := add_npc(Vector3.ZERO)
	var mate := add_npc(Vector3(25, 0, -25))
	for npc in [lookout, mate]:
		memory(npc).search_time = 5
	await frames(2)
	HearingSensor3D.make_noise(player, 10)
	await until_key(mate, "alert_level", "suspicious")
	assert_eq([key(lookout, "has_lead"), key(mate, "has_lead")], [true, false])
	player.position.z = -6
	await until_key(mate, "alert_level", "alert")
	assert_eq([key(mate, "target"), key(mate, "lead_position")], [player, player.position])
	assert_eq([key(mate, "sees_target"), memory(mate).get_records()[0].told], [false, true])
	player.position.z = 6
	await seconds(11)
	assert_eq(levels, ["suspicious", "alert", "searching", "calm"])
	var said := barks.map(func(bark): return bark[1])
	assert_eq(said, ["suspicious", "spotted", "answer", "lost", "stand_down"])
	assert_eq([barks[1][0], barks[2][0]], [lookout, mate])


func test_with_no_radio_news_goes_by_earshot_and_later_on_meeting():
	await open_ground()
	var squad := add_squad()
	squad.has_radio = false
	squad.earshot = 10
	var player := add_player(Vector3(-20, 0, -26))
	var npcs := [-20, -12, -4, 25].map(func(x): return add_npc(Vector3(x, 0, 0)))
	memory(npcs[0]).notice(player, player.position, 1, "radar")
	await seconds(6)
	var leads := npcs.map(func(npc): return key(npc, "has_lead"))
	assert_eq(leads, [true, true, true, false])
	npcs[3].teleport(Vector3(3, 0, 0))
	await until_key(npcs[3], "alert_level", "searching")
	assert_near(memory(npcs[3]).get_records()[0].age, 6, 0.5)


func test_one_who_is_silenced_in_time_tells_nobody():
	await open_ground()
	add_squad()
	add_player(Vector3(0, 0, -4))
	var lookout := add_npc(Vector3.ZERO)
	var mate := add_npc(Vector3(25, 0, -25))
	lookout.get_node("Vitals").max_health = 1
	await until_key(lookout, "sees_target", true)
	NpcVitals.deal_damage(lookout, 1)
	await seconds(2)
	assert_ne(key(mate, "alert_level"), "alert")
	assert_eq(level.get_node("Squad").get_members(), [mate])


func test_a_hunter_comes_when_he_is_called():
	await open_ground()
	add_squad()
	var player := add_player(Vector3(-25, 0, 25))
	var hunter := add_npc(Vector3(10, 0, -10), "", HONEST)
	await seconds(1)
	add_npc(Vector3(-25, 0, 28))
	assert_true(await until(func(): return player.damage_taken > 0, 20), str(hunter.position))


func test_two_hunters_take_a_wing_each():
	await building(5, 1, [[0, 1], [1, 2], [2, 3], [3, 4]])
	add_squad()
	add_player(Vector3(0, 0, 200))
	var hunters := [-1, 1].map(func(z): return add_npc(Vector3(15, 0, z), "", HONEST))
	var ends := func(): return hunters.map(room_of).filter(func(room): return room in [0, 4])
	assert_true(await until(func(): return ends.call().size() == 2, 25))
	assert_ne(room_of(hunters[0]), room_of(hunters[1]))


func test_one_goes_in_while_another_covers_the_back_door_and_a_load_keeps_him_there():
	await building(3, 2, [[0, 1], [1, 2], [0, 3], [3, 4], [4, 5], [2, 5]])
	add_squad()
	var player := add_player(Vector3(8, 0, -2))
	var first := add_npc(Vector3(1, 0, 0), "", HONEST)
	var second := add_npc(Vector3(16, 0, 8), "", HONEST)
	await frames(2)
	memory(first).notice(player, player.position, 1, "radar")
	await until_key(second, "has_post", true)
	assert_true([second, "cover"] in barks and not key(first, "has_post"))
	var saved := BehaviourServer.save_state(level)
	for _run in 2:
		assert_true(await until(func(): return is_running(second, "Watch the exit"), 10))
		assert_near(second.position, Vector3(13.2, 0, 0), 1.5)
		assert_true(await until(func(): return room_of(first) == 1, 5))
		assert_eq(BehaviourServer.load_state(level, saved), OK)
	level.get_node("Squad").free()
	await until_key(second, "has_post", false, 0.1)


func test_they_take_turns_to_strike_and_each_gets_one():
	await open_ground()
	var squad := add_squad()
	add_player(Vector3(0, 0, -4))
	var hunters := [-2, 0, 2].map(func(x): return add_npc(Vector3(x, 0, 0), "", HONEST))
	for allowed in [1, 2]:
		squad.attackers = allowed
		var most := 0
		var strikers := {}
		for _frame in 8 * 60:
			await frames(1)
			var striking := hunters.filter(func(one): return is_running(one, "TakeAttackTurn"))
			most = maxi(most, striking.size())
			for one in striking:
				strikers[one] = true
		assert_eq([most, strikers.size()], [allowed, 3])


## All that three hunters do, while a player whom none senses is at each of [param places] in turn.
func trace_with_player_at(places: Array) -> Array:
	clear_level()
	await building(4, 2, [[0, 1], [1, 2], [0, 4], [4, 5], [5, 6], [2, 6]])
	add_squad()
	var player := add_player(places[0])
	var hunters := [-2, 0, 2].map(func(x): return add_npc(Vector3(x, 0, 0), "guards", HONEST))
	var trace := []
	var left_home := {}
	for frame in 25 * 60:
		player.position = places[frame / 100 % places.size()]
		if frame == 300:
			memory(hunters[0]).notice(player, Vector3(16, 0, 0), 1, "radar")
		await frames(1)
		for hunter in hunters:
			trace.append([hunter.transform, hunter.get_node("BehaviourTree").get_running_nodes()])
			if room_of(hunter) > 0:
				left_home[hunter] = true
	assert_eq(left_home.size(), 3, "they search")
	return trace


func test_nobody_acts_on_what_none_has_sensed_even_when_told_of_the_player():
	var still := await trace_with_player_at([Vector3(24, 0, 0)])
	var places := [Vector3(22, 0, 9), Vector3(21, 0, -3), Vector3(0, 40, 0), Vector3(26, 0, 2)]
	assert_true(still == await trace_with_player_at(places))


func test_a_squad_says_what_it_lacks():
	level.ground()
	add_player(Vector3(0, 0, 50))
	add_squad().member_group = "nobody"
	expect_warning('No NPC is in the group "nobody"')
	await seconds(2.5)
	level.get_node("Squad").free()
	add_squad()
	memory(add_npc(Vector3.ZERO)).free()
	expect_warning("Add an NpcMemory")
	await seconds(2.5)
	assert_eq(level.get_node("Squad").get_members(), [])


func test_a_member_may_be_pooled_or_freed_in_its_turn_and_by_a_bark():
	await open_ground()
	var squad := add_squad()
	squad.barked.connect(func(member, _bark): member.free(), CONNECT_ONE_SHOT)
	var player := add_player(Vector3(0, 0, -4))
	for x in [-3, -1, 1, 3]:
		add_npc(Vector3(x, 0, 0), "guards", HONEST)
	var strikers := func():
		return squad.get_members().filter(func(one): return is_running(one, "TakeAttackTurn"))
	for is_pooled in [true, false]:
		assert_true(await until(func(): return not strikers.call().is_empty(), 4))
		var striker: Node = strikers.call()[0]
		level.remove_child(striker)
		await seconds(0.5 if is_pooled else 0.0)
		striker.free()
	var damage := player.damage_taken
	assert_true(await until(func(): return player.damage_taken > damage, 3))
	assert_eq(squad.get_members().size(), 1)
