class_name WayOut
extends Node
## The front door. The generator powers three winches, each of which draws a bolt. With the last
## one drawn, Mr. X gives up his search and guards the door, whose bar has still to be raised.

@export var generator: Generator
@export var winches: Array[Crank] = []
@export var bar: Crank
@export var door: Door


func _ready() -> void:
	door.locked = true
	bar.finished.connect(door.set_locked.bind(false))


func _physics_process(_delta: float) -> void:
	for winch in winches:
		winch.is_ready = generator.is_done()
	bar.is_ready = is_guarded()


func is_guarded() -> bool:
	return winches_left().is_empty()


func winches_left() -> Array[Crank]:
	return winches.filter(func(winch: Crank) -> bool: return not winch.is_done())
