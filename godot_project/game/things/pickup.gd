class_name Pickup
extends Usable
## Something to pocket. What does not fit stays where it lies.

signal taken

@export var item := Inventory.Item.CARTRIDGE
@export_range(1, 21) var amount := 1
## Whether there are always more.
@export var is_endless := false

var _seconds := 0.0

@onready var _glint: Sprite3D = $Glint


func _process(delta: float) -> void:
	_seconds += delta
	_glint.modulate.a = 0.45 + 0.35 * sin(_seconds * 3.0)


func prompt(player: Player) -> String:
	var label := Inventory.NAMES[item].to_lower()
	return ("Take the " if player.inventory.has_room_for(item) else "No room for the ") + label


func use(player: Player) -> void:
	var added := player.inventory.add(item, amount)
	if added == 0:
		return
	if not is_endless:
		_leave(amount - added)
	$Sound.play()
	remarked.emit(Inventory.NAMES[item] + (" × %d" % added if added > 1 else ""))
	taken.emit()


func save_state() -> Dictionary:
	return {"amount": amount}


func load_state(state: Dictionary) -> Error:
	_leave(state.amount)
	return OK


func _leave(left: int) -> void:
	amount = left
	visible = left > 0
	$Shape.disabled = left == 0
