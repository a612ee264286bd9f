class_name Game
extends Node3D
## Puts the player and Mr. X in the house, and starts again when the player dies.

@onready var rooms: RoomGraph = $HarrowHouse/RoomGraph


func _ready() -> void:
	$Player.inventory.add(Inventory.Item.CARTRIDGE, 21)
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"pause"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	elif event.is_action_pressed(&"fire"):
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func _on_player_died() -> void:
	get_tree().reload_current_scene.call_deferred()
