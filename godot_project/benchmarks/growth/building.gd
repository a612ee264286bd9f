extends Node3D
## Square rooms on a grid, with a door between all neighbours, on one navigation region.

const SIDE := 8.0
const DOORWAY := 1.2
## Metres from a room's middle at which its navmesh is parted: by the walls and the jambs.
const PARTINGS: Array[float] = [-4.0, -3.6, -0.35, 0.35, 3.6, 4.0]
const DOOR := preload("res://addons/prowl/doors/hinged_door.tscn")
const STALKER := preload("res://addons/prowl/stalker/stalker.tscn")

var graph := RoomGraph.new()
var rooms: Array[Room3D] = []
var doors: Array[Door] = []

var _region := NavigationRegion3D.new()
var _corners := {}
var _polygons: Array[PackedInt32Array] = []


func _init(count: int) -> void:
	var columns := ceili(sqrt(count))
	while count % columns != 0:
		columns += 1
	add_child(graph)
	for index in count:
		@warning_ignore("integer_division")
		_add_room(Vector2i(index % columns, index / columns), Vector2i(columns, count / columns))
	_region.navigation_mesh = NavigationMesh.new()
	_region.navigation_mesh.vertices = _corners.keys()
	for polygon in _polygons:
		_region.navigation_mesh.add_polygon(polygon)
	add_child(_region)


## Waits for the navigation map, which is built on a thread.
func settle() -> void:
	var map := get_world_3d().navigation_map
	while (
		NavigationServer3D.map_get_iteration_id(map) == 0
		or NavigationServer3D.map_get_closest_point_owner(map, Vector3.ZERO) != _region.get_rid()
	):
		OS.delay_msec(2)
		await get_tree().physics_frame


func add_hunter(room: int, tree: String) -> Stalker3D:
	var hunter: Stalker3D = STALKER.instantiate()
	hunter.position = rooms[room % rooms.size()].position + Vector3(2, 0, 2)
	hunter.get_node("BehaviourTree").behaviour = load("res://addons/prowl/trees/%s.bt.ron" % tree)
	hunter.get_node("BehaviourTree").random_seed = 1 + room
	add_child(hunter)
	return hunter


func add_player(at: Vector3) -> void:
	var player := CharacterBody3D.new()
	player.add_child(_collider(CapsuleShape3D.new(), Vector3.UP))
	player.position = at
	player.add_to_group(&"player")
	add_child(player)


## A small region beside the building.
func add_lift() -> NavigationRegion3D:
	var lift := NavigationRegion3D.new()
	lift.navigation_mesh = NavigationMesh.new()
	lift.navigation_mesh.vertices = [Vector3.ZERO, Vector3(2, 0, 0), Vector3(2, 0, 2)]
	lift.navigation_mesh.add_polygon([0, 1, 2])
	lift.position = Vector3(-7, 0, 0)
	add_child(lift)
	return lift


func _add_room(cell: Vector2i, size: Vector2i) -> void:
	var room := Room3D.new()
	room.position = Vector3(cell.x, 0, cell.y) * SIDE
	room.size = Vector3(SIDE, 0, SIDE)
	add_child(room)
	rooms.append(room)
	_add_block(room.position + Vector3.DOWN * 0.1, Vector3(SIDE, 0.2, SIDE))
	for axis in 2:
		var way := Vector3.BACK if axis else Vector3.RIGHT
		if cell[axis] == 0:
			_add_wall(room.position - way * SIDE / 2, way, 0)
		var is_inner := cell[axis] < size[axis] - 1
		_add_wall(room.position + way * SIDE / 2, way, DOORWAY if is_inner else 0.0)
	for row in 5:
		for column in 5:
			var beyond := (
				cell + Vector2i(int(column == 4) - int(column == 0), int(row == 4) - int(row == 0))
			)
			var is_doorway := (
				(row == 2 or column == 2) and Rect2i(Vector2i.ZERO, size).has_point(beyond)
			)
			if beyond == cell or is_doorway:
				_add_polygon(room.position, column, row)


func _add_polygon(middle: Vector3, column: int, row: int) -> void:
	var polygon := PackedInt32Array()
	for corner: Vector2i in [Vector2i(0, 0), Vector2i(1, 0), Vector2i(1, 1), Vector2i(0, 1)]:
		var at := middle + Vector3(PARTINGS[column + corner.x], 0, PARTINGS[row + corner.y])
		polygon.append(_corners.get_or_add(at, _corners.size()))
	_polygons.append(polygon)


func _add_wall(at: Vector3, normal: Vector3, gap: float) -> void:
	var along := normal.cross(Vector3.UP).abs()
	var length := (SIDE - gap) / 2
	for side: int in [-1, 1]:
		var middle := at + along * side * (gap + length) / 2 + Vector3.UP * 1.5
		_add_block(middle, along * length + normal * 0.2 + Vector3.UP * 3)
	if gap > 0:
		var door: Door = DOOR.instantiate()
		door.transform = Transform3D(Basis.looking_at(normal), at)
		add_child(door)
		doors.append(door)


func _add_block(middle: Vector3, size: Vector3) -> void:
	var body := StaticBody3D.new()
	var box := BoxShape3D.new()
	box.size = size
	body.add_child(_collider(box, Vector3.ZERO))
	body.position = middle
	add_child(body)


func _collider(shape: Shape3D, at: Vector3) -> CollisionShape3D:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	collider.position = at
	return collider
