extends RefCounted
## The top of a character: the outermost vertices of its head and hat, as they are posed.
## With no skinned mesh, it is the top of the collider.

## Metres below the highest vertex that count as the head.
const DEPTH := 0.4

var _body: Node3D
var _skeleton: Skeleton3D
var _bone := -1
## In that bone's space.
var _points := PackedVector3Array()
var _pose := Transform3D.IDENTITY


func _init(body: Node3D) -> void:
	_body = body
	var top := -INF
	for mesh: MeshInstance3D in body.find_children("*", "MeshInstance3D", true, false):
		var skeleton := mesh.get_node_or_null(mesh.skeleton) as Skeleton3D
		var height := (mesh.global_transform * mesh.get_aabb()).end.y
		if skeleton and mesh.mesh and mesh.skin and height > top:
			top = height
			_skeleton = skeleton
			_take_from(mesh, top)
	if _bone >= 0:
		_pose = _skeleton.get_bone_global_pose(_bone)
		# Modifiers are undone after each update, so the pose must be read during it.
		_skeleton.skeleton_updated.connect(_read_pose)


## In world space.
func get_points() -> PackedVector3Array:
	if _bone >= 0:
		return _skeleton.global_transform * _pose * _points
	var tops := PackedVector3Array()
	for collider: CollisionShape3D in _body.find_children("*", "CollisionShape3D", false, false):
		if not collider.shape:
			continue
		var bounds := collider.global_transform * collider.shape.get_debug_mesh().get_aabb()
		tops.append(Vector3(bounds.get_center().x, bounds.end.y, bounds.get_center().z))
	return tops


func _read_pose() -> void:
	_pose = _skeleton.get_bone_global_pose(_bone)


func _take_from(mesh: MeshInstance3D, top: float) -> void:
	var head := PackedVector3Array()
	var highest := -INF
	var bind := 0
	for surface in mesh.mesh.get_surface_count():
		var arrays := mesh.mesh.surface_get_arrays(surface)
		if arrays[Mesh.ARRAY_WEIGHTS] == null:
			continue
		var vertices: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
		var weights: PackedFloat32Array = arrays[Mesh.ARRAY_WEIGHTS]
		@warning_ignore("integer_division")
		var stride := weights.size() / vertices.size()
		for index in vertices.size():
			var height := (mesh.global_transform * vertices[index]).y
			if height > top - DEPTH:
				head.append(vertices[index])
			if height > highest:
				highest = height
				var own := Array(weights.slice(index * stride, (index + 1) * stride))
				bind = arrays[Mesh.ARRAY_BONES][index * stride + own.find(own.max())]
	# A mesh's box may be set by hand, far over its vertices.
	if head.is_empty():
		_bone = -1
		return
	var bone_name := mesh.skin.get_bind_name(bind)
	_bone = _skeleton.find_bone(bone_name) if bone_name else mesh.skin.get_bind_bone(bind)
	_points = mesh.skin.get_bind_pose(bind) * _outermost(head)


## The farthest vertex in each of 26 directions.
func _outermost(vertices: PackedVector3Array) -> PackedVector3Array:
	var found := PackedVector3Array()
	for code in 27:
		@warning_ignore("integer_division")
		var direction := Vector3(code % 3, code / 3 % 3, code / 9) - Vector3.ONE
		var best := vertices[0]
		for vertex in vertices:
			best = vertex if vertex.dot(direction) > best.dot(direction) else best
		if best not in found:
			found.append(best)
	return found
