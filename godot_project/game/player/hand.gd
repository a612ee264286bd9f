class_name Hand
extends RayCast3D
## Works the door or the [Usable] that the player is looking at.

## Metres at which an opening door is just heard.
const DOOR_NOISE := 5.0

## A Door, a Usable or null.
var target: Node3D

@onready var _player: Player = owner


func _physics_process(delta: float) -> void:
	target = _find_target()
	if target is Usable and Input.is_action_pressed(&"use"):
		(target as Usable).hold(_player, delta)
	if not Input.is_action_just_pressed(&"use"):
		return
	if target is Usable:
		(target as Usable).use(_player)
	elif target is Door:
		_use(target as Door)


## What using the target would do, or "" if there is none.
func prompt() -> String:
	if target is Usable:
		return (target as Usable).prompt(_player)
	var door := target as Door
	if door == null:
		return ""
	if door.locked:
		return "Unlock" if _player.is_in_group(door.key_group) else "Locked"
	return "Shut" if door.is_open() else "Open"


func _find_target() -> Node3D:
	if _player.locker:
		return _player.locker
	var hit := get_collider() as Node3D
	if hit == null or hit is Usable:
		return hit
	return hit.get_parent() as Door


func _use(door: Door) -> void:
	if door.is_open():
		door.close()
	elif door.open(_player) and not _player.crouching:
		HearingSensor3D.make_noise(_player, DOOR_NOISE)
