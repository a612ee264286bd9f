extends RefCounted
## The layout of a house: on each storey, a hall along z with the stairwell on its east (+x) side,
## and two or three rooms on either hand. Lengths are in metres, between the middles of walls.

const Stairs := preload("stairs.gd")
const SHORTEST_ROOM := 3.0


class Room:
	var title: String
	var storey: int
	var area: Rect2
	var is_safe := false
	var doorways: Array[Doorway] = []


class Doorway:
	var storey: int
	var at: Vector2
	## The axis along which its wall runs.
	var along: Vector2
	var scene: String
	var width: float
	## Whether the house is whole without it.
	var is_extra := false

	func get_approach() -> Rect2:
		var half := along * (width / 2.0 + 0.3) + along.orthogonal().abs() * 1.4
		return Rect2(at - half, half * 2.0)


var storeys: int
var storey_height: float
var outline: Rect2
var hall: Rect2
var stairs: Stairs
var rooms: Array[Room] = []
var doorways: Array[Doorway] = []
## A hole for a ladder in the top floor, or nothing.
var hatch := Rect2()
var has_balcony: bool
## The middle of the passage beside the stairs, along x.
var passage: float

var _random: RandomNumberGenerator
var _grid: float


## No way is narrower than [param width], and every wall stands on a [param grid].
func _init(random: RandomNumberGenerator, width: float, grid: float) -> void:
	_random = random
	_grid = grid
	storeys = random.randi_range(2, 3)
	storey_height = 3.4 if random.randf() < 0.2 else snappedf(random.randf_range(2.7, 3.1), 0.05)
	stairs = Stairs.new(random, width + random.randf_range(0.0, 0.2), storey_height, _fit)
	var landing := maxf(width, 1.2) + 0.1
	var beside := _fit(maxf(width, 1.1) + random.randf_range(0.15, 0.6))
	stairs.well.position = Vector2(beside, _fit(landing + random.randf_range(0.0, 0.4)))
	var length := maxf(stairs.well.end.y + landing, random.randf_range(7.0, 11.0))
	passage = beside / 2.0
	hall = Rect2(0.0, 0.0, stairs.well.end.x, _fit(length))
	var depth := width + 2.5
	outline = hall.grow_individual(
		_fit(depth + random.randf() * 2.0), 0.0, _fit(depth + random.randf() * 2.0), 0.0
	)
	if random.randf() < 0.35:
		hatch = Rect2(outline.position, Vector2(1.5, 1.5))
	has_balcony = random.randf() < 0.4
	for storey in storeys:
		_add_side(storey, true)
		_add_side(storey, false)
	_add_doorway(0, Vector2(passage, hall.end.y), Vector2.RIGHT, 0.0, [])
	if has_balcony:
		_add_doorway(1, Vector2(passage, 0.0), Vector2.RIGHT, 0.0, [])
	var is_dead_end := func(room: Room) -> bool:
		return room.doorways.size() == 1 and not room.area.intersects(hatch)
	var dead_ends := rooms.filter(is_dead_end)
	if dead_ends:
		dead_ends[random.randi() % dead_ends.size()].is_safe = true


func _add_side(storey: int, is_west: bool) -> void:
	var count := _random.randi_range(2, 3 if hall.size.y >= 3.0 * SHORTEST_ROOM + 1.0 else 2)
	var left := outline.position.x if is_west else hall.end.x
	var depth := -left if is_west else outline.end.x - left
	var has_loft := is_west and storey == storeys - 1 and hatch.has_area()
	has_loft = has_loft and _random.randf() < 0.5
	var start := 0.0
	for index in count:
		var after := count - 1 - index
		var spare := hall.size.y - start - (after + 1) * SHORTEST_ROOM
		var end := start + SHORTEST_ROOM + spare * _random.randf_range(0.2, 0.7)
		end = snappedf(end, _grid) if after > 0 else hall.size.y
		var room := Room.new()
		room.title = "%s%d_%d" % ["West" if is_west else "East", storey, index]
		room.storey = storey
		room.area = Rect2(left, start, depth, end - start)
		# Only the ladder leads to a loft.
		var has_hall_door := not (has_loft and index == 0) and _join_to_hall(room, is_west)
		var is_needed := index > 0 and not has_hall_door
		if is_needed or (index > int(has_loft) and _random.randf() < 0.35):
			var slack := depth / 2.0 - 1.2
			var at := Vector2(left + depth / 2.0 + _random.randf_range(-slack, slack), start)
			var margin := depth / 2.0 - absf(at.x - room.area.get_center().x)
			_add_doorway(storey, at, Vector2.RIGHT, margin, [room, rooms[-1]])
			doorways[-1].is_extra = not is_needed
		rooms.append(room)
		start = end


## An east room needs a landing at one end of the stairwell. Returns whether there is a door.
func _join_to_hall(room: Room, is_west: bool) -> bool:
	var from := room.area.position.y
	var to := room.area.end.y
	if not is_west and from == 0.0:
		to = stairs.well.position.y
	elif not is_west:
		from = maxf(from, stairs.well.end.y)
	if to - from < 1.25:
		return false
	var along := lerpf(from + 0.62, to - 0.62, _random.randf())
	var at := Vector2(0.0 if is_west else hall.end.x, along)
	_add_doorway(room.storey, at, Vector2.DOWN, minf(along - from, to - along), [room])
	return true


## [param margin] is the length of wall on its shorter side, from its middle.
func _add_doorway(storey: int, at: Vector2, along: Vector2, margin: float, between: Array) -> void:
	var kinds: Array[Array] = [["hinged_door", 0.9], ["hinged_door", 0.9], ["hinged_door", 1.0]]
	if margin > 0.8:
		kinds += [["archway", 1.2], ["hinged_door", 0.9]] as Array[Array]
	if margin > 1.5:
		kinds += [["sliding_door", 0.9], ["double_door", 1.5]] as Array[Array]
	var kind := kinds[_random.randi() % kinds.size()]
	var doorway := Doorway.new()
	doorway.storey = storey
	doorway.at = at
	doorway.along = along
	doorway.scene = kind[0]
	doorway.width = kind[1]
	doorways.append(doorway)
	for room: Room in between:
		room.doorways.append(doorway)


func _fit(length: float) -> float:
	return ceilf(length / _grid - 0.001) * _grid
