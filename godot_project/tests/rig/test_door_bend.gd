extends EngineTest

const AlienRig := preload("alien_rig.gd")
const Figures := preload("figures.gd")


class Doorway:
	extends Node3D
	var height := 2.1


func _mr_x(shape: Shape3D = Figures.capsule()) -> CharacterBody3D:
	var body := Figures.body(Figures.MR_X.instantiate(), shape)
	add_child(body)
	return body


func _alien(kind: String) -> CharacterBody3D:
	var body := Figures.body(AlienRig.build(kind))
	Figures.first(body, "Skeleton3D").add_child(DoorBendModifier3D.new())
	add_child(body)
	return body


func _bend_of(body: Node) -> DoorBendModifier3D:
	return Figures.first(body, "DoorBendModifier3D")


func _top(body: Node) -> float:
	return Figures.top(await Figures.skin(body))


func _doorway() -> Doorway:
	var doorway := Doorway.new()
	add_child(doorway)
	return doorway


func test_any_gltf_rig_just_fits_with_its_feet_planted():
	for kind in AlienRig.KINDS:
		var body := _alien(kind)
		var upright := await Figures.skin(body)
		assert_near(Figures.top(upright), AlienRig.HEIGHT, 0.001, kind)
		for clearance in [2.3, 2.1, 1.7]:
			_bend_of(body).bend(clearance)
			await seconds(0.5)
			var bent := await Figures.skin(body)
			assert_near(Figures.top(bent), clearance - 0.05, 0.015, kind)
			var slip := 0.0
			var head_travel := Vector3.ZERO
			for i in upright.size():
				if upright[i].y < 0.06:
					slip = maxf(slip, upright[i].distance_to(bent[i]))
				elif upright[i].y > 2.2:
					head_travel += bent[i] - upright[i]
			assert_near(slip, 0.0, 0.003, kind + ": the soles stay put")
			assert_true(head_travel.z > 0.0, kind + ": he leans forwards")
		body.free()


func test_a_rig_that_rests_in_mid_jump_is_recognised_by_its_skin():
	var body := _mr_x()
	var skeleton: Skeleton3D = Figures.first(body, "Skeleton3D")
	var thigh := skeleton.find_bone("thigh_l")
	skeleton.set_bone_rest(thigh, skeleton.get_bone_rest(thigh).rotated_local(Vector3.LEFT, 1.5))
	_bend_of(body).bend(2.1)
	await seconds(0.5)
	assert_near(await _top(body), 2.05, 0.015)


func test_a_stretched_or_mirrored_model_fits():
	for stretch in [Vector3(0.8, 1.15, 1.0), Vector3(-1, 1, 1)]:
		var body := _alien("one spine bone, no toes")
		body.get_child(1).scale = stretch
		_bend_of(body).bend(2.1)
		await seconds(0.5)
		assert_near(await _top(body), 2.05, 0.015, str(stretch))
		body.free()


func test_mr_x_is_under_the_lintel_throughout_a_crossing():
	for speed in [1.5, 3.5, 8.0]:
		var heights := await _heights_in_doorway(speed, true)
		assert_true(heights.size() >= 2, "he was measured in the doorway")
		assert_true(heights.max() < 2.1, "%s at %s m/s" % [heights.max(), speed])


func test_his_hat_is_above_the_lintel_with_the_modifier_off():
	assert_true((await _heights_in_doorway(3.5, false)).max() > 2.25)


## The height of whatever is within a wall's thickness of the door, frame by frame.
func _heights_in_doorway(speed: float, active: bool) -> Array:
	var body := _mr_x()
	body.position.z = 1.2
	_bend_of(body).active = active
	_bend_of(body).bend(_doorway())
	var walk := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	walk.tween_property(body, "position:z", -1.2, 2.4 / speed)
	var heights := []
	while walk.is_running():
		var highest := 0.0
		for point in await Figures.skin(body):
			if absf(point.z) < 0.2:
				highest = maxf(highest, point.y)
		if highest > 0.0:
			heights.append(highest)
		await frames(2 if speed < 2.0 else 0)
	body.free()
	return heights


func test_a_high_door_needs_no_bend():
	var body := _alien("centimetres, Z up")
	var upright := await Figures.bones(body)
	_bend_of(body).bend(3)
	await seconds(0.5)
	assert_eq(await Figures.bones(body), upright)
	assert_near(body.get_node("Collider").shape.height, 2.45, 0.001)


func test_a_hat_put_on_later_is_measured():
	var body := _mr_x()
	_bend_of(body).bend(true)
	await seconds(0.5)
	var skeleton: Skeleton3D = Figures.first(body, "Skeleton3D")
	var attachment := BoneAttachment3D.new()
	attachment.bone_name = "head"
	var plume := MeshInstance3D.new()
	plume.mesh = BoxMesh.new()
	plume.scale = Vector3.ONE * 0.02
	plume.position.y = 0.6
	attachment.add_child(plume)
	skeleton.add_child(attachment)
	_bend_of(body).bend(true)
	await seconds(0.1)
	assert_near(plume.global_position.y, 2.04, 0.02)


func test_the_collider_shrinks_from_the_top_and_a_shared_shape_is_untouched():
	var box := BoxShape3D.new()
	box.size = Vector3(0.8, 2.45, 0.8)
	var cylinder := CylinderShape3D.new()
	cylinder.height = 2.45
	for shared in [Figures.capsule(), box, cylinder]:
		var body := _mr_x(shared)
		var collider: CollisionShape3D = body.get_node("Collider")
		_bend_of(body).bend(_doorway())
		var bounds := collider.transform * collider.shape.get_debug_mesh().get_aabb()
		assert_near(bounds.position.y, 0.0, 0.001)
		assert_near(bounds.end.y, 2.05, 0.001)
		assert_near(shared.get_debug_mesh().get_aabb().size.y, 2.45, 0.001)
		_bend_of(body).bend(false)
		await frames(3)
		assert_eq(collider.shape, shared)
		assert_near(collider.position.y, 1.225, 0.0001)
		body.free()


func test_the_collider_waits_for_headroom():
	var body := _mr_x()
	var lintel := StaticBody3D.new()
	var beam := CollisionShape3D.new()
	beam.shape = BoxShape3D.new()
	lintel.add_child(beam)
	lintel.position.y = 2.6
	add_child(lintel)
	_bend_of(body).bend(true)
	await seconds(0.5)
	_bend_of(body).straighten()
	await seconds(0.6)
	assert_eq(_bend_of(body).get_bend(), 0.0)
	assert_near(body.get_node("Collider").shape.height, 2.05, 0.001)
	body.position.z = 0.8
	await frames(3)
	assert_near(body.get_node("Collider").shape.height, 2.05, 0.001, "his back is still under it")
	body.position.z = 1.0
	await frames(3)
	assert_near(body.get_node("Collider").shape.height, 2.45, 0.001)


func test_the_collider_does_not_grow_into_a_lintel_that_is_a_mesh():
	var body := _mr_x()
	var lintel := MeshInstance3D.new()
	lintel.mesh = BoxMesh.new()
	lintel.position.y = 2.6
	add_child(lintel)
	lintel.create_trimesh_collision()
	_bend_of(body).bend(true)
	await seconds(0.5)
	_bend_of(body).straighten()
	await seconds(0.6)
	assert_near(body.get_node("Collider").shape.height, 2.05, 0.001)


func test_a_teleport_or_leaving_the_scene_straightens_him():
	var body := _mr_x()
	var teleport := func(): body.position.x += 2.0
	var pool := func():
		remove_child(body)
		add_child(body)
	for interrupt in [teleport, pool]:
		_bend_of(body).bend(true)
		await seconds(0.5)
		assert_eq(_bend_of(body).get_bend(), 1.0)
		interrupt.call()
		await frames(2)
		assert_true(await _top(body) > 2.4)
		assert_near(body.get_node("Collider").shape.height, 2.45, 0.001)


func test_named_bones_overrule_the_search():
	var body := _mr_x()
	var bend := _bend_of(body)
	bend.head_bone = "head"
	bend.left_foot_bone = "foot_l"
	bend.right_foot_bone = "foot_r"
	bend.reverse_facing = true
	bend.bend(2.1)
	await seconds(0.5)
	var head: int = Figures.first(body, "Skeleton3D").find_bone("head")
	assert_true((await Figures.bones(body))[head].origin.z > 0.1, "he leans back, as told")
	expect_warning('no bone named "skull"')
	bend.head_bone = "skull"
	await frames(5)


func test_a_skeleton_that_is_no_humanoid_warns_once_and_still_fits_its_collider():
	var skeleton := Skeleton3D.new()
	skeleton.add_bone("blob")
	skeleton.add_child(DoorBendModifier3D.new())
	var body := Figures.body(skeleton)
	add_child(body)
	expect_warning("does not look like a humanoid")
	_bend_of(body).bend(2.0)
	await frames(10)
	assert_near(body.get_node("Collider").shape.height, 1.95, 0.001)


func test_a_collider_that_cannot_shrink_warns_once():
	var body := _mr_x(SphereShape3D.new())
	expect_warning("cannot be shortened")
	_bend_of(body).bend(true)
	_bend_of(body).bend(true)
	assert_eq(body.get_node("Collider").position.y, Vector3(0, 1.225, 0).y)


func test_bad_arguments_are_errors_that_change_nothing():
	var body := _mr_x()
	var freed := Doorway.new()
	var outside := Doorway.new()
	var bad := [NAN, INF, -1.0, 0, "door", body, outside, freed]
	freed.free()
	expect_error("bend()", bad.size() + 1)
	for i in bad.size():
		_bend_of(body).bend(bad[i])
	var loose := DoorBendModifier3D.new()
	loose.bend(true)
	loose.free()
	outside.free()
	await frames(5)
	assert_eq(_bend_of(body).get_bend(), 0.0)
