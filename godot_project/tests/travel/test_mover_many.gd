extends "mover_test.gd"
## The short cuts that movers take when there are many of them.

const MANY := 32
const START := Vector3(-10, 0, 0)
const GOAL := Vector3(10, 0, 0)
## Metres that a body walks in a frame.
const STEP := 3.5 / 60

var mover: NavigationMover3D
var body: CharacterBody3D


func before_each():
	super()
	for index in MANY:
		var bystander := NavigationMover3D.new()
		bystander.mode = NavigationMover3D.MODE_VELOCITY_ONLY
		plan.marker(Vector3(100 + index * 2, 0, 0)).add_child(bystander)


## The engine measures this from the last slide.
func is_gliding() -> bool:
	return body.get_position_delta().length() > 1.5 * STEP


func set_off(goal: Variant = GOAL):
	await bake()
	mover = plan.mover(START)
	body = mover.get_parent()
	send(mover, goal)
	await seconds(0.5)
	assert_true(await until(is_gliding, 0.5))


## Calls [param measure] on each frame for so many seconds, and gives its least answer.
func least(measure: Callable, duration: float) -> float:
	var lowest := INF
	for _i in roundi(duration * 60):
		await frames()
		lowest = minf(lowest, measure.call())
	return lowest


func test_a_glide_looks_like_a_slide_to_the_game():
	plan.ground()
	plan.block(Vector3(0, 1, 0), Vector3(2, 2, 4))
	var area := Area3D.new()
	var events := []
	area.add_child(plan.collider(plan.box(Vector3(0.1, 1, 20)), Vector3(5, 1, 0)))
	area.body_entered.connect(func(_body): events.append("in"))
	area.body_exited.connect(func(_body): events.append("out"))
	plan.add_child(area)
	await set_off()
	var glides := 0
	while ends[mover] == "" and glides < 600:
		var before := body.position
		await frames()
		if is_gliding() and ends[mover] == "":
			glides += 1
			assert_true(body.is_on_floor_only())
			assert_near((body.position - before) * 60, body.velocity, 0.01)
			assert_near(body.get_real_velocity(), body.velocity, 0.55)
			assert_near(body.position.y, 0, 0.01)
	assert_eq([ends[mover], events], ["arrived", ["in", "out"]])
	assert_true(glides > 240, "%d frames" % glides)
	assert_eq(body.velocity, Vector3.ZERO)


func test_a_few_movers_always_slide():
	for bystander in plan.get_children().slice(3):
		bystander.free()
	plan.ground()
	await bake()
	mover = send(plan.mover(START), GOAL)
	body = mover.get_parent()
	await seconds(0.5)
	assert_false(await until(is_gliding, 2))


func test_a_thin_wall_that_appears_stops_it_on_that_frame():
	plan.ground()
	await set_off()
	var wall := plan.block(body.position + Vector3(0.42, 1, 0), Vector3(0.02, 2, 30))
	assert_true(await least(func(): return wall.position.x - body.position.x, 1) > 0.4)


func test_it_does_not_walk_into_a_player_who_steps_in_front():
	plan.ground()
	var player := plan.body(Vector3(0, 0, 9))
	await set_off()
	player.position = body.position + Vector3.RIGHT * 0.95
	assert_true(await least(func(): return body.position.distance_to(player.position), 2) > 0.79)


func test_what_overtakes_it_pushes_it_on():
	plan.ground()
	var ram := AnimatableBody3D.new()
	ram.add_child(plan.collider(plan.box(Vector3(1, 2, 4)), Vector3.UP * 1.1))
	ram.position = Vector3(0, 0, 9)
	plan.add_child(ram)
	await set_off()
	var from := body.position.x - 2
	for frame in 60:
		ram.position = Vector3(from + frame * 0.1, 0, 0)
		await frames()
		assert_true(body.position.x - ram.position.x > 0.65)


func test_two_ranks_pass_through_each_other_and_never_overlap():
	plan.ground()
	await bake()
	var movers := []
	for index in 10:
		var from := Vector3(6 if index % 2 else -6, 0, index * 0.6 - 3)
		movers.append(send(plan.mover(from), from * Vector3(-1, 1, 1)))
	var gap := func() -> float:
		var nearest := INF
		for one in movers:
			for other in movers.slice(0, movers.find(one)):
				var way: Vector3 = one.get_parent().position - other.get_parent().position
				nearest = minf(nearest, way.length())
		return nearest
	assert_true(await least(gap, 7) > 0.78)
	assert_eq(ends.values().count("arrived"), 10)


func test_it_falls_when_its_floor_goes():
	var losses := [
		func(ground): ground.free(),
		func(ground): ground.position.y -= 3,
		func(ground): ground.get_child(0).disabled = true,
		func(ground): ground.collision_layer = 0,
	]
	for lose in losses:
		var ground := plan.ground()
		await set_off()
		lose.call(ground)
		await frames(8)
		assert_false(body.is_on_floor())
		body.free()
		if is_instance_valid(ground):
			ground.free()


func test_it_falls_through_a_hole_that_the_navmesh_does_not_know():
	plan.ground(Vector3(-10, 0, 0), Vector2(10, 30))
	plan.ground(Vector3(5.5, 0, 0), Vector2(19, 30))
	var trapdoor := plan.ground(Vector3(-4.5, 0, 0), Vector2(1, 30))
	await set_off()
	trapdoor.free()
	assert_true(await least(func(): return body.position.y, 1.5) < -0.1)


func test_a_floor_that_starts_to_run_carries_it():
	var ground := plan.ground()
	await set_off()
	ground.constant_linear_velocity = Vector3.RIGHT * 2
	await frames(8)
	var before := body.position.x
	await seconds(1)
	assert_near(body.position.x - before, 5.5, 0.15)


func test_a_knockback_a_toss_and_a_teleport_all_take_effect():
	plan.ground()
	await set_off()
	body.velocity += Vector3.BACK * 8
	await seconds(0.4)
	assert_near(body.position.z, 1.4, 0.3)
	assert_true(await until(is_gliding, 1))
	body.velocity.y = 4
	await seconds(0.4)
	assert_near(body.position.y, 0.85, 0.1)
	await seconds(0.7)
	assert_true(await until(is_gliding, 1))
	body.position = Vector3(4, 2, -5)
	await frames(2)
	assert_false(body.is_on_floor())
	assert_eq(await end_of(mover, 4), "arrived")


func test_it_climbs_stairs_and_comes_down():
	await stairs(2, 14, true)
	mover = plan.mover(START)
	assert_eq(await walk(mover, LANDING, 10), "arrived")
	assert_eq(await walk(mover, START, 10), "arrived")
	assert_near(mover.get_parent().position.y, 0, 0.01)


func test_it_follows_a_far_node_and_fails_once_that_is_freed():
	plan.ground()
	var target := plan.marker(GOAL)
	await set_off(target)
	target.position = Vector3(-8, 0, 12)
	await seconds(1)
	assert_true(body.position.z > 2.5)
	target.free()
	await frames(2)
	assert_eq(ends[mover], "failed")


func test_it_feels_its_way_down_an_aisle_and_gives_up_on_a_solid():
	plan.ground()
	for side in [-1, 1]:
		plan.block(Vector3(0, 1.5, side * 3.48), Vector3(6, 3, 6))
	await bake()
	mover = plan.mover(START)
	assert_eq(await walk(mover, Vector3.ZERO, 6), "arrived")
	assert_eq(await walk(plan.mover(GOAL), Vector3(0, 0, 3.5), 6), "failed")


func test_its_agent_has_the_target_and_the_path_for_a_script_that_asks():
	plan.ground()
	await set_off()
	var agent: NavigationAgent3D = body.get_node("NavigationAgent3D")
	assert_near(agent.target_position, GOAL, 0.01)
	assert_near(agent.get_final_position().x, GOAL.x, 0.01)


func test_it_takes_a_link_that_is_a_short_cut():
	plan.ground()
	plan.block(Vector3(0, 0.6, -2), Vector3(0.3, 1.2, 26))
	var crossing := link(Vector3(-1.5, 0, 0), Vector3(1.5, 0, 0))
	await bake()
	var map := plan.get_world_3d().navigation_map
	while NavigationServer3D.map_get_path(map, START, GOAL, true)[1].z > 1:
		OS.delay_msec(1)
		await frames()
	mover = plan.mover(START)
	var reached := []
	mover.link_reached.connect(func(node, _start, _end): reached.append(node))
	send(mover, GOAL)
	await seconds(3)
	assert_eq(reached, [crossing])


func test_it_goes_round_ground_that_costs_more():
	plan.ground()
	var regions := []
	for area in [Rect2(-12, -2, 8, 8), Rect2(-4, -2, 8, 4), Rect2(-4, 2, 8, 4), Rect2(4, -2, 8, 8)]:
		var region := NavigationRegion3D.new() if regions else plan.region
		var mesh := NavigationMesh.new()
		var corners := PackedVector3Array()
		for z in range(area.position.y, area.end.y + 1, 4):
			corners.append_array([Vector3(area.position.x, 0, z), Vector3(area.end.x, 0, z)])
		mesh.vertices = corners
		for first in range(0, corners.size() - 2, 2):
			mesh.add_polygon([first, first + 1, first + 3, first + 2])
		region.navigation_mesh = mesh
		region.travel_cost = 20 if regions.size() == 1 else 1
		if regions:
			plan.add_child(region)
		regions.append(region)
	var map := plan.get_world_3d().navigation_map
	for region in regions:
		var middle: Vector3 = region.navigation_mesh.vertices[0] + Vector3(1, 0, 1)
		while (
			NavigationServer3D.map_get_iteration_id(map) == 0
			or NavigationServer3D.map_get_closest_point_owner(map, middle) != region.get_rid()
		):
			OS.delay_msec(1)
			await frames()
	mover = send(plan.mover(START), GOAL)
	body = mover.get_parent()
	assert_true(await until(func(): return body.position.x > 0, 5))
	assert_true(body.position.z > 1.5)
