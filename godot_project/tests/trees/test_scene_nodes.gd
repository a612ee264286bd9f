extends "res://tests/trees/tree_test.gd"

const NPC := preload("fixtures/npc.gd")


func test_methods_properties_and_signals():
	var children := [
		'SetProperty(property: "position:y", value: 2)',
		'GetProperty(property: "position", into: "at")',
		'Call(method: "note", arguments: [Var("at")])',
		'EmitSignal(signal: "hit", arguments: ["ouch"])',
	]
	var tree := spawn('"at": Vector3', "Sequence(children: [%s])" % ", ".join(children), NPC.new())
	tree.agent.hit.connect(tree.agent.note)
	step()
	assert_eq(tree.agent.heard, [Vector3(0, 2, 0), "ouch"])


func test_missing_members_are_reported_once_with_a_suggestion():
	for expected in ["method `nte`; did", "signal `hti`; did", "property `helth`; did"]:
		expect_error(expected)
	expect_error("cannot be called with 0 argument")
	expect_warning(
		'"Nobody"; paths start from the agent, and a blackboard key is written Var("Nobody")'
	)
	var children := [
		'Call(method: "nte"), Call(method: "note"), Call(node: "Nobody", method: "free")',
		'WaitForSignal(signal: "hti"), SetProperty(property: "helth", value: 1)',
		probe("last", 1),
	]
	spawn("", "Selector(children: [%s])" % ", ".join(children), NPC.new())
	assert_eq(step(2), "+last last! +last last!")


func test_a_godot_expression_sees_the_node_its_inputs_and_delta():
	var children := [
		'Evaluate(expression: "note((bits << 2) + delta)", inputs: {"bits": Var("bits")})',
		'Evaluate(expression: "Rect2(0, 0, 2, 3).get_area() > 9", into: "is_large")',
		'Invert(child: Evaluate(expression: "heard.is_empty()"))',
		probe("last"),
	]
	var root := "Sequence(children: [%s])" % ", ".join(children)
	var tree := spawn('"bits": Int(3), "is_large": Bool', root, NPC.new())
	assert_eq(step(), "+last")
	assert_eq([tree.agent.heard, tree.blackboard.get_value(&"is_large")], [[13.0], false])


func test_a_faulty_godot_expression_fails_and_says_why():
	expect_error("Godot cannot parse `1 +`")
	expect_error("`nothing()` failed")
	var broken := 'Evaluate(expression: "1 +"), Evaluate(expression: "nothing()")'
	spawn("", "Selector(children: [%s, %s])" % [broken, probe("last", 1)])
	assert_eq(step(2), "+last last! +last last!")


func test_a_parallel_by_counts_runs_every_child_on_its_last_tick():
	var children := [probe("a", 1), probe("b", 1), probe("c")]
	spawn("", "Parallel(successes: 2, children: [%s])" % ", ".join(children))
	assert_eq(step(), "+a a! +b b! +c c~")


func test_a_signal_wakes_the_tree_and_is_let_go_afterwards():
	var root := 'Sequence(children: [WaitForSignal(signal: "hit", into: "damage"), %s])'
	var tree := spawn('"damage": Int', root % probe("a"), NPC.new())
	assert_eq(step(5), "")
	tree.agent.hit.emit(25)
	assert_eq([step(), tree.blackboard.get_value(&"damage")], ["+a", 25])
	assert_false(tree.agent.has_connections(&"hit"))


func test_waiting_fails_when_the_emitter_is_freed():
	var root := 'Selector(children: [WaitForSignal(node: Var("other"), signal: "hit"), %s])'
	var tree := spawn('"other": Node', root % probe("a"))
	var other := NPC.new()
	tree.blackboard.set_value(&"other", other)
	assert_eq(step(3), "")
	other.free()
	assert_eq(step(), "+a")


func test_a_named_signal_reaches_listeners_and_the_wired_method():
	var tree := spawn("", 'SendSignal(signal: "bend", value: 2.5)', NPC.new())
	tree.signal_sent.connect(func(signal_name, value): trace.append("%s %s" % [signal_name, value]))
	tree.set("signals/bend/node", ^"..")
	tree.set("signals/bend/method", "note")
	assert_eq([step(), tree.agent.heard], ["bend 2.5", [2.5]])
	expect_warning("wired to `gone`")
	tree.set("signals/bend/method", "gone")
	step(2)


func test_distance_works_on_2d_agents():
	var root := 'Guard(when: "distance(agent(), goal) < 6", child: %s)' % probe("near")
	var tree := spawn('"goal": Vector2(30, 40)', root, Node2D.new())
	assert_eq(step(), "")
	tree.agent.position = Vector2(27, 36)
	assert_eq(step(), "+near")


func test_a_subtree_is_chosen_at_run_time_by_path_or_resource():
	var tree := spawn('"plan": Any', 'Subtree(tree: Var("plan"), with: {"step": 3})')
	tree.blackboard.set_value(&"plan", "res://tests/trees/fixtures/counter.bt.ron")
	step(2)
	assert_eq(tree.blackboard.get_value(&"count"), 6)
	tree.blackboard.set_value(&"plan", resource("", probe("a")))
	assert_eq([step(), Array(tree.get_running_nodes())], ["+a", ["Subtree", "Action"]])
	expect_error("there is no tree file")
	tree.blackboard.set_value(&"plan", PROBE)
	assert_eq(step(2), "a~")


func test_an_object_that_counts_references_is_reached_through_a_key():
	var children := [
		'SetProperty(node: Var("thing"), property: "resource_name", value: "sack")',
		'GetProperty(node: Var("thing"), property: "resource_name", into: "name")',
		'WaitForSignal(node: Var("thing"), signal: "property_list_changed")',
		'Call(node: Var("thing"), method: "set_meta", arguments: ["name", Var("name")])',
		'EmitSignal(node: Var("thing"), signal: "changed")',
		"Idle",
	]
	var tree := spawn(
		'"thing": Any, "name": String', "Sequence(children: [%s])" % ", ".join(children)
	)
	var thing := Resource.new()
	tree.blackboard.set_value(&"thing", thing)
	step(3)
	thing.changed.connect(func(): trace.append(thing.get_meta("name")))
	assert_eq(step(3), "")
	thing.notify_property_list_changed()
	assert_eq(step(), "sack")


func test_a_key_that_holds_no_object_is_reported():
	expect_error("`node` must be an object or a node's path, not 3")
	spawn('"thing": Any(3)', 'Call(node: Var("thing"), method: "use")')
	assert_eq(step(2), "")


## Stands in for a C# method, whose exception Godot logs so before it returns null.
func throw():
	push_error(
		"System.Exception: oops\n   at Godot.Bridge.CSharpInstanceBridge.Call(IntPtr handle)"
	)


func test_a_method_that_throws_fails_its_call():
	expect_error("System.Exception")
	expect_error("`throw` hit a script error")
	spawn("", 'Selector(children: [Call(node: "..", method: "throw"), %s])' % probe("a"))
	assert_eq(step(), "+a")
