extends "res://tests/trees/tree_test.gd"

signal rang
signal knocked

const NESTED := """
	var count := 0
	var seen := []
	var knocks := 0
	func _init():
		test.knocked.connect(_on_knock)
	func _on_knock():
		knocks += 1
	func _setup():
		test.trace.append("setup")
	func _enter():
		count += 1
		seen.append(count)
		test.trace.append("+%d/%d/%d" % [count, seen.size(), knocks])
	func _tick(_delta):
		await test.rang
		await _outer()
		test.trace.append("tick")
		return SUCCESS
	func _outer():
		await _inner()
		test.trace.append("outer")
	func _inner():
		await test.rang
		test.trace.append("halfway")
		await test.rang
		test.trace.append("inner")
	func _exit(_reason):
		await test.knocked
		test.trace.append("left")
	"""


func guarded(body: String) -> BehaviourTree:
	return spawn(
		'"off": Bool(false)', 'Guard(when: "not off", child: %s)' % with_script("Action", body)
	)


func abort(tree: BehaviourTree):
	tree.blackboard.set_value(&"off", true)
	BehaviourServer.step(1.0)
	tree.blackboard.set_value(&"off", false)


func ring(times: int):
	for _ring in times:
		rang.emit()


func slow_errand():
	await rang
	trace.append("errand")


func test_an_abort_at_any_depth_keeps_the_members_and_ends_the_code():
	for rings in 3:
		var tree := guarded(NESTED)
		assert_eq(step(), "setup +1/1/0")
		ring(rings)
		traced()
		abort(tree)
		ring(3)
		knocked.emit()
		assert_eq(step(), "left +2/2/1", "after %d rings" % rings)
		ring(3)
		assert_eq(step(), "halfway inner outer tick")
		tree.free()


func test_a_script_that_lambdas_hold_is_cancelled_too():
	BehaviourServer.manual = false
	var body := NESTED.replace(
		'test.trace.append("setup")', "test.knocked.connect(func(): knocks += 9)"
	)
	var tree := guarded(body)
	await frames(2)
	ring(2)
	tree.blackboard.set_value(&"off", true)
	await frames(2)
	ring(2)
	knocked.emit()
	tree.blackboard.set_value(&"off", false)
	await frames(2)
	assert_eq(traced(), "+1/1/0 halfway left +2/2/10")
	for connection in knocked.get_connections():
		knocked.disconnect(connection.callable)


func test_a_script_that_lambdas_hold_is_cancelled_when_its_tree_stops_or_goes():
	var body := """
		func _setup():
			test.knocked.connect(func(): test.trace.append("knock"))
		func _tick(_delta):
			await _wait()
		func _wait():
			await test.rang
			test.trace.append("resumed")
		"""
	var tree := guarded(body)
	step()
	tree.active = false
	await frames(1)
	rang.emit()
	knocked.emit()
	assert_eq(traced(), "knock")
	tree.active = true
	step()
	tree.get_parent().free()
	await frames(1)
	rang.emit()
	knocked.emit()
	assert_eq(traced(), "")


func test_each_exit_resumes_after_further_aborts_and_a_restart():
	var tree := guarded(NESTED)
	for _lap in 2:
		step()
		abort(tree)
	step()
	tree.restart()
	knocked.emit()
	assert_eq(traced(), "left left left")
	step()
	tree.get_parent().free()
	knocked.emit()
	assert_eq(traced(), "")


func test_another_objects_call_goes_on():
	var body := """
		func _tick(_delta):
			await test.slow_errand()
			test.trace.append("tick")
			return SUCCESS
		"""
	var tree := guarded(body)
	step()
	abort(tree)
	ring(2)
	assert_eq(traced(), "errand")


func test_an_action_may_stop_its_own_tree_after_an_await():
	var body := """
		var count := 0
		func _tick(_delta):
			await _stop()
			test.trace.append("tick")
			return SUCCESS
		func _stop():
			await test.rang
			agent.get_child(0).active = false
			count += 1
			test.trace.append(str(count))
		"""
	var tree := guarded(body)
	for lap in ["1", "2"]:
		step()
		ring(2)
		assert_eq(step(), lap)
		tree.active = true


func test_an_abort_during_the_signal_itself_wins():
	var tree := guarded(NESTED)
	rang.connect(tree.set_active.bind(false))
	step()
	ring(3)
	assert_eq(step(), "")


func test_an_await_gives_the_signals_arguments():
	var body := """
		signal pair(a, b)
		func _tick(_delta):
			test.rang.connect(pair.emit.bind(1, 2), CONNECT_ONE_SHOT)
			test.trace.append(str(await pair))
			test.trace.append(str(elapsed_time))
			return SUCCESS
		"""
	guarded(body)
	step(4)
	ring(1)
	assert_eq(traced(), "[1, 2] 3.0")


func test_the_locals_of_aborted_calls_are_freed():
	var body := """
		var count := 0
		func _tick(_delta):
			var local := RefCounted.new()
			count += 1
			test.trace.append([count, weakref(local)])
			await test.rang
		"""
	var tree := guarded(body)
	for _lap in 70:
		BehaviourServer.step(1.0)
		abort(tree)
	assert_eq([trace[0][1].get_ref(), trace[-1][0]], [null, 70])
	tree.free()
	assert_eq(trace[-1][1].get_ref(), null)
