extends Node
## Keeps the points of the floor at which no hunter would yet have seen a crouching player.

const ProwlHull := preload("hull.gd")
const ProwlSurvey := preload("survey.gd")
## A larger floor gets larger cells.
const MOST_CELLS := 4000
## Metres over the floor of a crouching player's head.
const HEAD := 0.95
const SECONDS_BETWEEN_LOOKS := 0.4

## In metres.
var cell_size := 1.0
var cell_count := 0
## Square metres of navmesh in the part of the level that is played.
var floor_area := 0.0
## The area of each such point.
var unseen: Dictionary[Vector3, String] = {}
var sensors: Array[SightSensor3D] = []

var _ray := PhysicsRayQueryParameters3D.new()
var _since_look := 0.0


func _init(survey: ProwlSurvey, hunters: Array[ProwlHull]) -> void:
	var bodies: Array[RID] = []
	for hunter in hunters:
		sensors.append_array(hunter.body.find_children("*", "SightSensor3D", true, false))
		bodies.append(hunter.body.get_rid())
	_ray.exclude = bodies
	if sensors:
		_lay_cells(survey)


func _physics_process(delta: float) -> void:
	_since_look += delta
	if _since_look >= SECONDS_BETWEEN_LOOKS:
		_since_look = 0.0
		for sensor: Variant in sensors:
			if is_instance_valid(sensor):
				_look_with(sensor)


func _look_with(sensor: SightSensor3D) -> void:
	var eye := sensor.global_position
	var ahead := -sensor.global_basis.z.normalized()
	var reach := sensor.range
	var least_cosine := cos(deg_to_rad(sensor.field_of_view / 2.0))
	var space := sensor.get_world_3d().direct_space_state
	_ray.from = eye
	_ray.collision_mask = sensor.collision_mask
	for cell: Vector3 in unseen.keys():
		var offset := cell + Vector3.UP * HEAD - eye
		var distance := offset.length()
		if distance > reach:
			continue
		if offset.dot(ahead) >= least_cosine * distance or distance < sensor.touch_range:
			_ray.to = eye + offset
			if space.intersect_ray(_ray).is_empty():
				unseen.erase(cell)


func _lay_cells(survey: ProwlSurvey) -> void:
	var played := survey.polygons.filter(
		func(polygon: PackedVector3Array) -> bool:
			return survey.are_joined(survey.origin, ProwlSurvey.middle_of(polygon))
	)
	var area := 0.0
	for polygon: PackedVector3Array in played:
		for index in polygon.size():
			area += (polygon[index] - polygon[0]).cross(polygon[index - 1] - polygon[0]).y / 2.0
	floor_area = absf(area)
	cell_size = maxf(ceilf(sqrt(floor_area / MOST_CELLS)), 1.0)
	for polygon: PackedVector3Array in played:
		for point in _grid_on(polygon):
			var place := survey.ground_at(point)
			if place.is_finite() and survey.has_room_at(place) and not survey.is_safe(place):
				unseen[place.snappedf(0.01)] = survey.area_at(place)
	cell_count = unseen.size()


## The middles of the cells that lie on a convex polygon.
func _grid_on(polygon: PackedVector3Array) -> PackedVector3Array:
	var bounds := AABB(polygon[0], Vector3.ZERO)
	for corner in polygon:
		bounds = bounds.expand(corner)
	var least := (bounds.position / cell_size).floor()
	var most := (bounds.end / cell_size).ceil()
	var points := PackedVector3Array()
	for x in range(int(least.x), int(most.x)):
		for z in range(int(least.z), int(most.z)):
			var above := Vector3((x + 0.5) * cell_size, bounds.end.y + 1.0, (z + 0.5) * cell_size)
			for index in range(2, polygon.size()):
				var hit: Variant = Geometry3D.ray_intersects_triangle(
					above, Vector3.DOWN, polygon[0], polygon[index - 1], polygon[index]
				)
				if hit != null:
					points.append(hit)
					break
	return points
