## Makes a person as each of the usual tools would export one: 2.3 m tall, facing +Z, with clips.
extends RefCounted

const HEIGHT := 2.3
const EYES := 2.13
## Seconds into the attack, of 1.2, at which the fist is right out.
const BLOW := 0.9
## The person below is this tall before scaling.
const MODELLED_HEIGHT := 1.8

## `unit` is the metres in one of its units. In a name, * is the side. Its `clips` are for idle,
## walk and attack, and then one that is none of them.
const KINDS := {
	"Mixamo":
	{
		"unit": 0.01,
		"prefix": "mixamorig_",
		"sides": ["Left", "Right"],
		"trunk": "Hips Spine Spine1 Spine2 Neck Head",
		"arm": "*Shoulder *Arm *ForeArm *Hand",
		"leg": "*UpLeg *Leg *Foot *ToeBase",
		"clips":
		["Idle/mixamo_com", "Walking/mixamo_com", "Mutant Swiping/mixamo_com", "Wave/mixamo_com"],
	},
	"Godot humanoid":
	{
		"root": "Root",
		"sides": ["Left", "Right"],
		"trunk": "Hips Spine Chest UpperChest Neck Head",
		"arm": "*Shoulder *UpperArm *LowerArm *Hand",
		"leg": "*UpperLeg *LowerLeg *Foot *Toes",
		"eye": "*Eye",
		"clips": ["Idle", "Walk", "Attack", "Walk_Back"],
	},
	"Rigify":
	{
		"root": "root",
		"prefix": "DEF-",
		"sides": ["L", "R"],
		"trunk": "spine spine.001 spine.002 spine.003 spine.004 spine.006",
		"arm": "shoulder.* upper_arm.* forearm.* hand.*",
		"leg": "thigh.* shin.* foot.* toe.*",
		"eye": "eye.*",
		"control": "foot_ik.*",
		"clips": ["rig|idle", "rig|walk_cycle", "rig|punch_L", "rig|run_attack"],
	},
	"Unreal":
	{
		"unit": 0.01,
		"root": "root",
		"sides": ["l", "r"],
		"trunk": "pelvis spine_01 spine_02 spine_03 neck_01 head",
		"arm": "clavicle_* upperarm_* lowerarm_* hand_*",
		"leg": "thigh_* calf_* foot_* ball_*",
		"control": "ik_foot_*",
		"clips": ["MM_Idle", "MM_Walk_Fwd", "MM_Attack_01", "MM_Land"],
	},
}

var _kind: Dictionary
var _skeleton := Skeleton3D.new()
var _surface := SurfaceTool.new()
var _to_skeleton: Transform3D
var _arms: Array[int] = []
var _thighs: Array[int] = []


## `inner` is a transform within the model, such as a wrong unit or origin, that no user has set.
static func build(kind: String, inner := Transform3D.IDENTITY) -> Node3D:
	return new()._model(KINDS[kind], inner)


func _model(kind: Dictionary, inner: Transform3D) -> Node3D:
	_kind = kind
	var root := Node3D.new()
	root.name = "Model"
	var armature := Node3D.new()
	armature.name = "Armature"
	if kind.has("unit"):
		armature.basis = Basis(Vector3.RIGHT, PI / 2) * kind.unit
	_to_skeleton = armature.transform.affine_inverse().scaled_local(
		Vector3.ONE * HEIGHT / MODELLED_HEIGHT
	)
	armature.transform = inner * armature.transform
	_surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	_add_bones()
	_surface.generate_normals()
	var skin := MeshInstance3D.new()
	skin.mesh = _surface.commit()
	skin.skin = _skeleton.create_skin_from_rest_transforms()
	skin.skeleton = ^".."
	root.add_child(armature)
	armature.add_child(_skeleton, true)
	_skeleton.add_child(skin, true)
	root.add_child(_player(), true)
	for node in root.find_children("*", "", true, false):
		node.owner = root
	return root


func _add_bones() -> void:
	var root := _bone(-1, _kind.root, Vector3.ZERO, false) if _kind.has("root") else -1
	var heights := [0.98, 1.08, 1.2, 1.33, 1.5, 1.59]
	var trunk := _chain(root, _kind.trunk, heights.map(func(y): return Vector3(0, y, 0)))
	_box(trunk[-1], Vector3(0, 1.69, 0.01), Vector3(0.09, 0.11, 0.1))
	for index in 2:
		var side: String = _kind.sides[index]
		var x := 1.0 - 2.0 * index
		var joints := [0.05, 0.19, 0.47, 0.74].map(func(out): return Vector3(out * x, 1.43, 0))
		_arms.append(_chain(trunk[3], _kind.arm.replace("*", side), joints)[1])
		joints = [0.92, 0.5, 0.09].map(func(y): return Vector3(0.1 * x, y, 0))
		joints.append(Vector3(0.1 * x, 0.04, 0.14))
		_thighs.append(_chain(trunk[0], _kind.leg.replace("*", side), joints)[0])
		if _kind.has("eye"):
			var at := Vector3(0.03 * x, EYES * MODELLED_HEIGHT / HEIGHT, 0.09)
			_bone(trunk[-1], _kind.eye.replace("*", side), at, false)
		if _kind.has("control"):
			_bone(root, _kind.control.replace("*", side), Vector3(0.1 * x, 0.09, 0), false)


func _chain(parent: int, names: String, joints: Array) -> Array[int]:
	var bones: Array[int] = []
	for bone_name in names.split(" "):
		parent = _bone(parent, _kind.get("prefix", "") + bone_name, joints[bones.size()])
		bones.append(parent)
	return bones


func _bone(parent: int, bone_name: String, at: Vector3, has_flesh := true) -> int:
	var bone := _skeleton.add_bone(bone_name)
	var rest := Transform3D(Basis.IDENTITY, _to_skeleton * at)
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


func _player() -> AnimationPlayer:
	var clips := [
		_clip(3.0, _arms[0], Vector3.UP, {0.0: 0.0, 1.5: 0.05, 3.0: 0.0}),
		_clip(1.0, _thighs[0], Vector3.RIGHT, {0.0: 0.4, 0.5: -0.4, 1.0: 0.4}),
		_clip(1.2, _arms[1], Vector3.UP, {0.0: 0.0, 0.75: -0.8, BLOW: 1.5, 1.2: 0.0}),
		_clip(1.0, _arms[0], Vector3.BACK, {0.0: 0.0, 0.5: 1.0, 1.0: 0.0}),
	]
	var player := AnimationPlayer.new()
	for index in clips.size():
		var path: String = _kind.clips[index]
		var library := path.get_base_dir()
		if not player.has_animation_library(library):
			player.add_animation_library(library, AnimationLibrary.new())
		player.get_animation_library(library).add_animation(path.get_file(), clips[index])
	return player


## Swings a bone about an axis of the model's, to so many radians at each time.
func _clip(length: float, bone: int, axis: Vector3, swings: Dictionary) -> Animation:
	var clip := Animation.new()
	clip.length = length
	var track := clip.add_track(Animation.TYPE_ROTATION_3D)
	clip.track_set_path(track, "Armature/Skeleton3D:" + _skeleton.get_bone_name(bone))
	for time in swings:
		var turn := Quaternion((_to_skeleton.basis * axis).normalized(), swings[time])
		clip.rotation_track_insert_key(track, time, turn)
	return clip
