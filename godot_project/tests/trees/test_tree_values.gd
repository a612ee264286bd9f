extends "res://tests/trees/tree_test.gd"
## A tree's keys with no Blackboard node, and the node that is made on demand.


class Asker:
	extends Node

	var board: Blackboard

	func _ready():
		board = get_parent().blackboard


func watcher() -> BehaviourTree:
	var guard := 'Guard(when: "health < 0.5", child: %s)' % probe("on")
	return spawn('"health": Float(1.0)', "ReactiveSelector(children: [%s, Idle])" % guard)


func plain(keys := '"health": Float(1.0), "low": Bool(false)') -> BehaviourTree:
	return spawn(keys, 'Guard(when: "health < 0.5", child: Set(key: "low", to: "true"))')


func test_a_tree_that_is_written_and_saved_has_no_blackboard_node():
	var tree := plain()
	step()
	tree.set_value(&"health", 0.25)
	step()
	assert_eq([tree.get_value(&"low"), tree.get_value(&"other", 7)], [true, 7])
	assert_eq(BehaviourServer.load_state(self, BehaviourServer.save_state(self)), OK)
	assert_eq([tree.get_child_count(true), tree.get_value(&"health")], [0, 0.25])


func test_the_node_has_the_values_and_hears_the_trees_writes():
	var tree := plain()
	tree.set_value(&"health", 0.75)
	var board := tree.blackboard
	assert_eq([board.get_parent(), board.get_value(&"health")], [tree, 0.75])
	assert_eq(tree.blackboard, board)
	board.value_changed.connect(func(key, value): trace.append("%s=%s" % [key, value]))
	tree.set_value(&"health", 0.25)
	assert_eq(step(), "health=0.25 low=true")


func test_a_write_goes_to_the_board_that_is_assigned():
	var tree := plain()
	var shared := Blackboard.new()
	add_child(shared)
	tree.set_value(&"health", 0.75)
	tree.blackboard = shared
	tree.set_value(&"health", 0.625)
	assert_eq(shared.get_value(&"health"), 0.625)
	tree.blackboard = null
	assert_eq(tree.get_value(&"health"), 0.75)


func test_a_value_may_be_given_before_the_tree_enters():
	var tree := BehaviourTree.new()
	tree.behaviour = plain().behaviour
	tree.set_value(&"health", 0.25)
	add_child(tree)
	step()
	assert_eq(tree.get_value(&"low"), true)


func test_a_child_may_ask_for_the_board_as_it_gets_ready():
	var tree := BehaviourTree.new()
	var asker := Asker.new()
	tree.behaviour = plain().behaviour
	tree.add_child(asker)
	add_child(tree)
	assert_eq(asker.board.get_value(&"health"), 1.0)
	await frames(2)
	assert_eq(asker.board.get_parent(), tree)


func test_a_saved_key_finds_a_board_that_nobody_has_asked_for():
	var reader := plain('"health": Float(1.0), "low": Bool(false), "other": Node')
	var first := plain()
	first.get_parent().name = "Friend"
	first.name = "Tree"
	reader.set_value(&"other", first.blackboard)
	var saved := reader.save_state()
	first.get_parent().free()
	var second := plain()
	second.get_parent().name = "Friend"
	second.name = "Tree"
	assert_eq(reader.load_state(saved), OK)
	assert_eq(reader.get_value(&"other"), second.blackboard)


func test_a_wrong_type_and_a_slip_are_reported():
	var tree := plain()
	expect_error('key "health" holds Float values, so it cannot take "full"')
	tree.set_value(&"health", "full")
	if OS.is_debug_build():
		expect_warning('did you mean "health"')
	tree.set_value(&"heallth", 0.5)
	step()


func test_set_values_writes_trees_and_boards_from_any_array():
	var trees := [plain(), watcher(), plain()]
	var nodes := [trees[0], trees[1], trees[2].blackboard]
	var arrays := [
		PackedFloat32Array([1, 2, 3]),
		PackedFloat64Array([4, 5, 6]),
		PackedInt64Array([7, 8, 9]),
		PackedInt32Array([3, 2, 1]),
		[0.75, 0.25, 0.125],
	]
	for values in arrays:
		BehaviourServer.set_values(nodes, &"health", values)
		var read := trees.map(func(tree): return tree.get_value(&"health"))
		assert_eq(read, Array(values).map(func(value): return float(value)))
	assert_true(step().contains("+on"))
	assert_eq([trees[0].get_value(&"low"), trees[2].get_value(&"low")], [false, true])


func test_set_values_names_what_is_wrong():
	var tree := plain()
	expect_error("`values` to be an array of 1")
	BehaviourServer.set_values([tree], &"health", [0.5, 0.5])
	assert_eq(tree.get_value(&"health"), 1.0)
	var freed := BehaviourTree.new()
	var nodes := [freed, self, null, tree]
	freed.free()
	expect_error("`nodes[0]` is neither")
	BehaviourServer.set_values(nodes, &"health", [0.5, 0.5, 0.5, 0.5])
	assert_eq(tree.get_value(&"health"), 0.5)


func test_writes_follow_a_tree_that_restarts_or_gets_other_keys():
	var tree := plain()
	var other := plain('"low": Bool(false), "health": Float(1.0)').behaviour
	for change in [func(): pass, tree.restart, tree.set_behaviour.bind(other)]:
		change.call()
		for health in [0.75, 0.625]:
			tree.set_value(&"health", health)
			tree.set_value("low", false)
		step()
		assert_eq([tree.get_value(&"health"), tree.get_value(&"low")], [0.625, false])
		tree.set_value(&"health", 0.25)
		step()
		assert_eq(tree.get_value(&"low"), true)


func test_a_listener_may_write_in_bulk_during_a_bulk_write():
	var trees := [plain(), plain(), plain()]
	var echo := func(_key, value): BehaviourServer.set_values([trees[2]], &"health", [value / 2])
	trees[0].blackboard.value_changed.connect(echo)
	for health in [0.75, 0.5]:
		BehaviourServer.set_values(trees.slice(0, 2), &"health", [health, health])
		var read := trees.map(func(tree): return tree.get_value(&"health"))
		assert_eq(read, [health, health, health / 2])


func test_a_tree_that_is_spawned_after_an_edit_runs_the_new_text():
	var resource := plain().behaviour
	resource.text = resource.text.replace("Float(1.0)", "Float(0.75)")
	var tree := BehaviourTree.new()
	tree.behaviour = resource
	add_child(tree)
	assert_eq(tree.get_value(&"health"), 0.75)
