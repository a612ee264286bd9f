extends "mover_test.gd"
## Links that no script handles.

var played := {}


## Ground up to x = 5, and more beyond a gap, with a link between them.
func banks(gap: float, rise: float):
	plan.block(Vector3(0, -4, 0), Vector3(10, 8, 10))
	plan.block(Vector3(10 + gap, rise - 4, 0), Vector3(10, 8, 10))
	link(Vector3(4.2, 0.3, 0), Vector3(5.8 + gap, rise + 0.3, 0))
	await bake()
	var map := plan.get_world_3d().navigation_map
	var beyond := Vector3(10 + gap, rise, 0)
	while NavigationServer3D.map_get_path(map, Vector3.ZERO, beyond, true)[-1].x < 6:
		OS.delay_msec(1)
		await frames(1)


func animated(at: Vector3) -> NavigationMover3D:
	var mover := plan.mover(at)
	var library := AnimationLibrary.new()
	for clip in ["idle", "walk", "jump", "climb"]:
		library.add_animation(clip, Animation.new())
	var player := AnimationPlayer.new()
	player.add_animation_library("", library)
	player.animation_started.connect(func(clip): played[clip] = true)
	mover.get_parent().add_child(player)
	mover.get_parent().add_child(CharacterAnimator.new())
	return mover


func assert_crosses_both_ways(gap: float, rise: float, clips: Array):
	await banks(gap, rise)
	var mover := animated(Vector3.ZERO)
	for goal in [Vector3(11 + gap, rise, 2), Vector3(0, 0, -2)]:
		assert_eq(await walk(mover, goal, 10), "arrived")
		assert_near(mover.get_parent().position, goal, 0.55)
	assert_eq([&"jump", &"climb"].filter(func(clip): return clip in played), clips)


func test_a_gap_is_jumped():
	await assert_crosses_both_ways(4, 0, [&"jump"])


func test_a_ledge_is_climbed_and_dropped_from():
	await assert_crosses_both_ways(0, 2.5, [&"jump", &"climb"])


func test_a_cliff_is_climbed_both_ways():
	await assert_crosses_both_ways(0, 6, [&"climb"])


func test_a_leap_is_finished_though_the_move_is_called_off():
	await banks(4, 0)
	var mover := send(plan.mover(Vector3.ZERO), Vector3(14, 0, 0))
	var body: CharacterBody3D = mover.get_parent()
	assert_true(await until(func(): return body.position.x > 6, 4))
	mover.stop()
	await seconds(2)
	assert_near(body.position, Vector3(9.8, 0, 0), 0.1)


func test_a_teleport_ends_a_leap():
	await banks(4, 0)
	var body: CharacterBody3D = send(plan.mover(Vector3.ZERO), Vector3(14, 0, 0)).get_parent()
	assert_true(await until(func(): return body.position.x > 6, 4))
	body.position = Vector3(-3, 0, 0)
	await frames(5)
	assert_true(body.position.x < -2, str(body.position))


func test_a_chase_goes_over_a_link_after_a_target_that_moves():
	await banks(2, 1)
	var target := plan.body(Vector3(8, 1, -4))
	var tween := target.create_tween().set_loops()
	for z in [4.0, -4.0]:
		tween.tween_property(target, "position:z", z, 4)
	var body := plan.agent(Vector3.ZERO, 'Pursue(target: Var("goal"))', target).get_parent()
	body.add_child(NpcVitals.new())
	assert_true(await until(func(): return body.position.distance_to(target.position) < 1.6, 8))


func test_four_take_one_ladder_from_both_ends():
	await banks(0, 4)
	for z in [-1, 1]:
		send(plan.mover(Vector3(2, 0, z)), Vector3(13, 4, z * 2))
		send(plan.mover(Vector3(8, 4, z)), Vector3(-3, 0, z * 2))
	for mover in ends:
		assert_eq(await end_of(mover, 30), "arrived")


func test_a_stalker_saved_in_mid_leap_loads_on_the_far_side():
	await banks(4, 0)
	var stalker: Stalker3D = load("res://addons/prowl/stalker/stalker.tscn").instantiate()
	plan.add_child(stalker)
	plan.marker(Vector3.UP * 99).add_to_group("player")
	stalker.send_to(Vector3(14, 0, 0))
	assert_true(await until(func(): return stalker.position.x > 6, 4))
	assert_eq(stalker.load_state(stalker.save_state()), OK)
	assert_near(stalker.position, Vector3(9.8, 0, 0), 0.1)
	assert_true(await until(func(): return stalker.position.x > 13, 3))


func test_a_climber_does_not_pass_through_someone_on_the_ladder():
	await banks(0, 6)
	var body: CharacterBody3D = send(plan.mover(Vector3.ZERO), Vector3(12, 6, 0)).get_parent()
	assert_true(await until(func(): return body.position.y > 0.5, 4))
	plan.body(Vector3(body.position.x, 4, 0))
	assert_false(await until(func(): return body.position.y > 2.35, 3.5))
	assert_true(await until(func(): return body.position.y < 0.1, 3), "he goes back down")


func test_someone_under_a_drop_does_not_send_it_through_the_floor():
	plan.ground()
	plan.block(Vector3(0, 2.9, 0), Vector3(6, 0.2, 6))
	link(Vector3(2.3, 3, 0), Vector3(4, 0, 0))
	await bake()
	await frames(30)
	plan.body(Vector3(3.5, 0.8, 0))
	var body: CharacterBody3D = send(plan.mover(Vector3.UP * 3), Vector3(9, 0, 0)).get_parent()
	assert_true(await until(func(): return body.position.y < 2.7, 10))
	assert_true(body.position.x > 3.3, str(body.position))
