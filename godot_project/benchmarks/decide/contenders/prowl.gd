extends RefCounted
## Prowl through its public nodes, one BehaviourTree for each agent. Needs addons/prowl.

var scripted := false

var _boards: Array[Blackboard] = []


func spawn(host: Node, count: int) -> void:
	BehaviourServer.manual = true
	var tree: BehaviourTreeResource = load("res://%s.bt.ron" % ("script" if scripted else "decide"))
	for _i in count:
		var brain := BehaviourTree.new()
		brain.behaviour = tree
		host.add_child(brain)
		_boards.append(brain.blackboard)


func write(agent: int, key: StringName, value: Variant) -> void:
	_boards[agent].set_value(key, value)


func tick(delta: float) -> void:
	BehaviourServer.step(delta)


func laps() -> int:
	var sum := 0
	for board in _boards:
		sum += board.get_value(&"laps")
	return sum
