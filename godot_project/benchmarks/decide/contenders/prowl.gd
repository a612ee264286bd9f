extends RefCounted
## Prowl through its public nodes, one BehaviourTree for each agent. Needs addons/prowl.

var scripted := false

var _trees: Array[BehaviourTree] = []


func spawn(host: Node, count: int) -> void:
	BehaviourServer.manual = true
	var tree: BehaviourTreeResource = load("res://%s.bt.ron" % ("script" if scripted else "decide"))
	for _i in count:
		var brain := BehaviourTree.new()
		brain.behaviour = tree
		host.add_child(brain)
		_trees.append(brain)


func write(agent: int, key: StringName, value: Variant) -> void:
	_trees[agent].set_value(key, value)


func write_all(key: StringName, values: PackedFloat64Array) -> void:
	BehaviourServer.set_values(_trees, key, values)


func tick(delta: float) -> void:
	BehaviourServer.step(delta)


func laps() -> int:
	var sum := 0
	for brain in _trees:
		sum += brain.get_value(&"laps")
	return sum
