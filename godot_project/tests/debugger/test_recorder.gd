extends "debugger_test.gd"


func watched(agent: Node) -> BehaviourRecorder:
	var recorder := BehaviourRecorder.new()
	assert_eq(recorder.watch(agent), OK)
	return recorder


func test_a_switch_is_recorded_with_its_cause():
	var tree := hunter()
	step()
	var recorder := watched(tree.get_parent())
	step()
	tree.blackboard.set_value("sees_player", true)
	step()
	var switch := recorder.get_switches()[-1]
	assert_eq(switch, {"time": 3.0, "text": "Attack aborted Search: sees_player became true"})
	tree.active = false
	assert_eq(last_switch(recorder), "The tree stopped")


func test_two_recorders_share_an_agent_and_one_may_leave():
	var tree := hunter()
	var first := watched(tree)
	var second := watched(tree)
	step()
	first.watch(null)
	tree.blackboard.set_value("health", 0.1)
	step()
	assert_true(last_switch(first).begins_with("Search started"))
	var cause := "health < 0.2 became true (health is 0.1)"
	assert_eq(last_switch(second), "Flee aborted Search: " + cause)


func test_it_follows_an_agent_through_a_move_a_swap_and_its_end():
	var tree := hunter()
	var recorder := watched(tree)
	step(5)
	var agent := tree.get_parent()
	remove_child(agent)
	add_child(agent)
	await frames(2)
	tree.behaviour = resource("", 'Sequence(children: [Idle(name: "Rest")])')
	step()
	assert_eq(recorder.get_switches()[-1], {"time": 6.0, "text": "Rest started"})
	agent.free()
	await frames(2)
	assert_eq(last_switch(recorder), "Hunter has gone")


func test_a_subtree_that_is_chosen_at_run_time_is_explained():
	var inner := 'Tree(blackboard: {"sees_player": Bool(false), "health": Float(1.0)}, root: %s)'
	write_file("user://chosen.bt.ron", inner % HUNTER)
	var tree := spawn('"plan": String("user://chosen.bt.ron")', 'Subtree(tree: Var("plan"))')
	step()
	var recorder := watched(tree)
	step()
	tree.blackboard.set_value("sees_player", true)
	step()
	assert_eq(last_switch(recorder), "Attack aborted Search: sees_player became true")


func test_a_script_may_use_the_recorder_during_a_tick():
	var tree := spawn("", "Sequence(children: [%s])" % probe("a"))
	var other := hunter()
	var recorder := watched(tree)
	on_tick["a"] = func(_action = null):
		assert_eq(recorder.save_trace(FILE), OK)
		recorder.watch(other)
	step(2)
	assert_true(last_switch(recorder).begins_with("Search started"))


func test_bad_arguments_are_errors():
	var recorder := BehaviourRecorder.new()
	expect_error("no BehaviourTree")
	assert_eq(recorder.watch(self), ERR_INVALID_PARAMETER)
	expect_error("Cannot save the trace", 2)
	assert_eq(recorder.save_trace("user://no/such/folder/a.prowltrace"), ERR_FILE_CANT_OPEN)
	assert_eq(recorder.save_trace(""), ERR_FILE_BAD_PATH)
	var nonsense := {"watch": "7", "edits": [1, {}], "command": "step", "known": 1 << 60}
	assert_eq(recorder.call("_answer", nonsense).watching, "")


func test_one_of_ten_thousand_agents_is_found_in_a_small_answer():
	var behaviour := resource(KEYS, HUNTER)
	var trees := range(10000).map(func(_index): return attach(behaviour, Node3D.new()))
	trees[7777].blackboard.set_value("sees_player", true)
	step()
	var recorder := BehaviourRecorder.new()
	var reply: Dictionary = recorder.call("_answer", {"search": ""})
	assert_eq([reply.agents.total, reply.agents.listed.size()], [10000, 100])
	assert_true(var_to_bytes(reply).size() < 50000)
	reply = recorder.call("_answer", {"search": "STRIKE"})
	assert_eq(reply.agents.listed.map(func(agent): return agent.doing), ["Attack › Strike"])
	assert_eq(reply.agents.listed[0].id, str(trees[7777].get_instance_id()))


func test_a_busy_agent_keeps_a_minute_and_streams_it_in_bounded_parts():
	var lap := 'Set(key: "laps", to: "laps + 1")'
	var tree := spawn('"laps": Int(0)', "Repeat(times: 10, child: %s)" % lap)
	var recorder := watched(tree)
	for _frame in 3660:
		BehaviourServer.step(1.0 / 60.0)
	var reader := ProwlTraceReader.new()
	var parts := 0
	while reader.get_end_time() < 60.99 and parts < 50:
		var reply: Dictionary = recorder.call("_answer", {"known": reader.get_end()})
		assert_true(reply.timeline.size() < 1 << 20 and reader.absorb(reply.timeline))
		parts += 1
	assert_true(parts > 1 and parts < 50, str(parts))
	reader.seek(reader.position_at(1.001))
	assert_eq(reader.get_keys()[0].value, "600")
