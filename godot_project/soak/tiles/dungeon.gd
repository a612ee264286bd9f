extends Node2D
## A level of tiles from a seed: rooms and corridors cut from a rectangle, with pillars, loops, and
## gaps of one or two tiles between them. Nothing is marked: its rooms and doors are baked.

const Tiles := preload("tile_map.gd")
const DOORS: Array[String] = ["hinged_door_2d", "sliding_door_2d", "double_door_2d"]
## In tiles.
const NARROWEST_ROOM := 4
const CORRIDOR := 2

var tiles: Tiles
var graph := RoomGraph2D.new()

var _random := RandomNumberGenerator.new()
var _is_isometric: bool
var _rows := PackedStringArray()
var _rooms: Array[Rect2i] = []
## Each cut across a part of the level, as the cells of its wall.
var _walls: Array[Rect2i] = []
var _gaps: Array[Vector2i] = []
## The middles of the gaps that the level is whole without.
var _extras: Array[Vector2] = []


func _init(level_seed: int, is_isometric: bool) -> void:
	name = "Dungeon"
	_random.seed = level_seed
	_is_isometric = is_isometric
	var size := Vector2i(_random.randi_range(16, 40), _random.randi_range(12, 30))
	for _row in size.y + 2:
		_rows.append("#".repeat(size.x + 2))
	_divide(Rect2i(Vector2i.ONE, size))
	for room in _rooms:
		_fill(room, ".")
	for wall in _walls:
		_pierce(wall, false)
		if _random.randf() < 0.45:
			_pierce(wall, true)
	for room in _rooms:
		_add_pillars(room)
	tiles = Tiles.new(_rows, is_isometric, [32, 32, 40, 48][_random.randi() % 4])
	tiles.position = Vector2(_random.randi_range(-900, 900), _random.randi_range(-900, 900))
	add_child(tiles)
	graph.bake_door_scene = load("res://addons/prowl/doors/%s.tscn" % DOORS[_random.randi() % 3])
	add_child(graph)
	for room: Rect2i in [_rooms[0], _rooms[-1]]:
		var retreat := Marker2D.new()
		retreat.position = tiles.at(room.position)
		retreat.add_to_group(&"retreat_point")
		add_child(retreat)


## Waits for the graph, and then locks a few doors and makes a dead end safe.
func bake() -> void:
	while graph.get_rooms().is_empty() or graph.is_baking():
		OS.delay_msec(5)
		await get_tree().physics_frame
	for door in graph.get_doors():
		var is_here := func(gap: Vector2) -> bool:
			return tiles.at(gap).distance_to(door.global_position) < tiles.tile_set.tile_size.y
		if _extras.any(is_here):
			door.locked = _random.randf() < 0.2
			door.one_way = _random.randf() < 0.2
	var is_a_dead_end := func(room: Room2D) -> bool:
		return room.get_neighbours().size() == 1 and room.get_doors().size() == 1
	var dead_ends := graph.get_rooms().filter(is_a_dead_end)
	if dead_ends and _rooms.size() > 3:
		dead_ends[_random.randi() % dead_ends.size()].safe = true


func describe() -> String:
	var shape := "isometric" if _is_isometric else "square"
	return "%d rooms of %s tiles of %s" % [_rooms.size(), shape, tiles.tile_set.tile_size]


func _divide(area: Rect2i) -> void:
	var axis := area.size.max_axis_index()
	var length := area.size[axis]
	var is_a_corridor := area.size[1 - axis] <= CORRIDOR
	if is_a_corridor or length <= 2 * NARROWEST_ROOM or length < 13 and _random.randf() < 0.4:
		_rooms.append(area)
		return
	var cut := _random.randi_range(NARROWEST_ROOM, length - NARROWEST_ROOM - 1)
	cut = CORRIDOR if area.size[1 - axis] > 8 and _random.randf() < 0.2 else cut
	var parts: Array[Rect2i] = []
	for span: Vector2i in [Vector2i(0, cut), Vector2i(cut, 1), Vector2i(cut + 1, length - cut - 1)]:
		var part := area
		part.position[axis] += span.x
		part.size[axis] = span.y
		parts.append(part)
	_walls.append(parts[1])
	_divide(parts[0])
	_divide(parts[2])


## Opens a gap where there is floor on both sides. The ends of a wall always have that.
func _pierce(wall: Rect2i, is_extra: bool) -> void:
	var along := Vector2i.RIGHT if wall.size.x > 1 else Vector2i.DOWN
	var across := Vector2i.ONE - along
	var length := maxi(wall.size.x, wall.size.y)
	var is_between_floors := func(cell: Vector2i) -> bool:
		return wall.has_point(cell) and _is_floor(cell + across) and _is_floor(cell - across)
	var first := _random.randi() % length
	for index in length:
		var cell := wall.position + along * ((first + index) % length)
		var is_near := func(gap: Vector2i) -> bool:
			return wall.has_point(gap) and gap.distance_to(cell) < 4.0
		if is_between_floors.call(cell) and not _gaps.any(is_near):
			var is_wide: bool = _random.randf() < 0.35 and is_between_floors.call(cell + along)
			var gap := Rect2i(cell, Vector2i.ONE + along * int(is_wide))
			_fill(gap, ".")
			_gaps.append(cell)
			if is_extra:
				_extras.append(Rect2(gap).get_center() - Vector2.ONE / 2.0)
			return


## Things to walk round and to hide behind, two tiles clear of the walls.
func _add_pillars(room: Rect2i) -> void:
	for x in range(room.position.x + 2, room.end.x - 2, 4):
		for y in range(room.position.y + 2, room.end.y - 2, 4):
			if _random.randf() < 0.4:
				_fill(Rect2i(x, y, 1, 1), "#")


func _is_floor(cell: Vector2i) -> bool:
	return _rows[cell.y][cell.x] == "."


func _fill(area: Rect2i, tile: String) -> void:
	for y in range(area.position.y, area.end.y):
		_rows[y] = (
			_rows[y].left(area.position.x) + tile.repeat(area.size.x) + _rows[y].substr(area.end.x)
		)
