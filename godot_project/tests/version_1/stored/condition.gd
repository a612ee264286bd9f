extends BehaviourCondition

@export var amount := 1


func _check() -> bool:
	return amount > 0
