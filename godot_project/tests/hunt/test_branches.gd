extends "house.gd"
## The classic stalker's five branches.

const HALL_WEST = Vector3(15.5, 0, 16)
const HALL_EAST = Vector3(21, 0, 16)


func test_he_idles_until_he_is_told_to_hunt():
	await start(spot("Kitchen"), Vector3.FORWARD, spot("Study"))
	tree.blackboard.set_value("hunting", false)
	await seconds(3)
	assert_eq(branch(), "Idle")
	assert_near(mr_x.position, spot("Kitchen"), 0.1)
	tree.blackboard.set_value("hunting", true)
	await until_branch("Search", 0.1)


func test_he_searches_around_the_players_room_until_he_finds_him():
	await start(spot("Laundry"), Vector3.FORWARD, spot("Chapel"))
	player.visibility = 0.0
	player.collision_layer = 0
	sight.touch_range = 0.0
	var searched := {}
	for visit in 6:
		assert_true(await until(is_running.bind("LookAround"), 60))
		searched[his_room()] = true
		assert_eq(branch(), "Search")
		await until(func(): return not is_running("LookAround"))
	for room in searched:
		assert_true(room in ["Chapel", "Parlour", "EastStairs"], room)
	assert_true(searched.size() > 1, str(searched))
	player.visibility = 1.0
	await until_branch("Attack", 90)


func test_he_attacks_whom_he_sees():
	await start(HALL_WEST, Vector3.RIGHT, HALL_EAST)
	var blows := []
	vitals.blow_landed.connect(func(target, damage): blows.append([target, damage]))
	await until_branch("Attack", 1)
	assert_true(await until(func(): return blows.size() == 2, 6))
	assert_eq(blows[0], [player, 25.0])
	assert_eq(player.damage_taken, 50.0)


func test_a_glimpse_stops_him_until_he_has_made_it_out():
	await start(Vector3(7, 0, 9.5), Vector3.RIGHT, Vector3(25, 0, 9.5))
	player.visibility = 0.5
	assert_true(await until(is_running.bind("Double take"), 2))
	var place := mr_x.position
	await until_branch("Attack", 3)
	assert_near(mr_x.position, place, 0.2)


func test_a_blow_catches_a_walker_and_misses_a_runner():
	await start(Vector3(7, 0, 9.5), Vector3.RIGHT, Vector3(10, 0, 9.5))
	var outcomes := []
	vitals.blow_landed.connect(func(_target, _damage): outcomes.append("landed"))
	vitals.blow_missed.connect(func(_target): outcomes.append("missed"))
	for speed in [2.5, 5.0]:
		await vitals.blow_started
		for frame in 48:
			player.position.x += speed / 60
			await frames(1)
	assert_eq(outcomes, ["landed", "missed"])


func test_the_chase_runs_down_five_seconds_after_he_loses_sight():
	await start(HALL_WEST, Vector3.RIGHT, HALL_EAST)
	await until_branch("Attack", 1)
	player.position = spot("Ward")
	await sight.target_lost
	await seconds(4.9)
	assert_eq(branch(), "Attack")
	await until_branch("Search", 1.5)


func test_a_shot_that_he_hears_turns_the_search_to_an_attack():
	await start(HALL_EAST, Vector3.LEFT, spot("Parlour"))
	await until_branch("Search", 1)
	HearingSensor3D.make_noise(player, 3)
	await frames(3)
	assert_eq(branch(), "Search", "a footstep does not carry through the door")
	HearingSensor3D.make_noise(player, 25)
	await until_branch("Attack", 0.1)
	assert_false(sight.can_see(player))
	assert_true(await until(func(): return player.damage_taken > 0, 10))


func test_a_shot_from_where_he_cannot_go_does_not():
	await start(Vector3(9.5, 0, 10), Vector3.RIGHT, spot("BoilerRoom"))
	await until_branch("Search", 1)
	HearingSensor3D.make_noise(player, 25)
	assert_eq(tree.blackboard.get_value("heard_noise"), true)
	assert_false(await until(func(): return branch() != "Search", 2))


func test_another_noise_draws_him_to_where_it_was_made():
	await start(HALL_WEST, Vector3.LEFT, spot("Ward"))
	await until_branch("Search", 1)
	HearingSensor3D.make_noise_at(level, spot("Parlour"), 30)
	await until_room("Parlour", 8)
	assert_true(is_running("Investigate"))


func test_he_retreats_even_from_a_fight_and_stays_away():
	await start(HALL_WEST, Vector3.RIGHT, HALL_EAST)
	tree.blackboard.set_value("hunting", false)
	await until_branch("Attack", 1)
	retreat_to(spot("Kitchen"))
	await until_branch("Retreat", 0.1)
	assert_true(await until(is_running.bind("Lie low"), 20))
	await seconds(3)
	assert_near(mr_x.position, spot("Kitchen"), 0.6)
	assert_eq(player.damage_taken, 0.0)
	tree.blackboard.set_value("retreat", false)
	await until_branch("Idle", 0.1)


func test_four_shots_stun_him_for_eight_seconds_even_in_mid_swing():
	await start(HALL_WEST, Vector3.RIGHT, HALL_EAST)
	var played := []
	mr_x.get_node("Figure/Animator").animation_started.connect(played.append)
	await vitals.blow_started
	await frames(10)
	for shot in 4:
		NpcVitals.deal_damage(mr_x, 25)
	await until_branch("Stunned", 0.1)
	var place := mr_x.position
	await seconds(7.8)
	assert_eq(branch(), "Stunned")
	assert_near(mr_x.position, place, 0.01)
	assert_eq(player.damage_taken, 0.0)
	assert_eq(played.slice(-2), [&"attack", &"stun"])
	await until_branch("Attack", 0.4)
