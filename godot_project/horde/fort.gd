extends Node3D
## A roofless hall between two wings of two rooms each. The horde breaks its locked doors.

const Field := preload("field.gd")
const DOOR := preload("res://addons/prowl/doors/double_door.tscn")
const DOOR_WIDTH := 2.4
const WALL_HEIGHT := 2.6
const THICKNESS := 0.4
## Metres from the middle to the hall's sides, to the wings' sides, and to both ends.
const HALL := 7.0
const WING := 14.0
const END := 11.0

## Its navmesh is baked round the walls, so it must come after this node.
@export var field: Field


func _ready() -> void:
	add_child(RoomGraph.new())
	_add_room(Vector3.ZERO, Vector3(2 * HALL, 0, 2 * END))
	for side: float in [-1.0, 1.0]:
		var wing := side * (HALL + WING) / 2
		_add_wall(Vector3(0, 0, side * END), Vector3.RIGHT, 2 * HALL, true)
		_add_wall(Vector3(wing, 0, 0), Vector3.RIGHT, WING - HALL, true)
		for end: float in [-1.0, 1.0]:
			_add_room(Vector3(wing, 0, end * END / 2), Vector3(WING - HALL, 0, END))
			_add_wall(Vector3(wing, 0, end * END), Vector3.RIGHT, WING - HALL, false)
			_add_wall(Vector3(side * HALL, 0, end * END / 2), Vector3.BACK, END, true)
			_add_wall(Vector3(side * WING, 0, end * END / 2), Vector3.BACK, END, true)


func holds(point: Vector3) -> bool:
	return absf(point.x) < WING and absf(point.z) < END


func _add_room(centre: Vector3, size: Vector3) -> void:
	var room := Room3D.new()
	room.position = centre
	room.size = size
	add_child(room)


func _add_wall(middle: Vector3, along: Vector3, length: float, has_door: bool) -> void:
	var across := along.cross(Vector3.UP).abs()
	var gap := DOOR_WIDTH if has_door else 0.0
	var half := (length + THICKNESS - gap) / 2
	for side: float in [-1.0, 1.0]:
		var centre := middle + along * side * (gap + half) / 2 + Vector3.UP * WALL_HEIGHT / 2
		var size := along * half + across * THICKNESS + Vector3.UP * WALL_HEIGHT
		field.add_box(centre, size, field.ruin_material)
	if has_door:
		var door: Door = DOOR.instantiate()
		door.width = DOOR_WIDTH
		door.locked = true
		door.swing_time = 0.15
		door.transform = Transform3D(Basis.looking_at(across), middle)
		add_child(door)
