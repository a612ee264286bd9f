extends Node3D
## Bakes a house's navmesh, with one of the settings that people use, into one region or two.

const Masonry := preload("masonry.gd")
## Each has the width that a passage needs to keep a navmesh, in metres, and what differs from
## Godot's default. The last passes wherever any does.
const RECIPES: Array[Dictionary] = [
	{"width": 1.8, "settings": {}},
	{"width": 1.1, "settings": {"agent_radius": 0.25}},
	{
		"width": 1.15,
		"settings":
		{
			"cell_size": 0.1,
			"cell_height": 0.1,
			"agent_radius": 0.4,
			"agent_height": 2.0,
			"agent_max_climb": 0.3
		}
	},
	{"width": 1.0, "settings": {"cell_size": 0.125, "cell_height": 0.125, "agent_radius": 0.25}},
]
## Metres that each of two regions sees of the other, so that their edges meet.
const BORDER := 2.0

var recipe: int
var is_split: bool

var _attempts := 0
var _regions: Array[NavigationRegion3D] = [NavigationRegion3D.new(), NavigationRegion3D.new()]


func _init(random: RandomNumberGenerator) -> void:
	recipe = random.randi() % RECIPES.size()
	# The border must be a whole number of cells.
	is_split = random.randf() < 0.45 and fmod(BORDER, _new_mesh().cell_size) == 0.0
	for region in _regions:
		NavigationServer3D.region_set_use_async_iterations(region.get_rid(), false)
		add_child(region)


func get_least_width() -> float:
	return RECIPES[recipe]["width"]


func describe() -> String:
	var mesh := _regions[0].navigation_mesh
	var regions := "two regions" if is_split else "one region"
	return "%s baked for %.2f m in %.3f m cells" % [regions, mesh.agent_radius, mesh.cell_size]


## [param seam] is the place, in the world, at which two regions meet. Returns false, and
## keeps nothing, if polygons came out folded over each other, which the engine would warn of.
func bake(masonry: Masonry, seam: Vector3) -> bool:
	var geometry := _gather(masonry)
	var meshes: Array[NavigationMesh] = [_new_mesh()]
	if is_split:
		meshes.append(_new_mesh())
		var corner := to_local(seam).round() - Vector3(24, 8, 24)
		for half in 2:
			var bounds := AABB(corner + Vector3.RIGHT * 24 * half, Vector3(24, 24, 48))
			meshes[half].filter_baking_aabb = bounds.grow(BORDER)
			meshes[half].border_size = BORDER
			meshes[half].edge_max_error = 1.0
	for mesh in meshes:
		NavigationServer3D.bake_from_source_geometry_data(mesh, geometry)
	if _is_folded(meshes):
		return false
	var map := get_world_3d().navigation_map
	NavigationServer3D.map_set_cell_size(map, meshes[0].cell_size)
	NavigationServer3D.map_set_cell_height(map, meshes[0].cell_height)
	for index in _regions.size():
		_regions[index].navigation_mesh = meshes[index] if index < meshes.size() else null
		_regions[index].enabled = index < meshes.size()
	return true


## Does what a designer would on seeing a flaw in the navmesh: moves the region a little, gives up
## the seam, and at last takes the finest settings. Returns false if nothing is left to try.
func refine() -> bool:
	_attempts += 1
	rotate_y(0.02)
	is_split = is_split and _attempts < 3
	if _attempts == 5:
		recipe = RECIPES.size() - 1
	return _attempts < 12


## Whether more than two polygons share an edge, once it is rounded to cells as the engine does.
func _is_folded(meshes: Array[NavigationMesh]) -> bool:
	var uses: Dictionary[Array, int] = {}
	for mesh in meshes:
		var cell := Vector3(mesh.cell_size, mesh.cell_height, mesh.cell_size)
		var vertices := global_transform * mesh.vertices
		for index in mesh.get_polygon_count():
			var polygon := mesh.get_polygon(index)
			for corner in polygon.size():
				var one := (vertices[polygon[corner]] / cell).floor()
				var other := (vertices[polygon[corner - 1]] / cell).floor()
				var edge := [one, other] if one < other else [other, one]
				uses[edge] = uses.get(edge, 0) + 1
	return uses.values().any(func(count: int) -> bool: return count > 2)


func _new_mesh() -> NavigationMesh:
	var mesh := NavigationMesh.new()
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	var settings: Dictionary = RECIPES[recipe]["settings"]
	for setting: String in settings:
		mesh.set(setting, settings[setting])
	return mesh


func _gather(masonry: Masonry) -> NavigationMeshSourceGeometryData3D:
	var parsed := NavigationMeshSourceGeometryData3D.new()
	NavigationServer3D.parse_source_geometry_data(_new_mesh(), parsed, masonry.parsed)
	var to_here := global_transform.affine_inverse() * masonry.global_transform
	var vertices := parsed.get_vertices().to_byte_array().to_vector3_array()
	var geometry := NavigationMeshSourceGeometryData3D.new()
	geometry.set_vertices((to_here * vertices).to_byte_array().to_float32_array())
	geometry.set_indices(parsed.get_indices())
	for shape in masonry.csg_roots:
		# Parsing CSG in a running game warns that it is slow.
		geometry.add_faces(shape.bake_collision_shape().get_faces(), to_here * shape.transform)
	return geometry
