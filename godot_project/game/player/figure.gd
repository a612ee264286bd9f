extends Node3D
## The player as a spectator sees them.

@onready var _player: Player = owner


func _process(_delta: float) -> void:
	var pace := minf(_player.get_real_velocity().length() / 4.0, 1.0)
	$LeftLeg.rotation.x = sin(_player.stride * PI) * 0.7 * pace
	$RightLeg.rotation.x = -$LeftLeg.rotation.x
