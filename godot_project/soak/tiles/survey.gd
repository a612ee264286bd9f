extends "res://addons/prowl/playtest/survey.gd"
## Where one can walk on a level of tiles: their floor, less a bot's girth.

const Tiles := preload("tile_map.gd")
## In metres.
const CLEARANCE := 0.32
const HUNTERS_ROOM := 0.45
const CELL := 0.02

var _plane: PhysicsDirectSpaceState2D


func _read(world: Viewport) -> void:
	_plane = world.find_world_2d().direct_space_state
	NavigationServer3D.map_set_cell_size(_map, CELL)
	for node in world.find_children("*", "Node2D", true, false):
		if node is Tiles:
			_add_mesh(_floor_of(node), Transform3D.IDENTITY)
		elif node is Door2D:
			doors.append(node)


func ground_at(point: Vector3, _rise := 0.0) -> Vector3:
	return Vector3(point.x, 0.0, point.z)


func has_room_at(place: Vector3) -> bool:
	return not _things_at(place, 0.3).any(is_fixed)


func has_room_for_a_hunter(place: Vector3) -> bool:
	return _things_at(place, HUNTERS_ROOM).is_empty()


func _things_at(place: Vector3, metres: float) -> Array:
	var probe := PhysicsShapeQueryParameters2D.new()
	probe.shape = CircleShape2D.new()
	probe.shape.radius = metres * ProwlSpace.pixels_per_metre()
	probe.transform.origin = ProwlSpace.to_pixels(place)
	return _plane.intersect_shape(probe).map(func(hit: Dictionary) -> Node: return hit["collider"])


func _floor_of(tiles: Tiles) -> NavigationMesh:
	var source := NavigationMeshSourceGeometryData2D.new()
	for cell in tiles.get_used_cells_by_id(0, Tiles.FLOOR):
		var corners := tiles.get_cell_tile_data(cell).get_navigation_polygon(0).vertices
		var placed := tiles.global_transform.translated_local(tiles.map_to_local(cell))
		source.add_traversable_outline(placed * corners)
	var flat := NavigationPolygon.new()
	flat.agent_radius = CLEARANCE * ProwlSpace.pixels_per_metre()
	NavigationServer2D.bake_from_source_geometry_data(flat, source)
	var mesh := NavigationMesh.new()
	mesh.cell_size = CELL
	mesh.vertices = PackedVector3Array(Array(flat.vertices).map(ProwlSpace.to_metres))
	for index in flat.get_polygon_count():
		mesh.add_polygon(flat.get_polygon(index))
	return mesh
