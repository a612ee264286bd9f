extends BehaviourAction

@export var amount := 1

var ticks := 0


func _tick(_delta: float) -> int:
	ticks += amount
	blackboard.set_value("script_ticks", ticks)
	return RUNNING
