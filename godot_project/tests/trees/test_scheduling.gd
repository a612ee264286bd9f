extends "res://tests/trees/tree_test.gd"

var ticks := {}


func after_each():
	BehaviourServer.tick_budget = 0


func counted(label: String, position := Vector3.ZERO) -> BehaviourTree:
	ticks[label] = 0
	on_tick[label] = func(_delta): ticks[label] += 1
	var tree := spawn("", probe(label))
	tree.agent.position = position
	return tree


func add_player(parent: Node = self) -> Node3D:
	var player := Node3D.new()
	player.add_to_group(&"player")
	parent.add_child(player)
	return player


## The ticks of each tree in a second, after one to settle.
func count_a_second() -> Dictionary:
	for _pass in 2:
		for label in ticks:
			ticks[label] = 0
		for _frame in 60:
			BehaviourServer.step(1.0 / 60.0)
	return ticks


func test_far_trees_slow_down_and_sleep_only_if_asked_to():
	var player := add_player()
	for label in ["near", "far", "asleep"]:
		var tree := counted(label, Vector3.ZERO if label == "near" else Vector3(100, 0, 0))
		tree.slow_distance = 20
		tree.far_tick_interval = 0.25
		tree.sleep_distance = 50 if label == "asleep" else 0
	assert_eq(count_a_second(), {near = 60, far = 4, asleep = 0})
	player.position.x = 100
	assert_eq(count_a_second(), {near = 4, far = 60, asleep = 60})
	assert_false("~" in traced())


func test_a_player_in_another_world_does_not_count():
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	add_child(viewport)
	add_player(viewport)
	add_player().position.x = 100
	counted("a").sleep_distance = 50
	assert_eq(count_a_second(), {a = 0})


func test_a_budget_is_shared_out_evenly():
	for label in ["a", "b", "c"]:
		counted(label)
	BehaviourServer.tick_budget = 2
	assert_eq(count_a_second(), {a = 40, b = 40, c = 40})


func test_ticks_are_staggered_and_show_in_the_monitors():
	for index in 60:
		counted(str(index)).tick_interval = 0.2
	count_a_second()
	for _frame in 12:
		BehaviourServer.step(1.0 / 60.0)
		assert_near(Performance.get_custom_monitor(&"Prowl/Trees awake"), 5.0, 2.0)
	assert_eq(Performance.get_custom_monitor(&"Prowl/Trees"), 60.0)
