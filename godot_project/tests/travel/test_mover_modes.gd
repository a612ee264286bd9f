extends EngineTest

const FloorPlan := preload("floor_plan.gd")

var plan: FloorPlan
var mover: NavigationMover3D
var body: CharacterBody3D
var heard := []


func before_each():
	plan = FloorPlan.new()
	add_child(plan)
	plan.ground()
	plan.ground(Vector3(24, 3, 0), Vector2(8, 8))
	mover = plan.mover(Vector3.ZERO)
	body = mover.get_parent()
	for name in ["arrived", "failed", "move_cancelled"]:
		mover.connect(name, heard.append.bind(name))
	plan.bake()
	await plan.synced()


func link_to_the_ledge():
	var link := NavigationLink3D.new()
	link.start_position = Vector3(21.5, 3.5, 0)
	link.end_position = Vector3(13, 0.5, 0)
	plan.add_child(link)
	var map := plan.get_world_3d().navigation_map
	while NavigationServer3D.map_get_path(map, Vector3.ZERO, Vector3(24, 3, 0), true)[-1].y < 2:
		OS.delay_msec(1)
		await frames(1)


func test_velocity_only_leaves_the_moving_to_the_game():
	mover.mode = NavigationMover3D.MODE_VELOCITY_ONLY
	mover.move_to(Vector3(5, 0, 0))
	await seconds(1)
	assert_eq(body.position, Vector3.ZERO)
	assert_near(mover.get_desired_velocity(), Vector3(3.5, 0, 0), 0.01)
	for frame in 120:
		body.position += mover.get_desired_velocity() / 60
		await frames(1)
	assert_eq(heard, ["arrived"])
	assert_near(body.position.x, 4.5, 0.1)


func test_root_motion_sets_the_speed():
	var hips := Node3D.new()
	hips.name = "Hips"
	body.add_child(hips)
	var walk := Animation.new()
	walk.loop_mode = Animation.LOOP_LINEAR
	walk.add_track(Animation.TYPE_POSITION_3D)
	walk.track_set_path(0, "Hips")
	walk.position_track_insert_key(0, 0, Vector3.ZERO)
	walk.position_track_insert_key(0, 1, Vector3.FORWARD * 1.5)
	var player := AnimationPlayer.new()
	player.add_animation_library("", AnimationLibrary.new())
	player.get_animation_library("").add_animation("walk", walk)
	player.root_motion_track = "Hips"
	body.add_child(player)
	mover.mode = NavigationMover3D.MODE_ROOT_MOTION
	expect_warning("Set Root Motion Source")
	mover.move_to(Vector3(5, 0, 0))
	await frames(2)
	mover.root_motion_source = player
	player.play("walk")
	mover.move_to(Vector3(5, 0, 0))
	await seconds(2)
	assert_near(body.position.x, 3.0, 0.1)
	assert_true(await until(func(): return heard == ["failed", "arrived"], 2))


func test_a_script_does_the_moving_for_a_tree():
	var tree := plan.agent(Vector3.BACK, 'MoveTo(target: Var("goal"), pace: 2)', Vector3.RIGHT * 5)
	mover.reparent(tree.get_parent())
	mover.mode = NavigationMover3D.MODE_SCRIPT
	mover.move_requested.connect(func(...request): heard.append(request))
	tree.finished.connect(heard.append)
	await seconds(1)
	var request := [Vector3.RIGHT * 5, 0.5, 7.0, false]
	assert_eq(heard, [request])
	mover.finish_move(true)
	await frames(5)
	tree.active = false
	await frames(2)
	mover.finish_move(true)
	assert_eq(heard, [request, "arrived", true, request, "move_cancelled"])


func test_a_link_is_handed_to_the_game():
	await link_to_the_ledge()
	var jump := func(_link, start: Vector3, end: Vector3):
		heard.append([start.x, end.x, roundi(body.position.x)])
		await create_tween().tween_property(body, "position", end, 1).finished
		mover.finish_link()
	mover.link_reached.connect(jump)
	mover.move_to(Vector3(25, 3, 0))
	await until(func(): return heard.size() == 2, 8)
	mover.move_to(Vector3.ZERO)
	await until(func(): return heard.size() == 4, 8)
	assert_eq(heard, [[13.0, 21.5, 13], "arrived", [21.5, 13.0, 22], "arrived"])


func test_a_link_that_is_never_finished_fails():
	await link_to_the_ledge()
	mover.link_time = 1
	mover.link_reached.connect(func(_link, _start, _end): heard.append("link"))
	mover.move_to(Vector3(25, 3, 0))
	assert_true(await until(func(): return heard == ["link", "failed"], 6))


func test_the_agents_avoidance_is_used():
	var other := plan.mover(Vector3(8, 0, 0.1))
	for each in [body, other.get_parent()]:
		var agent := NavigationAgent3D.new()
		agent.avoidance_enabled = true
		agent.radius = 0.8
		each.add_child(agent)
	mover.move_to(Vector3(8, 0, 0))
	other.move_to(Vector3.ZERO)
	var nearest := INF
	for frame in 300:
		nearest = minf(nearest, body.position.distance_to(other.get_parent().position))
		await frames(1)
	assert_eq(heard, ["arrived"])
	assert_true(nearest > 1.2, "they came within %.2f m" % nearest)


func test_a_teleport_calls_off_the_move():
	mover.move_to(Vector3(9, 0, 0))
	await seconds(1)
	mover.teleport(Vector3(24, 4, 0))
	await seconds(1)
	assert_near(body.position, Vector3(24, 3, 0), 0.02)
	assert_false(mover.is_moving())
