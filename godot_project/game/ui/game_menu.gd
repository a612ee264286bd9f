class_name GameMenu
extends CanvasLayer
## The pause, death and victory screens. The game is paused behind all three.

signal restart_chosen
signal retry_chosen
signal load_chosen
signal title_chosen
signal settings_changed

var save_file: SaveFile
var has_ended := false

var _mouse_mode_in_play := Input.MOUSE_MODE_CAPTURED


func _ready() -> void:
	%Resume.pressed.connect(_resume)
	%Retry.pressed.connect(retry_chosen.emit)
	%Load.pressed.connect(load_chosen.emit)
	%Restart.pressed.connect(restart_chosen.emit)
	%Title.pressed.connect(title_chosen.emit)
	%Settings.pressed.connect(_turn_to.bind(%SettingsPage))
	%SettingsPage.closed.connect(_turn_to.bind(%FrontPage))
	%SettingsPage.changed.connect(settings_changed.emit)


func _unhandled_input(event: InputEvent) -> void:
	var backs_out := visible and event.is_action_pressed(&"ui_cancel")
	if has_ended or not (backs_out or event.is_action_pressed(&"pause")):
		return
	get_viewport().set_input_as_handled()
	if not visible:
		_pause()
	elif %SettingsPage.visible:
		_turn_to(%FrontPage)
	else:
		_resume()


func _notification(what: int) -> void:
	if what != NOTIFICATION_APPLICATION_FOCUS_OUT or visible:
		return
	# A bot plays on without the keyboard.
	if not owner.get_children().any(func(node: Node) -> bool: return node is PlayerBot):
		_pause()


func show_ending(won: bool, seconds: float, can_retry: bool) -> void:
	has_ended = true
	%Retry.visible = can_retry
	for control: Control in [%Resume, %Settings, %Hints]:
		control.hide()
	var time := "%d:%02d" % [floori(seconds / 60.0), fmod(seconds, 60.0)]
	if won:
		_open("You got out", "Behind you, the steps stop at the door. Your time: %s." % time)
		$VictorySound.play()
	else:
		_open("You died", "Harrow House keeps another guest. You lasted %s." % time)
		$DeathSound.play()
	%Shade.color = Color(0.03, 0.06, 0.11, 0.7) if won else Color(0.16, 0.0, 0.0, 0.72)
	$Screen.modulate.a = 0.0
	# A button still being hammered in the game must not choose from the menu.
	get_viewport().gui_release_focus()
	var fade := create_tween()
	fade.tween_property($Screen, "modulate:a", 1.0, 1.5)
	fade.tween_callback(_turn_to.bind(%FrontPage))


func _pause() -> void:
	_open("Paused", (owner as Game).objective())


func _open(heading: String, caption: String) -> void:
	%Heading.text = heading
	%Caption.text = caption
	%Load.visible = save_file.exists()
	get_tree().paused = true
	_mouse_mode_in_play = Input.mouse_mode
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	show()
	_turn_to(%FrontPage)


func _resume() -> void:
	hide()
	Input.mouse_mode = _mouse_mode_in_play
	# Let the press that closed the menu pass, or the player would act on it too.
	await get_tree().physics_frame
	await get_tree().physics_frame
	get_tree().paused = visible


func _turn_to(page: Control) -> void:
	%FrontPage.visible = page == %FrontPage
	%SettingsPage.visible = page == %SettingsPage
	page.find_next_valid_focus().grab_focus()
