extends BehaviourAction
## A wait that counts down in GDScript, on every tick.

@export var duration := 0.0

var _left := INF


func _enter() -> void:
	_left = INF


func _tick(delta: float) -> int:
	_left = duration if _left == INF else _left - delta
	return RUNNING if _left > 0.0 else SUCCESS
