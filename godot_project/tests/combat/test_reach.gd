extends "arena.gd"
## Whom a blow gets to.

const SWING := 'Attack(target: Var("target"), reach: 3)'


func test_a_player_on_a_crate_is_struck():
	for hunter in HUNTERS:
		for size in [Vector2(0.8, 1.0), Vector2(1.6, 0.7), Vector2(2.0, 1.0), Vector2(1.0, 1.5)]:
			build(Vector3.UP * size.y, [stand(size.x, size.y)])
			await let_loose(hunter)
			assert_true(await until(is_struck, 8), "%s %s" % [hunter, size])


func test_a_player_on_a_steep_slope_is_struck():
	for hunter in HUNTERS:
		build(Vector3(0, 2.3, -2.5))
		level.block(Vector3.ZERO, Vector3(4, 0.2, 12)).rotation_degrees.x = 40
		await let_loose(hunter)
		assert_true(await until(is_struck, 8), hunter)


func test_a_player_of_any_size_and_origin_is_struck():
	for hunter in HUNTERS:
		for size in [Vector3(1, 2, 1), Vector3(0.3, 0.3, 0.3), Vector3(3, 4, 3)]:
			build(Vector3.UP * size.y / 2)
			player.get_child(0).free()
			player.add_child(FloorPlan.collider(FloorPlan.box(size)))
			await let_loose(hunter)
			assert_true(await until(is_struck, 8), "%s %s" % [hunter, size])


func test_a_blow_at_a_camera_wounds_the_body_that_it_is_in():
	for hunter in HUNTERS:
		build(Vector3.ZERO)
		var camera := Camera3D.new()
		camera.position.y = 1.65
		camera.add_to_group("player")
		player.remove_from_group("player")
		player.add_child(camera)
		await let_loose(hunter)
		assert_true(await until(is_struck, 8), hunter)


func test_no_blow_passes_a_wall_or_a_floor():
	var covers := {
		Vector3(0, 0, 6.8): AABB(Vector3(-5, 0, 7.3), Vector3(10, 1.2, 0.1)),
		Vector3(0, 2.1, 7.8): AABB(Vector3(-5, 2, 3), Vector3(10, 0.1, 10)),
	}
	for place in covers:
		build(place)
		await let_loose(SWING)
		var cover := level.block(covers[place].get_center(), covers[place].size)
		await vitals.blow_missed
		assert_false(is_struck(), str(place))
		cover.free()
		assert_true(await until(is_struck, 3), str(place))
