extends "arena.gd"

const START = Vector3(15.5, 0, 15)

var player: Dummy


func add_soldier(at := START) -> Stalker3D:
	return add_npc(at, at.direction_to(THREAT), "soldier")


func start():
	await super()
	player = add_player(THREAT)


func test_he_fires_reloads_in_cover_and_fires_again_from_a_distance():
	await start()
	var soldier := add_soldier()
	var shots := watched(soldier.get_node("Vitals"), ["blow_missed"])
	shots.blow_landed.connect(func(_target, _damage): events.append("blow_landed"))
	for fight in 3:
		assert_true(await until(func(): return events.size() == 6 * (fight + 1), 30), str(events))
		assert_true(is_exposed_past_player(soldier) and soldier.position.distance_to(THREAT) > 2.5)
		assert_true(await until(func(): return runs(soldier, "Reload"), 15))
		if fight == 0:
			assert_false(is_exposed_past_player(soldier))
		assert_eq(events.size(), 6 * (fight + 1))
	assert_eq(player.damage_taken, 10.0 * events.count("blow_landed"))
	assert_true("blow_landed" in events and "blow_missed" in events)


func test_at_close_quarters_he_stands_and_fires():
	await start()
	var soldier := add_soldier(THREAT + Vector3.BACK * 2)
	assert_true(await until(func(): return player.damage_taken >= 80, 12))
	assert_near(soldier.position, THREAT + Vector3.BACK * 2, 0.1)


func test_he_takes_the_same_steps_wherever_one_whom_he_has_lost_has_gone():
	await start()
	var traces := []
	for refuge in [Vector3(0, -50, 0), Vector3(200, 0, 9)]:
		player.position = THREAT
		var soldier := add_soldier()
		await until(func(): return runs(soldier, "Reload"), 15)
		await seconds(1.2)
		player.position = refuge
		var trace := []
		for frame in 20 * 60:
			await frames(1)
			trace.append(soldier.position)
		traces.append(trace)
		soldier.free()
	assert_true(traces[0].any(func(at): return at.distance_to(THREAT) < 2.5), "he goes to look")
	assert_true(traces[0] == traces[1])


func test_two_factions_shoot_it_out():
	await start()
	player.free()
	var soldiers := [add_soldier(), add_npc(THREAT, Vector3.BACK, "soldier")]
	for side in 2:
		var faction := NpcFaction.new()
		faction.faction = ["red", "blue"][side]
		soldiers[side].add_child(faction)
		soldiers[side].get_node("Vitals").max_health = 100
	var is_dead := func(soldier): return soldier.get_node("Vitals").get_health() == 0
	assert_true(await until(func(): return soldiers.any(is_dead), 150))


func test_two_in_file_both_get_to_fire_and_neither_through_the_other():
	await start()
	var soldiers := [add_soldier(), add_soldier(START.move_toward(THREAT, 2))]
	var fired := {}
	var note := func(own: Node3D, mate: Node3D):
		fired[own] = true
		var nearest := Geometry3D.get_closest_point_to_segment(mate.position, own.position, THREAT)
		assert_true(nearest.distance_to(mate.position) > 0.3)
	for index in 2:
		var vitals: NpcVitals = soldiers[index].get_node("Vitals")
		var on_shot := note.bind(soldiers[index], soldiers[1 - index])
		vitals.blow_landed.connect(on_shot.unbind(2))
		vitals.blow_missed.connect(on_shot.unbind(1))
	assert_true(await until(func(): return fired.size() == 2, 20))


func is_exposed_past_player(soldier: Node3D) -> bool:
	return is_exposed(soldier, THREAT.move_toward(soldier.position, 0.4))
