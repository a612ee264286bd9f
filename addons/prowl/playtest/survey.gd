extends RefCounted
## Where one can walk in a level. It has a navigation map of its own, with the level's meshes and
## links and a way through each doorway, so that it does not rest on the code under test.

const ProwlSpace := preload("space.gd")
## Metres from a threshold to each end of the way through it.
const DOORSTEP := 0.7
## The size of the parts into which ground with no rooms is divided, in metres.
const PATCH := Vector3(12, 3, 12)
const MOST_PLACES_IN_AN_AREA := 10
## Metres by which a path may miss its goal, since a navmesh floats above the floor.
const SLACK := 0.8

## Points of the floor with room to stand, by the name of their room or patch of ground.
var areas: Dictionary[String, PackedVector3Array] = {}
var polygons: Array[PackedVector3Array] = []
## The two ends of each of the level's links.
var links: Array[PackedVector3Array] = []
var doors: Array[Node] = []
## A point of the part of the level that is played.
var origin: Vector3

var _graph: Node
var _space: PhysicsDirectSpaceState3D
var _map := NavigationServer3D.map_create()
var _owned: Array[RID] = []
var _ray := PhysicsRayQueryParameters3D.new()
var _probe := PhysicsShapeQueryParameters3D.new()
var _query := NavigationPathQueryParameters3D.new()


## The map is ready two physics frames later.
func _init(world: Viewport, graph: Node) -> void:
	_graph = graph
	NavigationServer3D.map_set_use_async_iterations(_map, false)
	NavigationServer3D.map_set_active(_map, true)
	var ball := SphereShape3D.new()
	ball.radius = 0.3
	_probe.shape = ball
	_query.map = _map
	_query.path_search_max_polygons = 0
	_read(world)


func _read(world: Viewport) -> void:
	_space = world.find_world_3d().direct_space_state
	var original := world.find_world_3d().navigation_map
	NavigationServer3D.map_set_cell_size(_map, NavigationServer3D.map_get_cell_size(original))
	NavigationServer3D.map_set_cell_height(_map, NavigationServer3D.map_get_cell_height(original))
	for node in world.find_children("*", "Node3D", true, false):
		if node is NavigationRegion3D:
			_add_region(node as NavigationRegion3D)
		elif node is Door:
			_add_door(node)
		elif node is NavigationLink3D and node.get_parent() is not Door:
			_add_link(node as NavigationLink3D)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		for rid: RID in _owned + [_map]:
			NavigationServer3D.free_rid(rid)


## Fills [member areas] with the places that can be walked to from [param start], and back.
## With no start, it is the largest such part of the level, and indoors if there are rooms.
func find_places(start := Vector3.INF) -> void:
	var candidates := _candidates()
	if not start.is_finite():
		start = _best_start(candidates)
	origin = start
	areas.clear()
	for area in candidates:
		var places := PackedVector3Array()
		for place in candidates[area]:
			if places.size() < MOST_PLACES_IN_AN_AREA and are_joined(start, place):
				places.append(place)
		if not places.is_empty():
			areas[area] = places


func room_at(point: Vector3) -> Node:
	return ProwlSpace.room_at(_graph, point)


func is_safe(point: Vector3) -> bool:
	var room := room_at(point)
	return room != null and room.safe


func area_at(point: Vector3) -> String:
	var room := room_at(point)
	if room:
		return name_of(room)
	return "the ground about %s" % Vector3i(point.snapped(PATCH))


static func name_of(room: Node) -> String:
	return String(room.get_parent().name) + "/" + room.name


static func middle_of(polygon: PackedVector3Array) -> Vector3:
	var middle := Vector3.ZERO
	for corner in polygon:
		middle += corner / polygon.size()
	return middle


func are_joined(one: Vector3, other: Vector3) -> bool:
	return leads_to(one, other) and leads_to(other, nearest(one))


func leads_to(from: Vector3, to: Vector3) -> bool:
	var path := find_way(from, to).path
	return not path.is_empty() and path[-1].distance_to(to) < SLACK


## The way as far as it goes, whatever the doors' locks. Points on a level's link have an owner.
func find_way(from: Vector3, to: Vector3) -> NavigationPathQueryResult3D:
	var result := NavigationPathQueryResult3D.new()
	_query.start_position = from
	_query.target_position = to
	NavigationServer3D.query_path(_query, result)
	return result


## The doors that [param path] passes, in order.
func doors_on(path: PackedVector3Array) -> Array[Node]:
	var passed: Array[Node] = []
	var bounds := AABB(path[0], Vector3.ZERO) if path else AABB()
	for point in path:
		bounds = bounds.expand(point)
	var when: Dictionary[Node, float] = {}
	for door in doors:
		if not bounds.grow(2.0).has_point(ProwlSpace.place_of(door)):
			continue
		var local := ProwlSpace.frame_of(door).affine_inverse() * path
		for index in local.size() - 1:
			if (local[index].z > 0.0) != (local[index + 1].z > 0.0):
				var share := local[index].z / (local[index].z - local[index + 1].z)
				var at := local[index].lerp(local[index + 1], share)
				if absf(at.x) < door.width / 2.0 + 0.1 and absf(at.y) < 1.2:
					when[door] = index + share
	passed.assign(when.keys())
	passed.sort_custom(func(one: Node, other: Node) -> bool: return when[one] < when[other])
	return passed


func nearest(point: Vector3) -> Vector3:
	return NavigationServer3D.map_get_closest_point(_map, point)


## The fixed floor under [param point] or at most [param rise] metres over it, or else infinity.
func ground_at(point: Vector3, rise := 0.45) -> Vector3:
	_ray.from = point + Vector3.UP * rise
	_ray.to = point + Vector3.DOWN * 1.2
	var hit := _space.intersect_ray(_ray)
	while hit and not is_fixed(hit["collider"]):
		_ray.exclude += [hit["rid"]]
		hit = _space.intersect_ray(_ray)
	return hit.get("position", Vector3.INF)


## Whether a player fits on that point of the floor, crouching if need be.
func has_room_at(place: Vector3) -> bool:
	_probe.transform.origin = place + Vector3.UP * 0.65
	var blocks := func(hit: Dictionary) -> bool: return is_fixed(hit["collider"])
	return not _space.intersect_shape(_probe).any(blocks)


## Whether a hunter could be put there, upright.
func has_room_for_a_hunter(place: Vector3) -> bool:
	var probe := PhysicsShapeQueryParameters3D.new()
	probe.shape = CapsuleShape3D.new()
	probe.transform.origin = place + Vector3.UP * 1.15
	return _space.intersect_shape(probe, 1).is_empty()


## Whether a collider is part of the level's structure, and no character, loose body or door.
static func is_fixed(collider: Node) -> bool:
	if collider is StaticBody3D or collider is StaticBody2D:
		return ProwlSpace.door_above(collider) == null
	return collider is not PhysicsBody3D and collider is not PhysicsBody2D


func _add_region(original: NavigationRegion3D) -> void:
	if original.navigation_mesh and original.enabled:
		_add_mesh(original.navigation_mesh, original.global_transform)


func _add_mesh(mesh: NavigationMesh, placed: Transform3D) -> void:
	var region := NavigationServer3D.region_create()
	_owned.append(region)
	NavigationServer3D.region_set_use_async_iterations(region, false)
	NavigationServer3D.region_set_transform(region, placed)
	NavigationServer3D.region_set_navigation_mesh(region, mesh)
	NavigationServer3D.region_set_map(region, _map)
	var vertices := placed * mesh.vertices
	for index in mesh.get_polygon_count():
		var polygon := PackedVector3Array()
		for corner in mesh.get_polygon(index):
			polygon.append(vertices[corner])
		polygons.append(polygon)


func _add_door(door: Node) -> void:
	doors.append(door)
	var frame := ProwlSpace.frame_of(door)
	_join(frame * Vector3(0, 0.2, DOORSTEP), frame * Vector3(0, 0.2, -DOORSTEP))


func _add_link(original: NavigationLink3D) -> void:
	if original.enabled:
		links.append([original.get_global_start_position(), original.get_global_end_position()])
		var link := _join(links[-1][0], links[-1][1])
		NavigationServer3D.link_set_bidirectional(link, original.bidirectional)
		NavigationServer3D.link_set_owner_id(link, original.get_instance_id())


func _join(start: Vector3, end: Vector3) -> RID:
	var link := NavigationServer3D.link_create()
	_owned.append(link)
	NavigationServer3D.link_set_start_position(link, start)
	NavigationServer3D.link_set_end_position(link, end)
	NavigationServer3D.link_set_map(link, _map)
	return link


## The middles of polygons, from all over each area, and a few times as many as are wanted.
func _candidates() -> Dictionary[String, PackedVector3Array]:
	var found: Dictionary[String, PackedVector3Array] = {}
	var shuffled := polygons.duplicate()
	shuffled.shuffle()
	for polygon: PackedVector3Array in shuffled:
		var place := ground_at(middle_of(polygon))
		if not place.is_finite():
			continue
		var places: PackedVector3Array = found.get_or_add(area_at(place), PackedVector3Array())
		if places.size() < 3 * MOST_PLACES_IN_AN_AREA and not _is_by_a_door(place):
			if has_room_at(place):
				places.append(place)
	return found


func _is_by_a_door(point: Vector3) -> bool:
	var room := room_at(point)
	for door in ProwlSpace.doors_of(room) if room else doors:
		if ProwlSpace.place_of(door).distance_to(point) < 1.0:
			return true
	return false


## A bake also covers roofs and table tops, which are joined to little else.
func _best_start(candidates: Dictionary[String, PackedVector3Array]) -> Vector3:
	var places: Array[Vector3] = []
	for area in candidates:
		places.append_array(Array(candidates[area]))
	var indoors := places.filter(func(place: Vector3) -> bool: return room_at(place) != null)
	var sample := indoors if indoors else places
	sample.shuffle()
	sample = sample.slice(0, 24)
	var best := Vector3.ZERO
	var most := 0
	for start: Vector3 in sample.slice(0, 8):
		var count := sample.filter(are_joined.bind(start)).size()
		if count > most:
			most = count
			best = start
	return best
