extends EngineTest
## The gait on floors that move, and for a body that its clips move.

const P := preload("puppets.gd")


func _deck(deck: StaticBody3D) -> StaticBody3D:
	var collider: CollisionShape3D = P.add(deck, CollisionShape3D.new(), "Collider")
	collider.shape = BoxShape3D.new()
	collider.shape.size = Vector3(40, 1, 40)
	collider.position.y = -0.5
	add_child(deck)
	return deck


func _puppet(parent: Node, root: AnimationRootNode = null) -> CharacterBody3D:
	var body := P.body(root)
	body.add_child(CharacterAnimator.new())
	body.position.x = 3.0
	parent.add_child(body)
	return body


func test_the_gait_follows_the_speed_over_a_deck_that_sails_turns_and_rises():
	for is_child in [false, true]:
		var deck := _deck(StaticBody3D.new())
		var body := _puppet(deck if is_child else self)
		var place := body.transform
		for step in [[0.0, P.IDLE], [1.2, P.WALK], [0.0, P.IDLE]]:
			for frame in 40:
				deck.transform = deck.transform.rotated(Vector3.UP, 0.03)
				deck.position += Vector3(0.08, 0.02, 0)
				place.origin.z -= step[0] / 60.0
				body.global_transform = deck.transform * place
				await frames(1)
			assert_near(P.dial(body), step[1], 0.1, "at %s m/s" % step[0])
		body.free()
		deck.free()


func test_a_conveyor_carries_him_without_a_step():
	_deck(StaticBody3D.new()).constant_linear_velocity = Vector3(2, 0, 0)
	var body := _puppet(self)
	for frame in 60:
		body.velocity = Vector3.DOWN
		body.move_and_slide()
		await frames(1)
	assert_true(body.position.x > 4.5)
	assert_near(P.dial(body), P.IDLE, 0.1)


func test_root_motion_sets_off_at_the_clips_own_speed_and_stops():
	_deck(StaticBody3D.new())
	var region := NavigationRegion3D.new()
	var mesh := NavigationMesh.new()
	mesh.vertices = [
		Vector3(-20, 0, -20), Vector3(20, 0, -20), Vector3(20, 0, 20), Vector3(-20, 0, 20)
	]
	mesh.add_polygon([0, 1, 2, 3])
	region.navigation_mesh = mesh
	add_child(region)
	for root in [null, P.space({0.0: "idle", 0.5: "walk", 1.0: "run"})]:
		for gait in [[0.1, 1.2], [4.0, 3.0]]:
			var body := _rooted_puppet(root, gait[0])
			P.run(body, "MoveTo(target: Vector3(3, 0, -8))")
			assert_true(await until(func(): return body.position.z < -3.0), str(root))
			var before := body.position.z
			await seconds(1.0)
			assert_near(before - body.position.z, gait[1], 0.1, str(root))
			await seconds(5.0)
			assert_near(body.position.z, -8.0, 0.6)
			assert_near(P.dial(body), P.IDLE, 0.1)
			body.free()


## Its walk covers 1.2 m/s and its run 3.
func _rooted_puppet(root: AnimationRootNode, speed: float) -> CharacterBody3D:
	var body := _puppet(self, root)
	P.add(body, Node3D.new(), "Hips")
	var strides := {"idle": 0.0, "walk": 1.2, "run": 3.0}
	for gait in strides:
		var clip: Animation = body.get_node("Player").get_animation(gait)
		var track := clip.add_track(Animation.TYPE_POSITION_3D)
		clip.track_set_path(track, "Hips")
		clip.position_track_insert_key(track, 0.0, Vector3.ZERO)
		clip.position_track_insert_key(track, 1.0, Vector3.FORWARD * strides[gait])
	var mixer: AnimationMixer = body.get_node("Mixer" if root else "Player")
	mixer.root_motion_track = ^"Hips"
	var mover := NavigationMover3D.new()
	mover.mode = NavigationMover3D.MODE_ROOT_MOTION
	mover.root_motion_source = mixer
	mover.speed = speed
	body.add_child(mover)
	return body
