@tool
extends RefCounted
## A list of commands, offered as menus and as shortcuts that the editor's settings can change.

const Widgets := preload("widgets.gd")

const SETTINGS_FOLDER := "prowl/"

var _commands: Array[Dictionary] = []


## [param is_enabled] gives whether it can be done now. [param keys] may be 0.
func add(text: String, icon: StringName, keys: int, act: Callable, is_enabled: Callable) -> void:
	var key := InputEventKey.new()
	key.keycode = (keys & KEY_CODE_MASK) as Key
	key.shift_pressed = keys & KEY_MASK_SHIFT != 0
	key.alt_pressed = keys & KEY_MASK_ALT != 0
	key.command_or_control_autoremap = keys & KEY_MASK_CTRL != 0
	var shortcut := Shortcut.new()
	shortcut.resource_name = text.trim_suffix("...")
	shortcut.events = [key] if keys else []
	var setting := SETTINGS_FOLDER + shortcut.resource_name.replace(",", "").to_snake_case()
	EditorInterface.get_editor_settings().add_shortcut(setting, shortcut)
	_commands.append({"text": text, "icon": icon, "setting": setting, "act": act, "if": is_enabled})


func add_separator() -> void:
	_commands.append({})


func fill_on_popup(menu: PopupMenu) -> void:
	menu.about_to_popup.connect(_fill.bind(menu))
	menu.id_pressed.connect(_run)


## Gives whether the key is one of the shortcuts, even of a command that cannot be done now.
func run_shortcut(event: InputEvent) -> bool:
	if event is not InputEventKey or not event.is_pressed():
		return false
	for id in _commands.size():
		if _commands[id] and _shortcut(id).matches_event(event):
			_run(id)
			return true
	return false


func _shortcut(id: int) -> Shortcut:
	return EditorInterface.get_editor_settings().get_shortcut(_commands[id].setting)


func _fill(menu: PopupMenu) -> void:
	menu.clear()
	for id in _commands.size():
		var command := _commands[id]
		if command.is_empty():
			menu.add_separator()
			continue
		menu.add_icon_item(Widgets.icon(command.icon) if command.icon else null, command.text, id)
		menu.set_item_shortcut(id, _shortcut(id))
		menu.set_item_disabled(id, not command["if"].call())
	menu.reset_size()


func _run(id: int) -> void:
	if _commands[id]["if"].call():
		_commands[id].act.call()
