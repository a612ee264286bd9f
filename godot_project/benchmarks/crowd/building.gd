extends Node3D
## Square rooms with a hinged door between all neighbours, on about as much ground as the arena has.
## Two doors in three stand open, and four a second are opened or shut.

const DOOR := preload("res://addons/prowl/doors/hinged_door.tscn")
const ROOMS := Vector2i(20, 10)
## Metres along a room's side.
const SIDE := 7.0

var _doors: Array[Door] = []
var _frame := 0


func _physics_process(_delta: float) -> void:
	_frame += 1
	if _frame % 15 == 0:
		var door: Door = _doors.pick_random()
		door.open_direction = 0 if door.is_open() else 1


## Its middle is at [param middle]. [param add_box] takes a box's centre and size.
func build(middle: Vector3, add_box: Callable) -> void:
	var size := Vector3(ROOMS.x, 0, ROOMS.y) * SIDE
	add_box.call(middle + Vector3.DOWN * 0.5, size + Vector3.UP)
	add_child(RoomGraph.new())
	for row in ROOMS.y:
		for column in ROOMS.x:
			var room := Room3D.new()
			room.size = Vector3(SIDE, 0, SIDE)
			room.position = middle - size / 2 + Vector3(column + 0.5, 0, row + 0.5) * SIDE
			add_child(room)
			if column > 0:
				_add_wall(room.position, Vector3.LEFT, add_box)
			if row > 0:
				_add_wall(room.position, Vector3.FORWARD, add_box)


func _add_wall(room: Vector3, outwards: Vector3, add_box: Callable) -> void:
	var door: Door = DOOR.instantiate()
	door.transform = Transform3D(Basis.looking_at(outwards), room + outwards * SIDE / 2)
	door.close_after = 0
	door.starts_open = _doors.size() % 3 > 0
	add_child(door)
	_doors.append(door)
	var along := outwards.cross(Vector3.UP).abs()
	var length := (SIDE - door.width) / 2
	for side in [-1, 1]:
		var centre: Vector3 = door.position + along * side * (door.width + length) / 2
		add_box.call(
			centre + Vector3.UP * 1.5, along * length + outwards.abs() * 0.2 + Vector3.UP * 3
		)
