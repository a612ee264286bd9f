extends EngineTest

const Figures := preload("figures.gd")
const SWING_THEN_IDLE := """Sequence(children: [
	PlayAnimation(animation: "%s"), Set(key: "done", to: "true"), Idle()])"""


func _run(agent: Node, root: String) -> BehaviourTree:
	var tree := BehaviourTree.new()
	var text := 'Tree(blackboard: {"done": Bool(false)}, root: %s)' % root
	if not "done" in root:
		text = "Tree(root: %s)" % root
	tree.behaviour = BehaviourTreeResource.from_text(text)
	agent.add_child(tree)
	if not agent.is_inside_tree():
		add_child(agent)
	return tree


## Game seconds until the tree sets `done`.
func _time_until_done(tree: BehaviourTree) -> float:
	var start := Engine.get_physics_frames()
	assert_true(await until(func(): return tree.blackboard.get_value("done", false), 5.0))
	return (Engine.get_physics_frames() - start) / 60.0


## A 2D agent with a `swing` of 1 s, and a `rest` and a `sway` that loop in 0.5 s.
func _puppet() -> Node2D:
	var library := AnimationLibrary.new()
	for clip in ["swing", "rest", "sway"]:
		var animation := Animation.new()
		animation.length = 1.0 if clip == "swing" else 0.5
		animation.loop_mode = Animation.LOOP_NONE if clip == "swing" else Animation.LOOP_LINEAR
		library.add_animation(clip, animation)
	var player := AnimationPlayer.new()
	player.name = "Player"
	player.add_animation_library("", library)
	var agent := CharacterBody2D.new()
	agent.add_child(player)
	return agent


## Adds a state machine that starts in `rest`, and gives its playback.
func _add_state_machine(agent: Node, in_blend_tree := false) -> AnimationNodeStateMachinePlayback:
	var machine := AnimationNodeStateMachine.new()
	for clip in ["swing", "rest", "sway"]:
		var state := AnimationNodeAnimation.new()
		state.animation = clip
		machine.add_node(clip.capitalize(), state)
	var start := AnimationNodeStateMachineTransition.new()
	start.advance_mode = AnimationNodeStateMachineTransition.ADVANCE_MODE_AUTO
	machine.add_transition("Start", "Rest", start)
	machine.add_transition("Rest", "Swing", AnimationNodeStateMachineTransition.new())
	var mixer := AnimationTree.new()
	mixer.tree_root = machine
	if in_blend_tree:
		mixer.tree_root = AnimationNodeBlendTree.new()
		mixer.tree_root.add_node("Moves", machine)
		mixer.tree_root.connect_node("output", 0, "Moves")
	mixer.anim_player = ^"../Player"
	agent.add_child(mixer)
	add_child(agent)
	await frames(3)
	return mixer.get("parameters/Moves/playback" if in_blend_tree else "parameters/playback")


func test_a_clip_is_awaited_at_the_players_speed():
	var agent := _puppet()
	agent.get_node("Player").speed_scale = 2.0
	assert_near(await _time_until_done(_run(agent, SWING_THEN_IDLE % "swing")), 0.5, 0.06)
	assert_eq(agent.get_node("Player").assigned_animation, &"swing")


func test_a_looping_clip_or_a_paused_player_never_hangs_the_tree():
	var agent := _puppet()
	agent.get_node("Player").speed_scale = 0.0
	assert_near(await _time_until_done(_run(agent, SWING_THEN_IDLE % "sway")), 0.5, 0.06)
	assert_false(agent.get_node("Player").is_playing())


func test_a_missing_clip_warns_and_a_bare_body_does_not():
	expect_warning('map "jig" to one of: rest, sway, swing')
	assert_near(await _time_until_done(_run(_puppet(), SWING_THEN_IDLE % "jig")), 0.0, 0.06)
	assert_near(await _time_until_done(_run(Node3D.new(), SWING_THEN_IDLE % "jig")), 0.0, 0.06)


func test_an_abort_stops_its_own_clip_and_no_other():
	for replaced in [false, true]:
		var agent := _puppet()
		var player: AnimationPlayer = agent.get_node("Player")
		var tree := _run(agent, 'PlayAnimation(animation: "swing")')
		await seconds(0.3)
		if replaced:
			player.play("sway")
		tree.active = false
		await frames(2)
		assert_eq(player.is_playing(), replaced)


func test_play_await_and_stop():
	var agent := _puppet()
	var steps := """Sequence(children: [
		PlayAnimation(animation: "sway", wait: false, speed: 0.5), Wait(seconds: 0.25),
		WaitForAnimation(), StopAnimation(), Set(key: "done", to: "true"), Idle()])"""
	assert_near(await _time_until_done(_run(agent, steps)), 1.0, 0.08)
	assert_false(agent.get_node("Player").is_playing())


func test_a_state_is_travelled_to_and_left_on_abort():
	for in_blend_tree in [false, true]:
		var agent := _puppet()
		var playback := await _add_state_machine(agent, in_blend_tree)
		var tree := _run(agent, 'PlayAnimation(animation: "swing")')
		await seconds(0.3)
		assert_eq(playback.get_current_node(), &"Swing")
		tree.active = false
		await frames(4)
		assert_eq(playback.get_current_node(), &"Rest")


func test_a_state_is_awaited():
	var started := 'PlayAnimation(animation: "swing", wait: false), WaitForAnimation()'
	for root in [
		SWING_THEN_IDLE % "swing",
		SWING_THEN_IDLE.replace('PlayAnimation(animation: "%s")', started)
	]:
		var agent := _puppet()
		await _add_state_machine(agent)
		assert_near(await _time_until_done(_run(agent, root)), 1.0, 0.06)


func test_an_animator_drives_a_state_machine_by_a_2d_bodys_speed():
	var agent := _puppet()
	var playback := await _add_state_machine(agent)
	var animator := CharacterAnimator.new()
	animator.clips = {&"idle": &"Rest", &"walk": &"Sway", &"attack": &"Swing"}
	agent.add_child(animator)
	create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS).tween_property(
		agent, "position:x", 600.0, 3.0
	)
	await seconds(0.3)
	assert_eq(playback.get_current_node(), &"Sway")
	_run(agent, 'Sequence(children: [PlayAnimation(animation: "attack"), Idle()])')
	for state in [&"Swing", &"Sway", &"Rest"]:
		assert_true(await until(func(): return playback.get_current_node() == state, 2.5), state)


func test_an_animated_sprite_is_played():
	var sprite := AnimatedSprite2D.new()
	sprite.sprite_frames = SpriteFrames.new()
	sprite.sprite_frames.add_animation("swing")
	sprite.sprite_frames.set_animation_loop("swing", false)
	for frame in 4:
		sprite.sprite_frames.add_frame("swing", PlaceholderTexture2D.new())
	var agent := Node2D.new()
	agent.add_child(sprite)
	assert_near(await _time_until_done(_run(agent, SWING_THEN_IDLE % "swing")), 0.8, 0.06)
	assert_eq([sprite.animation, sprite.frame], [&"swing", 3])


func test_a_loop_comes_back_after_the_childs_clip_and_ends_with_the_child():
	var body := Figures.body(Figures.MR_X.instantiate())
	var player: AnimationPlayer = Figures.first(body, "AnimationPlayer")
	var root := """Sequence(children: [Animate(animation: "search", child: Sequence(children: [
		Wait(seconds: 0.5), PlayAnimation(animation: "door_open", wait: false), Wait(seconds: 1.5)
	])), Idle()])"""
	_run(body, root)
	for step in [[0.3, &"search"], [0.5, &"door_open"], [0.8, &"search"], [0.6, &"idle"]]:
		await seconds(step[0])
		assert_eq(player.current_animation, step[1])


func test_a_loaded_tree_goes_on_from_mid_clip():
	var saved := _run(Figures.body(Figures.MR_X.instantiate()), SWING_THEN_IDLE % "stun")
	await seconds(5.0)
	var body := Figures.body(Figures.MR_X.instantiate())
	var loaded := _run(body, SWING_THEN_IDLE % "stun")
	await frames(2)
	assert_eq(loaded.load_state(saved.save_state()), OK)
	await frames(2)
	var player: AnimationPlayer = Figures.first(body, "AnimationPlayer")
	assert_eq(player.current_animation, &"stun")
	assert_near(player.current_animation_position, 5.05, 0.1)
	assert_near(await _time_until_done(loaded), 2.95, 0.1)


func test_a_sound_is_found_by_its_name_or_mapped():
	var body := Figures.body(Figures.MR_X.instantiate())
	var players := []
	for sound_name in ["LowGrowl", "Other"]:
		var player := AudioStreamPlayer3D.new()
		player.name = sound_name
		player.stream = AudioStreamGenerator.new()
		body.add_child(player)
		players.append(player)
	Figures.first(body, "CharacterAnimator").sounds = {&"thud": ^"../../Other"}
	expect_warning('no sound "purr"')
	var sounds := 'PlaySound(sound: "purr"), PlaySound(sound: "low_growl"), PlaySound(sound: "thud")'
	_run(body, "Sequence(children: [%s, Idle()])" % sounds)
	await frames(4)
	for player in players:
		assert_true(player.playing, player.name)
		player.stop()


func test_a_tree_added_later_and_loaded_in_mid_duck_bends_him():
	var root := 'Sequence(children: [Wait(seconds: 2), HoldSignal(signal: "bend", child: Idle())])'
	var saved := _run(Figures.body(Figures.MR_X.instantiate()), root)
	var body := Figures.body(Figures.MR_X.instantiate())
	add_child(body)
	await seconds(2.2)
	var loaded := _run(body, root)
	await frames(2)
	assert_eq(loaded.load_state(saved.save_state()), OK)
	await seconds(0.6)
	assert_near(Figures.top(await Figures.skin(body)), 2.05, 0.02)


func test_the_trees_signal_bends_him_until_the_tree_stops_or_is_swapped():
	var stop := func(tree): tree.active = false
	var swap := func(tree): tree.behaviour = BehaviourTreeResource.from_text("Tree(root: Idle())")
	var free := func(tree): tree.queue_free()
	for interrupt in [stop, swap, free]:
		var body := Figures.body(Figures.MR_X.instantiate())
		var tree := _run(body, 'Sequence(children: [SendSignal(signal: "bend", value: 2), Idle()])')
		await seconds(0.6)
		assert_near(Figures.top(await Figures.skin(body)), 1.95, 0.02)
		interrupt.call(tree)
		await seconds(0.6)
		assert_true(Figures.top(await Figures.skin(body)) > 2.4)
		assert_near(body.get_node("Collider").shape.height, 2.45, 0.001)
		body.free()
