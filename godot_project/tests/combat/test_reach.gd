extends "arena.gd"
## Whom a blow gets to.

const SWING := 'Attack(target: Var("target"), reach: 3)'


func test_a_player_on_a_crate_is_struck():
	for hunter in HUNTERS:
		for size in [Vector2(0.8, 1.0), Vector2(1.6, 0.7), Vector2(2.0, 1.0), Vector2(1.0, 1.5)]:
			build(Vector3.UP * size.y, [stand(size.x, size.y)])
			await let_loose(hunter)
			assert_true(await until(is_struck, 8), "%s %s" % [hunter, size])


func test_a_player_is_struck_where_the_bake_has_left_no_navmesh():
	is_bake_fine = false
	var walls: Array[AABB] = [AABB(Vector3(-3, 0, -0.8), Vector3(6, 3, 0.2))]
	var desks := [1.0, 1.15].map(
		func(depth): return [AABB(Vector3(-1.5, 0, 0.5), Vector3(3, 0.76, depth))]
	)
	var aisle := [-0.8, 0.55].map(func(x): return AABB(Vector3(x, 0, -0.6), Vector3(0.25, 3, 4)))
	for hunter in HUNTERS.slice(0, 2):
		for furniture in desks + [aisle]:
			var boxes := walls.duplicate()
			boxes.append_array(furniture)
			build(Vector3.ZERO, boxes)
			await let_loose(hunter)
			assert_true(await until(is_struck, 10), "%s %s" % [hunter, furniture])
			player.position = Vector3(0, 0, 12)
			var is_out := func(): return npc.position.z > 9
			assert_true(hunter != "stalker" or await until(is_out, 20), str(furniture))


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


func test_an_attacker_of_any_size_and_origin_strikes():
	for hunter in HUNTERS:
		for size in [Vector2(0.5, 2), Vector2(0.25, 0.8), Vector2(1.3, 4)]:
			build(Vector3.UP * 0.6, [stand(1, 0.6)])
			await let_loose(hunter, Vector3(0, size.y / 2, 8))
			var collider: CollisionShape3D = npc.get_node("Collider")
			collider.shape = CapsuleShape3D.new()
			collider.shape.height = size.y
			collider.shape.radius = size.x
			collider.position.y = 0
			npc.get_node("Sight").position.y = size.y * 0.4
			assert_true(await until(is_struck, 8), "%s %s" % [hunter, size])


func test_a_pack_gets_at_a_player_on_a_crate_and_stands_off_one_on_a_table():
	for width in [1.4, 5.0]:
		build(Vector3.UP, [stand(width, 1)])
		level.bake()
		await level.synced()
		var pack := NpcPack3D.new()
		level.add_child(pack)
		var members := range(4).map(func(index): return level.body(Vector3(index - 2, 0, 8)))
		for member in members:
			member.reparent(pack)
		await seconds(7)
		assert_eq(is_struck(), width < 2)
		var places := members.map(func(member): return member.position)
		await seconds(3)
		for index in 4:
			assert_near(members[index].position, places[index], 1, str(width))
			assert_near(places[index], player.position, width / 2 + 2.5, str(width))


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


func test_a_player_who_is_half_inside_something_is_struck():
	build(Vector3(0, 0, 7), [AABB(Vector3(-0.5, 0, 6.1), Vector3.ONE)])
	await let_loose(SWING)
	assert_true(await until(is_struck, 2))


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
