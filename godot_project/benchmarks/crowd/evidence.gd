## Measurements that take no contender's word for anything.

## Metres, seen from above, by which an agent may be outside the navmesh.
const TOLERANCE := 0.02
## Metres along the side of a cell of the table of triangles.
const CELL := 4.0


## The memory that the process holds, or 0 where there is no /proc.
static func resident_bytes() -> int:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	while status and not status.eof_reached():
		var line := status.get_line()
		if line.begins_with("VmRSS:"):
			return line.to_int() * 1024
	return 0


## By all agents together, in straight lines from each sample to the next.
static func metres_walked(samples: Array[PackedVector3Array]) -> float:
	var metres := 0.0
	for index in range(1, samples.size()):
		var before := samples[index - 1]
		var after := samples[index]
		for agent in after.size():
			metres += _flat(before[agent]).distance_to(_flat(after[agent]))
	return metres


## The engine's own query scans every polygon, so it is asked only about doubtful agents.
static func count_off_navmesh(positions: PackedVector3Array, region: NavigationRegion3D) -> int:
	var cells := _triangles_by_cell(region.navigation_mesh)
	var count := 0
	for position in positions:
		if not _is_over_any(position, cells.get(Vector2i((_flat(position) / CELL).floor()), [])):
			var raised := position + Vector3.UP * 0.5
			var nearest := NavigationServer3D.region_get_closest_point(region.get_rid(), raised)
			count += int(_flat(nearest).distance_to(_flat(position)) > TOLERANCE)
	return count


static func _is_over_any(position: Vector3, triangles: Array) -> bool:
	var top := position + Vector3.UP
	for corners: PackedVector3Array in triangles:
		var bottom := position + Vector3.DOWN
		if Geometry3D.segment_intersects_triangle(top, bottom, corners[0], corners[1], corners[2]):
			return true
	return false


static func _triangles_by_cell(mesh: NavigationMesh) -> Dictionary:
	var cells := {}
	var vertices := mesh.get_vertices()
	for index in mesh.get_polygon_count():
		var corners := PackedVector3Array()
		for vertex in mesh.get_polygon(index):
			corners.append(vertices[vertex])
		var least := Vector2i((_flat(corners[0].min(corners[1]).min(corners[2])) / CELL).floor())
		var most := Vector2i((_flat(corners[0].max(corners[1]).max(corners[2])) / CELL).floor())
		for row in range(least.y, most.y + 1):
			for column in range(least.x, most.x + 1):
				var listed: Array = cells.get_or_add(Vector2i(column, row), [])
				listed.append(corners)
	return cells


static func _flat(point: Vector3) -> Vector2:
	return Vector2(point.x, point.z)
