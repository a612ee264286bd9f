extends Node3D
## Makes a house's solid parts, out of box colliders, CSG, or boxes on a GridMap's floor.

enum Kind { BOXES, CSG, GRID_MAP }

## In metres.
const SLAB := 0.2
const TILE := 0.5
const RAIL := Vector2(0.06, 0.9)

var kind: Kind
## The colliders and the GridMap, for a bake to parse.
var parsed := Node3D.new()
## The walls, as one solid, and then each other piece.
var csg_roots: Array[CSGShape3D] = []
var grid: GridMap

var _body := StaticBody3D.new()


func _init(of_kind: Kind, storey_height: float) -> void:
	kind = of_kind
	_body.name = "Structure"
	add_child(parsed)
	parsed.add_child(_body)
	if kind == Kind.CSG:
		_add_csg_root(CSGCombiner3D.new())
	elif kind == Kind.GRID_MAP:
		_add_grid(storey_height)


## A block over [param plan], between two heights.
func block(plan: Rect2, bottom: float, top: float, is_wall := false) -> Node3D:
	var size := Vector3(plan.size.x, top - bottom, plan.size.y)
	var piece: Node3D
	if csg_roots:
		piece = CSGBox3D.new()
		piece.set(&"size", size)
	else:
		piece = box_collider(size)
	piece.position = lifted(plan.get_center(), (bottom + top) / 2.0)
	if not csg_roots:
		_body.add_child(piece)
	elif is_wall:
		csg_roots[0].add_child(piece)
	else:
		_add_csg_root(piece as CSGShape3D)
	return piece


## A block along a line that is parallel to an axis.
func wall(from: Vector2, to: Vector2, thickness: float, bottom: float, top: float) -> void:
	var across := (to - from).normalized().orthogonal().abs() * thickness / 2.0
	if from.distance_to(to) > 0.01:
		block(Rect2(from - across, to - from + across * 2.0).abs(), bottom, top, true)


func rail(from: Vector2, to: Vector2, height: float) -> void:
	wall(from, to, RAIL.x, height, height + RAIL.y)


## A storey's floor over [param plan], but for [param hole]. Returns its pieces.
func lay_floor(plan: Rect2, height: float, hole := Rect2()) -> Array[Node3D]:
	var pieces: Array[Node3D] = []
	for part in _around(plan, hole):
		if not grid:
			pieces.append(block(part, height - SLAB, height))
			continue
		var cells := cells_of(part, height)
		for x in int(cells.size.x):
			for z in int(cells.size.z):
				grid.set_cell_item(Vector3i(cells.position) + Vector3i(x, 0, z), 0)
	return pieces


func cells_of(plan: Rect2, height: float) -> AABB:
	var corner := lifted(plan.position / TILE, height / grid.cell_size.y)
	return AABB(corner.round(), lifted(plan.size / TILE, 1.0).round())


## A slope along z, whose top runs between two points. It is solid down to [param base], if given.
func ramp(from: Vector3, to: Vector3, width: float, base := INF) -> void:
	var points := PackedVector3Array()
	for end: Vector3 in [from, to]:
		for side: float in [-width / 2.0, width / 2.0]:
			points.append(end + Vector3.RIGHT * side)
			points.append(Vector3(end.x + side, minf(end.y, base) - SLAB, end.z))
	var wedge := ConvexPolygonShape3D.new()
	wedge.points = points
	var collider := CollisionShape3D.new()
	collider.shape = wedge
	_body.add_child(collider)


static func box_collider(size: Vector3) -> CollisionShape3D:
	var box := BoxShape3D.new()
	box.size = size
	var collider := CollisionShape3D.new()
	collider.shape = box
	return collider


static func lifted(point: Vector2, height: float) -> Vector3:
	return Vector3(point.x, height, point.y)


func _add_csg_root(shape: CSGShape3D) -> void:
	shape.name = "Csg%d" % csg_roots.size()
	shape.use_collision = true
	csg_roots.append(shape)
	add_child(shape)


func _around(plan: Rect2, hole: Rect2) -> Array[Rect2]:
	if not plan.intersects(hole):
		return [plan]
	var parts: Array[Rect2] = [
		Rect2(plan.position, Vector2(hole.position.x - plan.position.x, plan.size.y)),
		Rect2(hole.end.x, plan.position.y, plan.end.x - hole.end.x, plan.size.y),
		Rect2(hole.position.x, plan.position.y, hole.size.x, hole.position.y - plan.position.y),
		Rect2(hole.position.x, hole.end.y, hole.size.x, plan.end.y - hole.end.y),
	]
	return parts.filter(func(part: Rect2) -> bool: return minf(part.size.x, part.size.y) > 0.01)


func _add_grid(storey_height: float) -> void:
	var shape := BoxShape3D.new()
	shape.size = Vector3(TILE, SLAB, TILE)
	var mesh := BoxMesh.new()
	mesh.size = shape.size
	var sunk := Transform3D(Basis.IDENTITY, Vector3.DOWN * SLAB / 2.0)
	var tiles := MeshLibrary.new()
	tiles.create_item(0)
	tiles.set_item_mesh(0, mesh)
	tiles.set_item_mesh_transform(0, sunk)
	tiles.set_item_shapes(0, [shape, sunk])
	grid = GridMap.new()
	grid.name = "Tiles"
	grid.mesh_library = tiles
	grid.cell_size = Vector3(TILE, storey_height, TILE)
	grid.cell_center_y = false
	parsed.add_child(grid)
