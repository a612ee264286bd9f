class_name Checkpoint
extends Node
## Keeps the game in memory at the first quiet moment after each new objective, to go back to
## after a death. It never touches the ledger's save.

## Metres by the doors beyond which he leaves a moment quiet.
const QUIET_DISTANCE := 18.0
const FRAMES_BETWEEN_LOOKS := 30

## As from [method Game.capture], or empty.
var state := {}

var _is_due := false

@onready var _game: Game = get_parent()


func _physics_process(_delta: float) -> void:
	if _is_due and Engine.get_physics_frames() % FRAMES_BETWEEN_LOOKS == 0 and _is_quiet():
		_is_due = false
		state = _game.capture().duplicate(true)


func _is_quiet() -> bool:
	if _game.lock_in.is_active or _game.way_out.guarded_winch():
		return false
	var way := HearingSensor3D.trace_sound(_game.mr_x, _game.player.global_position)
	return way.get("distance", INF) > QUIET_DISTANCE


func _on_objective_changed() -> void:
	_is_due = true
