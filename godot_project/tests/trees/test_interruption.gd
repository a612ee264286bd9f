extends "res://tests/trees/tree_test.gd"

const ALERT := '"alert": Bool(false)'


func guarded(lower: String) -> BehaviourTree:
	var higher := 'Guard(name: "Alert", when: "alert", child: %s)' % probe("high")
	return spawn(ALERT, "ReactiveSelector(children: [%s, %s])" % [higher, lower])


func test_the_lower_branch_exits_before_the_higher_enters():
	var tree := guarded(probe("low"))
	assert_eq(step(3), "+low")
	tree.blackboard.set_value(&"alert", true)
	assert_eq(step(), "low~ +high")
	assert_eq(Array(tree.get_running_nodes()), ["ReactiveSelector", "Alert", "Action"])


func test_a_failed_look_disturbs_nothing():
	var higher := 'Sequence(children: [Check(when: "alert"), Fail, Idle])'
	var tree := spawn(ALERT, "ReactiveSelector(children: [%s, %s])" % [higher, probe("low")])
	step()
	tree.blackboard.set_value(&"alert", true)
	assert_eq(step(3), "")


func test_a_reactive_sequence_never_reruns_a_finished_action():
	var children := 'Check(when: "not alert"), %s, %s' % [probe("a", 1), probe("b")]
	var tree := spawn(ALERT, "ReactiveSequence(children: [%s])" % children)
	assert_eq(step(3), "+a a! +b")
	tree.blackboard.set_value(&"alert", true)
	assert_eq(step(), "b~")


func test_a_finished_root_starts_again_on_the_next_tick():
	var tree := spawn("", probe("a", 1))
	tree.finished.connect(func(succeeded): trace.append(str(succeeded)))
	assert_eq([step(), step()], ["+a a! true", "+a a! true"])


func test_an_uninterruptible_child_ends_before_the_higher_branch_and_the_next_node_never_enters():
	var crossing := "Uninterruptible(child: %s)" % probe("cross", 3)
	var tree := guarded("Sequence(children: [%s, %s])" % [crossing, probe("next")])
	step()
	tree.blackboard.set_value(&"alert", true)
	assert_eq([step(), step()], ["", "cross! +high"])


func test_disabling_freeing_and_swapping_exit_once_even_when_uninterruptible():
	var ends := [
		func(tree): tree.active = false,
		func(tree): tree.get_parent().free(),
		func(tree): tree.free(),
		func(tree): tree.behaviour = resource("", "Idle"),
		func(tree): tree.behaviour = null,
	]
	for end in ends:
		var tree := spawn("", "Uninterruptible(child: %s)" % probe("a"))
		tree.stopped.connect(func(): trace.append("stopped"))
		step()
		end.call(tree)
		assert_eq([traced(), step(2)], ["a~ stopped", ""])


func test_freeing_an_agent_that_is_not_the_parent_exits_too():
	var tree := spawn("", probe("a"))
	tree.agent = Node.new()
	add_child(tree.agent)
	step()
	tree.agent.free()
	assert_eq([traced(), step(2), tree.agent], ["a~", "", null])


func test_a_pooled_npc_starts_afresh_and_keeps_its_blackboard():
	var tree := guarded(probe("low"))
	var agent := tree.get_parent()
	step()
	remove_child(agent)
	tree.blackboard.set_value(&"alert", true)
	assert_eq(step(), "low~")
	add_child(agent)
	assert_eq(step(), "+high")


func test_trees_tick_in_order_of_registration():
	var first := spawn("", probe("a", 1))
	spawn("", probe("b", 1))
	first.free()
	step()
	spawn("", probe("c", 1))
	assert_eq(step(), "+b b! +c c!")
