class_name Arm
extends Node3D
## Throws a bottle the way that the player looks.

const BOTTLE := preload("res://game/things/thrown_bottle.tscn")
## Metres a second, ahead and upwards.
const THROW := Vector3(0.0, 2.0, -13.0)

@onready var _player: Player = owner


func _physics_process(_delta: float) -> void:
	if not Input.is_action_just_pressed(&"throw") or _player.locker:
		return
	if _player.inventory.take(Inventory.Item.BOTTLE) > 0:
		var bottle: RigidBody3D = BOTTLE.instantiate()
		bottle.transform = global_transform
		bottle.linear_velocity = global_basis * THROW
		bottle.angular_velocity = global_basis.x * -12.0
		_player.add_sibling(bottle, true)
