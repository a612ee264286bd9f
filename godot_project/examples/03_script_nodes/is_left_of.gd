extends BehaviourCondition
## Whether the agent is left of a line.

## In metres.
@export var x := 0.0


func _check() -> bool:
	return (agent as Node3D).global_position.x < x
