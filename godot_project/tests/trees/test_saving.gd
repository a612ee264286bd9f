extends "res://tests/trees/tree_test.gd"

signal rang

const KEYS := '"n": Int(0), "friend": Node'


func busy_tree() -> BehaviourTreeResource:
	var choices := [
		"Cooldown(seconds: 7, child: %s)" % probe("rare", 3),
		"Chance(probability: 0.5, child: %s)" % probe("lucky", 2),
		'Sequence(children: [RandomWait(min: 1, max: 4), Set(key: "n", to: "n + 1")])',
	]
	return resource(KEYS, "RandomSelector(children: [%s])" % ", ".join(choices))


func record(tree: BehaviourTree) -> Array:
	return range(30).map(func(_tick): return [step(), tree.blackboard.get_value(&"n")])


func test_a_new_npc_goes_on_identically_from_any_tick():
	for ticks in 15:
		var original := attach(busy_tree())
		step(ticks)
		var state := original.save_state()
		var expected := record(original)
		original.free()
		var loaded := attach(busy_tree())
		traced()
		assert_eq(loaded.load_state(state), OK)
		assert_eq(record(loaded), expected)
		loaded.free()


func test_data_and_nodes_come_back_but_no_other_object():
	var tree := attach(busy_tree())
	var typed: Array[int] = [1, 2]
	var values := {friend = self, tint = Color.RED, typed = typed, mixed = [self, {"a": &"b"}]}
	for key in values:
		tree.blackboard.set_value(key, values[key])
	tree.blackboard.set_value(&"script", load(PROBE))
	expect_warning("not saved whole")
	var state := tree.save_state()
	var loaded := attach(busy_tree())
	loaded.blackboard.set_value(&"later", 1)
	loaded.load_state(state)
	for key in values:
		assert_eq(loaded.blackboard.get_value(key), values[key])
	assert_true(loaded.blackboard.get_value(&"typed").is_typed())
	assert_false(loaded.blackboard.has_value(&"script") or loaded.blackboard.has_value(&"later"))


func test_an_array_that_holds_itself_is_cut_short():
	var board := spawn("", "Idle").blackboard
	var loop := []
	loop.append(loop)
	board.set_value(&"loop", loop)
	expect_warning("not saved whole")
	assert_eq(board.load_state(board.save_state()), OK)
	loop.clear()


func test_damaged_bytes_change_nothing():
	var tree := spawn(KEYS, probe("a"))
	step()
	var state := tree.save_state()
	tree.blackboard.set_value(&"n", 9)
	expect_error("Nothing was changed", 2 * state.size())
	for index in state.size():
		var damaged := state.duplicate()
		damaged[index] ^= 1
		assert_eq(tree.load_state(damaged), ERR_INVALID_DATA)
		assert_eq(tree.load_state(state.slice(0, index)), ERR_INVALID_DATA)
	assert_eq([step(), tree.blackboard.get_value(&"n")], ["", 9])


func test_a_running_node_that_has_gone_is_named_and_the_blackboard_is_kept():
	var tree := spawn(KEYS, probe("old"))
	tree.blackboard.set_value(&"n", 9)
	step()
	var state := tree.save_state()
	var edited := spawn(KEYS + ', "added": Int(4)', "Wait(seconds: 9)")
	expect_warning("was running and has gone")
	assert_eq(edited.load_state(state), OK)
	step()
	assert_eq(Array(edited.get_running_nodes()), ["Wait"])
	assert_eq([edited.blackboard.get_value(&"n"), edited.blackboard.get_value(&"added")], [9, 4])


func test_a_script_goes_on_in_an_edited_tree_with_its_new_properties():
	var tree := spawn(KEYS, probe("old"))
	step()
	var edited := spawn(KEYS, "Sequence(children: [Succeed, %s])" % probe("new"))
	assert_eq(edited.load_state(tree.save_state()), OK)
	assert_eq(step(), "")
	edited.active = false
	assert_eq(traced(), "new~")


func test_values_from_the_inspector_are_defaults_until_they_are_written():
	var with_values := func(value):
		var tree := BehaviourTree.new()
		tree.behaviour = resource('"a": Int, "b": Int', 'Guard(when: "a > b", child: Idle)')
		tree.set("keys/a", value)
		tree.set("keys/b", value)
		add_child(tree)
		return tree
	var old: BehaviourTree = with_values.call(1)
	old.blackboard.set_value(&"b", 1)
	var patched: BehaviourTree = with_values.call(2)
	assert_eq(patched.load_state(old.save_state()), OK)
	assert_eq([&"a", &"b"].map(patched.blackboard.get_value), [2, 1])


func test_a_script_without_a_hook_keeps_its_simple_variables():
	var tree := spawn("", 'Decorator(script: "TestRetryDecorator", child: %s)' % probe("a", 1))
	step()
	tree.load_state(tree.save_state())
	traced()
	assert_eq(step(), "+a a! retry?")


func test_an_awaiting_action_enters_again():
	var tree := spawn("", 'Action(script: "res://tests/trees/fixtures/awaiter.gd")')
	step()
	tree.load_state(tree.save_state())
	assert_eq(step(), "aborted waiting")


func test_outside_the_scene_tree_it_is_an_error():
	var state := spawn("", "Idle").save_state()
	var outside := BehaviourTree.new()
	expect_error("needs the node to be in the scene tree", 2)
	assert_eq([outside.save_state().size(), outside.load_state(state)], [0, ERR_UNCONFIGURED])
	outside.free()
