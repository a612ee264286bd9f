extends "field.gd"

const COUNTING = """extends Node3D
var asked := 0
var visibility:
	get:
		asked += 1
		return 1.0
"""


func changes_of(npc: Node, key_name: String) -> Array:
	var values := []
	npc.get_node("BehaviourTree").blackboard.value_changed.connect(
		func(changed, value):
			if changed == key_name:
				values.append(value)
	)
	return values


func chance_near(npc: Node, at: Vector3) -> float:
	var is_near := func(spot): return spot.position.distance_to(at) < 8
	var spots: Array = npc.get_node("Beliefs").get_spots().filter(is_near)
	return spots.reduce(func(sum, spot): return sum + spot.probability, 0.0)


func test_two_pairs_of_eyes_see_together_with_or_without_a_memory():
	await open_ground()
	var player := add_player(Vector3(0, 0, -3))
	for has_memory in [true, false]:
		player.position.z = -3
		var npc := add_npc(Vector3.ZERO)
		var back := SightSensor3D.new()
		back.transform = Transform3D(Basis(Vector3.UP, PI), Vector3.UP * 1.7)
		npc.add_child(back)
		if not has_memory:
			memory(npc).free()
		await until_key(npc, "sees_target", true)
		var changes := changes_of(npc, "sees_target")
		player.position.z = 3
		await seconds(3)
		assert_eq(changes, [])
		assert_eq(key(npc, "last_seen_position"), player.position)
		if has_memory:
			assert_eq(memory(npc).get_records().size(), 1)
		back.process_mode = PROCESS_MODE_DISABLED
		player.position.z = -3
		await seconds(1)
		player.position.z = -28
		await until_key(npc, "sees_target", false)
		npc.free()


func test_a_noise_is_remembered_until_the_last_ear_forgets_it():
	level.ground()
	var npc := add_npc(Vector3.ZERO)
	var ear := HearingSensor3D.new()
	ear.memory = 3
	npc.add_child(ear)
	await frames(2)
	var changes := changes_of(npc, "heard_noise")
	HearingSensor3D.make_noise(add_player(Vector3(0, 0, 5)), 10)
	await seconds(2.5)
	assert_eq(changes, [true])
	await until_key(npc, "heard_noise", false)


func test_one_record_follows_the_player_through_the_senses_and_the_levels():
	await open_ground()
	var player := add_player(Vector3(0, 0, 8))
	var npc := add_npc(Vector3.ZERO)
	memory(npc).search_time = 3
	var levels := []
	var senses := []
	memory(npc).alert_level_changed.connect(levels.append)
	memory(npc).noticed.connect(func(_source, _at, _certainty, sense): senses.append(sense))
	await until_key(npc, "alert_level", "calm")
	HearingSensor3D.make_noise(player, 12)
	assert_eq([key(npc, "has_lead"), key(npc, "lead_sense")], [true, "hearing"])
	assert_eq([key(npc, "lead_source"), key(npc, "lead_position")], [player, player.position])
	player.position.z = 0.9
	await until_key(npc, "alert_level", "alert")
	assert_eq(senses, ["hearing", "touch"])
	player.position.z = -5
	await until_key(npc, "lead_sense", "sight")
	player.position.z = 9
	await until_key(npc, "alert_level", "calm", 8)
	assert_eq(levels, ["suspicious", "alert", "searching", "calm"])
	var records := memory(npc).get_records()
	assert_eq(records.size(), 1)
	assert_eq([records[0].source, records[0].position], [player, Vector3(0, 0, -5)])
	assert_near(records[0].age, 7, 0.2)


func test_one_with_no_eyes_feels_a_foe():
	await open_ground()
	var player := add_player(Vector3(0, 0, 1.4))
	var npc := add_npc(Vector3.ZERO)
	await seconds(1)
	npc.get_node("Sight").free()
	await seconds(1)
	assert_eq(key(npc, "alert_level"), "calm")
	player.position.z = 0.7
	await until_key(npc, "lead_sense", "touch")
	assert_eq(key(npc, "target"), player)


func test_a_shot_from_behind_tells_him_who_and_where_only_if_the_game_says():
	await open_ground()
	var player := add_player(Vector3(10, 0, 20))
	var npc := add_npc(Vector3.ZERO)
	await seconds(0.5)
	NpcVitals.deal_damage(npc, 1)
	await seconds(0.5)
	assert_eq([key(npc, "alert_level"), key(npc, "target")], ["searching", null])
	assert_true(chance_near(npc, player.position) < 0.2 and chance_near(npc, npc.position) < 0.2)
	NpcVitals.deal_damage(npc, 1, player.get_child(0))
	await seconds(0.5)
	assert_eq([key(npc, "alert_level"), key(npc, "target")], ["alert", player])
	assert_eq([key(npc, "lead_sense"), key(npc, "lead_position")], ["damage", player.position])
	assert_true(chance_near(npc, player.position) > 0.8)


func test_a_tree_looks_into_a_scripts_own_sense_the_surest_first():
	await open_ground()
	add_player(Vector3(100, 0, 0))
	var text := """Tree(
		blackboard: {"has_lead": Bool(false), "lead_position": Vector3},
		root: Guard(when: "has_lead", child: Sequence(children: [
			MoveTo(target: Var("lead_position")), DismissLead(),
		])),
	)"""
	var npc := add_npc(Vector3.ZERO, "", BehaviourTreeResource.from_text(text))
	memory(npc).notice(null, Vector3(-4, 0, 0), 0.3, "smell")
	memory(npc).notice(null, Vector3(6, 0, 0), 0.6, "smell")
	assert_true(await until(func(): return npc.position.x > 5, 3))
	await until_key(npc, "has_lead", false, 6)
	assert_near(npc.position.x, -4, 0.6)


func test_he_keeps_the_trail_of_one_player_while_he_follows_another():
	await open_ground()
	var first := add_player(Vector3(-20, 0, 20))
	var second := add_player(Vector3(20, 0, 20))
	var npc := add_npc(Vector3.ZERO)
	for player in [first, second]:
		HearingSensor3D.make_noise(player, 1000)
		await seconds(1.5)
	var saved := npc.save_state()
	npc.free()
	npc = add_npc(Vector3.ZERO)
	assert_eq(npc.load_state(saved), OK)
	assert_true(chance_near(npc, second.position) > 0.8)
	second.free()
	await seconds(0.5)
	assert_true(chance_near(npc, first.position) > 0.8)


func test_a_memory_is_saved_and_loaded():
	level.ground()
	var player := add_player(Vector3(0, 0, 8))
	var npc := add_npc(Vector3.ZERO)
	memory(npc).notice(player, player.position, 1, "radar")
	await seconds(5)
	var before := memory(npc).get_records()
	var saved := BehaviourServer.save_state(level)
	memory(npc).forget()
	assert_eq([key(npc, "alert_level"), key(npc, "has_lead")], ["calm", false])
	assert_eq(BehaviourServer.load_state(level, saved), OK)
	assert_eq(memory(npc).get_records(), before)
	assert_eq([memory(npc).get_alert_level(), key(npc, "has_lead")], ["searching", true])
	await until_key(npc, "alert_level", "calm", 45)


func test_of_hundreds_of_targets_and_ears_only_those_in_range_are_asked():
	var source := GDScript.new()
	source.source_code = COUNTING
	source.reload()
	var targets := []
	var heard := []
	for index in 200:
		var target: Node3D = source.new()
		target.position = Vector3(0, 0, -5 - index * 40)
		target.add_to_group("player")
		var post := Node3D.new()
		post.position = target.position
		post.add_child(HearingSensor3D.new())
		post.get_child(0).noise_heard.connect(func(_a, _b, _c, _d): heard.append(post))
		level.add_child(target)
		level.add_child(post)
		targets.append(target)
	var npc := add_npc(Vector3.ZERO)
	await until_key(npc, "target", targets[0])
	assert_eq(targets.filter(func(target): return target.asked > 0), [targets[0]])
	targets[150].position = Vector3(0, 0, -2)
	await until_key(npc, "target", targets[150])
	HearingSensor3D.make_noise(targets[99], 45)
	assert_eq(heard.size(), 3)
	heard[0].position.x = 5000
	await frames(1)
	HearingSensor3D.make_noise_at(targets[99], heard[0].position, 5)
	assert_eq(heard.slice(3), [heard[0]], "one that has been teleported")
