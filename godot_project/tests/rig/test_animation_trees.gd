extends EngineTest

const P := preload("puppets.gd")

var _body: CharacterBody3D
var _speed := 0.0


func _physics_process(delta):
	if is_instance_valid(_body):
		_body.position.z -= _speed * delta


## Gives the animator, if it is to have one. Its walk is made for 1 m/s and its run for 3.
func _stand(root: AnimationRootNode, has_animator := true) -> CharacterAnimator:
	if is_instance_valid(_body):
		_body.free()
	_speed = 0.0
	_body = P.body(root)
	var animator: CharacterAnimator
	if has_animator:
		animator = P.add(_body, CharacterAnimator.new(), "Animator")
		animator.walk_clip_speed = 1.0
		animator.run_clip_speed = 3.0
	add_child(_body)
	await seconds(0.2)
	return animator


func _line() -> AnimationRootNode:
	return P.space({0.0: "idle", 0.5: "walk", 1.0: "run"})


func _gaits() -> Dictionary:
	var moving := ["speed", AnimationNodeBlend2.new(), "walk", "run"]
	var compass := {
		Vector2.ZERO: "idle", Vector2(0, 0.5): "walk", Vector2(0, 1): "run", Vector2.RIGHT: "wave"
	}
	var move := P.space({0.0: "walk", 1.0: "run"})
	var steps := P.machine({"A": P.clip("walk"), "B": P.clip("run")}, false)
	return {
		"bare line": _line(),
		"bare plane": P.space(compass),
		"line in a blend tree": P.blend_tree(["Move", _line()]),
		"pairs": P.blend_tree(["run", AnimationNodeBlend2.new(), "idle", moving]),
		"three": P.blend_tree(["All", AnimationNodeBlend3.new(), "idle", "walk", "run"]),
		"transition": P.blend_tree(["T", P.transition(["a", "b", "c"]), "run", "idle", "walk"]),
		"line in a state": P.machine({"Rest": P.clip("idle"), "Move": move}, false),
		"machines":
		P.blend_tree(
			["Deep", P.blend_tree(["M", P.machine({"Rest": P.clip("idle"), "Go": steps})])]
		),
	}


## Trees in which `act` names the clip, and the idle shows otherwise.
func _acts(clip: String) -> Dictionary:
	var within := func(state): return P.machine({"idle": P.clip("idle"), "act": state})
	var group := P.machine({"inner": P.clip(clip)})
	group.state_machine_type = AnimationNodeStateMachine.STATE_MACHINE_TYPE_GROUPED
	group.add_transition("inner", "End", AnimationNodeStateMachineTransition.new())
	var nested := P.machine({"inner": P.clip(clip)})
	nested.state_machine_type = AnimationNodeStateMachine.STATE_MACHINE_TYPE_NESTED
	var layer := AnimationNodeBlend2.new()
	layer.filter_enabled = true
	layer.set_filter_path("Dial:position:x", true)
	return {
		"one-shot": P.blend_tree(["act", AnimationNodeOneShot.new(), "idle", clip]),
		"transition": P.blend_tree(["T", P.transition(["rest", "act"]), "idle", clip]),
		"blend": P.blend_tree(["B", AnimationNodeBlend2.new(), "idle", ["act", P.clip(clip)]]),
		"layer": P.blend_tree(["act", layer, "idle", clip]),
		"space state": within.call(P.space({0.0: clip})),
		"tree state": within.call(P.blend_tree(["S", AnimationNodeTimeScale.new(), clip])),
		"machine state": within.call(P.machine({"inner": P.clip(clip)})),
		"waiting machine state": within.call(P.machine({"inner": P.clip(clip)}, false)),
		"nested state": within.call(nested),
		"grouped state": within.call(group),
	}


func test_the_gaits_are_found_in_any_shape_of_tree():
	var shapes := _gaits()
	for shape in shapes:
		await _stand(shapes[shape])
		for step in [[0.0, P.IDLE], [1.0, P.WALK], [3.0, P.RUN], [0.0, P.IDLE]]:
			_speed = step[0]
			await seconds(0.6)
			assert_near(P.dial(_body), step[1], 0.1, "%s at %s m/s" % [shape, _speed])


func test_gaits_are_blended_by_speed_and_a_time_scale_makes_up_the_rest():
	await _stand(P.blend_tree(["Rate", AnimationNodeTimeScale.new(), ["Move", _line()]]))
	for step in [[2.0, 25.0, 1.0], [6.0, P.RUN, 2.0]]:
		_speed = step[0]
		await seconds(0.6)
		assert_near(P.dial(_body), step[1], 0.1)
		assert_near(_body.get_node("Mixer").get("parameters/Rate/scale"), step[2], 0.01)


func test_a_tree_that_is_switched_on_later_is_taken_up():
	await _stand(_line())
	for is_active in [false, true]:
		_body.get_node("Mixer").active = is_active
		_speed = 3.0 if is_active else 1.0
		await seconds(0.6)
		assert_near(P.dial(_body), P.RUN if is_active else P.WALK, 0.1)


func test_a_named_parameter_is_given_the_speed_itself():
	var animator := await _stand(P.blend_tree(["Move", _line()]))
	animator.speed_parameter = "parameters/Move/blend_position"
	_speed = 0.75
	await seconds(0.6)
	assert_near(P.dial(_body), 25.0, 0.1)


func test_a_loop_plays_for_one_pass_from_anywhere_in_a_tree():
	for has_animator in [false, true]:
		var shapes := _acts("wave")
		for shape in shapes:
			await _stand_to_act(shapes[shape], has_animator)
			P.run(_body, 'PlayAnimation(animation: "act")')
			await seconds(0.8)
			assert_near(P.dial(_body), P.WAVE, 0.1, "%s, %s" % [shape, has_animator])
			await seconds(0.7)
			assert_near(P.dial(_body), P.IDLE, 0.1, "after %s, %s" % [shape, has_animator])


func test_each_blow_starts_from_its_beginning():
	var shapes := _acts("jab")
	for shape in shapes:
		var animator := await _stand_to_act(shapes[shape], true)
		for blow in 3:
			assert_near(animator.play("act"), 0.5, 0.001, shape)
			await seconds(0.3)
			assert_near(P.dial(_body), P.JAB + 0.6, 0.12, "%s, blow %d" % [shape, blow])
			await seconds(0.1 if blow == 1 else 0.6)
		assert_near(P.dial(_body), P.IDLE, 0.1, "after " + shape)


func _stand_to_act(root: AnimationRootNode, has_animator: bool) -> CharacterAnimator:
	await _stand(root, false)
	if not has_animator:
		return null
	var animator := CharacterAnimator.new()
	animator.clips = {&"walk": &""}
	_body.add_child(animator)
	await frames(3)
	return animator


func test_the_legs_go_on_beneath_a_one_shot():
	var legs := P.machine({"idle": P.clip("idle"), "walk": P.clip("walk")})
	var animator := await _stand(
		P.blend_tree(["Hail", AnimationNodeOneShot.new(), ["Legs", legs], "wave"])
	)
	animator.play("hail")
	_speed = 1.0
	await seconds(0.5)
	assert_near(P.dial(_body), P.WAVE, 0.1)
	var playback = _body.get_node("Mixer").get("parameters/Legs/playback")
	assert_eq(playback.get_current_node(), &"walk")


func test_a_clip_that_the_tree_lacks_is_played_by_its_player():
	for has_animator in [false, true]:
		await _stand(_line(), has_animator)
		P.run(_body, 'PlayAnimation(animation: "jab")')
		await seconds(0.4)
		assert_near(P.dial(_body), P.JAB + 0.8, 0.12)
		await seconds(0.4)
		assert_true(_body.get_node("Mixer").active)
		assert_near(P.dial(_body), P.IDLE, 0.1)


func test_a_held_one_shot_stays_on_its_last_frame():
	var shot := AnimationNodeOneShot.new()
	var animator := await _stand(P.blend_tree(["Death", shot, ["Move", _line()], "jab"]))
	animator.play("death")
	await seconds(1.5)
	assert_near(P.dial(_body), P.JAB + 1.0, 0.01)


func test_a_time_scale_takes_the_speed_and_gets_its_own_back():
	var slowed := ["Rate", AnimationNodeTimeScale.new(), "jab"]
	var shot := AnimationNodeOneShot.new()
	var animator := await _stand(P.blend_tree(["Hit", shot, ["Move", _line()], slowed]))
	_body.get_node("Mixer").set("parameters/Rate/scale", 0.25)
	assert_near(animator.play("hit", 2.0), 1.0, 0.001)
	await seconds(0.5)
	assert_near(P.dial(_body), P.JAB + 0.5, 0.06)
	await seconds(0.8)
	assert_eq(_body.get_node("Mixer").get("parameters/Rate/scale"), 0.25)


func test_a_negative_speed_plays_backwards_from_the_end():
	for has_animator in [false, true]:
		for root in [null, P.machine({"Move": _line(), "jab": P.clip("jab")})]:
			await _stand(root, has_animator)
			var backwards := 'PlayAnimation(animation: "jab", speed: -0.5, blend_time: 0)'
			P.run(_body, backwards + ', PlayAnimation(animation: "wave")')
			for share in [0.75, 0.5, 0.25]:
				await seconds(0.25)
				assert_near(P.dial(_body), P.JAB + share, 0.06, "%s, %s" % [root, has_animator])
			await seconds(0.6)
			assert_near(P.dial(_body), P.WAVE, 0.1)


func test_a_blend_time_sets_the_fade():
	for has_animator in [false, true]:
		var pair := ["B", AnimationNodeBlend2.new(), ["Move", _line()], "wave"]
		for root in [null, _line(), P.blend_tree(pair)]:
			await _stand(root, has_animator)
			if not root:
				_body.get_node("Player").play("idle")
			P.run(_body, 'PlayAnimation(animation: "wave", blend_time: 0.8)')
			await seconds(0.4)
			assert_near(P.dial(_body), 25.0, 2.0, "%s, %s" % [root, has_animator])


func test_a_tree_whose_gaits_cannot_be_told_says_so():
	expect_warning('no part of the AnimationTree plays only "walk"')
	await _stand(P.blend_tree(["Hit", AnimationNodeOneShot.new(), "idle", "jab"]))
	expect_warning('no number called "parameters/Mvoe/blend_position"')
	var animator := CharacterAnimator.new()
	animator.speed_parameter = "parameters/Mvoe/blend_position"
	await _stand(P.blend_tree(["Move", P.clip("wave")]), false)
	_body.add_child(animator)
	await frames(3)
	assert_eq(animator.get_animation(), &"idle")
