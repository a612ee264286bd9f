extends BehaviourAction
## Makes the agent's body hop.

## In metres.
@export var height := 1.0

var _tween: Tween
var _body: Node3D = agent.get_node("Body")
var _rest := _body.position.y


func _tick(_delta: float) -> Status:
	_tween = agent.create_tween().set_trans(Tween.TRANS_QUAD)
	_tween.tween_property(_body, "position:y", _rest + height, 0.6).set_ease(Tween.EASE_OUT)
	_tween.tween_property(_body, "position:y", _rest, 0.6).set_ease(Tween.EASE_IN)
	await _tween.finished
	return SUCCESS


func _exit(reason: Status) -> void:
	if reason == ABORTED:
		_tween.kill()
		_body.position.y = _rest
