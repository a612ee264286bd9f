class_name ControlHints
extends Label
## Lists the controls as the input map has them, for whichever device was used last.

const ACTIONS: Dictionary[StringName, String] = {
	&"sprint": "Sprint",
	&"crouch": "Crouch",
	&"use": "Use",
	&"fire": "Fire",
	&"reload": "Reload",
	&"throw": "Throw",
	&"flashlight": "Torch",
	&"heal": "Heal",
	&"show_mind": "His mind",
	&"pause": "Pause",
}
const PAD_BUTTONS: Dictionary[int, String] = {
	JOY_BUTTON_A: "A",
	JOY_BUTTON_B: "B",
	JOY_BUTTON_X: "X",
	JOY_BUTTON_Y: "Y",
	JOY_BUTTON_BACK: "Back",
	JOY_BUTTON_START: "Start",
	JOY_BUTTON_LEFT_SHOULDER: "LB",
	JOY_BUTTON_RIGHT_SHOULDER: "RB",
}
const PAD_AXES: Dictionary[int, String] = {
	JOY_AXIS_TRIGGER_LEFT: "LT", JOY_AXIS_TRIGGER_RIGHT: "RT"
}

static var _using_pad := false

## Seconds before the list fades away; 0 keeps it.
@export var fade_after := 0.0


static func note_device(event: InputEvent) -> void:
	if event.is_pressed():
		_using_pad = event is InputEventJoypadButton or event is InputEventJoypadMotion


static func button_for(action: StringName) -> String:
	for event in InputMap.action_get_events(action):
		if _using_pad and event is InputEventJoypadButton:
			return PAD_BUTTONS.get(event.button_index, event.as_text())
		if _using_pad and event is InputEventJoypadMotion:
			return PAD_AXES.get(event.axis, event.as_text())
		if not _using_pad and event is InputEventKey:
			return OS.get_keycode_string(event.physical_keycode)
		if not _using_pad and event is InputEventMouseButton:
			return "Click" if event.button_index == MOUSE_BUTTON_LEFT else event.as_text()
	return "unbound"


static func buttons_for_moving() -> String:
	var moves: Array[StringName] = [&"move_forward", &"move_left", &"move_back", &"move_right"]
	return "Left stick" if _using_pad else "".join(moves.map(button_for))


func _ready() -> void:
	_refresh()
	visibility_changed.connect(_refresh)
	if fade_after > 0.0:
		create_tween().tween_property(self, "modulate:a", 0.0, 2.0).set_delay(fade_after)


func _input(event: InputEvent) -> void:
	if event.is_pressed():
		note_device(event)
		_refresh()


func _refresh() -> void:
	var hints: PackedStringArray = ["[%s] Move" % buttons_for_moving()]
	for action in ACTIONS:
		hints.append("[%s] %s" % [button_for(action), ACTIONS[action]])
	text = "     ".join(hints)
