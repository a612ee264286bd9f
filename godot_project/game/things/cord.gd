class_name Cord
extends Usable
## Hangs from a lamp, and switches it. A lamp that is out is a clue, which Mr. X lights again.

const COLD_BULB := preload("res://game/level/materials/metal.tres")
const BULB_SURFACE := 1

@onready var _light: Light3D = $"../Light"
@onready var _lamp: MeshInstance3D = get_parent()
@onready var _glow := _lamp.get_surface_override_material(BULB_SURFACE)


func _ready() -> void:
	_light.visibility_changed.connect(_show_state)


func prompt(_player: Player) -> String:
	return "Put out the lamp" if _light.visible else "Light the lamp"


func use(_player: Player) -> void:
	_light.visible = not _light.visible
	$Sound.play()


func save_state() -> Dictionary:
	return {"is_lit": _light.visible}


func load_state(state: Dictionary) -> Error:
	_light.visible = state.is_lit
	return OK


func _show_state() -> void:
	_lamp.set_surface_override_material(BULB_SURFACE, _glow if _light.visible else COLD_BULB)
