extends "stage.gd"

const DOOR := preload("res://addons/prowl/doors/hinged_door.tscn")

var sensor := ClueSensor.new()
## The kind and the interest of each clue that he has noticed.
var noticed := []


func before_each():
	super()
	npc.add_child(sensor)
	sensor.clue_noticed.connect(func(kind, _at, interest): noticed.append([kind, interest]))


func add_corpse(at: Vector3) -> NpcVitals:
	var body := add_box(at, Vector3(0.6, 0.4, 1.8), CharacterBody3D.new())
	var vitals := NpcVitals.new()
	vitals.max_health = 10
	body.add_child(vitals)
	body.add_child(NpcClue3D.new())
	return vitals


func drop_bottle(at: Vector3) -> RigidBody3D:
	var bottle := add_box(at + Vector3.UP * 2, Vector3.ONE * 0.2, RigidBody3D.new())
	bottle.add_child(NoiseMaker3D.new())
	return bottle


func finish_clue():
	tree.blackboard.set_value("has_clue", false)
	# The sensor and the clue each wait for their own next look.
	await seconds(0.4)


func test_a_body_is_noticed_once_and_only_in_view():
	var vitals := add_corpse(Vector3(0, 0, -8))
	add_corpse(Vector3(0, 0, 6)).take_damage(10)
	var wall := add_box(Vector3(0, 1, -4), Vector3(4, 2, 0.2))
	await seconds(1)
	vitals.take_damage(10)
	await seconds(1)
	assert_eq(noticed, [])
	wall.free()
	await seconds(1)
	assert_eq([key("has_clue"), key("clue_kind")], [true, "body"])
	assert_near(key("clue_position"), Vector3(0, 0, -8), 0.01)
	await finish_clue()
	await seconds(5)
	assert_eq([key("has_clue"), noticed], [false, [["body", 1.0]]])


func test_a_body_in_the_dark_is_found_only_from_near():
	player.add_child(LightMeter3D.new())
	var lamp := add_lamp(Vector3(0, 2.5, -8))
	lamp.hide()
	add_corpse(Vector3(0, 0, -8)).take_damage(10)
	await seconds(2)
	assert_eq(noticed, [])
	lamp.show()
	assert_true(await until(func(): return key("has_clue"), 1))


func test_a_door_is_a_clue_when_a_stranger_has_left_it_open():
	var door: Door = DOOR.instantiate()
	door.position.z = -3
	door.close_after = 0
	door.starts_open = true
	add_child(door)
	var clue: NpcClue3D = add_to(door, NpcClue3D.new())
	for opener in [npc, player]:
		await seconds(1)
		assert_eq(noticed, [])
		door.close()
		await seconds(1)
		door.open(opener)
	await seconds(1)
	assert_eq(noticed, [["door", 1.0]])
	assert_near(key("clue_position"), Vector3(0, 0, -4.2), 0.01, "beyond it")
	clue.gets_put_right = true
	npc.position.z = -1
	await finish_clue()
	assert_false(door.is_open() or clue.is_active())


func test_a_light_put_out_works_less_each_time_and_again_after_a_rest():
	player.add_child(LightMeter3D.new())
	sensor.recovery_time = 20
	var lamp := add_lamp(Vector3(0, 3, -9))
	lamp.add_child(NpcClue3D.new())
	for rest in [1, 1, 1, 1, 80]:
		lamp.show()
		await seconds(rest)
		var before := noticed.size()
		lamp.hide()
		await seconds(1)
		assert_eq(key("has_clue"), noticed.size() > before)
		await finish_clue()
	assert_eq(noticed.map(func(it): return it[1]), [1.0, 0.5, 0.25, 1.0])
	assert_near(key("clue_position"), Vector3(0, 0, -9), 0.01, "the floor under it")


func test_the_fourth_bottle_is_not_heard_but_a_footstep_still_is():
	for throw in 4:
		var bottle := drop_bottle(Vector3(throw, 0, 5))
		assert_eq(await until(func(): return key("heard_noise"), 1.5), throw < 3)
		await seconds(3)
		bottle.free()
	assert_eq(noticed.map(func(it): return it[1]), [1.0, 0.5, 0.25])
	assert_eq(sensor.get_interest("noise"), 0.0)
	HearingSensor3D.make_noise(player, 12)
	assert_true(key("heard_noise"))


func test_a_late_knock_is_the_same_trick_and_bottles_at_one_spot_are_one_visit():
	var bottle := drop_bottle(Vector3(0, 0, 5))
	await seconds(6)
	HearingSensor3D.make_noise(bottle, 9)
	assert_eq(noticed, [["noise", 1.0]])
	for x in [0.5, 1.0]:
		drop_bottle(Vector3(x, 0, 5))
		await seconds(2)
	assert_eq([noticed.size(), key("clue_interest")], [3, 0.25])
	await finish_clue()
	assert_false(key("has_clue"))


func test_a_beam_gives_away_a_holder_who_is_out_of_sight():
	add_lamp(Vector3(40, 2, 40))
	add_box(Vector3(0, 2, -4), Vector3(20, 4, 0.2))
	player.position = Vector3(3, 0, 4)
	player.add_child(LightMeter3D.new())
	var torch := add_lamp(Vector3.UP * 1.5, SpotLight3D.new(), player)
	torch.spot_range = 16
	torch.spot_angle = 20
	player.rotation.y = PI
	await seconds(1)
	assert_eq(noticed, [])
	player.rotation.y = 0
	night.environment.ambient_light_energy = 1
	await seconds(1)
	assert_eq(noticed, [], "daylight drowns it")
	night.environment.ambient_light_energy = 0.025
	await seconds(2)
	assert_eq(noticed, [["beam", 1.0]])
	assert_near(key("clue_position"), player.position, 0.01)
	assert_false(sight.can_see(player))


func test_a_target_in_sight_ends_every_clue():
	drop_bottle(Vector3(0, 0, 5))
	assert_true(await until(func(): return key("has_clue"), 2))
	player.position.z = -4
	assert_true(await until(func(): return not key("has_clue"), 1.5))


func test_a_save_keeps_what_he_has_noticed_and_is_tired_of():
	add_corpse(Vector3(0, 0, -8)).take_damage(10)
	var bottle := drop_bottle(Vector3(0, 0, 5))
	await seconds(2)
	await finish_clue()
	var saved := BehaviourServer.save_state(self)
	bottle.free()
	drop_bottle(Vector3(2, 0, 5))
	await seconds(2)
	await finish_clue()
	noticed.clear()
	tree.blackboard.set_value("clue_kind", "")
	assert_eq(BehaviourServer.load_state(self, saved), OK)
	await seconds(2)
	assert_eq([key("has_clue"), key("clue_kind"), noticed], [true, "noise", []])
	assert_eq(sensor.get_interest("noise"), 0.5)


func test_the_overlay_shows_the_light_and_the_clues():
	player.add_child(LightMeter3D.new())
	add_corpse(Vector3(0, 0, -8)).take_damage(10)
	var overlay: HuntOverlay3D = add_to(self, HuntOverlay3D.new())
	await seconds(1)
	var texts := overlay.get_child(0, true).get_children().map(func(label): return label.text)
	assert_true("body 100%" in texts and "light 100%" in texts, str(texts))


func test_a_body_starts_a_search_and_a_bottle_only_suspicion():
	var memory: NpcMemory = add_to(npc, NpcMemory.new())
	drop_bottle(Vector3(0, 0, 5))
	await seconds(1)
	assert_eq([memory.get_alert_level(), key("lead_sense")], ["suspicious", "clue"])
	add_corpse(Vector3(0, 0, -8)).take_damage(10)
	await seconds(1)
	assert_eq(memory.get_alert_level(), "searching")
