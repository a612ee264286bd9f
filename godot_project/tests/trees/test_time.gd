extends "res://tests/trees/tree_test.gd"

const LAPS := '"laps": Int(0)'
const LAP := 'Sequence(children: [Wait(seconds: 0.5), Set(key: "laps", to: "laps + 1")])'


func frames_for_a_lap() -> int:
	BehaviourServer.manual = false
	await frames(2)
	var tree := spawn(LAPS, LAP)
	var count := 0
	while tree.blackboard.get_value(&"laps") == 0:
		await frames()
		count += 1
	return count


func test_a_duration_ends_never_early_and_at_most_a_tick_late():
	assert_near(await frames_for_a_lap(), 31.5, 0.5)


func test_the_clock_follows_the_time_scale():
	Engine.time_scale = 0.5
	assert_near(await frames_for_a_lap(), 61.5, 0.5)


func test_step_is_unscaled():
	Engine.time_scale = 0.1
	var tree := spawn(LAPS, LAP)
	step(2)
	assert_eq(tree.blackboard.get_value(&"laps"), 1)


func test_a_pause_stops_the_clock_without_aborting():
	for pause in [
		func(_tree, is_paused): get_tree().paused = is_paused,
		func(tree, is_paused): tree.process_mode = 4 if is_paused else PROCESS_MODE_INHERIT,
	]:
		var agent := Node.new()
		agent.process_mode = Node.PROCESS_MODE_PAUSABLE
		var tree := spawn("", "Timeout(seconds: 3, child: %s)" % probe("a"), agent)
		step()
		pause.call(tree, true)
		assert_eq(step(10), "")
		pause.call(tree, false)
		assert_eq([step(2), step()], ["", "a~"])
		tree.free()


func test_the_interval_spaces_ticks_and_delta_is_the_time_between_them():
	var deltas := []
	on_tick.a = func(delta): deltas.append(delta)
	spawn("", probe("a")).tick_interval = 2.5
	step(7)
	assert_eq(deltas, [1.0, 3.0, 3.0])


func test_a_cooldown_survives_a_change_of_branch():
	var rationed := "Cooldown(seconds: 5, child: %s)" % probe("a", 1)
	spawn("", "ReactiveSelector(children: [%s, %s])" % [rationed, probe("b")])
	assert_eq([step(5), step()], ["+a a! +b", "b~ +a a!"])


func test_a_loop_of_instant_nodes_yields():
	var tree := spawn(LAPS, 'Repeat(child: Set(key: "laps", to: "laps + 1"))')
	step(3)
	assert_eq(tree.blackboard.get_value(&"laps"), 3)


func test_a_tree_starts_after_its_agents_ready():
	var agent: Node3D = preload("fixtures/npc.gd").new()
	var early := Node.new()
	early.ready.connect(step)
	var tree := BehaviourTree.new()
	tree.behaviour = resource("", 'Call(method: "is_prepared")')
	tree.finished.connect(func(succeeded): trace.append(str(succeeded)))
	agent.add_child(tree)
	agent.add_child(early)
	early.ready.connect(func(): trace.append(str(tree.get_running_nodes().size())))
	tree.finished.connect(assert_true)
	add_child(agent)
	assert_eq(step(), "0 true")


func test_bad_times_are_errors():
	expect_error("0 or more", 3)
	var tree := spawn("", probe("a"))
	tree.tick_interval = NAN
	BehaviourServer.step(-1)
	BehaviourServer.step(INF)
	assert_eq([tree.tick_interval, traced()], [0.0, ""])


func test_the_same_seed_gives_the_same_choices():
	var root := "RandomSelector(children: [%s, %s])" % [probe("a", 1), probe("b", 1)]
	var traces := []
	for random_seed in [5, 5, 6]:
		var tree := spawn("", root)
		tree.random_seed = random_seed
		tree.restart()
		traces.append(step(40))
		tree.free()
	assert_eq(traces[0], traces[1])
	assert_ne(traces[0], traces[2])
