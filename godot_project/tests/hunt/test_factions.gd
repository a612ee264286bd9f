extends "field.gd"

const COMPANION = preload("res://addons/prowl/trees/companion.bt.ron")


func mortal(at: Vector3, faction: String, behaviour: Resource = null, most := 50.0) -> Stalker3D:
	var npc := add_npc(at, faction, behaviour)
	npc.get_node("Vitals").max_health = most
	return npc


func add_table() -> NpcFactionTable:
	var table := NpcFactionTable.new()
	table.name = "Factions"
	level.add_child(table)
	return table


func test_blows_kill_another_npc_and_stop_with_no_factions_set():
	await open_ground()
	var prey := mortal(Vector3(0, 0, -5), "")
	prey.get_node("Sight").free()
	prey.add_to_group("prey")
	var hunter := add_npc(Vector3.ZERO, "", HONEST)
	hunter.get_node("Sight").target_group = "prey"
	var blows := []
	hunter.get_node("Vitals").blow_started.connect(blows.append)
	await seconds(10)
	assert_eq([health(prey), blows, key(hunter, "sees_target")], [0.0, [prey, prey], false])
	assert_eq([memory(hunter).get_records(), key(hunter, "alert_level")], [[], "calm"])
	prey.get_node("Vitals").heal(50)
	assert_true(await until(func(): return blows.size() > 2, 60), "revived, it is a target again")


func test_friends_are_neither_seen_nor_heard_and_foes_are_both():
	await open_ground()
	var guard := add_npc(Vector3.ZERO, "guards")
	var other := add_npc(Vector3(0, 0, -4), "guards")
	await seconds(1)
	HearingSensor3D.make_noise(other, 20)
	assert_eq([key(guard, "sees_target"), memory(guard).get_records()], [false, []])
	other.get_node("Faction").faction = "rebels"
	HearingSensor3D.make_noise(other, 20)
	assert_eq(key(guard, "noise_source"), other, "though he is in the ignored group")
	await until_key(guard, "target", other)
	other.get_node("Faction").faction = "guards"
	await until_key(guard, "sees_target", false, 0.3)
	await until_key(guard, "has_lead", false, 0.3)


func test_a_table_makes_peace_and_a_blow_breaks_it_for_one():
	await open_ground()
	var table := add_table()
	table.neutrals = ["player"]
	var player := add_player(Vector3(0, 0, -4))
	var guards := [add_npc(Vector3.ZERO, "guards"), add_npc(Vector3(2, 0, 0), "guards")]
	var sights := func(): return guards.map(func(guard): return key(guard, "sees_target"))
	await seconds(1)
	HearingSensor3D.make_noise(player, 20)
	assert_eq([sights.call(), key(guards[0], "alert_level")], [[false, false], "calm"])
	NpcVitals.deal_damage(guards[0], 1, player)
	NpcVitals.deal_damage(guards[1], 1, guards[0])
	await seconds(1)
	assert_eq([sights.call(), key(guards[1], "alert_level")], [[true, false], "calm"])
	assert_eq(guards[0].get_node("Faction").get_attitude_to(player), NpcFaction.FOE)
	table.set_attitude("player", "guards", NpcFaction.FOE)
	await until_key(guards[1], "sees_target", true)
	assert_eq(table.get_attitude("guards", "player"), NpcFaction.FOE)


func test_factions_are_saved_and_a_player_who_has_one_is_left_in_place():
	var table := add_table()
	var player := add_player(Vector3.ZERO)
	var disguise := NpcFaction.new()
	disguise.faction = "thieves"
	player.add_child(disguise)
	var guard := add_npc(Vector3(5, 0, 0), "guards")
	var dog := add_npc(Vector3(9, 0, 0), "dogs")
	var side: NpcFaction = guard.get_node("Faction")
	var attitudes := func(): return [side.get_attitude_to(player), side.get_attitude_to(dog)]
	await frames(2)
	var early := BehaviourServer.save_state(level)
	disguise.faction = "cooks"
	table.set_attitude("cooks", "guards", NpcFaction.NEUTRAL)
	side.set_attitude_to(dog, NpcFaction.FRIEND)
	var late := BehaviourServer.save_state(level)
	player.position.x = -7
	assert_eq(BehaviourServer.load_state(level, early), OK)
	assert_eq([disguise.faction, attitudes.call()], ["thieves", [NpcFaction.FOE, NpcFaction.FOE]])
	assert_eq(BehaviourServer.load_state(level, late), OK)
	assert_eq(attitudes.call(), [NpcFaction.NEUTRAL, NpcFaction.FRIEND])
	assert_eq(player.position.x, -7.0)


func test_two_sides_fight_until_one_is_left_and_the_same_way_each_time():
	var outcomes := []
	for _run in 2:
		clear_level()
		await open_ground()
		await frames(30)
		var sides := [[], []]
		for index in 6:
			sides[0].append(mortal(Vector3(index * 2 - 5, 0, 5), "red", HONEST, 150))
			sides[1].append(mortal(Vector3(index * 2 - 5, 0, -5), "blue", HONEST, 50))
			sides[1][index].rotation.y = PI
		var is_alive := func(npc): return health(npc) > 0
		assert_true(await until(func(): return not sides[1].any(is_alive), 30))
		assert_true(sides[0].any(is_alive) and sides[0].any(func(npc): return health(npc) < 1))
		outcomes.append(sides[0].map(func(npc): return [health(npc), npc.position]))
	assert_eq(outcomes[0], outcomes[1])


func test_a_companion_follows_the_player_and_fights_for_him():
	await open_ground()
	var player := add_player(Vector3(0, 0, -2))
	var friend := add_npc(Vector3.ZERO, "player", COMPANION)
	await seconds(2)
	assert_near(friend.position, Vector3.ZERO, 0.1, "near enough")
	player.position.z = -15
	assert_true(await until(func(): return friend.position.z < -12.5, 6))
	var foe := mortal(Vector3(4, 0, -20), "bandits")
	assert_true(await until(func(): return health(foe) == 0, 10))
	assert_true(await until(func(): return is_running(friend, "Wait"), 8))
	assert_true(friend.position.distance_to(player.position) < 4.1)
	var far_foe := mortal(player.position + Vector3(17, 0, 0), "bandits")
	NpcVitals.deal_damage(friend, 1, far_foe)
	await until_key(friend, "sees_target", true, 4)
	await seconds(3)
	assert_true(friend.position.distance_to(player.position) < 4.1, "beyond its leash")
	assert_eq(player.damage_taken, 0.0)
