@tool
extends RefCounted
## A run's floor plans, as SVG in metres: one for each storey.

## In metres.
const LOWEST_STOREY := 2.2
const HEAT_CELL := 0.5
## Metres under its floor at which a storey begins.
const UNDERSIDE := 1.0

var _run: Dictionary
## The heights between which the storey lies.
var _bottom: float
var _top: float


## Each storey's plan by its height, from the lowest.
static func storeys(run: Dictionary) -> Dictionary[float, String]:
	var bounds := AABB(run["floor"][0][0], Vector3.ZERO)
	for corner in _joined(run["floor"]):
		bounds = bounds.expand(corner)
	bounds = bounds.grow(1.0)
	var view := "%.1f %.1f " % [bounds.position.x, bounds.position.z]
	view += "%.1f %.1f" % [bounds.size.x, bounds.size.z]
	var visits := _joined(run["hunter_paths"] + [run["bot_path"], run.get("unseen", {}).keys()])
	var heights := floor_heights(_joined(run["doors"]), visits)
	var plans: Dictionary[float, String] = {}
	for index in heights.size():
		var bottom := heights[index] - UNDERSIDE if index > 0 else -INF
		# A bake also covers the roof, which is left out.
		var is_last := index == heights.size() - 1
		var top := heights[index] + LOWEST_STOREY if is_last else heights[index + 1] - UNDERSIDE
		plans[heights[index]] = '<svg viewBox="%s">%s</svg>' % [view, new(run, bottom, top).draw()]
	return plans


## The heights of doors, and then those at which most ground was trodden, that are a storey apart.
static func floor_heights(jambs: PackedVector3Array, visits: PackedVector3Array) -> Array[float]:
	var trodden: Dictionary[Vector3, bool] = {}
	for point in visits:
		trodden[point.snapped(Vector3(1.0, 0.25, 1.0))] = true
	var counts: Dictionary[float, int] = {}
	for cell in trodden:
		counts[cell.y] = counts.get(cell.y, 0) + 1
	var visited := counts.keys()
	visited.sort_custom(func(one: float, other: float) -> bool: return counts[one] > counts[other])
	var heights: Array[float] = []
	for height: float in Array(jambs).map(func(jamb: Vector3) -> float: return jamb.y) + visited:
		if heights.all(func(other: float) -> bool: return absf(other - height) >= LOWEST_STOREY):
			heights.append(height)
	heights.sort()
	return heights


static func _joined(lists: Array) -> PackedVector3Array:
	var points := PackedVector3Array()
	for list: PackedVector3Array in lists:
		points.append_array(list)
	return points


func _init(run: Dictionary, bottom: float, top: float) -> void:
	_run = run
	_bottom = bottom
	_top = top


func draw() -> String:
	var parts := PackedStringArray([_path("floor", _shapes(_run["floor"])), _heat()])
	for cell: Vector3 in _run.get("unseen", {}).keys().filter(_is_here):
		var size: float = _run["cell_size"]
		var corner := Vector2(cell.x, cell.z) - Vector2.ONE * size / 2.0
		parts.append(_square(corner, size, 'class="unseen"'))
	parts.append(_path("bot", _walk(_run["bot_path"])))
	parts.append(_path("hunter", "".join(_run["hunter_paths"].map(_walk))))
	parts.append(_path("link", _shapes(_run["links"])))
	parts.append(_path("door", _shapes(_run["doors"])))
	for finding: Dictionary in _run["incidents"] + _run.get("never_found", []):
		if _is_here(finding["at"]):
			var ring := '<circle cx="%.1f" cy="%.1f" r="0.7"><title>%s</title></circle>'
			parts.append(ring % [finding["at"].x, finding["at"].z, finding["what"].xml_escape()])
	return "".join(parts)


func _is_here(point: Vector3) -> bool:
	return point.y >= _bottom and point.y < _top


func _heat() -> String:
	var heat: Dictionary[Vector2, float] = {}
	var hottest := 1.0
	for point in _joined(_run["hunter_paths"]):
		if _is_here(point):
			var cell := (Vector2(point.x, point.z) / HEAT_CELL).floor() * HEAT_CELL
			heat[cell] = heat.get(cell, 0.0) + 1.0
			hottest = maxf(hottest, heat[cell])
	var squares := PackedStringArray()
	for cell in heat:
		squares.append(_square(cell, HEAT_CELL, 'opacity="%.2f"' % sqrt(heat[cell] / hottest)))
	return "".join(squares)


func _square(corner: Vector2, size: float, look: String) -> String:
	return (
		'<rect x="%s" y="%s" width="%s" height="%s" %s/>' % [corner.x, corner.y, size, size, look]
	)


func _path(type: String, steps: String) -> String:
	return '<path class="%s" d="%s"/>' % [type, steps]


func _shapes(shapes: Array) -> String:
	var steps := PackedStringArray()
	for shape: PackedVector3Array in shapes:
		if Array(shape).any(_is_here):
			for index in shape.size():
				steps.append(_step(shape[index], index == 0))
			steps.append("z")
	return "".join(steps)


func _walk(path: PackedVector3Array) -> String:
	var steps := PackedStringArray()
	for index in path.size():
		if _is_here(path[index]):
			steps.append(_step(path[index], index == 0 or not _is_here(path[index - 1])))
	return "".join(steps)


func _step(point: Vector3, is_first: bool) -> String:
	return "%s%.1f,%.1f" % ["M" if is_first else " ", point.x, point.z]
