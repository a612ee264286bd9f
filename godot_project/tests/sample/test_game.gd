extends EngineTest
## The rules. Whole games are played by the playtests, in the exported build.

var game: Game


func before_each() -> void:
	_start()
	await frames(30)


func after_each() -> void:
	Input.action_release(&"move_back")
	Input.action_release(&"sprint")
	game.queue_free()
	await Silence.wait_for_mixer(get_tree())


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
	var cranks := ["Generator", "DayRoomWinch", "WardWinch", "DiningRoomWinch", "Bar"]
	for crank in cranks:
		_thing(crank).hold(game.player, 60.0)
		assert_false(_thing(crank).is_done(), crank + " is no use until the generator is repaired")
	game.generator.use(game.player)
	for crank in cranks:
		assert_true(game.front_door.locked)
		_thing(crank).hold(game.player, 60.0)
		await frames(2)
		objectives.append(game.objective())
	var places := ["laundry", "study", "generator", "theatre", "chapel", "generator"]
	places += ["day room", "ward", "dining room", "bar", "Escape"]
	for step in places.size():
		assert_true(places[step] in objectives[step], objectives[step])
	assert_false(game.front_door.locked)


func test_he_guards_the_front_door_until_a_bottle_breaks_also_after_a_load() -> void:
	game.player.position = Vector3(10, 0, 18.5)
	game.entrance.let_loose()
	game.mr_x.teleport(Vector3(26, 0, 16))
	for winch in game.way_out.winches:
		winch.progress = 1.0
		winch.finished.emit()
	await seconds(1.0)
	await _reload()
	var is_at_door := func(): return game.mr_x.position.distance_to(Vector3(18, 0, 19.3)) < 2.0
	assert_true(await until(is_at_door, 15.0))
	game.player.position = Vector3(16, 0, 9.5)
	game.player.rotation_degrees.y = -90
	game.player.inventory.add(Inventory.Item.BOTTLE)
	await seconds(3.0)
	assert_true(is_at_door.call())
	Input.action_press(&"throw")
	await frames(2)
	Input.action_release(&"throw")
	game.player.position = Vector3(10, 0, 18.5)
	assert_false(game.player.inventory.has(Inventory.Item.BOTTLE))
	assert_true(await until(func(): return game.mr_x.position.z < 11.0, 12.0))
	assert_true(await until(is_at_door, 40.0))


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


func _start() -> void:
	game = load("res://game/game.tscn").instantiate()
	game.save_file = SaveFile.new("user://test.save")
	add_child(game)


func _reload() -> void:
	var state: Dictionary = bytes_to_var(var_to_bytes(game.capture()))
	game.free()
	_start()
	assert_eq(await game.restore(state), OK)


func _thing(thing_name: String) -> Usable:
	return game.get_node("Things/" + thing_name)
