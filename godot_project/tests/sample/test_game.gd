extends "game_test.gd"
## The rules. Whole games are played by the playtests, in the exported build.


func test_he_waits_for_the_key_then_comes_out_at_the_player() -> void:
	var cell: Room3D = game.get_node("HarrowHouse/%Cell")
	game.player.position = Vector3(31, 3.6, 18.5)
	HearingSensor3D.make_noise(game.player, 80.0)
	await seconds(20.0)
	_thing("BoilerKey").use(game.player)
	await seconds(5.0)
	assert_eq(game.rooms.get_room_at(game.mr_x.position), cell)
	game.player.position.x = 28.0
	assert_true(await until(func(): return game.mr_x.position.x > 22.0, 6.0))


func test_the_objectives_lead_to_the_front_door() -> void:
	var objectives := [game.objective()]
	for thing in ["StudyKey", "BoilerKey", "Generator", "Fuse", "Paraffin"]:
		_thing(thing).use(game.player)
		objectives.append(game.objective())
	for crank in game.way_out.winches + [game.generator]:
		crank.hold(game.player, 60.0)
		assert_false(crank.is_done(), crank.name + " is no use until the generator is repaired")
	objectives += await _work_the_cranks()
	var hints := ["laundry", "study", "generator", "theatre", "chapel", "generator", "locker"]
	hints += ["day room", "lights", "dining room", "bottle", "ward", "lights", "hall", "bottle"]
	hints += ["Escape"]
	assert_eq(objectives.size(), hints.size())
	for step in hints.size():
		assert_true(hints[step] in objectives[step], objectives[step])
	assert_false(game.front_door.locked)


func test_a_save_of_version_1_can_be_played_to_the_end() -> void:
	var state := SaveFile.new("res://tests/version_1/stored/sample.save").read()
	assert_eq(await game.restore(state), OK)
	for thing in ["BoilerKey", "Fuse", "Paraffin"]:
		_thing(thing).use(game.player)
	assert_eq((await _work_the_cranks())[-1], "Escape by the front door")


func test_a_save_from_when_the_generator_opened_the_door_needs_no_winch() -> void:
	game.generator.load_state({"examined": true, "missing": [], "seconds_cranked": 7.0})
	game.front_door.locked = false
	await _reload()
	assert_eq([game.objective(), game.way_out.next_winch()], ["Escape by the front door", null])


func test_the_kitchen_never_runs_out_of_bottles() -> void:
	for visit in 3:
		_thing("KitchenBottles").use(game.player)
		assert_eq(game.player.inventory.take(Inventory.Item.BOTTLE, 9), 3)


func test_a_locker_hides_the_player_unless_he_saw_that() -> void:
	var locker: Locker = _thing("ParlourLocker")
	var sight: SightSensor3D = game.get_node("MrX/Sight")
	game.player.position = Vector3(24.6, 0, 14)
	locker.use(game.player)
	game.mr_x.teleport(Vector3(26, 0, 18))
	game.mr_x.rotation.y = 0.0
	await seconds(2.0)
	assert_eq([game.player.hand.prompt(), sight.get_awareness(game.player)], ["Step out", 0.0])
	locker.use(game.player)
	game.player.flashlight.show()
	assert_true(await until(sight.can_see.bind(game.player), 2.0))
	locker.use(game.player)
	game.entrance.let_loose()
	assert_true(await until(func(): return game.player.locker == null, 10.0), "dragged out")


func test_a_lamp_put_out_hides_the_player_until_he_lights_it() -> void:
	var cord: Cord = game.get_node("HarrowHouse/%WaitingRoom/Furniture/WarmLamp/Cord")
	game.player.position = Vector3(10.5, 0, 13.5)
	game.player.flashlight.hide()
	await seconds(0.5)
	assert_true(game.player.light_meter.get_level() > 0.8)
	cord.use(game.player)
	await _reload()
	await seconds(0.5)
	assert_true(game.player.light_meter.get_level() < 0.1)
	game.player.position = Vector3(10, 0, 18.5)
	game.mr_x.teleport(Vector3(12, 0, 13.5))
	game.mr_x.rotation_degrees.y = 90
	game.entrance.let_loose()
	var lamp: Light3D = game.get_node("HarrowHouse/%WaitingRoom/Furniture/WarmLamp/Light")
	assert_true(await until(lamp.is_visible, 15.0))


func test_what_does_not_fit_stays_behind() -> void:
	game.player.inventory.add(Inventory.Item.CARTRIDGE, 19)
	_thing("OfficeCartridges").use(game.player)
	assert_eq(_thing("OfficeCartridges").amount, 3)
	assert_true(_thing("OfficeCartridges").visible)


func test_a_blow_lands_on_a_still_player_and_misses_one_who_runs() -> void:
	var vitals: NpcVitals = game.get_node("MrX/Vitals")
	game.player.position = Vector3(18, 0, 16)
	game.mr_x.teleport(Vector3(18, 0, 13))
	game.mr_x.rotation.y = PI
	game.entrance.let_loose()
	await vitals.blow_landed
	await frames(1)
	assert_eq(game.player.health, 75.0)
	await vitals.blow_started
	await seconds(0.3)
	Input.action_press(&"move_back")
	Input.action_press(&"sprint")
	await seconds(0.8)
	assert_eq(game.player.health, 75.0, "dodged after a human's reaction time")


func test_his_steps_are_duller_through_each_shut_door() -> void:
	var steps: MuffledSound = game.get_node("MrX/StepSound")
	var heard := []
	for room in ["Hall", "Parlour", "Chapel"]:
		game.mr_x.teleport(game.get_node("HarrowHouse/%%%s/Spot" % room).global_position)
		steps.play_muffled()
		heard.append(Vector2(steps.volume_db, steps.attenuation_filter_cutoff_hz))
	for index in 2:
		assert_true(heard[index].x > heard[index + 1].x, "quieter: %s" % [heard])
		assert_true(heard[index].y > heard[index + 1].y, "duller: %s" % [heard])
	var door: Door = game.get_node("HarrowHouse/%ParlourDoor")
	var bearings := [steps, door].map(
		func(node):
			return (node.global_position - game.player.position).slide(Vector3.UP).normalized()
	)
	assert_near(bearings[0], bearings[1], 0.05, "they come from the doorway")


func test_a_ghoul_attacks_can_be_killed_and_stays_dead_after_a_load() -> void:
	game.player.position = Vector3(32.5, 0, 18)
	assert_true(await until(func(): return game.player.health < 100.0, 40.0))
	for shot in 3:
		NpcVitals.deal_damage(game.get_node("Ghouls/ChapelGhoul"), Pistol.DAMAGE)
	await frames(2)
	await _reload()
	var health := game.player.health
	await seconds(4.0)
	assert_true(game.get_node("Ghouls/ChapelGhoul").is_dead())
	assert_eq(game.get_node("Ghouls/ChapelGhoul").collision_layer, 0)
	assert_eq(game.player.health, health)


func test_a_load_puts_him_back_in_the_middle_of_a_doorway() -> void:
	game.entrance.let_loose()
	assert_true(await until(func(): return game.mr_x.position.x > 17.9, 20.0))
	await get_tree().process_frame
	var place := game.mr_x.position
	await _reload()
	assert_near(game.mr_x.position, place, 0.001)
	assert_true(game.get_node("HarrowHouse/%CellDoor").is_open())
	await frames(2)
	assert_true(game.get_node("MrX/Collider").shape.height < 2.1, "still ducking")
	assert_true(await until(func(): return game.mr_x.position.x > 19.0, 1.0))


func test_a_load_from_before_his_entrance_leaves_him_waiting() -> void:
	var place := game.mr_x.position
	await _reload()
	await seconds(5.0)
	assert_near(game.mr_x.position, place, 0.05)
	assert_false(game.mr_x.is_hunting())


## Works every crank in turn, with Mr. X left out of it. Returns each objective on the way.
func _work_the_cranks() -> Array:
	var objectives := []
	game.mr_x.suspend()
	game.player.position = Vector3(7.5, 0, 2.2)
	game.generator.use(game.player)
	game.generator.hold(game.player, 60.0)
	objectives.append(game.objective())
	game.lock_in.end()
	for winch in game.way_out.winches:
		await frames(2)
		objectives.append(game.objective())
		winch.use(game.player)
		objectives.append(game.objective())
		var switch = game.get_node("MrX/BehaviourTree").blackboard.get_value(&"light_switch")
		assert_eq(switch != null, winch.light_switch != null, "not the last room's")
		winch.hold(game.player, 60.0)
		assert_false(winch.is_done() or not game.front_door.locked, "its motor must run up")
		winch._physics_process(Winch.RUN_UP_SECONDS)
		winch.hold(game.player, 60.0)
	return objectives + [game.objective()]
