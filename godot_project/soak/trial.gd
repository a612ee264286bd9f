extends "res://addons/prowl/playtest/arena.gd"
## How long a hunter, or three, take to see a player who hides, silent and still. The seed fixes the
## building and their places, so that each gets the same task.

const Bot := preload("res://addons/prowl/playtest/bot.gd")
const Building := preload("building.gd")
const Sweep := preload("sweep.gd")
const HUNTERS: Dictionary[String, String] = {
	"honest": HONEST_TREE,
	"sweep": "sweeping_hunter.bt.ron",
	"random": "random_hunter.bt.ron",
	"three": HONEST_TREE,
	"squad": HONEST_TREE,
}
## Those of them who are three, and start in one room. Only the squad shares what it knows.
const TEAMS: Array[String] = ["three", "squad"]
## Metres that the three start apart, where their room allows.
const ELBOW_ROOM := 1.0
## In seconds. A hunter who needs longer will never find him, which is an error.
const LONGEST_SEARCH := 4.0 * 3600.0
## The random hunter is stopped after these seconds. Only his median is used, and it is far less.
const LONGEST_RANDOM_SEARCH := 240.0


func time_to_find(trial_seed: int, hunter_name: String) -> float:
	start_from(trial_seed)
	await open(Building.new(trial_seed, random.randi_range(20, 50), false), true)
	var places := _hiding_places()
	var rooms := places.keys()
	var player := Bot.make()
	player.place = pick(places[rooms.pop_at(random.randi() % rooms.size())])
	add_child(player)

	var clock := Timer.new()
	clock.process_callback = Timer.TIMER_PROCESS_PHYSICS
	var starts: PackedVector3Array = places[pick(rooms)]
	var taken: Array[Vector3] = [pick(starts)]
	if hunter_name in TEAMS:
		_add_starts(taken, places.values().filter(_is_not_with.bind(player)), 3)
	for start in taken:
		var hunter := _add_hunter(HUNTERS[hunter_name], start)
		var sight: SightSensor3D = hunter.get_node("Sight")
		sight.target_seen.connect(clock.timeout.emit.unbind(1), CONNECT_DEFERRED)
		if hunter_name == "sweep":
			var tree: BehaviourTree = hunter.get_node("BehaviourTree")
			add_child(Sweep.new(tree, graph, places, random))
	if hunter_name == "squad":
		var squad := NpcSquad.new()
		squad.member_group = &"stalker"
		add_child(squad)

	var started := Engine.get_physics_frames()
	add_child(clock)
	clock.start(LONGEST_RANDOM_SEARCH if hunter_name == "random" else LONGEST_SEARCH)
	await clock.timeout
	var seconds := float(Engine.get_physics_frames() - started) / Engine.physics_ticks_per_second
	if seconds >= LONGEST_SEARCH - 1.0:
		push_error("The %s hunter never found the player." % hunter_name)
	await get_tree().process_frame
	return seconds


func _add_hunter(path: String, start: Vector3) -> CharacterBody3D:
	var hunter: CharacterBody3D = (load(ADDON_HUNTER) as PackedScene).instantiate()
	var tree: BehaviourTree = hunter.get_node("BehaviourTree")
	var folder := (get_script() as Script).resource_path.get_base_dir()
	tree.behaviour = load(path if path.is_absolute_path() else folder.path_join(path))
	hunter.position = start
	add_child(hunter)
	return hunter


## Adds the free points that are nearest to the first, those of its own room before any other.
func _add_starts(taken: Array[Vector3], rooms: Array, count: int) -> void:
	var points: Array[Vector3] = []
	for room: PackedVector3Array in rooms:
		points.append_array(room)
	var home: Room3D = graph.get_room_at(taken[0])
	var gap := func(point: Vector3) -> float:
		return point.distance_to(taken[0]) + (0.0 if graph.get_room_at(point) == home else 1000.0)
	points.sort_custom(func(a: Vector3, b: Vector3) -> bool: return gap.call(a) < gap.call(b))
	for point in points:
		var is_clear := func(other: Vector3) -> bool: return other.distance_to(point) > ELBOW_ROOM
		if taken.size() < count and taken.all(is_clear):
			taken.append(point)


func _is_not_with(points: PackedVector3Array, player: Node3D) -> bool:
	return not player.position in points


## For each room, points of the navmesh in it.
func _hiding_places() -> Dictionary[Room3D, PackedVector3Array]:
	var places: Dictionary[Room3D, PackedVector3Array] = {}
	var space := find_world_3d().direct_space_state
	for polygon in _navmesh_polygons():
		var centre := Vector3.ZERO
		for corner in polygon:
			centre += corner / polygon.size()
		var down := PhysicsRayQueryParameters3D.create(
			centre + Vector3.UP * 0.3, centre + Vector3.DOWN
		)
		var ground := space.intersect_ray(down)
		var room: Room3D = graph.get_room_at(centre)
		if room and ground and _is_open_floor(room, ground["position"]):
			var points: PackedVector3Array = places.get_or_add(room, PackedVector3Array())
			points.append(ground["position"])
	return places


func _navmesh_polygons() -> Array[PackedVector3Array]:
	var polygons: Array[PackedVector3Array] = []
	for region: NavigationRegion3D in all("NavigationRegion3D"):
		var mesh := region.navigation_mesh
		var vertices := region.global_transform * mesh.vertices if mesh else PackedVector3Array()
		for index in mesh.get_polygon_count() if mesh else 0:
			var polygon := PackedVector3Array()
			for corner in mesh.get_polygon(index):
				polygon.append(vertices[corner])
			polygons.append(polygon)
	return polygons


## Whether one can walk there from the room's door, unlike a table top. Doorways do not count.
func _is_open_floor(room: Room3D, point: Vector3) -> bool:
	var doors := room.get_doors()
	for door in doors:
		if door.global_position.distance_to(point) < 1.5:
			return false
	if doors.is_empty():
		return true
	var door := doors[0]
	var side := door.global_basis.z if door.get_front_room() == room else -door.global_basis.z
	var entry := door.get_entry_point(door.global_position + side)
	var path := NavigationServer3D.map_get_path(find_world_3d().navigation_map, entry, point, true)
	return not path.is_empty() and path[-1].distance_to(point) < 0.6
