extends "prowl.gd"
## The same, written through each tree's Blackboard node.

var _boards: Array[Blackboard] = []


func spawn(host: Node, count: int) -> void:
	super(host, count)
	for brain in _trees:
		_boards.append(brain.blackboard)


func write(agent: int, key: StringName, value: Variant) -> void:
	_boards[agent].set_value(key, value)
