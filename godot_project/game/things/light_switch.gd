class_name LightSwitch
extends Usable
## Works all the lights of a room. Mr. X works it too, by its UsablePlace3D.

@export var room: Room3D

var is_on := true

@onready var place: UsablePlace3D = $Place


func prompt(_player: Player) -> String:
	return "Put out the lights" if is_on else "Turn on the lights"


func use(_player: Player) -> void:
	_turn(not is_on)
	$Sound.play()


func save_state() -> Dictionary:
	return {"is_on": is_on}


func load_state(state: Dictionary) -> Error:
	if is_on != state.is_on:
		_turn(state.is_on)
	return OK


func _turn(on: bool) -> void:
	is_on = on
	$Lever.rotation.x = 0.5 if on else PI - 0.5
	for light: Light3D in room.find_children("*", "Light3D", true, false):
		light.visible = on


func _on_place_used(_by: Node) -> void:
	_turn(true)
	$Sound.play()
