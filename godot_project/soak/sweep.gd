extends Node
## Sends a hunter to the middle of the nearest room, by the doors, that he has not been in. When he
## has been in them all he starts again, and then goes to any place in each.

var _hunter: Node3D
var _board: Blackboard
var _graph: RoomGraph
var _places: Dictionary[Room3D, PackedVector3Array]
var _random: RandomNumberGenerator
var _unvisited: Array[Room3D] = []
var _rounds := 0


func _init(
	tree: BehaviourTree,
	graph: RoomGraph,
	places: Dictionary[Room3D, PackedVector3Array],
	random: RandomNumberGenerator
) -> void:
	_hunter = tree.get_parent()
	_board = tree.blackboard
	_graph = graph
	_places = places
	_random = random
	tree.signal_sent.connect(_on_signal)


func _on_signal(title: StringName, value: Variant) -> void:
	if title == &"bend" and value is Door:
		_unvisited.erase(_graph.get_room_at(_hunter.global_position))
	elif title == &"next_room":
		_board.set_value(&"spot", _next_spot())


func _next_spot() -> Vector3:
	var here := _graph.get_room_at(_hunter.global_position)
	_unvisited.erase(here)
	var room := _nearest_unvisited(here)
	if not room:
		_rounds += 1
		_unvisited.assign(_places.keys())
		room = here
	var places := _places[room]
	if _rounds > 1:
		return places[_random.randi() % places.size()]
	var middle := Vector3.ZERO
	for place in places:
		middle += place / places.size()
	var map := _hunter.get_world_3d().navigation_map
	var free := NavigationServer3D.map_get_closest_point(map, middle)
	var path := NavigationServer3D.map_get_path(map, places[0], free, true)
	return path[-1] if path and _graph.get_room_at(path[-1]) == room else places[0]


func _nearest_unvisited(here: Room3D) -> Room3D:
	var nearest: Room3D
	var shortest := INF
	for room in _unvisited:
		var route := _graph.find_route(here, room, _hunter)
		var metres := 0.0 if route else INF
		var last := _hunter.global_position
		for door in route:
			metres += last.distance_to(door.global_position)
			last = door.global_position
		if metres < shortest:
			shortest = metres
			nearest = room
	return nearest
