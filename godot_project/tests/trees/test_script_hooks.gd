extends "res://tests/trees/tree_test.gd"

const TIMED := """
	@export var seconds := 0.0
	var _limit := 0.0
	func _setup() -> void:
		_limit = seconds
		test.trace.append("setup %d" % seconds)
	func _tick(_delta: float) -> Status:
		test.trace.append("%d" % elapsed_time)
		return SUCCESS if elapsed_time >= _limit else RUNNING
	"""
## Tries its children from the last to the first.
const BACKWARDS := """
	var laps := 0
	func _enter() -> void:
		laps += 1
	func _next(child: int, result: Status) -> int:
		test.trace.append("next")
		if result == RUNNING:
			return child_count - 1
		return child - 1 if child > 0 and result == SUCCESS else result
	func _exit(reason: Status) -> void:
		test.trace.append("%d%s" % [laps, {SUCCESS: "!", FAILURE: "?", ABORTED: "~"}[reason]])
	"""


func timed(seconds: int) -> String:
	return with_script("Action", TIMED, 'properties: {"seconds": %d}' % seconds)


func composite(body: String, children: Array) -> String:
	return with_script("Composite", body, "children: [%s]" % ", ".join(children))


func test_setup_sees_the_properties_once_and_time_runs_from_each_entry():
	var tree := spawn("", timed(2))
	assert_eq(step(5), "setup 2 0 1 2 0 1")
	tree.load_state(tree.save_state())
	assert_eq(step(2), "setup 2 2 0")


func test_edited_properties_are_set_up_anew_at_the_next_entry():
	var tree := spawn("", timed(2))
	step()
	tree.behaviour.text = resource("", timed(1)).text
	assert_eq(step(5), "1 2 setup 1 0 1 0")


func test_a_condition_may_answer_with_a_status():
	var body := """
		@export var key: StringName = &"other"
		func _tick(_delta: float) -> Status:
			return SUCCESS if blackboard.get_value(key, false) else FAILURE
		"""
	var condition := with_script("Condition", body, 'properties: {"key": "go"}')
	var higher := "Sequence(children: [%s, %s])" % [condition, probe("a")]
	var tree := spawn("", "ReactiveSelector(children: [%s, Idle])" % higher)
	assert_eq(step(5), "")
	tree.blackboard.set_value(&"go", true)
	assert_eq(step(), "+a")


func test_the_script_editor_knows_the_hooks_and_the_enum():
	var hooks := {
		BehaviourAction = ["_setup", "_enter", "_tick", "_exit", "_save"],
		BehaviourCondition = ["_setup", "_check", "_get_watched_keys"],
		BehaviourDecorator = ["_setup", "_enter", "_check", "_decorate", "_exit"],
		BehaviourComposite = ["_setup", "_enter", "_next", "_exit"],
	}
	for base in hooks:
		var declared := ClassDB.class_get_method_list(base, true).map(func(it): return it.name)
		assert_true(hooks[base].all(declared.has), base)
		assert_eq(ClassDB.class_get_enum_constants(base, &"Status").size(), 4)


func test_a_script_with_plain_types_still_compiles():
	var script := GDScript.new()
	script.source_code = (
		"""
		extends BehaviourDecorator
		func _exit(_reason: int): pass
		func _decorate(result: int) -> int: return result
		func _get_watched_keys() -> Array: return []
		func _save() -> Dictionary: return {}
		func _load(_saved: Dictionary) -> void: pass
		"""
		. dedent()
	)
	assert_eq(script.reload(), OK)


func test_a_method_that_nothing_calls_is_reported_once():
	expect_warning("`_tick` is never called; a decorator guards")
	expect_warning("`_update` is never called; rename it `_tick`")
	expect_error("needs `func _tick(delta: float) -> Status`. `tick` is never called; rename it", 2)
	var children := [
		with_script("Decorator", "func _tick(_delta): pass", "child: Succeed"),
		with_script("Action", "func _enter(): pass\nfunc _update(_delta): pass"),
		with_script("Action", "func tick(_actor, _board): pass"),
	]
	for _agent in 2:
		spawn("", "Sequence(children: [%s])" % ", ".join(children))
	assert_eq(step(3), "")


func test_a_composite_names_its_children_and_is_not_asked_while_one_runs():
	var tree := spawn("", composite(BACKWARDS, [probe("a", 1), probe("b", 3)]))
	assert_eq(step(4), "next +b b! next +a a! next 1! next +b")
	tree.active = false
	assert_eq(traced(), "b~ 2~")


func test_a_composite_sleeps_as_its_child_does():
	spawn("", composite(BACKWARDS, ["Fail", "Wait(seconds: 9)"]))
	step(3)
	assert_eq(Performance.get_custom_monitor(&"Prowl/Trees awake"), 0.0)
	assert_eq(step(7), "next next 1?")


func test_a_composite_goes_on_after_a_load_and_after_an_edit():
	var tree := spawn("", composite(BACKWARDS, [probe("a", 1), probe("b", 3)]))
	step(4)
	tree.load_state(tree.save_state())
	traced()
	assert_eq(step(), "")
	var children := [probe("a", 1), "Succeed", probe("b", 3)]
	tree.behaviour.text = resource("", composite(BACKWARDS, children)).text
	assert_eq(step(), "b! next next +a a! next 2!")


func test_a_composite_may_wait_and_an_endless_one_does_not_hang():
	var body := "func _next(_child, result):\n\treturn result if elapsed_time > 2 else 0"
	var waits := "func _next(child, _result):\n\treturn RUNNING if elapsed_time < 2 else child + 1"
	var tree := spawn("", composite(body, ["Succeed"]))
	tree.finished.connect(func(succeeded): trace.append(str(succeeded)))
	spawn("", composite(waits, [probe("a")]))
	assert_eq([step(2), step(), step()], ["", "+a", "true"])


func test_a_composite_that_names_no_child_fails_with_a_message():
	expect_error("`_next` returned -1; it must return the place of one of its 1 children")
	expect_error("`_next` returned 1; it must")
	for answer in [-1, 1]:
		var wrong := composite("func _next(_child, _result): return %d" % answer, ["Idle"])
		spawn("", "Selector(children: [%s, %s])" % [wrong, probe("a")])
	assert_eq(step(2), "+a +a")


func test_restart_starts_a_tree_that_has_stopped():
	var tree := spawn("", probe("a", 1))
	tree.finished.connect(func(_succeeded): tree.active = false)
	assert_eq(step(3), "+a a!")
	tree.restart()
	assert_eq(step(3), "+a a!")


func test_each_template_runs_as_it_is():
	var rests := {
		Action = "",
		Condition = "",
		Decorator = "child: Succeed",
		Composite = "children: [Succeed, Succeed]"
	}
	for kind in rests:
		var path := "res://addons/prowl/editor/templates/%s.gd.template" % kind.to_lower()
		var body := FileAccess.get_file_as_string(path).trim_prefix("extends Behaviour" + kind)
		var tree := spawn("", with_script(kind, body, rests[kind]))
		tree.finished.connect(func(succeeded): trace.append(str(succeeded)), CONNECT_ONE_SHOT)
	assert_eq(step(2), "true true true true")


func test_an_instances_connections_end_with_it():
	var body := """
	func _setup():
		test.renamed.connect(func(): test.trace.append("heard"))
	func _tick(_delta):
		return RUNNING
	"""
	var tree := spawn("", with_script("Action", body))
	for _restart in 3:
		step()
		tree.restart()
	step()
	renamed.emit()
	assert_eq(traced(), "heard")
