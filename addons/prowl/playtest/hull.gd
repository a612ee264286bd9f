extends RefCounted
## A body's colliders, and what is sunk into them. They are read afresh each time, as he may duck.

## Metres by which two things may press into each other.
const TOLERANCE := 0.1
## Metres over his feet, above any step.
const KNEE := 0.6

## A character body. Only a script that extends this one takes a 2D one.
var body: Node
## When he stands upright, in metres.
var radius := 0.0
var height := 0.0

## From his origin to his soles, in metres.
var _drop := 0.0
var _colliders: Array[CollisionShape3D] = []
## For each size that a collider has had, its shape less the tolerance.
var _cores: Dictionary[Array, Shape3D] = {}
var _query := PhysicsShapeQueryParameters3D.new()
var _ray := PhysicsRayQueryParameters3D.new()


func _init(measured: Node) -> void:
	body = measured
	_measure()


func _measure() -> void:
	var bounds := AABB()
	for collider: CollisionShape3D in body.find_children("*", "CollisionShape3D", false, false):
		if collider.shape and not collider.disabled:
			var own := collider.transform * collider.shape.get_debug_mesh().get_aabb()
			bounds = bounds.merge(own) if bounds.has_volume() else own
			if collider.shape is not SeparationRayShape3D:
				_colliders.append(collider)
	bounds = Transform3D(Basis.from_scale(body.scale)) * bounds
	radius = maxf(bounds.size.x, bounds.size.z) / 2.0
	height = bounds.size.y
	_drop = bounds.position.y
	_query.exclude = [body.get_rid()]


func get_feet() -> Vector3:
	return body.global_position + Vector3.UP * _drop


## Before he is in the scene tree.
func stand_at(place: Vector3) -> void:
	body.position = place - Vector3.UP * _drop


## Whatever on the layers of [param mask] is deeper in him than the tolerance.
func find_intruders(mask: int) -> Array[Node]:
	var found: Array[Node] = []
	var space := _space()
	_query.collision_mask = mask
	for collider in _colliders:
		_query.shape = _core_of(collider.shape)
		_query.transform = collider.global_transform
		for hit in space.intersect_shape(_query, 8):
			found.append(hit["collider"])
	return found


## The first thing on those layers, but for characters, that he would meet between two places.
func find_between(from: Vector3, to: Vector3, mask: int) -> Node:
	_ray.collision_mask = mask
	_ray.from = from + Vector3.UP * height / 2.0
	_ray.to = to + Vector3.UP * height / 2.0
	var hit := _space().intersect_ray(_ray)
	while hit.get("collider") is CharacterBody3D:
		_ray.exclude += [hit["rid"]]
		hit = _space().intersect_ray(_ray)
	return hit.get("collider")


## What he is within [param margin] metres of, above his knees.
func find_neighbours(margin: float) -> Array[Node]:
	var probe := PhysicsShapeQueryParameters3D.new()
	var column := CylinderShape3D.new()
	column.radius = radius + margin
	column.height = maxf(height - KNEE, 0.0) + margin
	probe.shape = column
	probe.transform.origin = get_feet() + Vector3.UP * (KNEE + column.height / 2.0)
	probe.collision_mask = body.collision_mask
	probe.exclude = _query.exclude
	var found: Array[Node] = []
	for hit in _space().intersect_shape(probe, 16):
		if hit["collider"] is Node and hit["collider"] not in found:
			found.append(hit["collider"])
	return found


## Whether he is deeper than the tolerance in an obstacle's circle or outline.
func is_inside(obstacle: NavigationObstacle3D) -> bool:
	var local := obstacle.to_local(get_feet())
	if local.y > obstacle.height - TOLERANCE or local.y < TOLERANCE - height:
		return false
	var point := Vector2(local.x, local.z)
	var outline := PackedVector2Array()
	for corner in obstacle.vertices:
		outline.append(Vector2(corner.x, corner.z))
	var gap := point.length() - obstacle.radius if obstacle.radius > 0.0 else INF
	for index in outline.size():
		var edge := Geometry2D.get_closest_point_to_segment(
			point, outline[index - 1], outline[index]
		)
		gap = minf(gap, point.distance_to(edge))
	return gap < radius - TOLERANCE or Geometry2D.is_point_in_polygon(point, outline)


func _space() -> PhysicsDirectSpaceState3D:
	return (body as Node3D).get_world_3d().direct_space_state


func _core_of(shape: Shape3D) -> Shape3D:
	var key := [shape.get(&"radius"), shape.get(&"height"), shape.get(&"size")]
	if key == [null, null, null]:
		key = [shape]
	if not _cores.has(key):
		if _cores.size() > 64:
			_cores.clear()
		_cores[key] = _shrunk(shape)
	return _cores[key]


static func _shrunk(shape: Shape3D) -> Shape3D:
	var core: Shape3D = shape.duplicate()
	if &"radius" in core:
		core.set(&"radius", maxf(shape.get(&"radius") - TOLERANCE, 0.01))
	if &"height" in core:
		core.set(&"height", maxf(shape.get(&"height") - 2.0 * TOLERANCE, 0.02))
	if &"size" in core:
		core.set(&"size", (shape.get(&"size") - Vector3.ONE * 2.0 * TOLERANCE).maxf(0.01))
	if shape is ConvexPolygonShape3D:
		var middle := shape.get_debug_mesh().get_aabb().get_center()
		var inwards := func(point: Vector3) -> Vector3: return point.move_toward(middle, TOLERANCE)
		core.set(&"points", PackedVector3Array(Array(shape.get(&"points")).map(inwards)))
	return core
