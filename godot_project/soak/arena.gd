extends SubViewport
## A world of its own for one level, so that a seed plays the same whatever ran before it.

const Building := preload("building.gd")
const ADDON_HUNTER := "res://addons/prowl/stalker/stalker.tscn"
const HONEST_TREE := "res://addons/prowl/trees/stalker_honest.bt.ron"

var level: Node3D
var graph: RoomGraph
var random := RandomNumberGenerator.new()


func _init() -> void:
	own_world_3d = true
	size = Vector2i.ONE * 2
	render_target_update_mode = UPDATE_DISABLED


func start_from(run_seed: int) -> void:
	seed(run_seed)
	random.seed = run_seed
	NavigationServer3D.map_set_use_async_iterations(find_world_3d().navigation_map, false)


## Adds a level, and waits until it can be navigated.
func open(new_level: Node3D) -> void:
	level = new_level
	var regions := level.find_children("*", "NavigationRegion3D", true, false)
	for region: NavigationRegion3D in regions:
		NavigationServer3D.region_set_use_async_iterations(region.get_rid(), false)
	add_child(level)
	if level is Building:
		(level as Building).bake()
	for _frame in 5:
		await get_tree().physics_frame
	graph = level.find_children("*", "RoomGraph", true, false).pop_front()


func all(type: String) -> Array[Node]:
	return level.find_children("*", type, true, false)


func pick(options: Array) -> Variant:
	return options[random.randi() % options.size()]


## For each room, points of the navmesh in it.
func survey() -> Dictionary[Room3D, PackedVector3Array]:
	var places: Dictionary[Room3D, PackedVector3Array] = {}
	var space := find_world_3d().direct_space_state
	for polygon in navmesh_polygons():
		var centre := Vector3.ZERO
		for corner in polygon:
			centre += corner / polygon.size()
		var down := PhysicsRayQueryParameters3D.create(
			centre + Vector3.UP * 0.3, centre + Vector3.DOWN
		)
		var ground := space.intersect_ray(down)
		var room := graph.get_room_at(centre)
		if room and ground and _is_open_floor(room, ground["position"]):
			var points: PackedVector3Array = places.get_or_add(room, PackedVector3Array())
			points.append(ground["position"])
	return places


func navmesh_polygons() -> Array[PackedVector3Array]:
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
