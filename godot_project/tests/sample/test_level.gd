extends EngineTest
## Harrow House as saved. If these fail after an edit, bake its navmesh again.

var level: Node3D
var graph: RoomGraph
var map: RID


func before_each() -> void:
	level = load("res://game/level/harrow_house.tscn").instantiate()
	add_child(level)
	graph = level.get_node("%RoomGraph")
	map = level.get_world_3d().navigation_map
	var yard := Vector3(18, 0, 25)
	await until(
		func(): return NavigationServer3D.map_get_iteration_id(map) > 0 and _can_walk_to(yard), 60
	)


func test_every_spot_lies_in_its_room_and_can_be_walked_to() -> void:
	assert_eq(graph.get_rooms().size(), 21)
	for room in graph.get_rooms():
		for spot in room.find_children("*", "Marker3D"):
			var label := "%s/%s" % [room.name, spot.name]
			assert_eq(graph.get_room_at(spot.global_position), room, label)
			assert_true(_can_walk_to(spot.global_position), label)


func test_every_door_joins_two_rooms_but_the_way_out() -> void:
	for door in graph.get_doors():
		assert_ne(door.get_back_room(), null, door.name)
		assert_ne(door.get_front_room(), door.get_back_room(), door.name)
		assert_eq(door.get_front_room() == null, door.name == &"FrontDoor", door.name)
		for side in [Vector3.FORWARD, Vector3.BACK]:
			assert_true(_can_walk_to(door.get_entry_point(door.to_global(side))), door.name)


func test_only_the_dead_ends_hang_on_one_door() -> void:
	var hall: Room3D = level.get_node("%Hall")
	var cut_off := []
	level.get_node("%BoilerDoor").locked = false
	for door in graph.get_doors():
		door.locked = true
		for room in graph.get_rooms():
			if room != hall and graph.find_route(hall, room).is_empty():
				cut_off.append(String(room.name))
		door.locked = false
	cut_off.sort()
	assert_eq(cut_off, ["BoilerRoom", "Cell", "Office", "Study"])


func test_the_stairs_belong_to_their_room_all_the_way_up() -> void:
	for x in [2.5, 33.5]:
		var foot := Vector3(x, 0, 9)
		for point in NavigationServer3D.map_get_path(map, foot, foot + Vector3.UP * 3.6, true):
			assert_eq(graph.get_room_at(point), graph.get_room_at(foot), str(point))


func _can_walk_to(place: Vector3) -> bool:
	var start: Vector3 = level.get_node("%PlayerStart").global_position
	var path := NavigationServer3D.map_get_path(map, start, place, true)
	return not path.is_empty() and path[-1].distance_to(place) < 0.35
