extends EngineTest
## The menus, from the main scene down.

var main: Main


func before_each() -> void:
	main = load("res://game/main.tscn").instantiate()
	main.save_file = SaveFile.new("user://test.save")
	add_child(main)
	await frames(2)


func after_each() -> void:
	DirAccess.remove_absolute(main.save_file.path)
	DirAccess.remove_absolute(Settings.PATH)
	Settings.classic_hunt = false
	Settings.sensitivity = 1.0
	main.queue_free()
	await Silence.wait_for_mixer(get_tree())


func test_the_title_leads_to_the_horde_and_every_example() -> void:
	var chosen := []
	var title: Title = main.get_node("Title")
	title.scene_chosen.disconnect(main._change_scene)
	title.scene_chosen.connect(func(path): chosen.append(path))
	for button in [title.get_node("%Horde")] + title.get_node("%ExamplePage").get_children():
		button.pressed.emit()
	var examples := Array(DirAccess.get_directories_at(Title.EXAMPLES))
	assert_eq(chosen.size(), 1 + examples.filter(func(folder): return int(folder) > 0).size())
	for path in chosen:
		assert_true(ResourceLoader.exists(path), path)


func test_a_damaged_save_gives_a_message() -> void:
	FileAccess.open(main.save_file.path, FileAccess.WRITE).store_string("not a save")
	main.show_title()
	await _choose("Title", "%Continue")
	assert_true("damaged" in main.get_node("Title").get_node("%Notice").text)


func test_a_save_from_another_house_gives_a_message() -> void:
	main.save_file.write({"seconds": 1.0, "classic_hunt": false, "parts": {}})
	assert_eq(await main.continue_game(), null)
	assert_true("does not fit" in main.get_node("Title").get_node("%Notice").text)


func test_pause_stops_the_hunt_and_settings_apply_at_once() -> void:
	await _choose("Title", "%NewGame")
	var game: Game = main.get_node("Game")
	game.entrance.let_loose()
	assert_true(await until(func(): return game.mr_x.position.x > 17.9, 20), "in the doorway")
	await _press(&"pause")
	var paused_at := game.mr_x.position
	var page := game.menu.get_node("%SettingsPage")
	await _choose("Game/GameMenu", "%Settings")
	page.get_node("%Sensitivity").value = 2.0
	await _press(&"pause")
	await frames(30)
	assert_eq(game.mr_x.position, paused_at)
	assert_eq(game.player.head.sensitivity, 2.0)
	Settings.sensitivity = 1.0
	Settings.read()
	assert_eq(Settings.sensitivity, 2.0, "it was stored")
	await _press(&"pause")
	assert_true(await until(func(): return game.mr_x.position.x > 19.0, 3), "he goes on")


func test_leaving_the_window_pauses_a_player_but_not_a_bot() -> void:
	main.new_game()
	main.propagate_notification(NOTIFICATION_APPLICATION_FOCUS_OUT)
	assert_true(get_tree().paused)
	main.spectate()
	main.propagate_notification(NOTIFICATION_APPLICATION_FOCUS_OUT)
	assert_false(get_tree().paused)


func test_a_setting_picks_the_classic_hunt_and_a_save_remembers_it() -> void:
	assert_eq(main.new_game().get_node("MrX/BehaviourTree").behaviour, Game.HONEST_HUNT)
	await frames(2)
	Settings.classic_hunt = true
	var game := main.new_game()
	game.entrance.let_loose()
	await seconds(2.0)
	main.save_file.write(game.capture())
	Settings.classic_hunt = false
	game = await main.continue_game()
	assert_eq(game.get_node("MrX/BehaviourTree").behaviour, Game.CLASSIC_HUNT)


func test_senseless_settings_are_ignored_or_limited() -> void:
	var text := '[settings]\nversion=1\nvolume="loud"\nsensitivity=99\nbrightness=nan\n'
	FileAccess.open(Settings.PATH, FileAccess.WRITE).store_string(text)
	Settings.read()
	assert_eq([Settings.volume, Settings.sensitivity, Settings.brightness], [0.8, 3.0, 1.0])


func test_death_offers_a_fresh_start() -> void:
	var game := main.new_game()
	game.player.take_damage(100.0)
	assert_eq(game.menu.get_node("%Heading").text, "You died")
	await _press(&"ui_accept")
	assert_eq(main.get_node("Game"), game, "a stray press chooses nothing")
	await _press(&"pause")
	assert_true(get_tree().paused, "there is no resuming")
	await _choose("Game/GameMenu", "%Restart")
	assert_eq(main.get_node("Game").player.health, 100.0)
	assert_false(get_tree().paused)


func test_trying_again_goes_back_to_the_last_quiet_objective_and_leaves_the_save() -> void:
	var game := main.new_game()
	game.get_node("Things/StudyKey").use(game.player)
	await seconds(1.0)
	game.player.position = Vector3(19.5, 3.6, 18.5)
	game.get_node("Things/BoilerKey").use(game.player)
	await seconds(1.0)
	game.player.take_damage(100.0)
	assert_true(game.menu.get_node("%Retry").visible)
	await _choose("Game/GameMenu", "%Retry")
	game = main.get_node("Game")
	assert_true(await until(func(): return game.player.inventory.has(Inventory.Item.STUDY_KEY)))
	assert_false(game.player.inventory.has(Inventory.Item.BOILER_KEY), "he was next door")
	assert_eq([game.player.health, main.save_file.exists()], [100.0, false])


func test_the_spectator_follows_mr_x_while_a_bot_plays() -> void:
	await _choose("Title", "%Spectate")
	var game: Game = main.get_node("Game")
	var starts := [game.player.position, game.mr_x.position]
	await seconds(8.0)
	assert_true(game.player.position.distance_to(starts[0]) > 2.0)
	assert_true(game.mr_x.position.distance_to(starts[1]) > 2.0)
	assert_true(get_viewport().get_camera_3d().is_position_in_frustum(game.mr_x.position))
	assert_true(game.get_node("MindView/Overlay").show_beliefs)
	var monitor: BehaviourMonitor = game.get_node("MindView/Monitor")
	assert_true(monitor.visible and monitor.agent == game.mr_x)
	await _press(&"show_mind")
	assert_false(monitor.visible)
	await _press(&"change_view")
	assert_true(
		get_viewport().get_camera_3d().global_position.distance_to(game.mr_x.position) < 5.0
	)


func _choose(screen: String, button: String) -> void:
	main.get_node(screen).get_node(button).pressed.emit()
	await frames(3)


func _press(action: StringName) -> void:
	for pressed in [true, false]:
		var event := InputEventAction.new()
		event.action = action
		event.pressed = pressed
		Input.parse_input_event(event)
		await frames(2)
