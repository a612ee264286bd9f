extends EngineTest

const Dummy = preload("../senses/dummy.gd")
const Figures = preload("figures.gd")
const FloorPlan = preload("../travel/floor_plan.gd")
const NamedRig = preload("named_rig.gd")
const STALKER := preload("res://addons/prowl/stalker/stalker.tscn")
const HALF_TURN := Basis(Vector3.LEFT, Vector3.UP, Vector3.FORWARD)


## A ready-made stalker who does not hunt, once he has had time to be fitted to `parts`.
func stalker_with(parts: Array, prepare := func(_stalker): pass) -> Stalker3D:
	var stalker: Stalker3D = STALKER.instantiate()
	stalker.process_mode = Node.PROCESS_MODE_DISABLED
	for part in parts:
		stalker.add_child(part)
	prepare.call(stalker)
	add_child(stalker)
	await frames(2)
	return stalker


func block(size: Vector3, title := "Block", at := Vector3.ZERO) -> MeshInstance3D:
	var mesh := MeshInstance3D.new()
	mesh.name = title
	mesh.mesh = BoxMesh.new()
	mesh.mesh.size = size
	mesh.position = at
	return mesh


func count(body: Node, type: String) -> int:
	return body.find_children("*", type, true, false).size()


func height_of(body: Node) -> float:
	return Figures.first(body, "CollisionShape3D").shape.height


func assert_fits_a_named_rig(body: Node3D, note: String):
	assert_near(height_of(body), NamedRig.HEIGHT, 0.02, note)
	var collider := Figures.first(body, "CollisionShape3D")
	assert_near(collider.position.y, NamedRig.HEIGHT / 2, 0.02, note)
	assert_near(collider.shape.radius, 0.4, 0.001, note)
	assert_near(Figures.first(body, "SightSensor3D").position.y, NamedRig.EYES, 0.03, note)
	assert_near(Figures.first(body, "CharacterAnimator").blow_time, NamedRig.BLOW, 0.05, note)
	var skeleton: Skeleton3D = Figures.first(body, "Skeleton3D")
	var to_body := body.global_transform.affine_inverse() * skeleton.global_transform
	var joints := range(skeleton.get_bone_count()).map(
		func(bone): return to_body * skeleton.get_bone_global_rest(bone).origin
	)
	var toes := joints.filter(func(at): return at.y > 0.03 and at.y < 0.07)
	assert_eq(toes.size(), 2, note + " stands on the floor")
	for toe in toes:
		assert_near(toe.z, -0.18, 0.01, note + " faces -Z")


func test_each_tools_rig_is_fitted_with_no_clicks():
	for kind in NamedRig.KINDS:
		var stalker := await stalker_with([NamedRig.build(kind)])
		assert_fits_a_named_rig(stalker, kind)
		var clips: Dictionary = Figures.first(stalker, "CharacterAnimator").clips
		var found := [clips.idle, clips.walk, clips.attack].map(str)
		assert_eq(found, NamedRig.KINDS[kind].clips.slice(0, 3))
		var modifiers := Figures.first(stalker, "Skeleton3D").get_children().slice(1)
		var types := modifiers.map(func(modifier): return modifier.get_class())
		assert_eq(types, ["HeadLookModifier3D", "DoorBendModifier3D"], kind)
	assert_near(height_of(await stalker_with([])), 1.9, 0.001, "the shared shape is not altered")


func test_a_wrong_unit_front_or_origin_is_put_right():
	var inners := {
		"a hundredth": Transform3D.IDENTITY.scaled(Vector3.ONE * 0.01),
		"a hundredfold": Transform3D.IDENTITY.scaled(Vector3.ONE * 100),
		"facing -Z": Transform3D(HALF_TURN, Vector3.ZERO),
		"facing +X": Transform3D.IDENTITY.rotated(Vector3.UP, PI / 2),
		"origin at the hips": Transform3D.IDENTITY.translated(Vector3.DOWN * 1.2),
		"far from its origin": Transform3D.IDENTITY.translated(Vector3(3, 1, -2)),
	}
	for note in inners:
		assert_fits_a_named_rig(await stalker_with([NamedRig.build("Mixamo", inners[note])]), note)


func test_a_model_with_no_skeleton_is_fitted_and_its_lacks_are_told():
	var crate := block(Vector3(0.6, 1.2, 0.6))
	var stalker := await stalker_with([crate])
	assert_near(height_of(stalker), 1.2, 0.001)
	assert_near(crate.position.y, 0.6, 0.001)
	assert_near(stalker.get_node("Sight").position.y, 1.08, 0.001)
	assert_eq([crate.basis, count(stalker, "CharacterAnimator")], [Basis.IDENTITY, 0])
	var report := "\n".join(stalker.fit())
	for lack in ["Nothing shows the model's front", "has no skeleton", "he will glide"]:
		assert_true(lack in report, report)

	var robot := CSGBox3D.new()
	robot.add_child(block(Vector3.ONE * 0.1, "Visor", Vector3(0, 0.2, 0.5)))
	stalker = await stalker_with([robot])
	assert_eq(robot.basis, HALF_TURN)
	assert_near(stalker.get_node("Sight").position.y, 0.7, 0.001)


func test_what_was_set_by_hand_stays():
	var model := NamedRig.build("Unreal")
	model.transform = Transform3D(Basis(Vector3.UP, 0.3) * 0.5, Vector3(0, 0.4, 0))
	var placed := model.transform
	var bend := DoorBendModifier3D.new()
	Figures.first(model, "Skeleton3D").add_child(bend)
	var by_hand := func(stalker):
		stalker.get_node("Collider").shape = stalker.get_node("Collider").shape.duplicate()
		stalker.get_node("Collider").shape.radius = 0.2
		stalker.get_node("Sight").position.y = 1.0
	var stalker := await stalker_with([model], by_hand)
	assert_eq(model.transform, placed)
	assert_near(height_of(stalker), 1.9, 0.001)
	assert_eq(stalker.get_node("Sight").position.y, 1.0)
	assert_near(stalker.get_node("Hearing").position.y, 0.4 + NamedRig.EYES / 2, 0.03)
	assert_eq(count(stalker, "DoorBendModifier3D"), 1)
	assert_eq(Figures.first(stalker, "HeadLookModifier3D").get_index(), bend.get_index() - 1)
	var animator := Figures.first(stalker, "CharacterAnimator")
	animator.clips[&"attack"] = &"MM_Land"
	assert_true("Turn it by 180°" in "\n".join(stalker.fit()))
	assert_eq(animator.clips.attack, &"MM_Land")


func test_one_with_an_animator_of_the_users_or_with_auto_fit_off_is_left_alone():
	var preparations := [
		func(stalker): stalker.add_child(CharacterAnimator.new()),
		func(stalker): stalker.auto_fit = false,
	]
	for prepare in preparations:
		var model := NamedRig.build("Godot humanoid")
		var stalker := await stalker_with([model], prepare)
		assert_eq(model.transform, Transform3D.IDENTITY)
		assert_near(height_of(stalker), 1.9, 0.001)
		assert_near(stalker.get_node("Sight").position.y, 1.7, 0.001)
		assert_eq(count(stalker, "HeadLookModifier3D") + count(stalker, "DoorBendModifier3D"), 0)
		stalker.fit()
		assert_near(height_of(stalker), NamedRig.HEIGHT, 0.02, "until he is asked")


func test_mr_x_is_as_his_scene_has_him():
	var scene: PackedScene = load("res://game/mr_x/mr_x.tscn")
	var pair := [scene.instantiate(), scene.instantiate()]
	pair[1].auto_fit = false
	for mr_x in pair:
		mr_x.process_mode = Node.PROCESS_MODE_DISABLED
		add_child(mr_x)
	await frames(2)
	var places := func(mr_x):
		return mr_x.find_children("*", "Node3D", true, false).map(func(part): return part.transform)
	assert_eq(places.call(pair[0]), places.call(pair[1]))
	assert_eq(Figures.first(pair[0], "CharacterAnimator").blow_time, 0.0)


func test_a_model_is_fitted_when_it_comes_and_again_when_it_is_swapped():
	var stalker := await stalker_with([])
	var first := NamedRig.build("Rigify")
	stalker.add_child(first)
	first.rotate_y(PI)
	first.scale *= 0.5
	await frames(2)
	assert_near(first.basis.z, Vector3.FORWARD * 0.5, 0.001, "it is not turned twice")
	assert_near(height_of(stalker), NamedRig.HEIGHT / 2, 0.02)
	stalker.add_child(block(Vector3.ONE * 5, "Smoke"))
	await frames(2)
	assert_near(height_of(stalker), NamedRig.HEIGHT / 2, 0.02)
	stalker.get_node("Smoke").free()
	first.queue_free()
	stalker.add_child(NamedRig.build("Mixamo"))
	await frames(2)
	assert_fits_a_named_rig(stalker, "the second")
	assert_eq(count(stalker, "CharacterAnimator"), 1)
	assert_eq(Figures.first(stalker, "CharacterAnimator").clips.idle, &"Idle/mixamo_com")


func test_a_body_whose_front_is_plus_z_keeps_its_model_so():
	var model := NamedRig.build("Mixamo")
	await stalker_with([model], func(stalker): stalker.get_node("Mover").use_model_front = true)
	assert_eq(model.transform, Transform3D.IDENTITY)


func test_a_pack_fits_its_members_the_same_way():
	var pack := NpcPack3D.new()
	add_child(pack)
	pack.add_child(NamedRig.build("Unreal", Transform3D.IDENTITY.translated(Vector3.DOWN)))
	assert_fits_a_named_rig(await pack.member_joined, "a member")


func test_he_hunts_and_his_blow_lands_with_his_fist():
	var level := FloorPlan.new()
	add_child(level)
	level.ground()
	level.bake()
	await level.synced()
	var player := Dummy.new()
	player.position.z = -6
	level.add_child(player)
	var model := NamedRig.build("Mixamo")
	var limb := StaticBody3D.new()
	limb.add_child(CollisionShape3D.new())
	limb.get_child(0).shape = SphereShape3D.new()
	model.add_child(limb)
	var stalker: Stalker3D = STALKER.instantiate()
	stalker.add_child(model)
	level.add_child(stalker)
	assert_true(await until(func(): return player.damage_taken > 0))
	var clips: AnimationPlayer = Figures.first(model, "AnimationPlayer")
	assert_eq(clips.current_animation, &"Mutant Swiping/mixamo_com")
	assert_near(clips.current_animation_position, NamedRig.BLOW, 0.08)
