extends "yard.gd"

const ALARM = preload("res://addons/prowl/places/alarm.tscn")
const SITTER = """Tree(private: {"seat": Node}, root: Sequence(children: [
	FindPlace(into: "seat", group: "seat"),
	Subtree(tree: "use_place.bt.ron", with: {"place": Var("seat")}),
	Idle(name: "Done"),
]))"""
const RAISER = """Tree(blackboard: {"sees_target": Bool(false)}, root: Sequence(children: [
	Check(when: "sees_target"),
	Subtree(tree: "raise_alarm.bt.ron"),
]))"""
const QUEUER = """Tree(root: Sequence(children: [
	Subtree(tree: "use_place.bt.ron", with: {"place": "../Bench", "slot_patience": 60.0}),
	MoveTo(target: Var("home")),
	Idle(name: "Done"),
]), blackboard: {"home": Vector3})"""


func start():
	await super()
	add_player(Vector3(0, -50, 0))


## Its slots face along +X.
func add_bench(at: Vector3, slots: Array) -> UsablePlace3D:
	var bench := UsablePlace3D.new()
	bench.name = "Bench"
	bench.position = at
	bench.add_to_group("seat")
	for offset in slots:
		var slot := Marker3D.new()
		slot.name = "Slot"
		slot.transform = Transform3D(Basis.looking_at(Vector3.RIGHT), offset)
		bench.add_child(slot, true)
	level.add_child(bench, true)
	return watched(bench, ["use_started", "used", "use_ended"])


func test_each_takes_a_slot_of_its_own_and_lines_up_and_the_last_finds_none():
	await start()
	var bench := add_bench(Vector3(12.5, 0, 2.5), [Vector3.FORWARD, Vector3.BACK])
	bench.use_time = 100
	var npcs := [1, 2.5, 4].map(func(z): return add_npc(Vector3(2, 0, z), Vector3.LEFT, SITTER))
	assert_true(await until(func(): return events.size() == 2, 30), str(events))
	await seconds(0.3)
	assert_eq(bench.get_users(), [npcs[0], npcs[1]])
	for index in 2:
		assert_near(npcs[index].position, bench.get_child(index).global_position, 0.15)
		assert_near(-npcs[index].basis.z, Vector3.RIGHT, 0.1)
	assert_near(npcs[2].position.x, 2.0, 0.1)
	npcs[0].free()
	assert_true(await until(func(): return events.count("use_started") == 3, 30), "it is freed")
	bench.enabled = false
	await frames(3)
	assert_eq(bench.get_users(), [])
	assert_false("used" in events)


func test_those_who_wait_are_served_in_order_and_a_load_keeps_it():
	await start()
	var bench := add_bench(Vector3(7.5, 0, 2.5), [])
	var users := []
	bench.used.connect(func(by): users.append(by))
	var npcs := [1, 2.5, 4].map(func(z): return add_npc(Vector3(2, 0, z), Vector3.LEFT, QUEUER))
	npcs.reverse()
	for npc in npcs:
		tree_of(npc).blackboard.set_value("home", npc.position)
		tree_of(npc).active = false
	for npc in npcs:
		tree_of(npc).active = true
		await frames(2)
	var saved := BehaviourServer.save_state(level)
	for attempt in 2:
		assert_true(await until(func(): return users.size() == 3, 60))
		assert_eq(users, npcs)
		users.clear()
		assert_eq(BehaviourServer.load_state(level, saved), OK)


func test_the_nearest_is_the_shortest_walk():
	await start()
	add_bench(Vector3(5.8, 0, 0.7), [Vector3.ZERO])
	var in_his_room := add_bench(Vector3(1.5, 0, 0.7), [Vector3.ZERO])
	var npc := add_npc(Vector3(4.2, 0, 0.7), Vector3.LEFT, SITTER)
	await frames(5)
	assert_eq(in_his_room.get_users(), [npc])


func test_an_alarm_is_raised_heard_and_then_left_alone_also_after_a_load():
	var alarm: UsablePlace3D = watched(ALARM.instantiate(), ["used"])
	alarm.position = Vector3(7.5, 0, 0.2)
	level.add_child(alarm)
	await start()
	add_npc(Vector3(2, 0, 4), Vector3.LEFT, "raise_alarm")
	var other := add_npc(Vector3(14, 0, 4), Vector3.LEFT, "Tree(root: Idle())")
	assert_true(await until(func(): return events == ["used"], 15))
	assert_eq(key_of(other, "noise_source"), alarm)
	var saved := alarm.save_state()
	await seconds(29)
	assert_eq(events, ["used"])
	assert_true(await until(func(): return not alarm.is_resting(), 2))
	alarm.enabled = false
	assert_eq(alarm.load_state(saved), OK)
	assert_true(alarm.is_resting() and alarm.enabled)


func test_a_node_that_is_no_place_is_an_error():
	await start()
	expect_error("`place` must be a UsablePlace3D or a HidingPlace3D")
	add_npc(Vector3(2, 0, 4), Vector3.LEFT, 'Tree(root: ReservePlace(place: "..", child: Idle()))')
	await frames(5)
	assert_eq(events, [])


func test_an_alarm_tells_his_side_where_he_saw_the_intruder():
	var alarm: UsablePlace3D = watched(ALARM.instantiate(), ["used"])
	alarm.position = Vector3(7.5, 0, 0.2)
	level.add_child(alarm)
	await start()
	var player: Node3D = level.get_node("Player")
	player.position = Vector3(1, 0, 4)
	var guard := add_npc(Vector3(4, 0, 4), Vector3.LEFT, RAISER)
	var others := [Vector3(6, 0, 4.3), Vector3(14.3, 0, 4.3)].map(
		func(at): return add_npc(at, Vector3.BACK, "Tree(root: Idle())")
	)
	for npc in [guard] + others:
		var faction := NpcFaction.new()
		faction.faction = "thieves" if npc == others[1] else "watch"
		npc.add_child(faction)
	assert_true(await until(func(): return key_of(guard, "sees_target"), 2))
	player.position.y = -50
	assert_true(await until(func(): return events == ["used"], 15))
	await frames(2)
	assert_near(key_of(others[0], "lead_position"), Vector3(1, 0, 4), 0.1)
	assert_true(key_of(others[0], "alert_level") in ["alert", "searching"])
	assert_near(key_of(others[1], "lead_position"), guard.position, 0.2, "a noise, to a stranger")
