extends EngineTest

const Dummy = preload("dummy.gd")

var npc := CharacterBody3D.new()
var sight := SightSensor3D.new()
var tree := BehaviourTree.new()
var player := Dummy.new()


func before_each():
	tree.behaviour = BehaviourTreeResource.from_text("Tree(root: Idle())")
	sight.position.y = 1.7
	player.position.z = -6
	npc.add_child(tree)
	npc.add_child(sight)
	add_child(npc)
	add_child(player)


func add_wall(at: Vector3, size: Vector3) -> StaticBody3D:
	var wall := StaticBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	wall.add_child(shape)
	wall.position = at
	add_child(wall)
	return wall


func sees() -> bool:
	return sight.can_see(player)


func test_a_target_in_view_is_noticed_by_degrees_and_written_to_the_blackboard():
	var seen := []
	sight.target_seen.connect(seen.append)
	assert_true(await until(func(): return sight.get_awareness(player) > 0.0, 1))
	assert_false(sees(), "one look is not enough")
	assert_true(await until(sees, 1))
	assert_eq(seen, [player])
	assert_eq(sight.get_visible_target(), player)
	assert_near(sight.get_target_point(), Vector3(0, 1.55, -6), 0.001)
	assert_eq(tree.blackboard.get_value("target"), player)
	assert_eq(tree.blackboard.get_value("sees_target"), true)
	assert_eq(tree.blackboard.get_value("awareness"), 1.0)
	assert_eq(tree.blackboard.get_value("last_seen_position"), player.position)


func test_nothing_is_seen_behind_or_out_of_range():
	for place in [Vector3(0, 0, 4), Vector3(0, 0, -21), Vector3(6, 0, 0.5)]:
		player.position = place
		await seconds(3)
		assert_eq(sight.get_awareness(player), 0.0, str(place))


func test_memory_bridges_cover_and_keeps_the_last_known_position():
	var lost := []
	sight.target_lost.connect(lost.append)
	await until(sees, 1)
	add_wall(Vector3(0, 1.5, -3), Vector3(20, 3, 0.2))
	await seconds(0.3)
	player.position.x = 2
	await seconds(0.4)
	assert_true(sees())
	await seconds(0.6)
	assert_eq(lost, [player])
	assert_eq(tree.blackboard.get_value("sees_target"), false)
	assert_eq(tree.blackboard.get_value("last_seen_position"), Vector3(0, 0, -6))
	assert_eq(tree.blackboard.get_value("target"), player)


func test_a_head_above_a_low_wall_is_seen_until_the_target_crouches():
	add_wall(Vector3(0, 0.65, -5.3), Vector3(20, 1.3, 0.2))
	assert_true(await until(sees, 3))
	player.sight_points = PackedVector3Array([Vector3.UP * 0.9])
	assert_true(await until(func(): return not sees(), 2))


func test_visibility_scales_awareness():
	player.visibility = 0.0
	await seconds(2)
	assert_eq(sight.get_awareness(player), 0.0)
	player.visibility = 0.1
	assert_false(await until(sees, 2))
	assert_true(await until(sees, 3))


func test_the_nearest_of_several_is_the_target_and_a_freed_one_is_dropped():
	var other := Dummy.new()
	other.position = Vector3(2, 0, -2)
	add_child(other)
	await seconds(1)
	assert_true(sees())
	assert_eq(tree.blackboard.get_value("target"), other)
	other.free()
	assert_eq(sight.get_visible_target(), null)
	await seconds(0.2)
	assert_eq(tree.blackboard.get_value("target"), player)


func test_keys_are_mapped():
	sight.seen_key = &"alert"
	sight.target_key = &""
	await until(sees, 1)
	assert_eq(tree.blackboard.get_value("alert"), true)
	assert_false(tree.blackboard.has_value("sees_target") or tree.blackboard.has_value("target"))


func test_a_target_in_another_world_counts_as_an_empty_group():
	expect_warning('no Node3D is in the group "player"')
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	add_child(viewport)
	player.reparent(viewport)
	assert_false(await until(sees, 5))


func test_a_handler_may_free_the_npc():
	sight.target_seen.connect(func(_target): npc.queue_free())
	assert_true(await until(func(): return not is_instance_valid(npc), 2))


func test_calls_with_nothing_and_outside_the_scene_are_harmless():
	var loose := SightSensor3D.new()
	assert_false(loose.can_see(null))
	assert_eq(loose.get_awareness(player), 0.0)
	assert_eq(loose.get_target_point(), Vector3.ZERO)
	await until(sees, 1)
	expect_warning("could not find")
	assert_eq(loose.load_state(sight.save_state()), OK)
	loose.free()


func test_awareness_is_saved_and_loaded():
	await until(sees, 1)
	var saved := sight.save_state()
	player.position.z = 6
	await seconds(8)
	expect_error("changed nothing")
	assert_eq(sight.load_state(saved.slice(0, -1)), ERR_INVALID_DATA)
	assert_false(sees())
	assert_eq(sight.load_state(saved), OK)
	assert_true(sees())
	assert_eq(tree.blackboard.get_value("sees_target"), true)
