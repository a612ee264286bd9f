extends "res://tests/trees/tree_test.gd"

const NPC := preload("fixtures/npc.gd")


func watcher(keys: String, when: String, agent: Node = Node3D.new()) -> BehaviourTree:
	var guard := 'Guard(when: "%s", child: %s)' % [when, probe("on")]
	return spawn(keys, "ReactiveSelector(children: [%s, Idle])" % guard, agent)


func test_any_variant_fits_an_undeclared_key():
	var board := Blackboard.new()
	add_child(board)
	var values := [1, 1.5, "s", &"n", ^"a/b", Color.RED, Vector2i.ONE, Vector3.UP, [1], {1: 2}]
	for value in values + [PackedByteArray([1]), RefCounted.new(), self, step, Transform3D()]:
		board.set_value(&"key", value)
		assert_true(is_same(board.get_value(&"key"), value), str(value))
	assert_eq(Array(board.get_keys()), ["key"])
	board.erase_value(&"key")
	assert_eq([board.has_value(&"key"), board.get_value(&"key", 7)], [false, 7])


func test_a_wrong_type_is_an_error_and_the_old_value_stays():
	var board := watcher('"health": Float(1.0)', "health < 0").blackboard
	expect_error('key "health" holds Float values, so it cannot take "full"')
	board.set_value(&"health", "full")
	assert_eq(board.get_value(&"health"), 1.0)
	board.set_value(&"health", 2)
	assert_true(is_same(board.get_value(&"health"), 2.0))


func test_value_changed_reports_the_trees_writes_and_no_repeats():
	var tree := spawn('"n": Int(0)', 'Set(key: "n", to: "5")')
	tree.blackboard.value_changed.connect(func(key, value): trace.append("%s=%s" % [key, value]))
	assert_eq(step(3), "n=5")
	tree.blackboard.erase_value(&"n")
	assert_eq(traced(), "n=<null>")


func test_set_value_works_by_name_and_refuses_a_wrong_call():
	var board := watcher('"n": Int(0)', "n < 0").blackboard
	board.call("set_value", "n", 1)
	Callable(board, &"set_value").bind(2).call(&"m")
	var wrong_calls := [[&"n"], [&"n", 3, 4], [Vector2.ONE, 3]]
	for arguments in wrong_calls:
		expect_error("Blackboard::set_value")
		expect_error("Error calling method")
		board.callv("set_value", arguments)
	assert_eq([board.get_value(&"n"), board.get_value(&"m")], [1, 2])


func test_a_listener_may_write_again_in_the_middle_of_a_write():
	var board := watcher('"n": Int(0)', "n < 0").blackboard
	board.value_changed.connect(func(key, value): board.set_value(key, mini(value + 1, 3)))
	board.set_value(&"n", 1)
	assert_eq(board.get_value(&"n"), 3)


func test_swapping_the_tree_keeps_values_and_fills_only_unset_keys():
	var tree := spawn('"a": Int(1)', "Idle")
	tree.blackboard.set_value(&"a", 5)
	tree.behaviour = resource('"a": Int(2), "b": Int(3)', "Idle")
	assert_eq([tree.blackboard.get_value(&"a"), tree.blackboard.get_value(&"b")], [5, 3])


func test_agents_never_share_a_default_array_and_guards_see_it_grow():
	var first := watcher('"bag": Array([[1]])', "len(bag) > 1")
	var second := attach(first.behaviour)
	step(3)
	first.blackboard.get_value(&"bag")[0].append(2)
	first.blackboard.get_value(&"bag").append(3)
	assert_eq(step(), "+on")
	assert_eq(first.blackboard.get_value(&"bag"), [[1, 2], 3])
	assert_eq(second.blackboard.get_value(&"bag"), [[1]])


func test_a_freed_object_reads_as_unset_and_guards_notice():
	var tree := watcher('"target": Node', "is_set(target)")
	var target := Node.new()
	tree.blackboard.set_value(&"target", target)
	assert_eq(step(3), "+on")
	target.free()
	assert_eq([step(), tree.blackboard.has_value(&"target")], ["on~", false])


func test_a_parent_board_wakes_every_tree_and_takes_their_writes():
	var squad := Blackboard.new()
	add_child(squad)
	var trees := [watcher('"alarm": Bool(false)', "alarm"), watcher('"alarm": Bool', "alarm")]
	for tree in trees:
		tree.blackboard.parent_board = squad
	step(3)
	squad.set_value(&"alarm", true)
	assert_eq(step(), "+on +on")
	trees[0].blackboard.set_value(&"alarm", false)
	assert_eq(step(), "on~ on~")
	squad.set_value(&"alarm", true)
	squad.free()
	assert_eq([step(), trees[0].blackboard.parent_board], ["", null])


func test_a_shared_key_stays_shared_while_it_is_unset():
	var squad := Blackboard.new()
	squad.initial_values = {"target": null}
	add_child(squad)
	var boards := [0, 1].map(func(_index): return spawn('"target": Node', "Idle").blackboard)
	for board in boards:
		board.parent_board = squad
	for board in boards:
		board.set_value(&"target", self)
		assert_eq(boards.map(func(other): return other.get_value(&"target")), [self, self])
		board.erase_value(&"target")
		assert_false(boards[0].has_value(&"target") or boards[1].has_value(&"target"))


func test_a_loop_of_parents_is_refused():
	var boards := [spawn("", "Idle").blackboard, spawn("", "Idle").blackboard]
	boards[0].parent_board = boards[1]
	expect_error("would make a loop", 2)
	boards[1].parent_board = boards[0]
	boards[1].parent_board = boards[1]
	assert_eq(boards[1].parent_board, null)


func test_an_assigned_board_is_used_with_its_initial_values():
	var board := Blackboard.new()
	board.initial_values = {"alarm": true}
	add_child(board)
	watcher('"alarm": Bool(false)', "alarm").blackboard = board
	assert_eq(step(), "+on")


func test_a_bound_key_follows_its_property_both_ways():
	var tree := watcher('"health": Float', "health < 0.5", NPC.new())
	tree.blackboard.bind_property(&"health", tree.agent, "health")
	step(3)
	tree.agent.health = 0.25
	assert_eq(step(), "+on")
	tree.blackboard.set_value(&"health", 0.75)
	assert_eq([tree.agent.health, step()], [0.75, "on~"])
	tree.blackboard.unbind_property(&"health")
	tree.agent.health = 0.0
	assert_eq(step(), "")
	expect_error("did you mean `health`?")
	tree.blackboard.bind_property(&"health", tree.agent, "helth")


func test_a_key_bound_in_the_inspector_is_fresh_right_after_a_call():
	var root := 'Sequence(children: [Call(method: "heal"), Check(when: "health == 1"), %s])'
	var tree := spawn('"health": Float', root % probe("healed"), NPC.new())
	var board := Blackboard.new()
	board.bindings = {"health": ^"..:health"}
	tree.agent.health = 0.0
	tree.agent.add_child(board)
	tree.blackboard = board
	assert_eq(step(), "+healed")


func test_presets_may_be_edited_in_place_on_a_board_with_its_own_enter_tree():
	var script := GDScript.new()
	script.source_code = "extends Blackboard\nfunc _enter_tree(): pass"
	script.reload()
	var board: Blackboard = script.new()
	board.initial_values["laps"] = 3
	board.bindings["title"] = "..:name"
	add_child(board)
	assert_eq([board.get_value(&"laps"), board.get_value(&"title")], [3, name])


func test_the_inspector_overrides_defaults_for_one_npc():
	var npcs := [0, 1].map(func(_index): return preload("fixtures/npc.tscn").instantiate())
	npcs.map(add_child)
	var boards := npcs.map(func(npc): return npc.get_node("BehaviourTree").blackboard)
	step()
	boards[0].get_value(&"bag").append(8)
	assert_eq([boards[1].get_value(&"laps"), boards[1].get_value(&"bag")], [5, [7]])
	assert_eq(boards[1].get_value(&"friend"), npcs[1].get_node("Friend"))


func test_a_duplicate_has_its_own_agent_and_board():
	var tree := spawn('"n": Int(0)', "Idle")
	var copy: Node = tree.get_parent().duplicate()
	add_child(copy)
	assert_eq(copy.get_child(0).agent, copy)
	assert_ne(copy.get_child(0).blackboard, tree.blackboard)
	assert_eq(copy.get_child(0).get_child_count(true), 1)
