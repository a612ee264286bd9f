class_name Title
extends Node3D
## The title menu, with Mr. X waiting down the corridor behind it.

signal new_game_chosen
signal continue_chosen
signal spectate_chosen
signal scene_chosen(path: String)
signal quit_chosen

const HORDE := "res://horde/horde.tscn"
const EXAMPLES := "res://examples"

var can_continue := false
## Shown under the menu: why a save would not load.
var notice := ""


func _ready() -> void:
	%Notice.text = notice
	%Continue.visible = can_continue
	%Continue.pressed.connect(continue_chosen.emit)
	%NewGame.pressed.connect(new_game_chosen.emit)
	%Spectate.pressed.connect(spectate_chosen.emit)
	%Horde.pressed.connect(scene_chosen.emit.bind(HORDE))
	%Examples.pressed.connect(_turn_to.bind(%ExamplePage))
	%Settings.pressed.connect(_turn_to.bind(%SettingsPage))
	%Quit.pressed.connect(quit_chosen.emit)
	%Back.pressed.connect(_turn_to.bind(%FrontPage))
	%SettingsPage.closed.connect(_turn_to.bind(%FrontPage))
	%SettingsPage.changed.connect(_apply_brightness)
	for path in find_examples(EXAMPLES):
		_list_example(path)
	%ExamplePage.move_child(%Back, -1)
	$MrX/AnimationPlayer.play(&"idle")
	_apply_brightness()
	_turn_to(%FrontPage)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel"):
		_turn_to(%FrontPage)


## Scenes named like 01_patrol.tscn, or held in a folder named like that.
static func find_examples(folder: String) -> PackedStringArray:
	var found: PackedStringArray = []
	for entry in ResourceLoader.list_directory(folder):
		if not entry.left(2).is_valid_int():
			continue
		var path := folder.path_join(entry)
		if entry.ends_with("/"):
			path += entry.trim_suffix("/").substr(3) + ".tscn"
		if path.ends_with(".tscn") and ResourceLoader.exists(path):
			found.append(path)
	found.sort()
	return found


func _list_example(path: String) -> void:
	var button := Button.new()
	button.text = path.trim_prefix(EXAMPLES + "/").get_slice("/", 0).get_basename().capitalize()
	button.text = button.text.replace("2d", "2D")
	button.alignment = HORIZONTAL_ALIGNMENT_LEFT
	button.add_theme_font_size_override(&"font_size", 18)
	button.pressed.connect(scene_chosen.emit.bind(path))
	%ExamplePage.add_child(button)


func _apply_brightness() -> void:
	$HarrowHouse/Night.environment.tonemap_exposure = Settings.brightness


func _turn_to(page: Control) -> void:
	for other: Control in [%FrontPage, %ExamplePage, %SettingsPage]:
		other.visible = other == page
	page.find_next_valid_focus().grab_focus()
