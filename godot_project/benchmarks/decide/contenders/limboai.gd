extends RefCounted
## LimboAI at its cheapest: bare BTInstance objects, no BTPlayer nodes. Needs addons/limboai.

var scripted := false

var _instances: Array[BTInstance] = []
var _boards: Array[Blackboard] = []


func spawn(host: Node, count: int) -> void:
	var close := _guarded(&"distance", LimboUtility.CHECK_LESS_THAN, 2.0, _wait(0.5))
	var pursue := _with(BTDynamicSelector.new(), [close, _wait(0.25)])
	var lap := BTSetVar.new()
	lap.variable = &"laps"
	lap.operation = LimboUtility.OPERATION_ADDITION
	lap.value = _constant(1)
	var branches := [
		_guarded(&"stunned", LimboUtility.CHECK_EQUAL, true, _wait(3.0)),
		_guarded(&"health", LimboUtility.CHECK_LESS_THAN, 0.3, _wait(1.0)),
		_guarded(&"sees", LimboUtility.CHECK_EQUAL, true, pursue),
		_guarded(&"heard", LimboUtility.CHECK_EQUAL, true, _wait(2.0)),
		_with(BTSequence.new(), [_wait(1.5), lap]),
	]
	var tree := BehaviorTree.new()
	tree.set_root_task(_with(BTDynamicSelector.new(), branches))
	for _i in count:
		var board := Blackboard.new()
		board.populate_from_dict(
			{stunned = false, health = 1.0, sees = false, distance = 5.0, heard = false, laps = 0}
		)
		_boards.append(board)
		_instances.append(tree.instantiate(host, board, host, host))


func write(agent: int, key: StringName, value: Variant) -> void:
	_boards[agent].set_var(key, value)


func tick(delta: float) -> void:
	for instance in _instances:
		instance.update(delta)


func laps() -> int:
	return _boards.reduce(func(sum: int, b: Blackboard) -> int: return sum + b.get_var(&"laps"), 0)


func _with(parent: BTTask, children: Array) -> BTTask:
	for child: BTTask in children:
		parent.add_child(child)
	return parent


func _guarded(key: StringName, check_type: int, value: Variant, then: BTTask) -> BTTask:
	var check := BTCheckVar.new()
	check.variable = key
	check.check_type = check_type
	check.value = _constant(value)
	return _with(BTDynamicSequence.new(), [check, then])


func _wait(seconds: float) -> BTTask:
	var wait: BTTask = preload("limboai_wait.gd").new() if scripted else BTWait.new()
	wait.duration = seconds
	return wait


func _constant(value: Variant) -> BBVariant:
	var constant := BBVariant.new()
	constant.type = typeof(value)
	constant.saved_value = value
	return constant
