class_name LockIn
extends Node
## The generator's roar seals the boiler room and brings Mr. X, who has a key. The room is floodlit
## and he walks all round it, so that only its locker will do.

signal changed

@export var generator: Generator
@export var player: Player
@export var rooms: RoomGraph
@export var room: Room3D
@export var door: Door
## Where he stands to hammer on the door, and the round that he walks inside.
@export var doorstep: Marker3D
@export var route: Node3D

var is_active := false


func _ready() -> void:
	generator.finished.connect(_begin)


func _physics_process(_delta: float) -> void:
	if is_active and rooms.get_room_at(player.global_position) != room:
		generator.stall()
		end()


func end() -> void:
	is_active = false
	door.locked = false
	changed.emit()


func save_state() -> Dictionary:
	return {"is_active": is_active}


func load_state(state: Dictionary) -> Error:
	is_active = state.is_active
	if is_active:
		door.key_group = &"stalker"
	return OK


func _begin() -> void:
	is_active = true
	door.key_group = &"stalker"
	door.locked = true
	changed.emit()
