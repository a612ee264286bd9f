extends "house.gd"
## Cutscenes and saves.

const Figures = preload("../rig/figures.gd")

var door: Door


func start_crossing():
	await start(Vector3(20, 0, 16), Vector3.RIGHT, spot("BoilerRoom"))
	door = part("ParlourDoor")
	retreat_to(spot("Chapel"))
	assert_true(await until(is_in_doorway.bind(door)))


func bend() -> float:
	return Figures.first(mr_x, "DoorBendModifier3D").get_bend()


func assert_nothing_is_left_behind():
	await seconds(1)
	assert_eq(bend(), 0.0, "his spine")
	assert_near(mr_x.get_node("Collider").shape.height, 2.45, 0.001, "his collider")
	assert_true(await until(func(): return not door.is_open(), 5), "the door shuts")
	var other: Stalker3D = MR_X.instantiate()
	other.position = spot("Parlour")
	level.add_child(other)
	other.send_to(part("Hall"))
	var in_hall := func(): return graph.get_room_at(other.position) == part("Hall")
	assert_true(await until(in_hall, 5), "the door is free for another")


func test_suspended_in_a_doorway_he_stands_clear_until_released():
	await start_crossing()
	mr_x.suspend()
	assert_false(mr_x.is_hunting())
	assert_true(depth_in(door) > 0.7)
	var place := mr_x.position
	await assert_nothing_is_left_behind()
	assert_near(mr_x.position, place, 0.05)
	level.get_child(-1).free()
	mr_x.release()
	await until_room("Chapel", 20)


func test_teleported_from_a_doorway_he_starts_afresh():
	await start_crossing()
	retreat_to(spot("Ward"))
	mr_x.teleport(spot("Ward"))
	await assert_nothing_is_left_behind()
	assert_near(mr_x.position, spot("Ward"), 0.1)
	assert_true(is_running("Lie low"))


func test_a_teleport_leaves_an_inactive_tree_inactive():
	await start(spot("Hall"), Vector3.RIGHT, spot("BoilerRoom"))
	tree.active = false
	mr_x.teleport(spot("Ward"))
	await seconds(1)
	assert_false(tree.active)
	assert_near(mr_x.position, spot("Ward"), 0.1)


func test_sent_from_a_doorway_he_goes_there_past_the_player():
	await start_crossing()
	player.position = Vector3(21, 0, 13)
	tree.blackboard.set_value("retreat", false)
	var arrivals := []
	mr_x.arrived.connect(func(): arrivals.append(his_room()))
	mr_x.send_to(spot("Laundry"))
	assert_true(await until(func(): return not arrivals.is_empty(), 30))
	await assert_nothing_is_left_behind()
	assert_eq(arrivals, ["Laundry"])
	assert_near(mr_x.position, spot("Laundry"), 0.6)
	assert_eq(player.damage_taken, 0.0)
	mr_x.release()
	assert_eq(tree.behaviour, CLASSIC)
	await until_branch("Search", 0.1)


func test_an_impossible_errand_is_reported_and_a_handler_may_give_the_next():
	await start(spot("Hall"), Vector3.RIGHT, spot("BoilerRoom"))
	mr_x.errand_failed.connect(mr_x.send_to.bind(part("Parlour")))
	mr_x.arrived.connect(mr_x.release)
	mr_x.send_to(player)
	assert_true(await until(mr_x.is_hunting, 10))
	assert_eq(his_room(), "Parlour")
	await until_branch("Search", 0.1)


func test_confined_he_walks_to_those_rooms_and_hunts_only_there():
	for behaviour in [CLASSIC, HONEST]:
		await start(spot("Hall"), Vector3.RIGHT, spot("Laundry"), behaviour)
		mr_x.confine([part("Kitchen"), part("DiningRoom")])
		assert_true(await until(mr_x.is_hunting, 20))
		var visited := {}
		for second in 60:
			await seconds(1)
			visited[his_room()] = true
		assert_eq(visited.keys(), ["Kitchen", "DiningRoom"])
		mr_x.release()
		await until_room("Corridor", 40)
		mr_x.free()
		player.free()


func test_bad_orders_are_refused():
	await start(spot("Hall"), Vector3.RIGHT, spot("BoilerRoom"))
	expect_error("teleport() needs")
	expect_error("send_to() needs", 3)
	expect_error("confine() needs", 2)
	expect_error("changed nothing")
	mr_x.teleport(Vector3.INF)
	var freed := Node3D.new()
	freed.free()
	for destination in [null, "Hall", freed]:
		mr_x.send_to(destination)
	mr_x.confine([])
	mr_x.confine([player])
	assert_eq(mr_x.load_state(mr_x.save_state().slice(0, 60)), ERR_INVALID_DATA)
	assert_true(mr_x.is_hunting())
	await until_branch("Search", 0.1)


func test_orders_may_be_given_before_he_is_in_the_scene():
	var other: Stalker3D = MR_X.instantiate()
	await start(spot("Hall"), Vector3.RIGHT, spot("BoilerRoom"))
	other.suspend()
	other.position = spot("Ward")
	level.add_child(other)
	await seconds(1)
	assert_near(other.position, spot("Ward"), 0.1)


## Loads his state, and the doors', into a new copy of the scene.
func reload(behaviour, with_director := false):
	var saved := [mr_x.save_state(), graph.save_state(), player.position]
	level.free()
	build_level()
	await start(spot("Study"), Vector3.LEFT, saved[2], behaviour)
	if with_director:
		add_director()
	assert_eq(graph.load_state(saved[1]), OK)
	assert_eq(mr_x.load_state(saved[0]), OK)


func mind() -> Array:
	return [
		mr_x.transform,
		tree.get_running_nodes(),
		sight.get_awareness(player),
		vitals.is_stunned(),
		mr_x.get_node("Beliefs").get_room_beliefs().values(),
		mr_x.get_node("Director").get_menace(),
	]


func test_a_hunt_is_loaded_into_a_new_scene():
	await start(Vector3(7, 0, 9.5), Vector3.RIGHT, Vector3(20, 0, 9.5), HONEST)
	add_director()
	await until_branch("Attack", 2)
	await seconds(1)
	vitals.stun(3)
	await seconds(1)
	var before := mind()
	await reload(HONEST, true)
	assert_eq(mind(), before)
	await seconds(1.8)
	assert_eq(branch(), "Stunned")
	assert_true(await until(func(): return player.damage_taken > 0, 5))


func test_a_crossing_is_loaded_bent_and_finished():
	await start_crossing()
	await reload(CLASSIC)
	door = part("ParlourDoor")
	await frames(2)
	assert_true(Figures.top(await Figures.skin(mr_x)) < door.height)
	await seconds(1)
	assert_eq(crossed, ["ParlourDoor"])


func test_an_errand_and_confines_are_loaded():
	await start(spot("Hall"), Vector3.RIGHT, spot("BoilerRoom"))
	mr_x.confine([part("Kitchen")])
	await seconds(0.5)
	await reload(CLASSIC)
	assert_false(mr_x.is_hunting())
	assert_true(await until(mr_x.is_hunting, 20))
	assert_false(await until(func(): return his_room() != "Kitchen", 30))
