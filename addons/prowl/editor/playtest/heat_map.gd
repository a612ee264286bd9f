@tool
extends Node3D
## Draws where the hunters spent their time, what they never saw, and a pin on each finding.

const Shapes := preload("shapes.gd")
## In metres.
const CELL := Vector3(0.5, 1.0, 0.5)
const LIFT := 0.04
const COLD := Color(1.0, 0.9, 0.25, 0.5)
const HOT := Color(1.0, 0.1, 0.05, 0.9)
const UNSEEN := Color(0.5, 0.35, 1.0, 0.65)
const PIN := Color(1.0, 0.1, 0.9)

var _layout: Variant


func show_layout(layout: Dictionary) -> void:
	if layout.get("layout") == _layout:
		return
	_layout = layout.get("layout")
	Shapes.clear(self)
	if not layout:
		return
	_add_tiles(_heat_of(layout["hunter_paths"]), CELL.x)
	var unseen: Dictionary[Vector3, Color] = {}
	for cell: Vector3 in layout["unseen"]:
		unseen[cell] = UNSEEN
	_add_tiles(unseen, layout["cell_size"] * 0.92)
	var pin := CylinderMesh.new()
	pin.top_radius = 0.15
	pin.bottom_radius = 0.0
	pin.height = 0.6
	for finding: Dictionary in layout["incidents"] + layout["never_found"]:
		Shapes.add(self, pin, PIN, finding["at"] + Vector3.UP * 0.35)


## A cell lies as high as his feet have been in it.
func _heat_of(paths: Array) -> Dictionary[Vector3, Color]:
	var visits: Dictionary[Vector3, float] = {}
	var heights: Dictionary[Vector3, float] = {}
	var most := 1.0
	for path: PackedVector3Array in paths:
		for point in path:
			var cell := point.snapped(CELL)
			visits[cell] = visits.get(cell, 0.0) + 1.0
			heights[cell] = maxf(heights.get(cell, -INF), point.y)
			most = maxf(most, visits[cell])
	var tiles: Dictionary[Vector3, Color] = {}
	for cell in visits:
		var heat := log(visits[cell]) / log(most + 1.0)
		tiles[Vector3(cell.x, heights[cell], cell.z)] = COLD.lerp(HOT, heat)
	return tiles


func _add_tiles(tiles: Dictionary[Vector3, Color], size: float) -> void:
	var tile := PlaneMesh.new()
	tile.size = Vector2.ONE * size
	var many := MultiMesh.new()
	many.transform_format = MultiMesh.TRANSFORM_3D
	many.use_colors = true
	many.mesh = tile
	many.instance_count = tiles.size()
	var index := 0
	for at in tiles:
		many.set_instance_transform(index, Transform3D(Basis(), at + Vector3.UP * LIFT))
		many.set_instance_color(index, tiles[at])
		index += 1
	var shown := MultiMeshInstance3D.new()
	shown.multimesh = many
	shown.material_override = Shapes.material()
	shown.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(shown)
