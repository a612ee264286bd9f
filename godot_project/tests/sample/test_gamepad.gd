extends EngineTest
## The controls that docs/sample.md lists, by a gamepad's own events.

var main: Main


func before_each() -> void:
	main = load("res://game/main.tscn").instantiate()
	main.save_file = SaveFile.new("user://test.save")
	add_child(main)
	await frames(2)


func after_each() -> void:
	ControlHints._using_pad = false
	main.queue_free()
	await Silence.wait_for_mixer(get_tree())


func test_a_gamepad_starts_plays_and_pauses_the_game() -> void:
	await _press(JOY_BUTTON_A)
	var game: Game = main.get_node("Game")
	var player := game.player
	assert_eq(ControlHints.button_for(&"reload"), "X")

	var start := player.transform
	await _tilt(JOY_AXIS_LEFT_Y, -1, 0.4)
	assert_true((start.affine_inverse() * player.position).z < -0.5, "up walks forwards")
	await _tilt(JOY_AXIS_RIGHT_X, 1, 0.2)
	assert_true(player.basis.z.dot(start.basis.x) < -0.5, "right turns right")
	await _tilt(JOY_AXIS_RIGHT_Y, -1, 0.2)
	assert_true(player.head.rotation.x > 0.5, "up looks up")

	await _press(JOY_BUTTON_B)
	assert_true(player.crouching)
	await _tilt(JOY_AXIS_TRIGGER_LEFT, 1, 0.1)
	assert_false(player.crouching, "a sprint stands him up")
	var was_lit := player.flashlight.visible
	await _press(JOY_BUTTON_RIGHT_SHOULDER)
	assert_ne(player.flashlight.visible, was_lit)
	player.health = 10
	player.inventory.add(Inventory.Item.DRESSING, 1)
	await _press(JOY_BUTTON_Y)
	assert_eq(player.health, 60)
	await _press(JOY_BUTTON_BACK)
	assert_true(game.get_node("MindView/Overlay").visible)

	var rounds := player.pistol.rounds
	await _tilt(JOY_AXIS_TRIGGER_RIGHT, 1, 1)
	assert_eq(player.pistol.rounds, rounds - 1, "one shot for one pull")
	player.inventory.add(Inventory.Item.CARTRIDGE, 1)
	await _press(JOY_BUTTON_X)
	assert_true(await until(func(): return player.pistol.rounds == rounds, 4))

	await _press(JOY_BUTTON_START)
	assert_true(get_tree().paused)
	await _press(JOY_BUTTON_B)
	assert_false(get_tree().paused or player.crouching, "B only leaves the menu")


func test_a_gamepad_works_the_menus_and_the_spectator() -> void:
	await _press(JOY_BUTTON_DPAD_DOWN)
	assert_eq(get_viewport().gui_get_focus_owner().name, "Spectate")
	await _press(JOY_BUTTON_A)
	await _press(JOY_BUTTON_LEFT_SHOULDER)
	assert_eq(get_viewport().get_camera_3d().name, "Behind")


func _press(button: JoyButton) -> void:
	for is_down in [true, false]:
		var event := InputEventJoypadButton.new()
		event.button_index = button
		event.pressed = is_down
		Input.parse_input_event(event)
		await frames(4)


func _tilt(axis: JoyAxis, value: float, duration: float) -> void:
	for share in [1, 0]:
		var event := InputEventJoypadMotion.new()
		event.axis = axis
		event.axis_value = value * share
		Input.parse_input_event(event)
		await seconds(duration if share else 0.1)
