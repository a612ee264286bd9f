extends EngineTest
## The player in the house, worked through the input map.

var level: Node3D
var player: Player


func before_each() -> void:
	level = load("res://game/level/harrow_house.tscn").instantiate()
	add_child(level)
	player = load("res://game/player/player.tscn").instantiate()
	player.position = Vector3(6.5, 0, 9.5)
	player.rotation_degrees.y = -90
	add_child(player)
	await frames(5)


func after_each() -> void:
	for action in PlayerBot.ACTIONS:
		Input.action_release(action)
	player.queue_free()
	await Silence.wait_for_mixer(get_tree())


func test_each_gait_has_its_own_speed_and_noise() -> void:
	var near := _listener_at(Vector3(9.5, 0, 10.5))
	var far := _listener_at(Vector3(18, 0, 10.5))
	await _tap(&"crouch")
	Input.action_press(&"move_forward")
	await seconds(1.0)
	assert_near(player.velocity.length(), 1.3, 0.05)
	assert_eq([near.size(), far.size()], [0, 0], "nobody hears a crouch")
	assert_true(player.head.position.y < 1.0)
	await _tap(&"crouch")
	await seconds(1.0)
	assert_near(player.velocity.length(), 2.5, 0.05)
	assert_true(near.size() > 0 and far.is_empty(), "a walk is heard only nearby")
	Input.action_press(&"sprint")
	await seconds(0.5)
	assert_near(player.velocity.length(), 5.0, 0.05)
	assert_false(far.is_empty(), "a sprint is heard from afar")


func test_the_flashlight_and_crouching_change_visibility() -> void:
	var lit := player.visibility
	await _tap(&"flashlight")
	var dark := player.visibility
	await _tap(&"crouch")
	assert_true(lit > dark and dark > player.visibility)


func test_a_locked_door_opens_only_with_its_key() -> void:
	var door: Door = level.get_node("%BoilerDoor")
	player.position.x = door.position.x
	player.rotation.y = 0
	await frames(3)
	assert_eq(player.hand.prompt(), "Locked")
	await _tap(&"use")
	await seconds(1.0)
	assert_false(door.is_open())
	player.inventory.add(Inventory.Item.BOILER_KEY)
	assert_eq(player.hand.prompt(), "Unlock")
	await _tap(&"use")
	await seconds(1.0)
	assert_true(door.is_open())


func test_shots_are_heard_and_five_stun_mr_x() -> void:
	var heard := _listener_at(Vector3(26, 0, 10.5))
	var mr_x: Node3D = load("res://game/mr_x/mr_x.tscn").instantiate()
	mr_x.position = Vector3(24, 0, 9.5)
	add_child(mr_x)
	var stuns := []
	mr_x.get_node("Vitals").stunned.connect(func(): stuns.append(player.pistol.rounds))
	for shot in 5:
		var to_him := mr_x.position - player.position
		player.rotation.y = atan2(-to_him.x, -to_him.z)
		await _tap(&"fire")
		await seconds(Pistol.SHOT_SECONDS)
	assert_eq(heard.size(), 5)
	assert_eq(stuns.size(), 1)


func test_reloading_takes_time_and_only_what_there_is() -> void:
	player.pistol.rounds = 1
	player.inventory.add(Inventory.Item.CARTRIDGE, 4)
	await _tap(&"reload")
	await _tap(&"fire")
	assert_eq(player.pistol.rounds, 1, "no shot while reloading")
	await seconds(Pistol.RELOAD_SECONDS)
	assert_eq(player.pistol.rounds, 5)
	assert_eq(player.inventory.count(Inventory.Item.CARTRIDGE), 0)


func test_a_dressing_is_spent_only_on_a_wound() -> void:
	assert_eq(player.inventory.add(Inventory.Item.DRESSING, 9), 3, "pockets are small")
	await _tap(&"heal")
	player.take_damage(75.0)
	await _tap(&"heal")
	assert_eq(player.health, 75.0)
	assert_eq(player.inventory.count(Inventory.Item.DRESSING), 2)


func test_every_action_has_a_gamepad_binding_and_another() -> void:
	for action in PlayerBot.ACTIONS + ControlHints.ACTIONS.keys():
		var events := InputMap.action_get_events(action)
		var on_pad := events.filter(func(event): return event.get_class().contains("Joypad"))
		assert_true(on_pad.size() > 0 and events.size() > on_pad.size(), action)


func _tap(action: StringName) -> void:
	Input.action_press(action)
	await frames(2)
	Input.action_release(action)
	await frames(1)


## Returns a list that grows with each noise that the player is heard to make.
func _listener_at(place: Vector3) -> Array:
	var noises := []
	var npc := Node3D.new()
	npc.position = place
	var hearing := HearingSensor3D.new()
	npc.add_child(Blackboard.new())
	npc.add_child(hearing)
	add_child(npc)
	hearing.noise_heard.connect(func(at, _loudness, _source, _doorway): noises.append(at))
	return noises
