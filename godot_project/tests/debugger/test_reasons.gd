extends "res://tests/travel/travel_test.gd"


## What the debugger says of a journey that fails.
func failure_of(goal: Vector3) -> String:
	plan.bake()
	await plan.synced()
	plan.block(Vector3(3, 1, 0), Vector3(0.5, 2, 40))
	var tree := send(Vector3(0, 0, 12), goal, "Sequence(children: [%s])" % TRAVEL)
	var recorder := BehaviourRecorder.new()
	recorder.watch(tree.get_parent())
	assert_eq(await result_of(tree, 40), false)
	return "\n".join(recorder.get_switches().map(func(switch): return switch.text))


func test_a_walker_that_meets_a_wall_says_where_it_stuck():
	plan.ground()
	var told := await failure_of(Vector3(8, 0, 12))
	assert_true("failed: got stuck at (2." in told and "on the way to (8, 0, 12)" in told, told)


func test_a_walker_with_no_way_says_so():
	plan.ground()
	plan.ground(Vector3(-30, 0, 12), Vector2(6, 6))
	var told := await failure_of(Vector3(-30, 0, 12))
	assert_true("failed: there is no way from (" in told and "to (-30, 0, 12)" in told, told)
