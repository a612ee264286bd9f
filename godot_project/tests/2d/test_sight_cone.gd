extends "stealth_stage.gd"


func add_cone(parent: Node = npc) -> SightCone2D:
	var cone := SightCone2D.new()
	parent.add_child(cone)
	return cone


func drawn_by(node: Node) -> Array:
	var is_canvas := func(child): return child is MeshInstance2D or child is MeshInstance3D
	var mesh: ArrayMesh = node.get_children(true).filter(is_canvas)[0].mesh
	return mesh.surface_get_arrays(0) if mesh.get_surface_count() else []


func test_it_covers_what_the_sensor_sees_and_has_clean_corners():
	night.hide()
	sight.range = 8
	sight.field_of_view = 100
	sight.notice_time = 0
	sight.memory = 0
	sight.lose_margin = 0
	sight.interval = 0
	sight.target_points = [Vector2(0, 0.01)]
	npc.rotation = 0.3
	add_wall(Vector2(120, 30), Vector2(20, 40))
	var cone := add_cone()
	await frames(3)
	var outline := cone.get_outline()
	for corner in [Vector2(110, 10), Vector2(110, 50)]:
		assert_true(Array(outline).any(func(at): return at.distance_to(corner) < 0.7), str(corner))
	var seen := 0
	for x in range(-83, 290, 37):
		for y in range(-157, 240, 41):
			player.position = Vector2(x, y)
			await frames(3)
			var is_inside := Geometry2D.is_point_in_polygon(player.position, outline)
			assert_eq(sight.can_see(player), is_inside, str(player.position))
			seen += int(is_inside)
	assert_true(seen > 20)


func test_its_colour_follows_awareness():
	night.hide()
	sight.notice_time = 2
	var cone := add_cone(sight)
	assert_eq(cone.get_color(), cone.calm_color)
	assert_true(await until(func(): return cone.get_color().is_equal_approx(cone.wary_color), 3))
	assert_false(sight.can_see(player))
	assert_true(await sees())
	assert_eq(cone.get_color(), cone.alert_color)


func test_it_is_faint_where_the_dark_hides_the_player_and_rests_off_the_screen():
	var cone := add_cone()
	cone.edge_width = 0
	await frames(3)
	var arrays := drawn_by(cone)
	var strong := 0.0
	for index in arrays[Mesh.ARRAY_VERTEX].size():
		if arrays[Mesh.ARRAY_COLOR][index].a > cone.calm_color.a / 2:
			strong = maxf(strong, arrays[Mesh.ARRAY_VERTEX][index].length())
	assert_near(strong / 32, sight.range * meter.get_level() / 0.3, 0.01)
	# With no renderer, nothing is ever on a screen.
	await frames(5)
	assert_eq(drawn_by(cone), [])


func test_in_3d_it_lies_on_the_floor_and_only_what_hides_a_head_cuts_it():
	for box in [
		AABB(Vector3(-30, 1, -30), Vector3(60, 1, 60)),
		AABB(Vector3(-3, 2, -6), Vector3(2, 3, 1)),
		AABB(Vector3(1, 2, -6), Vector3(2, 1, 1))
	]:
		var solid := StaticBody3D.new()
		var shape := CollisionShape3D.new()
		shape.shape = BoxShape3D.new()
		shape.shape.size = box.size
		solid.add_child(shape)
		solid.position = box.get_center()
		add_child(solid)
	var guard := CharacterBody3D.new()
	var eyes := SightSensor3D.new()
	eyes.position.y = 1.7
	guard.position.y = 2
	guard.add_child(eyes)
	add_child(guard)
	await frames(2)
	var cone := SightCone3D.new()
	guard.add_child(cone)
	await frames(3)
	assert_true(Array(drawn_by(cone)[0]).all(func(at): return absf(at.y - 2.04) < 0.001))
	var outline := PackedVector2Array(
		Array(cone.get_outline()).map(func(at): return Vector2(at.x, at.z))
	)
	var probes := [Vector2(-2, -4), Vector2(-4, -10), Vector2(4, -10), Vector2(0, 3)]
	var covers := func(at): return Geometry2D.is_point_in_polygon(at, outline)
	assert_eq(probes.map(covers), [true, false, true, false])


func test_one_with_no_sensor_says_so():
	expect_warning("It has no sight to show")
	assert_eq(add_cone(player).get_outline().size(), 0)
	await seconds(1)
