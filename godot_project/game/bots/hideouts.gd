class_name Hideouts
extends RefCounted
## The places where a bot can wait for Mr. X to pass: the lockers, and each room's darkest corners.

## The light level below which a corner is dark.
const DARK := 0.1
## Metres from a door or a search spot within which he would stumble on whoever is there.
const CLEARANCE := 2.5
## Metres from a locker's middle to where one stands to get in.
const LOCKER_STEP := 1.2

## The floor at each, and its Locker, or null for a dark corner.
var places: Dictionary[Vector3, Locker] = {}

var _game: Game
var _map: RID


func _init(game: Game, with_lockers: bool, with_corners: bool) -> void:
	_game = game
	_map = game.get_world_3d().navigation_map
	for thing in game.get_node("Things").get_children():
		if thing is Locker and with_lockers:
			places[(thing as Locker).to_global(Vector3.BACK * LOCKER_STEP)] = thing
	for room in game.rooms.get_rooms():
		if with_corners and not room.safe and not room.has_node("Stairs"):
			_add_corners(room)


## The nearest, but at least [param beyond] metres off, that the player gets to without passing him
## and with [param lead] metres to spare, at [param pace] times his speed.
func choose(lead: float, pace: float, beyond: float) -> Vector3:
	var him := _game.mr_x.global_position
	var here := _game.player.global_position
	var best := here
	var least := INF
	for place in places:
		var way := NavigationServer3D.map_get_path(_map, here, place, true)
		if way.is_empty() or _length_of(way) < beyond or _is_locked_away(place):
			continue
		var spare := walk_between(him, place) - _length_of(way) / pace
		var cost := _length_of(way) + 4.0 * maxf(lead - spare, 0.0)
		if _passes(way, him, minf(5.0, here.distance_to(him) * 0.8)):
			cost += 100.0
		if cost < least:
			least = cost
			best = place
	return best


## In metres.
func walk_between(from: Vector3, to: Vector3) -> float:
	return _length_of(NavigationServer3D.map_get_path(_map, from, to, true))


func _add_corners(room: Room3D) -> void:
	var size := (room.get_node("Floor") as CSGBox3D).size
	var busy: Array[Node] = _game.get_tree().get_nodes_in_group(&"search_spot")
	busy.append_array(_game.rooms.get_doors())
	var taken := busy.map(func(node: Node3D) -> Vector3: return node.global_position)
	var rim: Array[Vector3] = []
	for side: float in [-1.0, 1.0]:
		for x in int(size.x):
			rim.append(Vector3(x + 0.5 - size.x / 2.0, 0.0, side * (size.z / 2.0 - 0.5)))
		for z in int(size.z):
			rim.append(Vector3(side * (size.x / 2.0 - 0.5), 0.0, z + 0.5 - size.z / 2.0))
	for point in rim:
		var place := NavigationServer3D.map_get_closest_point(_map, room.to_global(point))
		if (
			absf(place.y - room.global_position.y) < 0.4
			and taken.all(func(other: Vector3) -> bool: return other.distance_to(place) > CLEARANCE)
			and _game.player.light_meter.get_level_at(place + Vector3.UP * 0.6) < DARK
		):
			places[place] = null
			taken.append(place)


func _is_locked_away(place: Vector3) -> bool:
	var room := _game.rooms.get_room_at(place)
	var doors := _game.rooms.get_doors().filter(
		func(door: Door) -> bool: return room in [door.get_front_room(), door.get_back_room()]
	)
	return doors.all(func(door: Door) -> bool: return door.locked)


static func _passes(way: PackedVector3Array, point: Vector3, within: float) -> bool:
	for index in way.size() - 1:
		var nearest := Geometry3D.get_closest_point_to_segment(point, way[index], way[index + 1])
		if nearest.distance_to(point) < within and absf(nearest.y - point.y) < 2.0:
			return true
	return false


static func _length_of(way: PackedVector3Array) -> float:
	var length := 0.0
	for index in way.size() - 1:
		length += way[index].distance_to(way[index + 1])
	return length
