extends EngineTest
## Sight of bodies of any shape, from eyes that are mounted in any way.

const FloorPlan = preload("../travel/floor_plan.gd")
const Dummy = preload("dummy.gd")

var level := FloorPlan.new()
var player := Dummy.new()
var sight := SightSensor3D.new()


func before_each():
	add_child(level)
	level.ground()
	player.position.z = -8
	level.add_child(player)
	sight.position.y = 1.7


func after_each():
	if not sight.get_parent():
		sight.free()


func add_tree(agent: Node):
	var tree := BehaviourTree.new()
	tree.behaviour = BehaviourTreeResource.from_text("Tree(root: Idle())")
	agent.add_child(tree)


func add_npc(at := Vector3.ZERO) -> CharacterBody3D:
	var npc := level.body(at)
	add_tree(npc)
	return npc


func add_wall(height: float) -> StaticBody3D:
	return level.block(Vector3(0, height / 2, -7.2), Vector3(8, height, 0.2))


func sees(target: Node3D = player) -> bool:
	await seconds(3)
	return sight.can_see(target)


func test_a_centred_body_is_hidden_by_what_is_taller_and_crouches_with_no_script():
	add_npc().add_child(sight)
	var collider: CollisionShape3D = player.get_child(0)
	collider.shape.height = 2
	collider.position.y = 0
	player.position.y = 1
	var wall := add_wall(2.1)
	assert_false(await sees())
	wall.position.y -= 0.8
	assert_true(await sees())
	collider.shape.height = 1
	collider.position.y = -0.5
	assert_false(await sees())


func test_points_that_were_set_are_obeyed():
	add_npc().add_child(sight)
	add_wall(2.1)
	sight.target_points = [Vector3.UP * 3]
	assert_true(await sees())


func test_a_crowd_looks_for_a_body_by_its_shape_and_past_npcs():
	player.get_child(0).position.y = 0
	player.position.y = 0.875
	var wall := add_wall(1.9)
	level.bake()
	await level.synced()
	var crowd := NpcCrowd3D.new()
	crowd.behaviour = (BehaviourTreeResource.from_text(
		'Tree(root: ReactiveSequence(children: [CanSee, Idle(name: "Seen")]))'
	))
	crowd.spawn_radius = 1
	level.add_child(crowd)
	crowd.count = 1
	var is_seen := func():
		return Array(crowd.get_members()).any(
			func(id): return "Seen" in crowd.get_running_nodes(id)
		)
	assert_false(await until(is_seen, 2))
	wall.free()
	add_npc(Vector3(0, 0, -7))
	assert_true(await until(is_seen, 2))


func test_a_marker_is_seen_inside_any_body():
	add_npc().add_child(sight)
	player.remove_from_group("player")
	for body: PhysicsBody3D in [RigidBody3D.new(), StaticBody3D.new(), CharacterBody3D.new()]:
		var marker := Marker3D.new()
		marker.add_to_group("player")
		body.add_child(marker)
		body.add_child(FloorPlan.collider(FloorPlan.box(Vector3(1, 2, 1))))
		body.position = Vector3(0, 1, -5)
		level.add_child(body)
		assert_true(await sees(marker), body.get_class())
		body.free()


func test_a_marker_is_not_seen_through_the_wall_that_it_hangs_on():
	add_npc().add_child(sight)
	var marker := Marker3D.new()
	marker.position = Vector3(0, -1.5, -0.3)
	marker.add_to_group("player")
	add_wall(3).add_child(marker)
	assert_false(await sees(marker))


func test_other_npcs_hide_nobody_and_a_crate_does():
	add_npc().add_child(sight)
	var guards := range(12).map(func(index): return add_npc(Vector3(0, 0, -1 - index * 0.5)))
	assert_true(await sees())
	guards[3].get_child(1).free()
	assert_false(await sees(), "a body with no mind is cover")


func test_eyes_look_forwards_with_model_front_whether_or_not_they_were_turned():
	var npc := add_npc()
	var mover := NavigationMover3D.new()
	mover.use_model_front = true
	npc.add_child(mover)
	npc.add_child(sight)
	for turn in [0, PI]:
		sight.rotation.y = turn
		player.position.z = -8
		assert_false(await sees())
		player.position.z = 8
		assert_true(await sees())


func test_a_camera_minds_walls_but_not_its_casing_in_a_level_with_a_tree():
	add_tree(level)
	var camera := Node3D.new()
	level.add_child(camera)
	camera.add_child(sight)
	level.block(Vector3(0, 1.7, -0.3), Vector3.ONE * 0.3).reparent(camera)
	assert_true(await sees())
	add_wall(3)
	for mount in [camera, level]:
		sight.reparent(mount)
		assert_false(await sees())


func test_a_camera_hears_in_a_level_with_a_tree():
	add_tree(level)
	var ear := HearingSensor3D.new()
	var heard := []
	ear.noise_heard.connect(func(_at, _loudness, source, _door): heard.append(source))
	level.add_child(ear)
	await frames(2)
	HearingSensor3D.make_noise(player, 20)
	assert_eq(heard, [player])
