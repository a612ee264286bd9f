## Makes humanoids with meaningless bone names and scrambled axes, by way of a glTF file.
extends RefCounted

const HEIGHT := 2.45
## The person below, hat included, is this tall before scaling.
const MODELLED_HEIGHT := 1.95

## How each rig differs. `unit` is the metres in one of its units, and `turn` how it lies in them.
const KINDS := {
	"centimetres, Z up": {"unit": 0.01, "turn": Vector3(-PI / 2, 0, 0), "spine": 3},
	"huge units, twist bones": {"unit": 40.0, "turn": Vector3(1, 2, 3), "spine": 5, "twists": true},
	"one spine bone, no toes": {"unit": 1.0, "turn": Vector3.ZERO, "spine": 1, "toeless": true},
	"tail and IK bones": {"unit": 0.0254, "turn": Vector3(0, 1, 0), "spine": 2, "extras": true},
}

var _kind: Dictionary
var _random := RandomNumberGenerator.new()
var _skeleton := Skeleton3D.new()
var _surface := SurfaceTool.new()
var _to_skeleton: Transform3D


## An imported model that stands on the origin, is HEIGHT tall and faces +Z.
static func build(kind: String) -> Node3D:
	var source: Node3D = new()._model(kind)
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_scene(source, state)
	var bytes := document.generate_buffer(state)
	source.free()
	state = GLTFState.new()
	document.append_from_buffer(bytes, "", state)
	return document.generate_scene(state)


func _model(kind: String) -> Node3D:
	_kind = KINDS[kind]
	_random.seed = kind.hash()
	var root := Node3D.new()
	var armature := Node3D.new()
	armature.basis = Basis.from_euler(_kind.turn) * _kind.unit
	_to_skeleton = armature.transform.affine_inverse().scaled_local(
		Vector3.ONE * HEIGHT / MODELLED_HEIGHT
	)
	_surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	_add_bones()
	var body := MeshInstance3D.new()
	body.mesh = _surface.commit()
	body.skin = _skeleton.create_skin_from_rest_transforms()
	body.skeleton = ^".."
	root.add_child(armature, true)
	armature.add_child(_skeleton, true)
	_skeleton.add_child(body, true)
	for node in [armature, _skeleton, body]:
		node.owner = root
	return root


func _add_bones() -> void:
	var root := _bone(-1, Vector3.ZERO, false)
	var hips := _bone(root, Vector3(0, 0.98, 0))
	var chest := hips
	for i in _kind.spine:
		chest = _bone(chest, Vector3(0, 1.06 + 0.32 * i / _kind.spine, 0))
	var head := _bone(_bone(chest, Vector3(0, 1.5, 0)), Vector3(0, 1.59, 0.02))
	_box(head, Vector3(0, 1.8, 0), Vector3(0.1, 0.15, 0.1))
	_box(head, Vector3(0, 1.78, 0), Vector3(0.22, 0.01, 0.22))
	for side in [1.0, -1.0]:
		var arm := chest
		for x in [0.04, 0.19, 0.47, 0.74]:
			arm = _bone(arm, Vector3(x * side, 1.43, 0))
		var leg := hips
		for y in [0.92, 0.71, 0.5, 0.3, 0.09] if _kind.has("twists") else [0.92, 0.5, 0.09]:
			leg = _bone(leg, Vector3(0.1 * side, y, 0))
		_box(leg, Vector3(0.1 * side, 0.02, 0.07), Vector3(0.05, 0.02, 0.13))
		if not _kind.has("toeless"):
			_bone(leg, Vector3(0.1 * side, 0.02, 0.14), false)
		if _kind.has("extras"):
			_bone(root, Vector3(0.1 * side, 0.09, 0), false)
	if _kind.has("extras"):
		var tail := hips
		for at in [Vector3(0, 0.9, -0.1), Vector3(0, 0.8, -0.4), Vector3(0, 0.7, -0.8)]:
			tail = _bone(tail, at)
		_bone(root, Vector3(0, 2.3, 0.5), false)


func _bone(parent: int, at: Vector3, has_flesh := true) -> int:
	var bone := _skeleton.add_bone("zq%d" % _random.randi())
	var axes := Basis.from_euler(Vector3(_random.randf(), _random.randf(), _random.randf()) * TAU)
	var rest := Transform3D(axes, _to_skeleton * at)
	if parent >= 0:
		_skeleton.set_bone_parent(bone, parent)
		rest = _skeleton.get_bone_global_rest(parent).affine_inverse() * rest
	_skeleton.set_bone_rest(bone, rest)
	_skeleton.reset_bone_pose(bone)
	if has_flesh:
		_box(bone, at, Vector3.ONE * 0.04)
	return bone


func _box(bone: int, centre: Vector3, half: Vector3) -> void:
	for corner in BoxMesh.new().get_faces():
		_surface.set_bones([bone, 0, 0, 0])
		_surface.set_weights([1.0, 0.0, 0.0, 0.0])
		_surface.add_vertex(_to_skeleton * (centre + corner * 2.0 * half))
