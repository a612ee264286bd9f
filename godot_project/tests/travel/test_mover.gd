extends EngineTest

const FloorPlan := preload("floor_plan.gd")

var plan: FloorPlan
var mover: NavigationMover3D
var body: CharacterBody3D
var ends := []


func before_each():
	plan = FloorPlan.new()
	add_child(plan)
	plan.ground()
	mover = plan.mover(Vector3.ZERO)
	body = mover.get_parent()
	mover.arrived.connect(ends.append.bind("arrived"))
	mover.failed.connect(ends.append.bind("failed"))


func bake():
	plan.bake()
	await plan.synced()


func walk(target, limit: float, within := 0.5) -> String:
	ends.clear()
	mover.move_to(target, within)
	await until(func(): return not ends.is_empty(), limit)
	return "still going" if ends.is_empty() else ends[0]


func test_walks_round_a_wall_and_faces_its_way():
	plan.block(Vector3(3, 1, 0), Vector3(0.2, 2, 8))
	await bake()
	assert_eq(await walk(Vector3(10, 0, 0), 6), "arrived")
	assert_near(body.position, Vector3(10, 0, 0), 0.55)
	assert_true(-body.basis.z.x > 0.7, "faces along +X")
	assert_eq(body.velocity, Vector3.ZERO)


func test_waits_for_a_navmesh_baked_later():
	mover.move_to(Vector3(5, 0, 0))
	await seconds(2)
	assert_true(mover.is_moving())
	await bake()
	assert_true(await until(func(): return ends == ["arrived"], 3))


func test_no_navmesh_is_a_warning_and_a_failure():
	plan.region.free()
	expect_warning("there is no navmesh")
	assert_eq(await walk(Vector3(5, 0, 0), 3), "failed")


func test_climbs_and_descends_real_steps():
	for step in 12:
		var height := 0.18 * (step + 1)
		plan.block(Vector3(2 + step * 0.3, height / 2, 0), Vector3(0.3, height, 3))
	plan.ground(Vector3(7.45, 2.16, 0), Vector2(4, 4))
	await bake()
	assert_eq(await walk(Vector3(8, 2.16, 0), 5), "arrived")
	assert_near(body.position.y, 2.16, 0.05)
	assert_eq(await walk(Vector3(-1, 0, 0), 5), "arrived")
	assert_near(body.position.y, 0.0, 0.05)


func test_stop_halts_the_body_at_once():
	await bake()
	mover.move_to(Vector3(10, 0, 0))
	await seconds(1)
	assert_near(body.velocity.x, 3.5, 0.01)
	mover.stop()
	var stopped_at := body.position
	assert_eq(body.velocity, Vector3.ZERO)
	await seconds(1)
	assert_near(body.position, stopped_at, 0.005)
	assert_eq(ends, [])


func test_an_unreachable_target_fails():
	plan.ground(Vector3(30, 0, 0), Vector2(6, 6))
	await bake()
	assert_eq(await walk(Vector3(30, 0, 0), 6), "failed")
	assert_eq(await walk(Vector3(0, 9, 0), 6), "failed")
	assert_near(body.position.y, 0.0, 0.05, "it stayed on the floor")


func test_steps_round_a_crate_that_was_not_baked():
	await bake()
	plan.block(Vector3(3, 0.5, 0), Vector3(1, 1, 2))
	assert_eq(await walk(Vector3(8, 0, 0), 5), "arrived")


func test_a_stuck_body_fails_and_stays_on_the_floor():
	await bake()
	plan.block(Vector3(3, 0.25, 0), Vector3(0.5, 0.5, 30))
	assert_eq(await walk(Vector3(8, 0, 12), 12), "failed")
	assert_true(body.position.x < 3 and absf(body.position.y) < 0.1, str(body.position))


func test_follows_a_moving_node_with_few_paths():
	await bake()
	var agent := NavigationAgent3D.new()
	body.add_child(agent)
	var paths := []
	agent.path_changed.connect(paths.append.bind(true))
	var target := plan.marker(Vector3(5, 0, -10))
	create_tween().tween_property(target, "position:z", 10.0, 8)
	assert_eq(await walk(target, 8), "arrived")
	assert_true(paths.size() in range(2, 16), "%d paths" % paths.size())


func test_touching_a_body_is_arriving():
	await bake()
	assert_eq(await walk(plan.body(Vector3(4, 0, 0), 0.6), 2), "arrived")


func test_a_freed_target_fails():
	await bake()
	var target := plan.marker(Vector3(10, 0, 0))
	target.queue_free()
	assert_eq(await walk(target, 0.2), "failed")


func test_bad_arguments_are_errors():
	expect_error("move_to() needs", 4)
	for target in [null, "north", Vector3(NAN, 0, 0)]:
		mover.move_to(target)
	mover.move_to(Vector3.ZERO, NAN)
	expect_error("teleport() needs")
	mover.teleport(Vector3.INF)
	assert_false(mover.is_moving())
	await bake()
	expect_error("The old value stays", 5)
	for property in ["speed", "acceleration", "turn_speed", "step_height", "stuck_time"]:
		mover.set(property, NAN)
	assert_eq(await walk(Vector3(5, 0, 0), 5), "arrived")


func test_its_navigation_agent_may_be_freed():
	await bake()
	mover.move_to(Vector3(5, 0, 0))
	await seconds(0.5)
	body.get_node("NavigationAgent3D").free()
	assert_true(await until(func(): return ends == ["arrived"], 3))
