## Builds bodies for the rig tests, and measures them as the renderer would draw them.
extends RefCounted

const MR_X := preload("res://game/characters/mr_x.tscn")


static func capsule() -> CapsuleShape3D:
	var shape := CapsuleShape3D.new()
	shape.radius = 0.4
	shape.height = 2.45
	return shape


## A body that holds `model` and a collider named Collider. Its head looks at nothing.
static func body(model: Node, shape: Shape3D = capsule()) -> CharacterBody3D:
	var result := CharacterBody3D.new()
	var collider := CollisionShape3D.new()
	collider.name = "Collider"
	collider.shape = shape
	collider.position.y = 1.225
	result.add_child(collider)
	result.add_child(model)
	var look := first(model, "HeadLookModifier3D")
	if look:
		look.active = false
	return result


static func first(root: Node, type: String) -> Node:
	var found := root.find_children("*", type, true, false)
	return found[0] if found else null


## Every bone's world transform once the modifiers have run.
static func bones(root: Node) -> Array[Transform3D]:
	var skeleton: Skeleton3D = first(root, "Skeleton3D")
	var result: Array[Transform3D] = []
	# The engine puts the animated pose back straight after this signal.
	var read := func():
		for bone in skeleton.get_bone_count():
			result.append(skeleton.global_transform * skeleton.get_bone_global_pose(bone))
	skeleton.skeleton_updated.connect(read, CONNECT_ONE_SHOT)
	skeleton.set_bone_pose_position(0, skeleton.get_bone_pose_position(0))
	while result.is_empty():
		await root.get_tree().process_frame
	return result


## Every skinned vertex, in the world.
static func skin(root: Node) -> PackedVector3Array:
	var posed := await bones(root)
	var skeleton: Skeleton3D = first(root, "Skeleton3D")
	var instance: MeshInstance3D = first(skeleton, "MeshInstance3D")
	var binds: Array[Transform3D] = []
	for bind in instance.skin.get_bind_count():
		var bone := skeleton.find_bone(instance.skin.get_bind_name(bind))
		bone = bone if bone >= 0 else instance.skin.get_bind_bone(bind)
		binds.append(posed[bone] * instance.skin.get_bind_pose(bind))
	var points := PackedVector3Array()
	for surface in instance.mesh.get_surface_count():
		var arrays := instance.mesh.surface_get_arrays(surface)
		var vertices: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
		var joints: PackedInt32Array = arrays[Mesh.ARRAY_BONES]
		var weights: PackedFloat32Array = arrays[Mesh.ARRAY_WEIGHTS]
		for i in vertices.size():
			var point := Vector3.ZERO
			for j in range(i * 4, i * 4 + 4):
				point += binds[joints[j]] * vertices[i] * weights[j]
			points.append(point)
	return points


static func top(points: PackedVector3Array) -> float:
	var highest := -INF
	for point in points:
		highest = maxf(highest, point.y)
	return highest
