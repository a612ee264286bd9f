extends "game_test.gd"
## Each set piece alone: with its ruse the bot gets past it, and with the others nobody does.

## Where the player and Mr. X stand as each begins.
const STARTS := {
	"Generator": [Vector3(7.5, 0, 2.2), Vector3(28, 0, 9.5)],
	"DayRoomWinch": [Vector3(1.2, 3.6, 16), Vector3(29, 3.6, 9.5)],
	"DiningRoomWinch": [Vector3(29.7, 0, 6.2), Vector3(4, 0, 15)],
	"WardWinch": [Vector3(21.4, 3.6, 6.9), Vector3(2.5, 0, 9)],
	"Bar": [Vector3(19.3, 0, 19.7), Vector3(27, 3.6, 15)],
}
const OFFICE := Vector3(10, 0, 18.5)

var _sightings := 0


func before_each() -> void:
	seed(1)
	await super()


func after_each() -> void:
	get_tree().paused = false
	await super()


func test_the_locker_gets_the_bot_through_the_lock_in() -> void:
	await _begin("Generator")
	game.generator.hold(game.player, 60.0)
	_add_bot()
	assert_false(game.lock_in.door.open(game.player), "not even with the key")
	assert_true(await until(func(): return not game.lock_in.is_active, 90.0))
	assert_eq(_sightings, 0)
	assert_true(game.generator.is_done() and "day room" in game.objective())


func test_with_no_locker_he_finds_the_bot_though_it_has_pulled_the_cords() -> void:
	await _begin("Generator")
	_pull_cords(game.lock_in.room)
	game.generator.hold(game.player, 60.0)
	_add_bot("lockers")
	assert_true(await until(func(): return game.player.health <= 0.0, 90.0))
	assert_true(game.lock_in.is_active)


func test_no_corner_of_the_boiler_room_is_dark() -> void:
	_pull_cords(game.lock_in.room)
	await seconds(0.5)
	for x in [5.6, 13.4]:
		for z in [1.6, 3.2, 5.2, 6.4]:
			var level := game.player.light_meter.get_level_at(Vector3(x, 0.9, z))
			assert_true(level > 0.4, "%.2f at %s, %s" % [level, x, z])


func test_the_engine_stalls_for_a_player_who_slips_out_and_the_seal_outlasts_a_load() -> void:
	await _begin("Generator")
	game.generator.hold(game.player, 60.0)
	await _reload()
	await frames(2)
	assert_true(game.lock_in.is_active and not game.lock_in.door.open(game.player))
	assert_true(await until(game.lock_in.door.is_open, 30.0), "he has the key")
	game.player.position = OFFICE
	await frames(3)
	assert_eq(_his_tree().behaviour, Game.HONEST_HUNT)
	assert_true("Start the generator" in game.objective() and not game.lock_in.door.locked)


func test_the_dark_gets_the_bot_the_day_rooms_winch() -> void:
	await _assert_wound_unseen("DayRoomWinch")


func test_the_dark_gets_the_bot_the_wards_winch() -> void:
	await _assert_wound_unseen("WardWinch")


func test_a_bottle_gets_the_bot_the_dining_rooms_winch() -> void:
	await _assert_wound_unseen("DiningRoomWinch")


func test_a_bottle_gets_the_bot_the_bar() -> void:
	await _assert_wound_unseen("Bar")
	assert_false(game.front_door.locked)


func test_with_no_dark_the_bot_dies_at_the_day_rooms_winch() -> void:
	await _assert_dies_at("DayRoomWinch", "dark")


func test_with_no_bottle_the_bot_dies_at_the_dining_rooms_winch() -> void:
	await _assert_dies_at("DiningRoomWinch", "bottles")


func test_a_loud_motor_drowns_a_bottle_and_he_turns_the_lights_on_again_also_after_a_load() -> void:
	await _post_him_at("WardWinch")
	await _reload()
	_break_bottle(Vector3(27, 4.6, 6))
	var has_left := func(): return game.rooms.get_room_at(game.mr_x.position).name != &"Ward"
	assert_false(await until(has_left, 8.0))
	_thing("WardSwitch").use(game.player)
	await seconds(Winch.RUN_UP_SECONDS + _thing("WardWinch").seconds)
	assert_false(_thing("WardSwitch").is_on, "there is time to wind it")
	assert_true(await until(func(): return _thing("WardSwitch").is_on, 45.0))


func test_neither_a_shot_nor_a_cord_helps_where_a_bottle_does() -> void:
	var winch := await _post_him_at("DiningRoomWinch")
	_pull_cords(game.rooms.get_room_at(winch.position))
	HearingSensor3D.make_noise_at(game.player, Vector3(20, 0, 9.5), Pistol.NOISE * 2.0)
	var has_left := func(): return game.mr_x.position.distance_to(winch.position) > 6.0
	assert_false(await until(has_left, 8.0))
	assert_true(game.player.light_meter.get_level_at(STARTS.DiningRoomWinch[0] + Vector3.UP) > 0.9)
	_break_bottle(Vector3(20, 1, 9.5))
	assert_true(await until(has_left, 10.0))
	assert_true(await until(func(): return not has_left.call(), 40.0), "he comes back")


func test_a_winch_outlasts_a_stun_and_runs_back_when_let_go_or_at_a_blow() -> void:
	var winch := await _post_him_at("Bar")
	for other in game.way_out.winches:
		assert_true(other.seconds > game.get_node("MrX/Vitals").stun_time + 5.0)
	winch.load_state({"progress": 0.9, "is_running": true, "run_up_left": 0.0})
	await seconds(Winch.SLIP_SECONDS)
	assert_eq(winch.progress, 0.0)
	winch.hold(game.player, 10.0)
	assert_true(winch.progress > 0.5)
	game.player.take_damage(1.0)
	assert_eq(winch.progress, 0.0)


## Does all that comes before [param crank_name], and leaves no ghoul to get in the way.
func _begin(crank_name: String) -> Crank:
	for ghoul in game.get_node("Ghouls").get_children():
		NpcVitals.deal_damage(ghoul, 1000.0)
	# With every pickup gone, the bot has no other errand.
	for thing in game.get_node("Things").get_children():
		if thing is Pickup:
			thing.use(game.player)
			game.player.inventory.take(Inventory.Item.CARTRIDGE, 99)
			game.player.inventory.take(Inventory.Item.DRESSING, 99)
	game.player.inventory.add(Inventory.Item.CARTRIDGE, 5)
	game.generator.use(game.player)
	game.lock_in.door.locked = false
	for name in STARTS.keys().slice(0, STARTS.keys().find(crank_name)):
		_thing(name).progress = 1.0
	game.player.position = STARTS[crank_name][0]
	game.player.flashlight.hide()
	game.entrance.let_loose()
	game.mr_x.teleport(STARTS[crank_name][1])
	game.get_node("MrX/Sight").target_seen.connect(func(_target): _sightings += 1)
	await frames(2)
	return _thing(crank_name)


## Starts a winch, and waits for him in the office.
func _post_him_at(winch_name: String) -> Winch:
	var winch: Winch = await _begin(winch_name)
	winch.use(game.player)
	game.player.position = OFFICE
	var is_there := func(): return game.mr_x.position.distance_to(winch.route.position) < 3.0
	assert_true(await until(is_there, Winch.RUN_UP_SECONDS + winch.seconds))
	return winch


func _assert_wound_unseen(winch_name: String) -> void:
	var winch: Winch = await _begin(winch_name)
	if winch.light_switch:
		winch.light_switch.use(game.player)
	winch.use(game.player)
	_add_bot()
	await seconds(Winch.RUN_UP_SECONDS)
	_sightings = 0
	assert_true(await until(winch.is_done, 90.0))
	assert_eq([_sightings, _his_tree().behaviour], [0, Game.HONEST_HUNT])


func _assert_dies_at(winch_name: String, ruse: String) -> void:
	var winch: Winch = await _begin(winch_name)
	winch.use(game.player)
	_add_bot(ruse)
	assert_true(await until(func(): return game.player.health <= 0.0, 150.0))
	assert_false(winch.is_done())


func _add_bot(without := "") -> void:
	var bot := EscapeBot.new()
	bot.does_without = [without]
	game.add_child(bot)


func _pull_cords(room: Room3D) -> void:
	for cord in room.find_children("Cord", "", true, false):
		cord.use(game.player)


func _break_bottle(above: Vector3) -> void:
	var bottle: RigidBody3D = Arm.BOTTLE.instantiate()
	bottle.position = above
	bottle.linear_velocity = Vector3.DOWN * 10.0
	game.add_child(bottle)


func _his_tree() -> BehaviourTree:
	return game.get_node("MrX/BehaviourTree")
