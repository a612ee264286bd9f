extends EngineTest

const Figures := preload("figures.gd")

var _body: CharacterBody3D
var _animator: CharacterAnimator
var _player: AnimationPlayer
var _speed := 0.0


func before_each():
	_body = Figures.body(Figures.MR_X.instantiate())
	add_child(_body)
	_animator = Figures.first(_body, "CharacterAnimator")
	_player = Figures.first(_body, "AnimationPlayer")
	await frames(2)


func _physics_process(delta):
	if is_instance_valid(_body):
		_body.position.z -= _speed * delta


func test_the_gait_follows_the_speed_without_restarts():
	var started := []
	_player.animation_started.connect(func(clip): started.append(str(clip)))
	for speed in [1.0, 1.6, 1.2, 3.5, 3.0, 0.0]:
		_speed = speed
		await seconds(1.0)
	assert_eq(started.slice(0, 2), ["walk", "stride"])
	assert_eq(started.back(), "idle")
	assert_true(started.size() <= 4, str(started))


func test_a_planted_foot_does_not_slide_at_any_speed():
	var skeleton: Skeleton3D = Figures.first(_body, "Skeleton3D")
	var toes := skeleton.find_bone("toes_l")
	for speed in [0.5, 1.5, 2.0, 2.6, 3.5]:
		_speed = speed
		await seconds(0.6)
		var slid := 0.0
		var planted_frames := 0
		var before: Vector3 = (await Figures.bones(_body))[toes].origin
		for frame in 240:
			var now: Vector3 = (await Figures.bones(_body))[toes].origin
			if maxf(now.y, before.y) < 0.023:
				slid += Vector2(now.x - before.x, now.z - before.z).length()
				planted_frames += 1
			before = now
		assert_true(planted_frames > 60, "the foot is on the floor at %s m/s" % speed)
		var slip: float = slid / (planted_frames / 60.0) / speed
		print("slip at %s m/s: %.1f%%" % [speed, slip * 100.0])
		assert_near(slip, 0.0, 0.05, "share of the body's speed, at %s m/s" % speed)


func test_footsteps_come_as_feet_land():
	var skeleton: Skeleton3D = Figures.first(_body, "Skeleton3D")
	var leading_heights := []
	var measure := func():
		var left := skeleton.get_bone_global_pose(skeleton.find_bone("foot_l")).origin
		var right := skeleton.get_bone_global_pose(skeleton.find_bone("foot_r")).origin
		assert_true(absf(left.z - right.z) > 0.7, "the feet are apart")
		leading_heights.append(left.y if left.z > right.z else right.y)
	await seconds(1.0)
	_animator.footstep.connect(measure)
	await seconds(1.0)
	assert_eq(leading_heights, [], "none while he stands")
	_animator.footstep.disconnect(measure)
	_speed = 3.5
	await seconds(0.5)
	_animator.footstep.connect(measure)
	await seconds(4.0)
	assert_eq(leading_heights.size(), 10)
	assert_true(leading_heights.max() < 0.17)


func test_an_action_plays_once_and_gives_the_gait_back():
	var events := []
	_animator.animation_started.connect(func(action): events.append("+" + action))
	_animator.animation_finished.connect(func(action): events.append("-" + action))
	assert_near(_animator.play("attack", 2.0), 0.75, 0.001)
	await seconds(0.5)
	assert_eq(_animator.get_animation(), &"attack")
	assert_near(_player.current_animation_position, 1.0, 0.05)
	await seconds(0.3)
	assert_eq(_player.current_animation, &"idle")
	assert_eq(events, ["+attack", "-attack"])


func test_a_second_blow_starts_again_but_a_loop_goes_on():
	for clip in ["attack", "search"]:
		_animator.play(clip)
		await seconds(0.5)
		_animator.play(clip)
		assert_near(_player.current_animation_position, 0.0 if clip == "attack" else 0.5, 0.05)


func test_a_standing_animation_gives_way_to_the_walk():
	_animator.play("search")
	_speed = 1.5
	await seconds(0.3)
	assert_eq(_player.current_animation, &"walk")
	assert_eq(_animator.get_animation(), &"walk")
	_speed = 0.0
	await seconds(0.5)
	assert_eq(_player.current_animation, &"search")


func test_a_held_animation_stays_until_stopped():
	_animator.clips[&"death"] = &"door_open"
	_animator.play("death")
	await seconds(2.0)
	assert_eq(_player.assigned_animation, &"door_open")
	_animator.stop()
	assert_eq(_player.current_animation, &"idle")


func test_an_unmapped_clip_warns_once_and_lists_the_clips():
	expect_warning('map "dance" to one of: attack, door_bang')
	assert_eq(_animator.play("dance"), 0.0)
	assert_eq(_animator.play("dance"), 0.0)
	_animator.clips[&"sing"] = &""
	assert_eq(_animator.play("sing"), 0.0)
	assert_near(_animator.play("ATTACK"), 1.5, 0.001)


func test_a_walk_imported_without_looping_goes_on():
	var library: AnimationLibrary = _player.get_animation_library("").duplicate()
	var walk: Animation = library.get_animation("walk").duplicate()
	walk.loop_mode = Animation.LOOP_NONE
	library.add_animation("walk", walk)
	_player.remove_animation_library("")
	_player.add_animation_library("", library)
	_speed = 1.5
	await seconds(3.2)
	assert_eq(_player.current_animation, &"walk")


func test_he_steps_round_rather_than_spinning_on_the_spot():
	var turn := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	turn.tween_property(_body, "rotation:y", PI, 0.6)
	await seconds(0.4)
	assert_eq(_player.current_animation, &"walk")
	await seconds(0.6)
	assert_eq(_player.current_animation, &"idle")


func test_a_teleport_is_not_a_sprint():
	_body.position.x += 30.0
	_body.rotation.y = 3.0
	for frame in 10:
		await frames(1)
		assert_eq(_player.current_animation, &"idle")


func test_handlers_may_call_back_or_free_the_character():
	_player.animation_started.connect(func(_clip): _animator.get_animation())
	_animator.animation_finished.connect(func(_action): _animator.play("stun"), CONNECT_ONE_SHOT)
	_animator.play("door_open")
	await seconds(1.0)
	assert_eq(_player.current_animation, &"stun")
	_animator.animation_finished.connect(func(_action): _body.queue_free())
	_animator.play("attack")
	await frames(2)
	assert_false(is_instance_valid(_body))


func test_bad_use_is_reported():
	expect_error("needs `speed`", 3)
	expect_error("to be in the scene tree")
	for speed in [NAN, 0.0, -1.0]:
		assert_eq(_animator.play("attack", speed), 0.0)
	var loose := CharacterAnimator.new()
	assert_eq(loose.play("attack"), 0.0)
	loose.stop()
	expect_warning("nothing to animate")
	var empty := Node3D.new()
	empty.add_child(loose)
	add_child(empty)
	await frames(5)


func test_the_ghoul_walks_and_runs_at_its_clips_own_speeds():
	_body.free()
	_body = Figures.body(load("res://game/characters/ghoul.tscn").instantiate())
	add_child(_body)
	var player: AnimationPlayer = Figures.first(_body, "AnimationPlayer")
	for gait in [[&"walk", 1.2], [&"run", 4.0]]:
		_speed = gait[1]
		await seconds(1.0)
		assert_eq(player.current_animation, gait[0])
		assert_near(player.speed_scale, 1.0, 0.03, "the stride is measured")
	_speed = 0.0
	Figures.first(_body, "CharacterAnimator").play("death")
	await seconds(3.0)
	assert_true(Figures.top(await Figures.skin(_body)) < 0.5, "it stays down")
