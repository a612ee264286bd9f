extends "mover_test.gd"
## Bodies are solid, so movers give way to each other, and keep off obstacles.

var bodies := []
var least_apart := INF


func _physics_process(_delta):
	for index in bodies.size():
		for other in bodies.slice(0, index):
			least_apart = minf(least_apart, other.position.distance_to(bodies[index].position))


func after_each():
	bodies.clear()


func add(at: Vector3) -> NavigationMover3D:
	var mover := plan.mover(at)
	bodies.append(mover.get_parent())
	return mover


## Along x from -4 to 4, and too narrow for two.
func passage():
	plan.ground()
	for side in [-1, 1]:
		plan.block(Vector3(0, 1, side * 7.85), Vector3(8, 2, 14.3))
	await bake(true)


func assert_all_arrive(limit: float):
	for mover in ends:
		assert_eq(await end_of(mover, limit), "arrived")
	assert_true(least_apart > 0.72, "they came within %.2f m" % least_apart)


func test_six_pass_through_a_passage_in_both_directions():
	await passage()
	for index in 6:
		var side := 1 if index % 2 else -1
		send(add(Vector3(side * 7, 0, index - 2.5)), Vector3(-side * 12, 0, index - 2.5))
	await assert_all_arrive(40)


func test_one_who_stands_in_a_passage_makes_way_and_comes_back():
	await passage()
	var sentry: Node3D = add(Vector3.RIGHT).get_parent()
	send(add(Vector3(-7, 0, 0)), Vector3(10, 0, 3))
	await assert_all_arrive(12)
	assert_true(await until(func(): return sentry.position.distance_to(Vector3.RIGHT) < 0.2, 8))


func test_the_dead_that_stay_solid_do_not_make_way():
	await passage()
	var corpse: Node3D = add(Vector3.RIGHT).get_parent()
	var vitals := NpcVitals.new()
	vitals.max_health = 1
	vitals.solid_when_dead = true
	corpse.add_child(vitals)
	NpcVitals.deal_damage(corpse, 1)
	assert_eq(await walk(add(Vector3(-7, 0, 0)), Vector3(10, 0, 3), 10), "failed")
	assert_near(corpse.position, Vector3.RIGHT, 0.05)


func test_a_slow_queue_times_nobody_out():
	await passage()
	for index in 4:
		var mover := send(add(Vector3(-3 - index, 0, 0)), Vector3(8, 0, index * 2 - 3))
		mover.speed = 3.5 if index else 0.3
	await assert_all_arrive(60)


func test_all_who_are_sent_to_one_point_end_beside_each_other():
	plan.ground()
	await bake()
	for index in 8:
		send(add(Vector3(index - 4, 0, 8)), Vector3.ZERO)
	await assert_all_arrive(10)
	assert_true(bodies.all(func(body): return body.position.length() < 3))


func test_every_way_of_moving_keeps_out_of_an_obstacle():
	plan.ground()
	await bake()
	var obstacle := NavigationObstacle3D.new()
	plan.add_child(obstacle)
	var square := [Vector3(-2, 0, -2), Vector3(2, 0, -2), Vector3(2, 0, 2), Vector3(-2, 0, 2)]
	var target := plan.body(Vector3(8, 0, 0))
	for variant in 8:
		obstacle.radius = 0 if variant & 1 else 2
		obstacle.vertices = square if variant & 1 else []
		var root := '%s(target: Var("goal"))' % ("Pursue" if variant & 2 else "MoveTo")
		var body: CharacterBody3D = plan.agent(Vector3(-8, 0, 0), root, target).get_parent()
		var agent := NavigationAgent3D.new()
		agent.avoidance_enabled = variant & 4
		body.add_child(agent)
		body.add_child(NpcVitals.new())
		var nearest := INF
		var fastest := 0.0
		for frame in 8 * 60:
			await frames(1)
			nearest = minf(nearest, body.position.length())
			fastest = maxf(fastest, body.velocity.length())
		assert_true(nearest > 2.3 and fastest < 3.6, "%d: %s" % [variant, [nearest, fastest]])
		assert_near(body.position, target.position, 1.6, str(variant))
		body.free()


func test_an_obstacle_that_the_target_carries_does_not_keep_it_off():
	plan.ground()
	await bake()
	var target := plan.body(Vector3(6, 0, 0))
	var obstacle := NavigationObstacle3D.new()
	obstacle.radius = 2
	target.add_child(obstacle)
	assert_eq(await walk(add(Vector3.ZERO), target, 4), "arrived")


func test_one_who_stops_tells_the_avoidance():
	plan.ground()
	await bake()
	var mover := add(Vector3.ZERO)
	var agent := NavigationAgent3D.new()
	agent.avoidance_enabled = true
	mover.get_parent().add_child(agent)
	send(mover, Vector3(12, 0, 0))
	await seconds(1)
	assert_near(NavigationServer3D.agent_get_velocity(agent.get_rid()).x, 3.5, 0.1)
	mover.stop()
	await frames(3)
	assert_eq(NavigationServer3D.agent_get_velocity(agent.get_rid()), Vector3.ZERO)


func test_those_who_are_put_in_one_place_come_apart_and_stand_on_the_floor():
	plan.ground()
	await bake()
	for height in [0, 0, 0, 0, 2]:
		add(Vector3.UP * height)
	await seconds(4)
	least_apart = INF
	await frames(2)
	assert_true(least_apart > 0.7, str(least_apart))
	assert_true(bodies.all(func(body): return absf(body.position.y) < 0.05))
