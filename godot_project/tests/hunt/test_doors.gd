extends "house.gd"
## The classic stalker at doors.

const Figures = preload("../rig/figures.gd")
const BEFORE_PARLOUR_DOOR = Vector3(20, 0, 16)


func test_a_route_leads_through_four_doors_and_up_the_stairs():
	await start(spot("Hall"), Vector3.FORWARD, spot("BoilerRoom"))
	retreat_to(spot("Ward"))
	assert_true(await until(is_running.bind("Lie low"), 60))
	assert_near(mr_x.position, spot("Ward"), 0.6)
	assert_true(mr_x.position.y > 3)
	assert_eq(crossed.size(), 4, str(crossed))
	assert_eq([crossed[0], crossed[-1]], ["HallDoor", "WardDoor"])


## The highest that any of him gets within the wall, on each frame that some of him is in it.
func heights_in_crossing(door: Door) -> Array[float]:
	var heights: Array[float] = []
	retreat_to(spot("Parlour"))
	await until(is_running.bind("Crossing"))
	while is_running("Crossing"):
		var highest := -INF
		for point in await Figures.skin(mr_x):
			if absf(point.x - door.global_position.x) < 0.2:
				highest = maxf(highest, point.y)
		if highest > 0:
			heights.append(highest)
	return heights


func test_his_hat_stays_under_the_lintel():
	await start(BEFORE_PARLOUR_DOOR, Vector3.RIGHT, spot("BoilerRoom"))
	var door: Door = part("ParlourDoor")
	var heights := await heights_in_crossing(door)
	assert_eq(crossed, ["ParlourDoor"])
	assert_true(heights.size() >= 10, "frames in the doorway: %d" % heights.size())
	assert_true(heights.max() < door.height, str(heights))
	await seconds(2)
	assert_true(Figures.top(await Figures.skin(mr_x)) > 2.3, "he straightens")


func test_he_strikes_a_player_behind_a_door_and_stays_under_the_lintel():
	var door: Door = part("ParlourDoor")
	await start(BEFORE_PARLOUR_DOOR, Vector3.RIGHT, door.global_position + Vector3.RIGHT * 1.2)
	prop_open(door)
	for depth in [1.2, 0.8]:
		player.position = door.global_position + Vector3.RIGHT * depth
		player.damage_taken = 0.0
		mr_x.teleport(BEFORE_PARLOUR_DOOR)
		assert_true(await until(is_running.bind("Strike"), 10))
		var highest := 0.0
		for sample in 12:
			for point in await Figures.skin(mr_x):
				if absf(point.x - door.global_position.x) < 0.15:
					highest = maxf(highest, point.y)
			await frames(5)
		assert_true(player.damage_taken > 0, "at %s m" % depth)
		assert_true(highest < door.height, "%s m high, at %s m" % [highest, depth])


func test_without_the_bend_his_hat_is_above_the_lintel():
	await start(BEFORE_PARLOUR_DOOR, Vector3.RIGHT, spot("BoilerRoom"))
	Figures.first(mr_x, "DoorBendModifier3D").active = false
	# His own collider would stop him at the lintel.
	var collider: CollisionShape3D = mr_x.get_node("Collider")
	collider.shape = collider.shape.duplicate()
	collider.shape.height = 1.8
	collider.position.y = 0.9
	var door: Door = part("ParlourDoor")
	var heights := await heights_in_crossing(door)
	assert_true(heights.max() > door.height + 0.2, str(heights))


func test_a_stun_in_a_doorway_waits_for_the_end_of_the_crossing():
	await start(BEFORE_PARLOUR_DOOR, Vector3.RIGHT, spot("BoilerRoom"))
	var door: Door = part("ParlourDoor")
	retreat_to(spot("Chapel"))
	assert_true(await until(is_in_doorway.bind(door)))
	vitals.take_damage(100)
	await frames(5)
	assert_true(vitals.is_stunned() and is_running("Crossing"))
	await until_branch("Stunned", 2)
	assert_eq(crossed, ["ParlourDoor"])
	assert_eq(his_room(), "Parlour")
	assert_near(depth_in(door), door.entry_distance, 0.35)


func test_a_door_that_is_locked_on_the_way_calls_for_a_new_route():
	await start(spot("Parlour"), Vector3.LEFT, spot("BoilerRoom"))
	retreat_to(spot("Kitchen"))
	assert_true(await until(func(): return crossed.size() == 2, 20))
	part("KitchenDoor").locked = true
	await until_room("Kitchen", 40)
	await seconds(1)
	assert_eq(crossed, ["ParlourDoor", "HallDoor", "DiningRoomDoor", "ServingDoor"])


func test_he_sees_through_neither_a_wall_nor_a_shut_door():
	await start(BEFORE_PARLOUR_DOOR, Vector3.RIGHT, Vector3(24, 0, 19))
	tree.blackboard.set_value("hunting", false)
	assert_false(await until(func(): return sight.get_awareness(player) > 0, 2), "wall")
	player.position = Vector3(25, 0, 16)
	assert_false(await until(func(): return sight.get_awareness(player) > 0, 2), "shut door")
	part("ParlourDoor").open()
	await until_branch("Attack", 2)


func test_at_the_safe_room_he_shuts_the_door_bangs_waits_and_searches_elsewhere():
	await start(spot("Kitchen"), Vector3.FORWARD, spot("Office"))
	prop_open(part("OfficeDoor"))
	await assert_shut_out()


func test_a_chase_ends_the_same_way_at_the_safe_room():
	await chase_into_safe_room(CLASSIC)
	await assert_shut_out()
