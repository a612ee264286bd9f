extends EngineTest

const FloorPlan := preload("floor_plan.gd")

var plan: FloorPlan
var heard := []


func before_each():
	plan = FloorPlan.new()
	add_child(plan)
	plan.ground()


func make(scene := "hinged_door") -> Door:
	var door := plan.door(Vector3.ZERO, Vector3.BACK, scene)
	for name in ["opened", "closed", "rattled"]:
		door.connect(name, heard.append.bind(name))
	return door


func is_blocked() -> bool:
	var ray := PhysicsRayQueryParameters3D.create(Vector3(0.2, 1, 0.4), Vector3(0.2, 1, -0.4))
	return not plan.get_world_3d().direct_space_state.intersect_ray(ray).is_empty()


func test_leaves_swing_away_from_their_user_and_shut_themselves():
	var door := make("double_door")
	for side in [1, -1]:
		assert_true(door.open(plan.marker(Vector3.BACK * side)))
		await seconds(0.6)
		assert_false(is_blocked())
		for leaf in ["LeafLeft", "LeafRight"]:
			assert_near(door.get_node(leaf + "/Panel").global_position.z, -0.45 * side, 0.01)
		await seconds(3.6)
		assert_true(is_blocked())
	assert_eq(heard, ["opened", "closed", "opened", "closed"])


func test_a_sliding_leaf_goes_into_the_wall():
	var door := make("sliding_door")
	door.open()
	await seconds(0.6)
	assert_near(door.get_node("Leaf").position, Vector3(-1.8, 0, 0), 0.001)


func test_an_archway_never_shuts():
	var door := make("archway")
	door.close()
	await seconds(1)
	assert_true(door.is_open() and door.get_openness() == 1)
	assert_eq(heard, [])


func test_an_animated_door_follows_its_animation():
	var door := make()
	door.kind = Door.KIND_ANIMATED
	var animation := Animation.new()
	animation.add_track(Animation.TYPE_VALUE)
	animation.track_set_path(0, "Leaf:position:y")
	animation.track_insert_key(0, 0.0, 0.0)
	animation.track_insert_key(0, 1.0, 2.0)
	var player := AnimationPlayer.new()
	player.add_animation_library("", AnimationLibrary.new())
	player.get_animation_library("").add_animation("open", animation)
	door.add_child(player)
	door.open()
	await seconds(0.6)
	assert_near(door.get_node("Leaf").position.y, 2.0, 0.01)
	door.close()
	await seconds(0.6)
	assert_near(door.get_node("Leaf").position.y, 0.0, 0.01)


func test_never_shuts_on_a_body():
	var door := make()
	door.open()
	await seconds(1)
	var body := plan.body(Vector3(0, 0, 0.3))
	await seconds(7)
	door.locked = true
	await seconds(2)
	assert_eq(door.get_openness(), 1.0)
	body.position.z = 2
	await seconds(0.7)
	assert_true(is_blocked())


func test_a_lock_yields_to_its_key():
	var door := make()
	door.lock_changed.connect(heard.append)
	door.locked = true
	door.key_group = &"brass_key"
	var user := plan.marker(Vector3.BACK)
	assert_false(door.open() or door.open(user))
	await frames(2)
	user.add_to_group(&"brass_key")
	assert_true(door.open(user))
	await frames(2)
	assert_eq(heard, ["rattled", "rattled", true, "opened", false])


func test_one_way_and_barred_doors_refuse():
	var door := make()
	door.one_way = true
	door.barred_groups = ["ghouls"]
	var ghoul := plan.marker(Vector3.BACK)
	ghoul.add_to_group(&"ghouls")
	assert_false(door.open(ghoul) or door.open(plan.marker(Vector3.FORWARD)))
	assert_true(door.open(plan.marker(Vector3.BACK)))


func test_may_start_open_and_stay_open():
	var door: Door = load(FloorPlan.DOORS % "hinged_door").instantiate()
	door.starts_open = true
	door.close_after = 0
	plan.add_child(door)
	await seconds(5)
	assert_false(is_blocked())


func test_handlers_may_use_the_door():
	var door := make()
	door.opened.connect(func(): door.locked = heard.size() == 1)
	door.closed.connect(door.queue_free)
	door.open()
	assert_false(door.is_open())
	door.locked = false
	door.open()
	var watched: WeakRef = weakref(door)
	assert_true(await until(func(): return watched.get_ref() == null, 5))


func test_doors_and_locks_save_and_load():
	var doors := plan.grid(3, 1, [[0, 1], [1, 2]])
	doors[0].locked = true
	doors[1].open()
	await seconds(2.5)
	var saved := plan.graph.save_state()
	var pose: Transform3D = doors[1].get_node("Leaf").transform
	doors[0].locked = false
	await seconds(3)
	var damaged := saved.duplicate()
	damaged[9] ^= 1
	expect_error("damaged")
	assert_eq(plan.graph.load_state(damaged), ERR_INVALID_DATA)
	assert_false(doors[0].locked)
	assert_eq(plan.graph.load_state(saved), OK)
	await frames(2)
	assert_true(doors[0].locked)
	assert_eq(doors[1].get_node("Leaf").transform, pose)
	await seconds(1.1)
	assert_false(doors[1].is_open(), "its timer went on from where it was")
