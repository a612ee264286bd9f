extends "res://tests/crowd/yard_test.gd"

var door: Door
var beyond: Room3D


## A wall across the yard at x = -3, with a door in the middle. The bake may cut the navmesh there.
func divide(is_cut := false, has_rooms := true):
	for side in [-1, 1]:
		add_box(Vector3(-3, 1.5, side * 15.35), Vector3(0.2, 3, 29.3))
	for x in [-16, 10] if has_rooms else []:
		beyond = Room3D.new()
		beyond.size = Vector3(26, 0, 60)
		beyond.position.x = x
		add_child(beyond)
	if has_rooms:
		add_child(RoomGraph.new())
	door = load("res://addons/prowl/doors/hinged_door.tscn").instantiate()
	door.width = 1.4
	door.position.x = -3
	door.rotation.y = PI / 2
	(region if is_cut else self).add_child(door)
	await bake()


func add_mob(behaviour: BehaviourTreeResource) -> NpcCrowd3D:
	var crowd := add_crowd(behaviour)
	for index in 20:
		crowd.spawn(Vector3(-7 - index % 4, 0, index * 0.3 - 3))
	return crowd


func is_through(position: Vector3) -> bool:
	return position.x > -3


func holds_until_broken(is_cut: bool, has_rooms := true):
	await divide(is_cut, has_rooms)
	door.locked = true
	var crowd := add_mob(walk_to(Vector3(9, 0, 0)))
	var told := {struck = 0, banged = 0, broken = []}
	crowd.door_struck.connect(func(_member, _door): told.struck += 1)
	door.banged.connect(func(): told.banged += 1)
	crowd.door_broken.connect(told.broken.append)
	await seconds(6)
	assert_eq(count_in(crowd, is_through), 0)
	assert_true(told.struck > 3 and told.banged == told.struck, str(told))
	crowd.blows_to_break = 5
	assert_true(await until(func(): return count_in(crowd, is_through) == 20, 20))
	assert_eq(told.broken, [door])
	await seconds(4)
	assert_true(door.is_open() and not door.locked, "it stays open")


func test_a_locked_door_holds_a_horde_until_it_breaks():
	await holds_until_broken(false)


func test_so_does_one_that_the_navmesh_is_cut_at():
	await holds_until_broken(true)


func test_so_does_a_door_in_a_level_with_no_graph():
	await holds_until_broken(false, false)


func test_so_does_one_with_no_graph_that_the_navmesh_is_cut_at():
	await holds_until_broken(true, false)


func test_a_door_does_not_shut_itself_on_a_stream_of_members():
	await divide()
	door.close_after = 1.5
	var crowd := add_mob(walk_to(Vector3(9, 0, 0)))
	crowd.speed = 1.5
	await seconds(6)
	door.open()
	assert_true(await until(func(): return count_in(crowd, is_through) == 20, 20))
	assert_true(await until(func(): return not door.is_open(), 3))


func test_nobody_follows_or_strikes_into_a_safe_room():
	await divide()
	beyond.safe = true
	door.close_after = 0
	door.open()
	player.position.x = -2
	var crowd := add_mob(null)
	await seconds(6)
	assert_eq([count_in(crowd, is_through), player.wounds], [0, []])
	beyond.safe = false
	assert_true(await until(func(): return player.wounds.size() > 0, 6))


func test_a_wall_muffles_a_noise():
	await divide()
	var crowd := add_crowd(tree('"heard_noise": Bool(false)', "Idle()"))
	var members := [crowd.spawn(Vector3(-5, 0, 8)), crowd.spawn(Vector3(6, 0, 8))]
	HearingSensor3D.make_noise_at(player, Vector3(0, 0, 8), 9)
	await seconds(0.4)
	assert_eq(members.map(crowd.get_value.bind(&"heard_noise")), [false, true])


## A mob that saw the player through the door before it shut. He stands well to one side of it.
func besiege() -> NpcCrowd3D:
	await divide()
	door.close_after = 0
	door.open()
	player.position.x = 0
	await seconds(1)
	var crowd := add_crowd()
	crowd.field_of_view = 360
	for index in 10:
		crowd.spawn(Vector3(-10 - index * 0.7, 0, 0))
	await seconds(0.6)
	door.close()
	door.locked = true
	await seconds(0.6)
	player.position = Vector3(-2, 0, 4)
	return crowd


func test_a_horde_pours_in_after_a_target_that_it_cannot_see_from_the_door():
	var crowd := await besiege()
	await seconds(8)
	assert_eq(count_in(crowd, is_through), 0)
	crowd.blows_to_break = 1
	assert_true(await until(func(): return count_in(crowd, is_through) == 10, 12))


func test_a_siege_makes_no_bodies_and_ends_in_its_time():
	var crowd := await besiege()
	crowd.model = load(GHOUL)
	crowd.siege_time = 8
	var told := {struck = 0, promoted = 0}
	crowd.door_struck.connect(func(_member, _door): told.struck += 1)
	crowd.member_promoted.connect(func(_member, _body): told.promoted += 1)
	await seconds(1)
	crowd.body_distance = 6
	await seconds(5)
	assert_true(told.struck > 0 and told.promoted == 0, str(told))
	await seconds(6)
	told.struck = 0
	await seconds(10)
	assert_eq(told.struck, 0)
