extends "mover_test.gd"
## Loose things, and furniture.


func test_shoves_or_steps_over_what_is_loose_in_a_passage():
	plan.ground()
	for side in [-1, 1]:
		plan.block(Vector3(4, 1.5, side * 7.8), Vector3(3, 3, 14.4))
	await bake(true)
	for thing in [[0.25, 1], [0.25, 500], [0.6, 10]]:
		var box := loose_box(Vector3(3, 0, 0), Vector3.ONE * thing[0], thing[1])
		var mover := plan.mover(Vector3.ZERO)
		assert_eq(await walk(mover, Vector3(9, 0, 0), 8), "arrived", str(thing))
		mover.get_parent().free()
		box.free()


func test_a_light_box_that_has_caught_on_a_step_is_kicked_on_and_never_trodden_on():
	plan.ground()
	for side in [-1, 1]:
		plan.block(Vector3(4, 1.5, side * 7.8), Vector3(3, 3, 14.4))
	plan.block(Vector3(8, 0.09, 0), Vector3(8, 0.18, 30))
	await bake(true)
	for side in [0.2, 0.3, 0.4]:
		var box := loose_box(Vector3(3.7, 0, 0), Vector3(side, side, 1), 8)
		var mover := send(plan.mover(Vector3.ZERO), Vector3(9, 0.18, 0))
		var heights := []
		var has_ended := func():
			heights.append(mover.get_parent().position.y)
			return ends[mover] != ""
		await until(has_ended, 8)
		assert_eq(ends[mover], "arrived", str(side))
		assert_near(heights.max(), 0.18, 0.015, str(side))
		mover.get_parent().free()
		box.free()


func test_a_light_box_on_the_stairs_is_kicked_out_of_the_way():
	await stairs(1.1, 16, true)
	for step in [1, 2, 5]:
		for aside in [0.0, 0.35]:
			var at := Vector3(2 + (step + 0.5) * 4.5 / 16, 2.8 * (step + 1) / 16, aside)
			var box := loose_box(at, Vector3(0.25, 0.35, 0.35), 8)
			var mover := plan.mover(Vector3.ZERO)
			assert_eq(await walk(mover, LANDING, 20), "arrived", str(at))
			mover.get_parent().free()
			box.free()


func test_one_who_lands_on_a_light_box_gets_off_it():
	plan.ground()
	loose_box(Vector3.ZERO, Vector3.ONE * 0.4, 5)
	var body: CharacterBody3D = plan.mover(Vector3.UP).get_parent()
	await seconds(1.5)
	assert_near(body.position.y, 0.0, 0.01)


func test_a_box_that_flies_off_does_not_take_the_body_along():
	plan.ground()
	var box := loose_box(Vector3.ZERO, Vector3.ONE * 0.4, 100)
	var body: CharacterBody3D = plan.mover(Vector3.UP * 0.45).get_parent()
	await seconds(1)
	assert_near(body.position.y, 0.4, 0.03)
	box.linear_velocity = Vector3.RIGHT * 12
	await seconds(1)
	assert_near(body.position, Vector3.ZERO, 0.2)


func test_gets_down_from_a_table_but_not_from_a_stage():
	plan.ground()
	plan.block(Vector3(0, 0.45, 0), Vector3(2, 0.9, 2))
	plan.block(Vector3(0, 0.45, 9), Vector3(14, 0.9, 6))
	await bake(true)
	assert_eq(await walk(plan.mover(Vector3(0, 0.9, 0)), Vector3(6, 0, -4), 5), "arrived")
	assert_eq(await walk(plan.mover(Vector3(0, 0.9, 7)), Vector3(-6, 0, 0), 5), "failed")


func test_a_prop_that_is_thrown_into_one_who_stands_does_not_press_him_into_the_floor():
	plan.ground()
	await bake()
	var body: CharacterBody3D = plan.mover(Vector3.ZERO).get_parent()
	await frames(10)
	var box := loose_box(Vector3(0, 1.45, 0), Vector3(1, 0.6, 1), 20)
	box.freeze = true
	var lowest := 0.0
	for _frame in 40:
		await frames(1)
		lowest = minf(lowest, body.position.y)
	assert_true(lowest > -0.03, "he sank to %s" % lowest)
