extends "house.gd"


func chance_in(room: String) -> float:
	return mr_x.get_node("Beliefs").get_room_beliefs()[part(room)]


func start_honest(his_room_name: String, players_room: String):
	await start(spot(his_room_name), Vector3.FORWARD, spot(players_room), HONEST)


## Everything that he does, frame by frame, while the player is in each of [param rooms] in turn.
func trace_with_player_in(rooms: Array, behaviour) -> Array:
	level.free()
	await frames(2)
	build_level()
	await start(spot("Hall"), Vector3.FORWARD, spot(rooms[0]), behaviour)
	var trace := []
	for frame in 40 * 60:
		player.position = spot(rooms[frame / 200 % rooms.size()])
		await frames(1)
		if sight.get_awareness(player) > 0:
			break
		trace.append([mr_x.transform, tree.get_running_nodes()])
	trace.append(mr_x.get_node("Beliefs").get_room_beliefs().values())
	return trace


func test_moving_an_unsensed_player_changes_nothing():
	var still := await trace_with_player_in(["BoilerRoom"], HONEST)
	assert_true(crossed.size() >= 2 and still.size() > 40 * 60, "he searches: %s" % [crossed])
	var moving := await trace_with_player_in(["Study", "Office", "Cell", "Theatre"], HONEST)
	assert_true(still == moving)


func test_it_does_change_the_classic_hunt():
	var still := await trace_with_player_in(["BoilerRoom"], CLASSIC)
	var moving := await trace_with_player_in(["Study"], CLASSIC)
	assert_true(still.slice(0, 600) != moving.slice(0, 600))


func test_he_finds_a_player_who_hides_upstairs():
	time_limit = 900
	await start_honest("Hall", "Cell")
	assert_true(await until(func(): return player.damage_taken > 0, 800), str(crossed))


func test_looking_clears_spots_and_a_noise_raises_a_room():
	await start_honest("Hall", "Parlour")
	tree.blackboard.set_value("hunting", false)
	var beliefs: HuntBeliefs = mr_x.get_node("Beliefs")
	beliefs.inspect_range = 20
	var before := beliefs.get_spots()
	await seconds(2)
	var after := beliefs.get_spots()
	var cleared := range(after.size()).filter(
		func(index): return after[index].probability < before[index].probability / 10
	)
	assert_false(cleared.is_empty())
	for index in cleared:
		assert_eq(after[index].room, part("Hall"))
		assert_true(after[index].position.z <= mr_x.position.z, "only what is ahead of him")
	HearingSensor3D.make_noise(player, 25)
	await seconds(0.25)
	assert_true(chance_in("Parlour") > 0.5)
	await seconds(8)
	assert_true(chance_in("Chapel") > 5 * chance_in("Ward"), "it spreads next door")


func test_he_goes_to_where_he_lost_the_player_and_on_through_the_nearest_door():
	await start(Vector3(7, 0, 9.5), Vector3.RIGHT, Vector3(16, 0, 8.9), HONEST)
	await until_branch("Attack", 2)
	player.position = spot("Study")
	await until_branch("Search", 5)
	assert_near(mr_x.position, Vector3(16, 0, 8.9), 1.3)
	assert_true(await until(func(): return not crossed.is_empty(), 15))
	assert_true(crossed[0] in ["KitchenDoor", "HallDoor"], crossed[0])


func test_a_chase_ends_with_a_bang_on_the_safe_rooms_door():
	await chase_into_safe_room(HONEST)
	await assert_shut_out()


func test_spots_are_marked_or_automatic_and_add_up():
	await start_honest("Hall", "Study")
	await frames(5)
	var spots: Array = mr_x.get_node("Beliefs").get_spots()
	var marked := spots.filter(func(entry): return entry.marked)
	assert_eq(marked.size(), get_tree().get_node_count_in_group("search_spot"))
	assert_true(spots.size() > marked.size())
	assert_eq(spots.filter(func(entry): return entry.chosen).size(), 1)
	assert_near(spots.reduce(func(sum, entry): return sum + entry.probability, 0.0), 1.0, 0.001)


func test_a_tip_off_sends_him_there():
	await start_honest("Hall", "BoilerRoom")
	await seconds(1)
	expect_error("needs `certainty`")
	mr_x.get_node("Beliefs").suspect(spot("Ward"), NAN)
	mr_x.get_node("Beliefs").settle_time = 0.5
	mr_x.get_node("Beliefs").suspect(spot("Ward"), 1.0)
	await until_room("Ward", 40)


func test_the_director_sends_either_stalker_away_after_sustained_pressure():
	for behaviour in [CLASSIC, HONEST]:
		await start(Vector3(15.5, 0, 16), Vector3.RIGHT, Vector3(21, 0, 16), behaviour)
		var director := add_director()
		director.pressure_time = 6
		director.retreat_time = 10
		await seconds(3)
		assert_near(director.get_menace(), 0.5, 0.1)
		await until_branch("Retreat", 4)
		await seconds(9)
		assert_eq(branch(), "Retreat")
		await until_branch("Search", 2)
		assert_eq(director.get_menace(), 0.0)
		mr_x.free()
		player.free()


func test_the_director_hints_after_a_long_quiet():
	await start_honest("Laundry", "Study")
	tree.blackboard.set_value("hunting", false)
	var hints := []
	add_director().hint_given.connect(func(room): hints.append(String(room.name)))
	await seconds(44)
	assert_eq(hints, [])
	assert_true(await until(func(): return hints.size() == 1, 2))
	assert_true(hints[0] in ["Study", "Archive"], hints[0])
	assert_true(chance_in(hints[0]) > 0.6)
