extends EngineTest

const AlienRig := preload("alien_rig.gd")
const Figures := preload("figures.gd")

var _player := CharacterBody3D.new()


func before_each():
	_player.add_to_group("player")
	_player.position = Vector3(-4, 0, -4)
	add_child(_player)


func _mr_x() -> CharacterBody3D:
	var body := Figures.body(Figures.MR_X.instantiate())
	Figures.first(body, "HeadLookModifier3D").active = true
	var sight := SightSensor3D.new()
	sight.position.y = 2.2
	body.add_child(sight)
	add_child(body)
	return body


## Degrees that Mr. X's face is turned to his left.
func _yaw(body: Node) -> float:
	var head: int = Figures.first(body, "Skeleton3D").find_bone("head")
	var face := (await Figures.bones(body))[head].basis.z
	return rad_to_deg(atan2(-face.x, -face.z))


func test_his_head_follows_a_player_only_while_he_sees_them():
	var body := _mr_x()
	await seconds(3.0)
	assert_near(await _yaw(body), 45.0, 2.0)
	_player.position.x = 4.0
	await seconds(1.0)
	assert_near(await _yaw(body), -45.0, 2.0)
	_player.position.z = 6.0
	await seconds(2.0)
	assert_near(await _yaw(body), 0.0, 2.0)


func test_it_finds_the_bones_as_the_bend_is_told_to():
	var body := _mr_x()
	Figures.first(body, "DoorBendModifier3D").head_bone = "skull"
	Figures.first(body, "CharacterAnimator").free()
	expect_warning('no bone named "skull"')
	await seconds(2.0)
	assert_near(await _yaw(body), 0.0, 2.0)


func test_a_stun_takes_his_eyes_off_the_player():
	var body := _mr_x()
	await seconds(3.0)
	Figures.first(body, "CharacterAnimator").play("stun")
	await seconds(1.5)
	assert_near(await _yaw(body), 0.0, 3.0)


func test_his_hat_stays_under_the_lintel_in_either_order():
	_player.position = Vector3(-3, 3, -2)
	for look_first in [true, false]:
		var body := _mr_x()
		var look := Figures.first(body, "HeadLookModifier3D")
		look.target = _player.get_path()
		look.get_parent().move_child(look, 0 if look_first else -1)
		Figures.first(body, "DoorBendModifier3D").bend(2.1)
		await seconds(1.0)
		assert_near(Figures.top(await Figures.skin(body)), 2.05, 0.02)
		assert_eq(await _yaw(body) > 30.0, look_first)
		body.free()


func test_any_gltf_rig_turns_its_head_to_a_target():
	_player.position = Vector3(20, 2, 20)
	for kind in AlienRig.KINDS:
		var body := Figures.body(AlienRig.build(kind))
		add_child(body)
		var before := await Figures.skin(body)
		var look := HeadLookModifier3D.new()
		look.target = _player.get_path()
		Figures.first(body, "Skeleton3D").add_child(look)
		await seconds(1.0)
		var after := await Figures.skin(body)
		# From the back of the hat's brim to its front.
		var front := Vector3.ZERO
		for i in before.size():
			if absf(before[i].z) > 0.25 and before[i].y > 2.0:
				front += after[i] * signf(before[i].z)
		assert_near(front.normalized(), Vector3(1, 0, 1).normalized(), 0.03, kind)
		body.free()


func test_with_nothing_to_look_through_it_warns_once():
	var body := Figures.body(Figures.MR_X.instantiate())
	Figures.first(body, "HeadLookModifier3D").active = true
	expect_warning("Add a SightSensor3D")
	add_child(body)
	await frames(10)
	assert_near(await _yaw(body), 0.0, 2.0)
