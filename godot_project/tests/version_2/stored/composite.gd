extends BehaviourComposite

@export var first := 0


func _next(_child: int, result: Status) -> int:
	return first if result == RUNNING else result
