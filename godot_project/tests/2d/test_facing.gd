extends EngineTest
## How a 2D body shows the way that it faces.

const FOUR := ["left", "right", "up", "down"]
const WAYS := {
	left = Vector2.LEFT,
	right = Vector2.RIGHT,
	up = Vector2.UP,
	down = Vector2.DOWN,
}

var body := CharacterBody2D.new()
var mover := NavigationMover2D.new()
## Stands for the game's own script.
var each_frame := func(): pass


func before_each():
	var region := NavigationRegion2D.new()
	region.navigation_polygon = NavigationPolygon.new()
	region.navigation_polygon.vertices = [
		Vector2(-900, -900), Vector2(900, -900), Vector2(900, 900), Vector2(-900, 900)
	]
	region.navigation_polygon.add_polygon([0, 1, 2, 3])
	add_child(region)
	body.name = "Npc"
	body.add_child(mover)
	add_child(body)
	var map := region.get_navigation_map()
	while (
		NavigationServer2D.map_get_iteration_id(map) == 0
		or NavigationServer2D.map_get_closest_point_owner(map, Vector2.ZERO) != region.get_rid()
	):
		OS.delay_msec(1)
		await frames(1)


func after_each():
	set_physics_process(false)


func _physics_process(_delta):
	each_frame.call()


func _each(moves: Array, directions: Array) -> Array:
	var names := []
	for move in moves:
		names.append_array(directions.map(func(direction): return move + "_" + direction))
	return names


func _add_sprite(names: Array) -> AnimatedSprite2D:
	var sprite := AnimatedSprite2D.new()
	sprite.sprite_frames = SpriteFrames.new()
	for clip in names:
		sprite.sprite_frames.add_animation(clip)
		sprite.sprite_frames.set_animation_loop(clip, not clip.begins_with("attack"))
		for frame in 10:
			sprite.sprite_frames.add_frame(clip, PlaceholderTexture2D.new())
	sprite.animation = names[0]
	body.add_child(sprite)
	return sprite


func _add_player(names: Array) -> AnimationPlayer:
	var library := AnimationLibrary.new()
	for clip in names:
		var animation := Animation.new()
		animation.loop_mode = Animation.LOOP_LINEAR
		library.add_animation(clip, animation)
	var player := AnimationPlayer.new()
	player.name = "Player"
	player.add_animation_library("", library)
	body.add_child(player)
	return player


func _run(root: String, agent: Node = body) -> BehaviourTree:
	var tree := BehaviourTree.new()
	tree.behaviour = BehaviourTreeResource.from_text(
		"Tree(root: Sequence(children: [%s, Idle()]))" % root
	)
	agent.add_child(tree)
	return tree


func _walk(way: Vector2):
	mover.move_to(body.position + way.normalized() * 200)
	await seconds(0.5)


func _rest():
	mover.stop()
	await seconds(0.4)


func test_a_sprite_is_flipped_with_what_it_holds():
	var sprite := Sprite2D.new()
	sprite.position.x = 3
	var arm := Node2D.new()
	arm.position.x = 10
	arm.add_child(Sprite2D.new())
	body.add_child(sprite)
	body.add_child(arm)
	await _walk(Vector2.LEFT)
	assert_eq([sprite.flip_h, sprite.position.x, arm.scale.x, arm.position.x], [true, -3, -1, -10])
	await _walk(Vector2.UP)
	assert_true(sprite.flip_h, "it keeps its side")
	assert_near(mover.facing, Vector2.UP, 0.01)
	await _walk(Vector2.RIGHT)
	assert_eq([sprite.flip_h, sprite.position.x, arm.scale.x, arm.position.x], [false, 3, 1, 10])
	assert_eq(body.rotation, 0.0)


func test_a_game_that_flips_its_own_sprite_is_left_to():
	var sprite := Sprite2D.new()
	body.add_child(sprite)
	each_frame = (func(): sprite.scale.x = -1 if body.velocity.x < 0 else 1)
	for way in [Vector2.LEFT, Vector2.RIGHT, Vector2.LEFT]:
		await _walk(way)
		assert_eq([sprite.flip_h, sprite.scale.x], [false, way.x])


func test_a_game_that_aims_the_body_has_the_facing():
	var sprite := Sprite2D.new()
	body.add_child(sprite)
	each_frame = (func(): body.look_at(Vector2(300, 300)))
	await _walk(Vector2.LEFT)
	assert_near(mover.facing, body.position.direction_to(Vector2(300, 300)), 0.05)
	assert_false(sprite.flip_h)


func test_four_directions_are_played():
	var sprite := _add_sprite(_each(["idle", "walk"], FOUR))
	body.add_child(CharacterAnimator.new())
	for direction in FOUR:
		await _walk(WAYS[direction])
		assert_eq([sprite.animation, sprite.flip_h], ["walk_" + direction, false])
		await _rest()
		assert_eq(sprite.animation, "idle_" + direction)


func test_it_starts_as_the_clip_that_it_stands_in():
	mover.free()
	var sprite := _add_sprite(_each(["idle", "walk"], ["up", "down", "right"]))
	mover = NavigationMover2D.new()
	body.add_child(CharacterAnimator.new())
	body.add_child(mover)
	await seconds(0.2)
	assert_eq([sprite.animation, mover.facing], ["idle_up", Vector2.UP])


func test_five_clips_show_eight_directions_and_a_turn_keeps_the_step():
	var sprite := _add_sprite(
		_each(["idle", "walk"], ["up", "up_right", "right", "down_right", "down"])
	)
	body.add_child(CharacterAnimator.new())
	await _walk(Vector2(1, -1))
	assert_eq([sprite.animation, sprite.flip_h], ["walk_up_right", false])
	var frame := sprite.frame
	mover.move_to(body.position + Vector2(-200, 200))
	assert_true(await until(func(): return sprite.animation == "walk_down_right", 0.5))
	assert_true(sprite.flip_h)
	assert_near(sprite.frame, frame + 1, 1)
	await _walk(Vector2.DOWN)
	assert_eq([sprite.animation, sprite.flip_h], ["walk_down", false])


func test_an_animation_player_and_an_action_follow_the_facing():
	var player := _add_player(_each(["idle", "walk", "wave"], FOUR))
	body.add_child(CharacterAnimator.new())
	await _walk(Vector2.UP)
	assert_eq(player.current_animation, "walk_up")
	await _rest()
	_run('PlayAnimation(animation: "wave")')
	await seconds(0.2)
	assert_eq(player.current_animation, "wave_up")
	mover.facing = Vector2.LEFT
	await seconds(0.1)
	assert_eq(player.current_animation, "wave_left")


func test_blend_spaces_are_pointed_whichever_way_is_up_in_them():
	_add_player(_each(["idle", "walk"], FOUR))
	var machine := AnimationNodeStateMachine.new()
	for move in ["idle", "walk"]:
		var space := AnimationNodeBlendSpace2D.new()
		for direction in FOUR:
			var clip := AnimationNodeAnimation.new()
			clip.animation = move + "_" + direction
			space.add_blend_point(clip, WAYS[direction] * Vector2(1, -1))
		machine.add_node(move.capitalize(), space)
	var tree := AnimationTree.new()
	tree.tree_root = machine
	tree.anim_player = "../Player"
	body.add_child(tree)
	body.add_child(CharacterAnimator.new())
	for direction in FOUR:
		await _walk(WAYS[direction])
		assert_eq(tree["parameters/playback"].get_current_node(), "Walk")
		assert_eq(tree["parameters/Walk/blend_position"], WAYS[direction] * Vector2(1, -1))
		await _rest()
		assert_eq(tree["parameters/playback"].get_current_node(), "Idle")
		assert_eq(tree["parameters/Idle/blend_position"], WAYS[direction] * Vector2(1, -1))


func test_with_no_animator_the_clip_that_shows_is_turned():
	var sprite := _add_sprite(_each(["idle", "attack"], ["down", "side", "up"]))
	await _walk(Vector2.LEFT)
	assert_eq([sprite.animation, sprite.flip_h], ["idle_side", true])
	await _walk(Vector2.UP)
	_run('PlayAnimation(animation: "attack")')
	await seconds(0.1)
	assert_eq([sprite.animation, sprite.flip_h], ["attack_up", false])


func test_an_animator_with_no_mover_follows_the_way_that_it_is_taken():
	mover.free()
	var sprite := _add_sprite(_each(["idle", "walk"], ["down", "right", "up"]))
	body.add_child(CharacterAnimator.new())
	for frame in 20:
		body.position.x -= 2
		await frames(1)
	assert_eq([sprite.animation, sprite.flip_h], ["walk_right", true])


func test_face_turns_a_sprite_that_cannot_walk():
	var statue := StaticBody2D.new()
	var sprite := Sprite2D.new()
	statue.add_child(sprite)
	add_child(statue)
	_run("Face(target: Vector2(-100, 10))", statue)
	await seconds(0.6)
	assert_eq([sprite.flip_h, statue.rotation], [true, 0])


func test_a_body_with_no_sprite_is_turned_once_its_front_matters():
	await _walk(Vector2.DOWN)
	await _rest()
	assert_eq(body.rotation, 0.0)
	_run("Face(target: Vector2(-800, %d))" % body.position.y)
	await seconds(0.6)
	assert_near(Vector2.from_angle(body.rotation), Vector2.LEFT, 0.21)


func test_look_around_shows_both_sides():
	var sprite := _add_sprite(_each(["idle"], FOUR))
	mover.facing = Vector2.DOWN
	await frames(2)
	_run("LookAround()")
	var shown := {}
	for frame in 200:
		await frames(1)
		shown[sprite.animation] = true
	assert_eq(shown.keys(), ["idle_down", "idle_left", "idle_right"])
	assert_eq(sprite.animation, "idle_down")


func test_each_mode_overrules_what_the_body_has():
	var sprite := _add_sprite(["idle"])
	mover.facing_mode = NavigationMover2D.FACING_UNSEEN
	await _walk(Vector2.LEFT)
	assert_eq([sprite.flip_h, body.rotation], [false, 0])
	assert_near(mover.facing, Vector2.LEFT, 0.01)
	mover.facing_mode = NavigationMover2D.FACING_TURN
	await _walk(Vector2.UP)
	assert_near(Vector2.from_angle(body.rotation), Vector2.UP, 0.01)
	assert_false(sprite.flip_h)


func test_sight_follows_the_facing():
	_add_sprite(["idle"])
	var eyes := SightSensor2D.new()
	body.add_child(eyes)
	var player := Node2D.new()
	player.add_to_group(&"player")
	add_child(player)
	for way in WAYS.values():
		player.position = way * 100
		mover.facing = -way
		await seconds(2.5)
		assert_eq(eyes.can_see(player), false, str(way))
		mover.facing = way
		await seconds(1.5)
		assert_eq(eyes.can_see(player), true, str(way))


func test_the_facing_is_saved():
	var sprite := _add_sprite(_each(["idle", "walk"], ["down", "right", "up"]))
	body.add_child(CharacterAnimator.new())
	_run("Wait(seconds: 0)")
	await _walk(Vector2.LEFT)
	await _rest()
	var state := BehaviourServer.save_state(self)
	await _walk(Vector2.DOWN)
	assert_eq(BehaviourServer.load_state(self, state), OK)
	assert_near(mover.facing, Vector2.LEFT, 0.01)
	await seconds(0.4)
	assert_eq([sprite.animation, sprite.flip_h], ["idle_right", true])


func test_a_mover_of_the_wrong_dimension_is_named():
	expect_error("use a NavigationMover2D instead")
	body.add_child(NavigationMover3D.new())
	expect_error("use a NavigationMover3D instead")
	var solid := CharacterBody3D.new()
	solid.add_child(NavigationMover2D.new())
	add_child(solid)
