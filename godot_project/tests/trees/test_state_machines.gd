extends "res://tests/trees/tree_test.gd"

const KEYS := '"alert": Bool(false), "culprit": Node'


func machine() -> String:
	return (
		"""StateMachine(transitions: [To(state: "Stunned", event: "hit", into: "culprit")], children: [
		State(name: "Calm", child: %s, transitions: [To(state: "Chase", when: "alert")]),
		State(name: "Chase", child: %s, transitions: [To(state: "Calm", on: Success)]),
		State(name: "Stunned", child: %s, transitions: [To(state: "Calm", after: 3)]),
	])"""
		% [probe("calm"), probe("chase", 2), probe("stun")]
	)


func state_of(tree: BehaviourTree) -> String:
	return tree.get_running_nodes()[1]


func test_the_old_state_exits_before_the_new_one_enters():
	var tree := spawn(KEYS, machine())
	assert_eq(step(3), "+calm")
	tree.blackboard.set_value(&"alert", true)
	assert_eq(step(), "calm~ +chase")
	tree.blackboard.set_value(&"alert", false)
	assert_eq(step(3), "chase! +calm")


func test_an_event_wakes_the_tree_and_carries_a_value():
	var tree := spawn(KEYS, machine().replace(probe("calm"), "Idle()"))
	step(3)
	tree.send_event(&"hit", self)
	assert_eq(step(), "+stun")
	assert_eq(tree.blackboard.get_value(&"culprit"), self)
	step(3)
	assert_eq(state_of(tree), "Calm")


func test_an_event_may_come_before_the_first_tick_or_from_a_script_node():
	var early := spawn(KEYS, machine())
	early.send_event(&"hit")
	assert_eq(step(), "+calm calm~ +stun")
	early.active = false
	traced()
	var tree := spawn(KEYS, machine())
	on_tick["calm"] = func(_probe = null): tree.send_event(&"hit")
	assert_eq(step(), "+calm calm~ +stun")


func test_a_tree_that_is_off_takes_no_event():
	var tree := spawn(KEYS, machine())
	tree.active = false
	tree.send_event(&"hit")
	tree.active = true
	assert_eq(step(2), "+calm")


func test_a_misspelt_event_is_named_once():
	var tree := spawn(KEYS, machine())
	expect_warning('the event "hti"; did you mean `hit`?')
	tree.send_event(&"hti")
	tree.send_event(&"hti")
	assert_eq(step(), "+calm")


func test_a_save_keeps_a_waiting_event():
	var tree := spawn(KEYS, machine())
	step(2)
	tree.send_event(&"hit", self)
	var bytes := tree.save_state()
	tree.restart()
	assert_eq(tree.load_state(bytes), OK)
	step()
	assert_eq([state_of(tree), tree.blackboard.get_value(&"culprit")], ["Stunned", self])


func test_an_event_reaches_a_subtree_that_is_chosen_at_run_time():
	var tree := spawn('"plan": Any', 'Subtree(tree: Var("plan"))')
	tree.blackboard.set_value(&"plan", resource(KEYS, machine()))
	step(2)
	tree.send_event(&"hit")
	assert_eq(step(), "calm~ +stun")
