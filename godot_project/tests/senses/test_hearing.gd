extends EngineTest

const DOOR = preload("res://addons/prowl/doors/hinged_door.tscn")

var npc := CharacterBody3D.new()
var ears := HearingSensor3D.new()
var tree := BehaviourTree.new()
var source := Node3D.new()
var heard := []


func before_each():
	tree.behaviour = BehaviourTreeResource.from_text("Tree(root: Idle())")
	npc.add_child(tree)
	npc.add_child(ears)
	add_child(npc)
	add_child(source)
	source.position.z = 10
	ears.noise_heard.connect(func(_at, loudness, _source, _door): heard.append(loudness))
	await frames(1)


## Three rooms in a row along z, the first around the NPC. Only the first two share a door.
func add_rooms() -> Door:
	add_child(RoomGraph.new())
	for index in 3:
		var room := Room3D.new()
		room.size = Vector3(10, 3, 10)
		room.position.z = index * 10
		add_child(room)
	var door: Door = DOOR.instantiate()
	door.position.z = 5
	door.close_after = 0
	add_child(door)
	return door


func test_a_noise_is_heard_within_its_radius_and_then_forgotten():
	HearingSensor3D.make_noise(source, 9)
	assert_eq(heard, [])
	HearingSensor3D.make_noise(source, 20)
	assert_eq(heard, [0.5])
	assert_eq(tree.blackboard.get_value("heard_noise"), true)
	assert_eq(tree.blackboard.get_value("noise_position"), source.position)
	assert_eq(tree.blackboard.get_value("noise_source"), source)
	await seconds(1.1)
	assert_eq(tree.blackboard.get_value("heard_noise"), false)


func test_a_faint_noise_does_not_replace_a_loud_one():
	HearingSensor3D.make_noise_at(source, Vector3.RIGHT, 20)
	HearingSensor3D.make_noise(source, 11)
	assert_eq(heard.size(), 2)
	assert_eq(tree.blackboard.get_value("noise_position"), Vector3.RIGHT)


func test_sound_comes_through_a_door_and_loses_more_when_it_is_shut():
	var door := add_rooms()
	HearingSensor3D.make_noise(source, 15)
	assert_eq(heard, [])
	HearingSensor3D.make_noise(source, 25)
	assert_near(tree.blackboard.get_value("noise_loudness"), 0.2, 0.001)
	assert_eq(tree.blackboard.get_value("noise_doorway"), door)
	door.open()
	await seconds(2)
	HearingSensor3D.make_noise(source, 25)
	assert_near(tree.blackboard.get_value("noise_loudness"), 0.56, 0.001)


func test_no_sound_comes_through_a_wall():
	add_rooms()
	source.position.z = 16
	HearingSensor3D.make_noise(source, 1000)
	assert_eq(heard, [])
	assert_eq(HearingSensor3D.trace_sound(source, Vector3.ZERO), {})


func test_a_game_can_muffle_a_sound():
	var door := add_rooms()
	source.position = Vector3(4, 0, 8)
	var path := HearingSensor3D.trace_sound(source, Vector3.ZERO)
	assert_near(path.distance, 10.0, 0.001)
	assert_eq(path.loss_db, 10.0)
	assert_eq(path.doorway, door)
	assert_eq(path.apparent_position.x, 0.0)


func test_own_noises_other_stalkers_and_other_worlds_are_not_heard():
	HearingSensor3D.make_noise(npc, 20)
	source.add_to_group("stalker")
	HearingSensor3D.make_noise(source, 20)
	source.remove_from_group("stalker")
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	add_child(viewport)
	source.reparent(viewport)
	HearingSensor3D.make_noise(source, 20)
	assert_eq(heard, [])


func test_bad_calls_say_what_is_wrong():
	expect_error("needs `source`", 2)
	expect_error("needs `radius`", 2)
	expect_error("needs `position`")
	HearingSensor3D.make_noise(null, 20)
	assert_eq(HearingSensor3D.trace_sound(null, Vector3.ZERO), {})
	HearingSensor3D.make_noise(source, NAN)
	HearingSensor3D.make_noise_at(source, Vector3.INF, 20)
	HearingSensor3D.make_noise(source, -20)
	assert_eq(heard, [])


func test_a_remembered_noise_is_saved_and_loaded():
	HearingSensor3D.make_noise(source, 20)
	var saved := ears.save_state()
	await seconds(2)
	tree.blackboard.erase_value("noise_source")
	assert_eq(ears.load_state(saved), OK)
	assert_eq(tree.blackboard.get_value("heard_noise"), true)
	assert_eq(tree.blackboard.get_value("noise_source"), source)
