extends RefCounted
## Takes the marks and the navmesh off a generated level, has Prowl bake it, and scores the result.

const Arena := preload("res://addons/prowl/playtest/arena.gd")
const DOOR := preload("res://addons/prowl/doors/hinged_door.tscn")
## Metres between the points of floor that are compared.
const SPACING := 0.3
## Metres within which a door that was found is the true one.
const SAME_DOOR := 0.5
## The rooms of a house's stair hall, which counts as one room on each storey.
const HALLS: Array[String] = ["Hall", "Landing", "Stairs"]

var _arena: Arena
var _doorways := PackedVector3Array()
## The name of the true room at each point of floor, or "" outside.
var _truth: Dictionary[Vector3, String] = {}
var _safe_points := PackedVector3Array()


func _init(arena: Arena) -> void:
	_arena = arena


func rebake() -> Dictionary:
	for door: Door in _arena.graph.get_doors():
		_doorways.append(door.global_position)
	_sample_floors()
	_remove_marks()
	_arena.graph.bake_door_scene = DOOR
	_arena.graph.bake()
	# The level must not move on for as long as another thread happens to take.
	_arena.get_tree().paused = true
	while _arena.graph.is_baking():
		OS.delay_msec(5)
		await _arena.get_tree().process_frame
	_arena.get_tree().paused = false
	for region: NavigationRegion3D in _arena.all("NavigationRegion3D"):
		NavigationServer3D.region_set_use_async_iterations(region.get_rid(), false)
	await _arena.frames(5)
	if _safe_points:
		@warning_ignore("integer_division")
		var safe: Room3D = _arena.graph.get_room_at(_safe_points[_safe_points.size() / 2])
		if safe:
			safe.safe = true
	return _score()


func _sample_floors() -> void:
	var level := _arena.level as Node3D
	var bounds := AABB(level.to_local(_doorways[0]), Vector3.ZERO)
	var storeys: Dictionary[float, bool] = {}
	for doorway in _doorways:
		bounds = bounds.expand(level.to_local(doorway))
		storeys[snappedf(level.to_local(doorway).y, 0.01)] = true
	bounds = bounds.grow(18.0)
	var space := _arena.find_world_3d().direct_space_state
	var ray := PhysicsRayQueryParameters3D.new()
	ray.hit_from_inside = true
	for index in ceili(bounds.size.x / SPACING):
		for row in ceili(bounds.size.z / SPACING):
			for storey in storeys:
				var at := bounds.position + Vector3(index, 0, row) * SPACING
				at = level.to_global(Vector3(at.x, storey + 0.1, at.z))
				ray.from = at
				ray.to = at + Vector3.DOWN * 0.2
				if space.intersect_ray(ray).get("normal", Vector3.ZERO).y > 0.5:
					_note(at, storey)


func _note(point: Vector3, storey: float) -> void:
	var room: Room3D = _arena.graph.get_room_at(point)
	var title := str(room.name) if room else ""
	if HALLS.any(func(hall: String) -> bool: return title.begins_with(hall)):
		title = "Hall%s" % storey
	_truth[point] = title
	if room and room.safe:
		_safe_points.append(point)


## A ladder stays, as no shape shows it.
func _remove_marks() -> void:
	for room: Room3D in _arena.all("Room3D"):
		for piece in room.get_children():
			piece.reparent(room.get_parent())
		room.free()
	for node in _arena.all("Door") + _arena.all("NavigationLink3D"):
		if node.name != &"Ladder":
			node.free()
	for region: NavigationRegion3D in _arena.all("NavigationRegion3D"):
		region.navigation_mesh = null


func _score() -> Dictionary:
	var matched := 0
	var doors: Array[Door] = _arena.graph.get_doors()
	for doorway in _doorways:
		var is_it := func(door: Door) -> bool:
			return door.global_position.distance_to(doorway) < SAME_DOOR
		matched += int(doors.any(is_it))
	var areas := {}
	var shared: Dictionary[Array, int] = {}
	for point in _truth:
		var pair := [_truth[point], _arena.graph.get_room_at(point)]
		shared[pair] = shared.get(pair, 0) + 1
		for room: Variant in pair:
			areas[room] = areas.get(room, 0) + 1
	var overlaps: Dictionary[String, float] = {}
	for pair in shared:
		var union: float = areas[pair[0]] + areas[pair[1]] - shared[pair]
		if pair[0]:
			var overlap := shared[pair] / union if pair[1] else 0.0
			overlaps[pair[0]] = maxf(overlaps.get(pair[0], 0.0), overlap)
	return {
		"true_doorways": _doorways.size(),
		"found_doorways": doors.size(),
		"matched_doorways": matched,
		"room_overlaps": overlaps,
	}
