extends Node3D
## Builds a maze of chambers, and marks nothing. The RoomGraph finds the rest.

const CHAMBERS := Vector2i(4, 4)
## In metres.
const SIDE := 5.0
const HEIGHT := 3.0
const DOORWAY := 1.2

@onready var _graph: RoomGraph = $RoomGraph
@onready var _walls: CSGCombiner3D = $Walls
@onready var _stalker: Stalker3D = $Stalker


func _ready() -> void:
	var size := Vector3(CHAMBERS.x * SIDE, HEIGHT, CHAMBERS.y * SIDE)
	_add_box(size / 2, size, CSGShape3D.OPERATION_UNION)
	_dig(Vector2i.ZERO, [])
	await _graph.baked
	for room in _graph.get_rooms():
		var label := Label3D.new()
		label.text = room.name
		label.pixel_size = 0.02
		label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
		label.position = Vector3(0, 0.4, -1.3)
		room.add_child(label)
	_stalker.process_mode = PROCESS_MODE_INHERIT


func _dig(chamber: Vector2i, dug: Array[Vector2i]) -> void:
	dug.append(chamber)
	var middle := Vector3(chamber.x + 0.5, 0, chamber.y + 0.5) * SIDE
	_add_box(middle + Vector3.UP * HEIGHT / 2, Vector3(SIDE - 0.4, HEIGHT + 1, SIDE - 0.4))
	var ways: Array[Vector2i] = [Vector2i.LEFT, Vector2i.RIGHT, Vector2i.UP, Vector2i.DOWN]
	ways.shuffle()
	for way in ways:
		if Rect2i(Vector2i.ZERO, CHAMBERS).has_point(chamber + way) and chamber + way not in dug:
			var at := middle + Vector3(way.x * SIDE, HEIGHT, way.y * SIDE) / 2
			_add_box(at, Vector3(DOORWAY, HEIGHT + 1, DOORWAY))
			_dig(chamber + way, dug)


func _add_box(at: Vector3, size: Vector3, operation := CSGShape3D.OPERATION_SUBTRACTION) -> void:
	var box := CSGBox3D.new()
	box.position = at
	box.size = size
	box.operation = operation
	_walls.add_child(box)
