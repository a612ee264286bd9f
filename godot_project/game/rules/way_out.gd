class_name WayOut
extends Node
## The front door. The generator powers one winch at a time: three draw its bolts, and the last
## raises its bar. Mr. X stands watch over whichever has its motor running.

signal changed

## Metres at which a bolt is just heard to crash back: all over the house.
const BOLT_NOISE := 150.0

@export var generator: Generator
@export var lock_in: LockIn
## In the order in which they get power.
@export var winches: Array[Winch] = []
@export var door: Door


func _ready() -> void:
	door.locked = true
	for winch in winches:
		winch.started.connect(changed.emit)
		winch.finished.connect(_on_winch_finished)


func _physics_process(_delta: float) -> void:
	var next := next_winch()
	for winch in winches:
		winch.has_power = winch == next


## The one that has power, or null.
func next_winch() -> Winch:
	if generator.is_done() and not lock_in.is_active and door.locked:
		for winch in winches:
			if not winch.is_done():
				return winch
	return null


## The one that he watches, or null.
func guarded_winch() -> Winch:
	var next := next_winch()
	return next if next and next.is_running else null


func _on_winch_finished() -> void:
	door.locked = not winches[-1].is_done()
	changed.emit()
	# It draws him away from a player who has just wound a winch under his nose.
	HearingSensor3D.make_noise_at(door, door.to_global(Vector3(0.0, 1.0, -1.0)), BOLT_NOISE)
