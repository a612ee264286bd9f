extends Node3D
## A horde in a walled field, whose navmesh is baked when the scene starts.
##
## The monsters need no code: see the Crowd and Pack nodes. This script only wires up the panel.

@onready var _crowd: NpcCrowd3D = %Crowd


func _ready() -> void:
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"pause"):
		get_tree().change_scene_to_file(ProjectSettings.get_setting("application/run/main_scene"))


func _on_panel_count_chosen(count: int) -> void:
	_crowd.count = count
