extends "arena.gd"
## When a blow lands.

const ATTACK := 'Animate(animation: "attack", speed: %s, child: Attack(target: Var("target"), %s))'
const PURSUE := 'Pursue(target: Var("target"), %s)'


## Seconds from the start of a swing to its blow. [param dress] is given the AnimationPlayer.
func wind_up(root: String, length: float, dress := Callable()) -> float:
	build(Vector3(0, 0, 7))
	await let_loose(root)
	tree.active = false
	if length > 0:
		var clips := add_clips({"idle": 4.0, "walk": 1.0, "attack": length})
		if dress:
			dress.call(clips)
	await frames(5)
	tree.active = true
	await vitals.blow_started
	var start := Engine.get_physics_frames()
	await vitals.blow_landed
	var elapsed := (Engine.get_physics_frames() - start) / 60.0
	await frames(1)
	return elapsed


func add_animator(_clips):
	npc.add_child(CharacterAnimator.new())


func clip_node(title: String) -> AnimationNodeAnimation:
	var node := AnimationNodeAnimation.new()
	node.animation = title
	return node


func add_tree(clips: AnimationPlayer, root: AnimationRootNode):
	var mixer := AnimationTree.new()
	mixer.tree_root = root
	mixer.anim_player = ^"../Clips"
	clips.stop()
	npc.add_child(mixer)
	add_animator(clips)


func add_state_machine(clips: AnimationPlayer):
	var machine := AnimationNodeStateMachine.new()
	for title in ["idle", "walk", "attack"]:
		machine.add_node(title, clip_node(title))
	add_tree(clips, machine)


func add_one_shot(clips: AnimationPlayer):
	var blend := AnimationNodeBlendTree.new()
	blend.add_node("rest", clip_node("idle"))
	blend.add_node("swing", clip_node("attack"))
	blend.add_node("attack", AnimationNodeOneShot.new())
	blend.connect_node("attack", 0, "rest")
	blend.connect_node("attack", 1, "swing")
	blend.connect_node("output", 0, "attack")
	add_tree(clips, blend)
	npc.get_child(-1).follow_speed = false


func test_the_blow_lands_near_the_middle_of_the_clip():
	for root in [ATTACK % [1, ""], PURSUE % ""]:
		for dress in [Callable(), add_animator, add_state_machine, add_one_shot]:
			for length in [0.49, 3.0]:
				var note := "%s %s %s" % [root, dress, length]
				assert_near(await wind_up(root, length, dress), length * 7 / 15, 0.04, note)


func test_it_follows_the_speed_of_the_clip():
	assert_near(await wind_up(ATTACK % [2, ""], 3, add_animator), 0.7, 0.04)
	assert_near(await wind_up(PURSUE % "", 3, func(clips): clips.speed_scale = 4), 0.35, 0.04)


func test_with_no_clip_or_a_given_wind_up_it_is_fixed():
	assert_near(await wind_up(ATTACK % [1, ""], 0), 0.7, 0.02)
	assert_near(await wind_up(PURSUE % "", 0), 0.3, 0.02)
	assert_near(await wind_up('Attack(target: Var("target"))', 3), 0.7, 0.02, "only idle plays")
	assert_near(await wind_up(ATTACK % [1, "wind_up: 0.2"], 3), 0.2, 0.02)
	assert_near(await wind_up(PURSUE % "wind_up: 2", 3), 2, 0.02)
