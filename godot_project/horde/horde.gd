extends Node3D
## A horde breaks into a fort in a walled field, whose navmesh is baked when the scene starts.
##
## The monsters need no code: see the Crowd and Pack nodes. This script wires up the panel, and
## keeps newcomers outside.

const Fort := preload("fort.gd")

## The last member who has been checked for being outside.
var _checked := 0

@onready var _crowd: NpcCrowd3D = %Crowd
@onready var _fort: Fort = $Fort


func _ready() -> void:
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func _physics_process(_delta: float) -> void:
	while _crowd.is_alive(_checked + 1):
		_checked += 1
		var feet := _crowd.get_member_position(_checked)
		if _fort.holds(feet):
			_crowd.teleport(_checked, feet + Vector3.FORWARD * 2 * Fort.END)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"pause"):
		get_tree().change_scene_to_file(ProjectSettings.get_setting("application/run/main_scene"))


func _on_panel_count_chosen(count: int) -> void:
	_crowd.count = count
