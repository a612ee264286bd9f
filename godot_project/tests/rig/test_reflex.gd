extends "../travel/travel_test.gd"
## Ducking unasked, measured as the soak does.

const Crown := preload("res://addons/prowl/playtest/crown.gd")
const Figures := preload("figures.gd")
const THRESHOLD := 4.0


func _mr_x(depth: float, facing: Vector3) -> CharacterBody3D:
	var body := Figures.body(Figures.MR_X.instantiate())
	body.transform = Transform3D(Basis.looking_at(facing), Vector3(THRESHOLD - depth, 0, 0))
	plan.add_child(body)
	return body


func _is_in_lintel(point: Vector3) -> bool:
	return point.x > THRESHOLD - 0.15 and point.y > doors[0].height


func test_no_clip_puts_his_head_in_a_lintel():
	await build(2, 1, [[0, 1]], false, "archway")
	for clip in ["attack", "stun", "door_bang"]:
		var crowns := {}
		for facing in [Vector3.RIGHT, Vector3.LEFT, Vector3.FORWARD]:
			for depth in [0.5, 0.75, 1.0]:
				var body := _mr_x(depth, facing)
				crowns[body] = Crown.new(body)
		await frames(2)
		for body in crowns:
			Figures.first(body, "CharacterAnimator").play(clip, 2.0)
		var clipped := {}
		for frame in 60:
			await frames(1)
			for body in crowns:
				if Array(crowns[body].get_points()).any(_is_in_lintel):
					clipped[body.transform] = true
		assert_eq(clipped.keys(), [], clip)
		for body in crowns:
			body.free()


func test_he_walks_past_a_doorway_upright():
	await build(2, 1, [[0, 1]], false, "archway")
	var body := _mr_x(0.6, Vector3.FORWARD)
	var deepest := 0.0
	for frame in 80:
		body.position.z = 2.0 - frame * 0.05
		await frames(1)
		deepest = maxf(deepest, Figures.first(body, "DoorBendModifier3D").get_bend())
	assert_eq(deepest, 0.0)
