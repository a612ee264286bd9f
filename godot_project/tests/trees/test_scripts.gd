extends "res://tests/trees/tree_test.gd"

signal rang

const AWAITER := 'Action(script: "res://tests/trees/fixtures/awaiter.gd")'
const ALERT := '"alert": Bool(false)'

var checks := 0


func script_node(kind: String, file: String, properties: String) -> String:
	var path := "res://tests/trees/fixtures/" + file
	return '%s(script: "%s", properties: {%s})' % [kind, path, properties]


func test_properties_are_set_from_literals_keys_and_paths():
	var properties := '"speed": Var("speed"), "names": ["a"], "tint": "red", "friend": ".."'
	var action := script_node("Action", "reporter.gd", properties + ', "helper": "%s"' % PROBE)
	var tree := spawn('"speed": Int(2)', action)
	step()
	tree.blackboard.set_value(&"speed", 3)
	step()
	assert_eq(tree.blackboard.get_value(&"seen"), [3.0, ["a"], Color.RED, load(PROBE), self])


func test_a_wrong_property_or_base_class_says_what_to_do():
	expect_error("has no property `sped`; did you mean `speed`?")
	expect_error("the property `speed` cannot take [1]")
	expect_error('the property `speed` cannot take "fast"')
	expect_error("must start with `extends BehaviourCondition`")
	var children := [
		script_node("Action", "reporter.gd", '"sped": 1'),
		script_node("Action", "reporter.gd", '"speed": [1]'),
		script_node("Action", "reporter.gd", '"speed": "fast"'),
		script_node("Condition", "reporter.gd", ""),
		probe("fallback", 1),
	]
	spawn("", "Selector(children: [%s])" % ", ".join(children))
	assert_eq(step(2), "+fallback fallback! +fallback fallback!")


func test_an_action_may_await():
	spawn("", AWAITER)
	assert_eq(step(3), "waiting")
	rang.emit()
	assert_eq(step(), "halfway")
	rang.emit()
	assert_eq(step(), "resumed done")


func test_an_aborted_await_never_resumes():
	var tree := spawn(ALERT, 'Guard(when: "not alert", child: %s)' % AWAITER)
	step()
	rang.emit()
	tree.blackboard.set_value(&"alert", true)
	assert_eq(step(), "halfway aborted")
	rang.emit()
	tree.blackboard.set_value(&"alert", false)
	assert_eq(step(), "waiting")


func test_a_result_that_arrives_with_an_abort_is_dropped():
	var tree := spawn(ALERT, 'Guard(when: "not alert", child: %s)' % AWAITER)
	step()
	rang.emit()
	rang.emit()
	tree.blackboard.set_value(&"alert", true)
	assert_eq(step(), "halfway resumed aborted")
	tree.blackboard.set_value(&"alert", false)
	assert_eq(step(), "waiting")


func test_a_condition_is_polled_unless_it_names_its_keys():
	for names_keys in [false, true]:
		var condition := script_node("Condition", "is_alert.gd", '"names_keys": %s' % names_keys)
		var higher := "Sequence(children: [%s, %s])" % [condition, probe("a")]
		var tree := spawn(ALERT, "ReactiveSelector(children: [%s, Idle])" % higher)
		checks = 0
		step(20)
		assert_eq(checks, 3 if names_keys else 21)
		tree.blackboard.set_value(&"alert", true)
		assert_eq(step(), "+a")
		tree.free()
		traced()


func test_a_decorator_by_class_name_repeats_changes_the_result_and_guards():
	var tree := spawn("", 'Decorator(script: "TestRetryDecorator", child: %s)' % probe("a", 2))
	assert_eq(step(5), "+a a! +a a! retry? +a")
	tree.blackboard.set_value(&"alert", true)
	assert_eq(step(2), "a~ retry?")


func test_a_script_error_fails_its_node_and_is_reported_once_with_its_place():
	expect_error("Nonexistent function 'explode'", 4)
	expect_error(':1: "faulty" on %s/' % get_path(), 3)
	for how in ["enter", "tick", "return"]:
		var faulty := script_node("Action", "faulty.gd", '"how": "%s"' % how)
		spawn("", "Selector(children: [%s, %s])" % [faulty, probe(how, 1)])
	assert_eq(step(2), " ".join(["+enter enter! +tick tick! +return return!"].map(_twice)))


func _twice(text):
	return text + " " + text


func test_structural_changes_during_a_tick_apply_when_it_ends():
	var misdeeds := {
		"stop": [func(tree): tree.active = false, ""],
		"restart": [func(tree): tree.restart(), "+a a! +b"],
		"swap": [func(tree): tree.behaviour = resource("", probe("new")), "+new"],
		"free tree": [func(tree): tree.free(), ""],
		"remove": [func(tree): tree.get_parent().remove_child(tree), ""],
	}
	for misdeed in misdeeds:
		var tree := spawn("", "Sequence(children: [%s, %s])" % [probe("a", 1), probe("b")])
		on_tick.a = func(_delta): misdeeds[misdeed][0].call(tree)
		assert_eq(step(), "+a a! +b b~", misdeed)
		on_tick.clear()
		assert_eq(step(), misdeeds[misdeed][1], misdeed)
		if is_instance_valid(tree):
			tree.free()
		traced()


func test_a_script_may_free_its_agent_or_another():
	var tree := spawn("", probe("a"))
	var other := spawn("", probe("b"))
	step()
	on_tick.a = func(_delta):
		other.get_parent().free()
		tree.get_parent().queue_free()
	assert_eq(step(), "b~")
	await frames(2)
	assert_eq(step(), "a~")


func test_a_script_may_read_its_tree_but_not_step_or_save_during_the_tick():
	expect_error("cannot be called during", 2)
	var tree := spawn("", probe("a"))
	on_tick.a = func(_delta):
		trace.append(tree.get_running_nodes()[0])
		BehaviourServer.step(1.0)
		trace.append(str(tree.save_state().size()))
	assert_eq(step(), "+a Action 0")


func test_handlers_that_restart_for_ever_are_stopped():
	var tree := spawn("", "Idle")
	step()
	var state := tree.save_state()
	var reload := func():
		tree.load_state(state)
		tree.restart()
	tree.stopped.connect(reload)
	expect_error("over and over")
	tree.restart()
	tree.stopped.disconnect(reload)
	step()
	assert_eq(Array(tree.get_running_nodes()), ["Idle"])
