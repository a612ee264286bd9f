extends "res://tests/trees/tree_test.gd"

const CALLER := '"coins": Int(7), "amount": Int(-1), "path": String("user://keys.bt.ron")'
## The subtree, named at once or through a key.
const WAYS := ['"user://keys.bt.ron"', 'Var("path")']
const LENDER := """
	func _tick(_delta):
		test.boards.append(blackboard)
		await test.tree_exited
	"""

## The `blackboard` of each script that has ticked.
var boards := []


## A caller whose `coins` is its subtree's `amount`, and which gives `bonus` as a value.
func caller(way: String, root: String) -> BehaviourTree:
	var keys := 'blackboard: {"amount": Int, "bonus": Int}, private: {"own": Int(1), "bag": Array([])}'
	write_file("user://keys.bt.ron", "Tree(%s, root: %s)" % [keys, root])
	var mapping := '{"amount": Var("coins"), "bonus": 3}'
	return spawn(CALLER, "Subtree(tree: %s, with: %s)" % [way, mapping])


func lender() -> String:
	return with_script("Action", LENDER)


func test_a_script_reads_and_writes_the_keys_of_the_nodes_beside_it():
	for way in WAYS:
		var guard := 'Guard(when: "amount + bonus + own < 20", child: %s)' % lender()
		var tree := caller(way, "Selector(children: [%s, %s])" % [guard, probe("a")])
		step(3)
		var board: Blackboard = boards.pop_back()
		assert_eq([&"amount", &"bonus", &"own"].map(board.get_value), [7, 3, 1])
		assert_eq(Array(board.get_keys()), ["amount", "bag", "bonus", "coins", "own", "path"])
		board.set_value(&"amount", 8)
		board.set_value(&"undeclared", true)
		board.get_value(&"bag").append(1)
		assert_eq([step(), board.get_value(&"bag")], ["", [1]])
		board.set_value(&"own", 9)
		assert_eq(step(), "+a")
		var shown := [&"coins", &"amount", &"own", &"undeclared"].map(tree.blackboard.get_value)
		assert_eq(shown, [8, -1, null, true])
		board.erase_value(&"amount")
		assert_false(board.has_value(&"amount") or tree.blackboard.has_value(&"coins"))
		tree.free()
		traced()


func test_changes_are_signalled_under_the_scripts_names():
	for way in WAYS:
		var later := 'Sequence(children: [Wait(seconds: 2), Set(key: "own", to: 5), Idle])'
		var tree := caller(way, "Parallel(children: [%s, %s])" % [lender(), later])
		step()
		var note := func(key, value): trace.append("%s=%s" % [key, value])
		boards.pop_back().value_changed.connect(note)
		tree.blackboard.set_value(&"amount", 2)
		tree.blackboard.set_value(&"coins", 4)
		assert_eq(step(3), "amount=4 coins=4 own=5")
		tree.free()


func test_bindings_types_and_parents_go_through():
	expect_error('the key "own" is private to its tree')
	expect_error('key "own" holds Int values')
	var tree := caller(WAYS[0], lender())
	step()
	var board: Blackboard = boards.pop_back()
	board.bind_property(&"amount", tree.agent, "process_priority")
	board.bind_property(&"own", tree.agent, "process_priority")
	board.set_value(&"amount", 5)
	board.set_value(&"own", "text")
	assert_eq([tree.agent.process_priority, tree.blackboard.get_value(&"coins")], [5, 5])
	var squad := Blackboard.new()
	add_child(squad)
	board.parent_board = squad
	assert_eq([board.parent_board, tree.blackboard.parent_board], [squad, squad])
	assert_eq(board.save_state(), tree.blackboard.save_state())


func test_watched_keys_are_the_mapped_ones():
	var body := """
		func _check():
			test.trace.append("asked")
			return blackboard.get_value(&"amount") > 7
		func _get_watched_keys():
			return [&"amount", &"own"]
		"""
	var higher := "Sequence(children: [%s, %s])" % [with_script("Condition", body), probe("a")]
	var tree := caller(WAYS[0], "ReactiveSelector(children: [%s, Idle])" % higher)
	step(3)
	tree.blackboard.set_value(&"amount", 9)
	assert_eq(step(3), "")
	tree.blackboard.set_value(&"coins", 9)
	assert_true(step().ends_with("+a"))


func test_private_keys_outlast_an_edit_and_a_save():
	var text := 'Tree(private: {%s"own": Int(1)}, root: %s)'
	var tree := attach(BehaviourTreeResource.from_text(text % ["", lender()]))
	step()
	boards[0].set_value(&"own", 2)
	tree.behaviour.text = text % ['"first": Int(0), ', lender()]
	boards[0].value_changed.connect(func(key, _value): trace.append(key))
	boards[0].set_value(&"own", boards[0].get_value(&"own") + 1)
	tree.load_state(tree.save_state())
	assert_eq([step(), boards[1].get_value(&"own")], ["own", 3])


func test_a_listener_may_restart_the_tree():
	var tree := caller(WAYS[0], lender())
	step()
	boards[0].value_changed.connect(tree.restart.unbind(2))
	boards[0].set_value(&"own", 2)
	step()
	assert_eq(boards[1].get_value(&"own"), 1)


func test_a_misspelt_key_is_reported_but_not_one_that_scripts_keep():
	expect_warning('the key "morael", which no tree here declares; did you mean "morale"?')
	var board := spawn('"morale": Float(1), "lantern": Node', "Idle").blackboard
	for _lap in 3:
		board.set_value(&"morael", 0.5)
		board.set_value(&"morale2", 0.5)
		board.set_value(&"lanterns", [])
		board.set_value(&"morals", 0.5)
		assert_eq(board.get_value(&"morals"), 0.5)
		step()
	assert_eq(board.get_value(&"morael"), 0.5)
