extends Node3D
## A building from a seed: a turned grid of square, long and L-shaped rooms, with loops, pillars,
## every kind of door, a few locked and one-way ones, and perhaps a safe room.

const DOOR_SCENES: Array[String] = [
	"hinged_door", "hinged_door", "hinged_door", "sliding_door", "double_door", "archway"
]
const SIDES: Array[Vector2i] = [Vector2i.RIGHT, Vector2i.DOWN, Vector2i.LEFT, Vector2i.UP]
## In metres.
const WALL_HEIGHT := 3.2
const WALL_THICKNESS := 0.2
const DOORWAY_CLEARANCE := 2.8

var _random := RandomNumberGenerator.new()
var _navigation := NavigationRegion3D.new()
var _walls := StaticBody3D.new()
var _rooms: Array[Room3D] = []
var _room_of: Dictionary[Vector2i, int] = {}
## Where the grid's lines lie, along x and along z.
var _lines: Array[PackedFloat32Array] = [[0.0], [0.0]]
var _doorways: Array[Vector3] = []


func _init(building_seed: int, room_count: int, has_safe_room: bool) -> void:
	_random.seed = building_seed
	rotation.y = _random.randf() * TAU if _random.randf() < 0.5 else 0.0
	add_child(RoomGraph.new())
	add_child(_navigation)
	_navigation.add_child(_walls)
	_divide(room_count)
	for cell in _room_of:
		_add_floor(cell)
	var doors := _choose_doors()
	for cell in _room_of:
		for side in SIDES:
			var other: int = _room_of.get(cell + side, -1)
			if other < _room_of[cell]:
				_add_wall(cell, side, doors.get([cell, side], ""))
	for cell in _room_of:
		_add_pillar(cell)
	for doorway: Vector3 in [_doorways[0], _doorways[-1]]:
		var retreat := Marker3D.new()
		retreat.position = doorway + Vector3(1, 0, 1)
		retreat.add_to_group(&"retreat_point")
		add_child(retreat)
	if has_safe_room:
		_make_a_dead_end_safe(doors)


func bake() -> void:
	var mesh := NavigationMesh.new()
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	_navigation.navigation_mesh = mesh
	_navigation.bake_navigation_mesh(false)


## Grows rooms of one to three cells, row by row, so that each touches an earlier one.
func _divide(room_count: int) -> void:
	var columns := ceili(sqrt(room_count * 1.4))
	var index := 0
	while _rooms.size() < room_count:
		@warning_ignore("integer_division")
		var cell := Vector2i(index % columns, index / columns)
		index += 1
		if _room_of.has(cell):
			continue
		var room := Room3D.new()
		room.name = "Room%d" % _rooms.size()
		_navigation.add_child(room)
		for part: Vector2i in [cell, cell + Vector2i.RIGHT, cell + Vector2i.DOWN]:
			if (
				part == cell
				or (part.x < columns and not _room_of.has(part) and _random.randf() < 0.2)
			):
				_room_of[part] = _rooms.size()
		_rooms.append(room)
	for cell in _room_of:
		for axis in 2:
			while _lines[axis].size() < cell[axis] + 2:
				_lines[axis].append(_lines[axis][-1] + _random.randf_range(4.5, 8.5))


## The role of each wall that has a door: "needed" joins two parts, and "extra" makes a loop.
func _choose_doors() -> Dictionary[Array, String]:
	var walls: Array[Array] = []
	for cell in _room_of:
		for side in SIDES:
			if _room_of.get(cell + side, _rooms.size()) < _room_of[cell]:
				walls.insert(_random.randi_range(0, walls.size()), [cell, side])
	var parts := range(_rooms.size())
	var doors: Dictionary[Array, String] = {}
	for wall in walls:
		var near: int = parts[_room_of[wall[0]]]
		var far: int = parts[_room_of[wall[0] + wall[1]]]
		if near != far:
			parts = parts.map(func(part: int) -> int: return near if part == far else part)
			doors[wall] = "needed"
		elif _random.randf() < 0.25:
			doors[wall] = "extra"
	return doors


func _bounds(cell: Vector2i) -> Rect2:
	var start := Vector2(_lines[0][cell.x], _lines[1][cell.y])
	return Rect2(start, Vector2(_lines[0][cell.x + 1], _lines[1][cell.y + 1]) - start)


func _add_floor(cell: Vector2i) -> void:
	var bounds := _bounds(cell)
	var body := StaticBody3D.new()
	body.name = "Floor%d_%d" % [cell.x, cell.y]
	_rooms[_room_of[cell]].add_child(body)
	_add_box(
		body,
		_flat(bounds.get_center()) + Vector3.DOWN * 0.25,
		_flat(bounds.size) + Vector3.UP * 0.5
	)


func _add_wall(cell: Vector2i, side: Vector2i, door_role: String) -> void:
	var bounds := _bounds(cell)
	var middle := _flat(bounds.get_center() + bounds.size * Vector2(side) / 2.0)
	var along := _flat(Vector2(side).orthogonal().abs())
	var half := _flat(bounds.size).dot(along) / 2.0
	if door_role.is_empty():
		_add_span(middle, along, -half, half, 0.0)
		return
	var offset := _random.randf_range(-1.0, 1.0) * (half - 1.6)
	var door := _add_door(middle + along * offset, side, door_role == "extra")
	_add_span(middle, along, -half, offset - door.width / 2.0, 0.0)
	_add_span(middle, along, offset + door.width / 2.0, half, 0.0)
	_add_span(middle, along, offset - door.width / 2.0, offset + door.width / 2.0, door.height)


func _add_door(at: Vector3, side: Vector2i, is_extra: bool) -> Door:
	var kind := DOOR_SCENES[_random.randi() % DOOR_SCENES.size()]
	var door: Door = (load("res://addons/prowl/doors/%s.tscn" % kind) as PackedScene).instantiate()
	var facing := _flat(side) if _random.randf() < 0.5 else -_flat(side)
	door.name = "Door%d" % _doorways.size()
	door.transform = Transform3D(Basis.looking_at(facing), at)
	if is_extra and kind != "archway":
		door.locked = _random.randf() < 0.2
		door.one_way = _random.randf() < 0.2
	add_child(door)
	_doorways.append(at)
	return door


func _add_span(middle: Vector3, along: Vector3, from: float, to: float, bottom: float) -> void:
	var across := Vector3(along.z, 0.0, along.x) * WALL_THICKNESS
	var centre := middle + along * (from + to) / 2.0 + Vector3.UP * (bottom + WALL_HEIGHT) / 2.0
	_add_box(_walls, centre, along * (to - from) + across + Vector3.UP * (WALL_HEIGHT - bottom))


## Something to walk round and to hide behind.
func _add_pillar(cell: Vector2i) -> void:
	var free := _bounds(cell).grow(-2.6)
	var at := _flat(free.position + free.size * Vector2(_random.randf(), _random.randf()))
	var size := Vector3(_random.randf_range(0.5, 1.4), WALL_HEIGHT, _random.randf_range(0.5, 1.4))
	var is_near := func(doorway: Vector3) -> bool:
		return doorway.distance_to(at) < DOORWAY_CLEARANCE
	if free.has_area() and not _doorways.any(is_near):
		_add_box(_walls, at + Vector3.UP * WALL_HEIGHT / 2.0, size)


func _make_a_dead_end_safe(doors: Dictionary[Array, String]) -> void:
	var ends := doors.keys().map(func(wall: Array) -> int: return _room_of[wall[0]])
	ends += doors.keys().map(func(wall: Array) -> int: return _room_of[wall[0] + wall[1]])
	for index in _rooms.size():
		if ends.count(index) == 1:
			_rooms[index].safe = true
			return


func _add_box(body: StaticBody3D, centre: Vector3, size: Vector3) -> void:
	var box := BoxShape3D.new()
	box.size = size
	var collider := CollisionShape3D.new()
	collider.shape = box
	collider.position = centre
	body.add_child(collider)


func _flat(point: Vector2) -> Vector3:
	return Vector3(point.x, 0.0, point.y)
