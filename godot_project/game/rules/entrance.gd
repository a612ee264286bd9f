class_name Entrance
extends Node
## Mr. X waits in the cell until the key is taken. Then he hammers on its door, and comes
## out between the player and every way out of the archive.

signal burst_out

enum Phase { WAITING, HAMMERING, LOOSE }

const SECONDS_BETWEEN_BLOWS := 1.2
## He comes out after so many seconds even if nobody is there to see it.
const PATIENCE := 14.0

@export var mr_x: Stalker3D
@export var player: Player
@export var rooms: RoomGraph
@export var cell_door: Door
## He comes out when the player enters this room.
@export var archive: Room3D

var phase := Phase.WAITING

var _seconds_hammering := 0.0


func _ready() -> void:
	cell_door.locked = true
	mr_x.suspend()


func _physics_process(delta: float) -> void:
	if phase != Phase.HAMMERING:
		return
	if fmod(_seconds_hammering, SECONDS_BETWEEN_BLOWS) < delta:
		cell_door.banged.emit()
	_seconds_hammering += delta
	if _seconds_hammering > PATIENCE or rooms.get_room_at(player.global_position) == archive:
		let_loose()


func begin() -> void:
	if phase == Phase.WAITING:
		phase = Phase.HAMMERING


func let_loose() -> void:
	phase = Phase.LOOSE
	cell_door.locked = false
	cell_door.open(mr_x)
	mr_x.release()
	burst_out.emit()


func save_state() -> Dictionary:
	return {"stage": phase, "seconds_hammering": _seconds_hammering}


func load_state(state: Dictionary) -> Error:
	phase = state.stage
	_seconds_hammering = state.seconds_hammering
	return OK
