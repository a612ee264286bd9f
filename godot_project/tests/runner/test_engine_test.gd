extends EngineTest
## The assertions themselves. xtask's `guards` checks cover the ways in which a run fails.


func test_equality_takes_any_two_types():
	assert_eq(1, 1.0)
	assert_eq(&"door", "door")
	assert_eq(PackedStringArray(["a"]), ["a"])
	assert_ne("1", 1)
	assert_ne(null, 0)
	assert_ne([1, 2], [1, 3])
	assert_near(Vector3.ONE, Vector3(1, 1, 1.05), 0.1)


func test_expected_reports_are_excused():
	expect_error("on purpose", 2)
	expect_warning("mind the step")
	push_error("once on purpose")
	push_error("twice on purpose")
	push_warning("mind the step")


func test_waiting_counts_physics_frames():
	var start := Engine.get_physics_frames()
	await seconds(0.5)
	assert_eq(Engine.get_physics_frames() - start, 30)
	assert_true(await until(func(): return Engine.get_physics_frames() - start == 40, 1.0))
	assert_false(await until(func(): return false, 0.1))
