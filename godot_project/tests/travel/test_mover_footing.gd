extends "mover_test.gd"
## What is under the body: stairs, platforms, and nothing at all.

var deck: AnimatableBody3D
var drift := Vector3.ZERO


func _physics_process(delta):
	if is_instance_valid(deck):
		deck.position += drift * delta


func assert_climbs_from_every_side(mover: NavigationMover3D):
	for start in [Vector3(0, 0, 0), Vector3(1, 0, 3), Vector3(5, 0, -2)]:
		mover.teleport(start)
		var limit := 20 / mover.speed + 2
		var landing: Vector3 = LANDING + Vector3.BACK * start.z
		assert_eq(await walk(mover, landing, limit), "arrived", "up from %s" % start)
		assert_near(mover.get_parent().position.y, 2.8, 0.05)
		assert_eq(await walk(mover, start, limit), "arrived", "down to %s" % start)


func add_deck(size: Vector3):
	deck = AnimatableBody3D.new()
	deck.add_child(plan.collider(plan.box(size), Vector3.DOWN * size.y / 2))
	plan.add_child(deck)


func test_climbs_stairs_between_walls_on_a_bake_for_someone_slimmer():
	await stairs(1.1, 16, true)
	await assert_climbs_from_every_side(plan.mover(Vector3.ZERO))


func test_climbs_open_sided_stairs():
	await stairs(1.2, 14, false)
	await assert_climbs_from_every_side(plan.mover(Vector3.ZERO))


func test_climbs_slowly_and_with_a_flat_foot():
	await stairs(1.3, 15, true)
	var slow := plan.mover(Vector3.ZERO)
	slow.speed = 0.6
	await assert_climbs_from_every_side(slow)
	slow.get_parent().free()
	var flat := plan.mover(Vector3.ZERO)
	var cylinder := CylinderShape3D.new()
	cylinder.radius = 0.35
	for shape in [cylinder, plan.box(Vector3(0.7, 2, 0.7))]:
		reshape(flat, shape, 1)
		await assert_climbs_from_every_side(flat)


func test_goes_round_a_gap_that_only_the_navmesh_fits():
	plan.ground()
	plan.block(Vector3(3, 0.4, -3.5), Vector3(1, 0.8, 6))
	plan.block(Vector3(3, 0.4, 1.5), Vector3(1, 0.8, 2))
	await bake(true)
	var giant := plan.mover(Vector3.ZERO)
	giant.get_parent().get_child(0).shape.radius = 0.6
	assert_eq(await walk(giant, Vector3(7, 0, 0), 6), "arrived")


func test_a_knockback_carries_it_whether_it_stands_walks_or_is_stopped():
	plan.ground()
	await bake()
	for state in ["stands", "walks", "is stopped"]:
		var mover := plan.mover(Vector3.ZERO)
		var body: CharacterBody3D = mover.get_parent()
		if state != "stands":
			send(mover, Vector3(12, 0, 0))
		await seconds(0.5)
		body.velocity += Vector3.BACK * 8
		if state == "is stopped":
			mover.stop()
		await seconds(0.4)
		assert_near(body.position.z, 1.5, 0.25, state)
		if state == "walks":
			assert_eq(await end_of(mover, 5), "arrived")
		body.free()


func test_one_who_stands_rides_a_platform_from_its_first_frame():
	add_deck(Vector3(2, 0.2, 2))
	var body: CharacterBody3D = plan.mover(Vector3.ZERO).get_parent()
	for velocity in [Vector3.RIGHT * 3, Vector3.UP * 5, Vector3.DOWN * 3]:
		drift = Vector3.ZERO
		await seconds(0.7)
		drift = velocity
		await seconds(0.5)
		assert_near(body.position, deck.position, 0.2, str(velocity))


func test_walks_to_a_point_and_patrols_on_a_deck_that_sails():
	add_deck(Vector3(30, 0.2, 30))
	var floor := plan.ground()
	plan.block(Vector3(3, 1, 0), Vector3(0.3, 2, 5))
	await bake()
	floor.free()
	deck.add_child(plan.collider(plan.box(Vector3(0.3, 2, 5)), Vector3(3, 1, 0)))
	plan.region.get_child(0).free()
	plan.region.reparent(deck)
	var mover := plan.mover(Vector3.ZERO)
	var body: CharacterBody3D = mover.get_parent()
	await seconds(0.2)
	drift = Vector3(-4, 0, 2)
	await seconds(0.5)
	assert_eq(await walk(mover, deck.to_global(Vector3(7, 0, 0)), 5), "arrived")
	assert_near(deck.to_local(body.position), Vector3(7, 0, 0), 0.7)
	var tree := plan.agent(deck.position + Vector3.BACK * 6, plan.TRAVEL, null)
	await seconds(0.2)
	var goal := Vector3(8, 0, -5)
	tree.blackboard.set_value("goal", deck.to_global(goal))
	await seconds(8)
	assert_near(deck.to_local(tree.get_parent().position), goal, 0.7)


func test_a_level_that_jumps_far_takes_the_goal_along():
	plan.ground()
	await bake()
	var mover := send(plan.mover(Vector3.ZERO), Vector3(10, 0, 0))
	await seconds(1)
	plan.position = Vector3(500, 0, -300)
	assert_eq(await end_of(mover, 4), "arrived")
	assert_near(mover.get_parent().position, Vector3(10, 0, 0), 0.55)


func test_with_no_floor_it_waits_for_one_and_says_so():
	var floor := plan.ground()
	await bake()
	floor.collision_layer = 2
	expect_warning("has no floor under it")
	var mover := plan.mover(Vector3.UP)
	assert_eq(await walk(mover, Vector3(5, 0, 0), 2.5), "failed")
	assert_near(mover.get_parent().position, Vector3.UP, 0.01)
	floor.collision_layer = 1
	assert_eq(await walk(mover, Vector3(5, 0, 0), 3), "arrived")


func test_one_who_falls_out_of_the_level_is_put_back():
	plan.ground(Vector3.ZERO, Vector2(3, 3))
	var body: CharacterBody3D = plan.mover(Vector3.ZERO).get_parent()
	await seconds(1.1)
	body.velocity = Vector3.RIGHT * 12
	expect_warning("fell out of the level")
	assert_true(await until(func(): return body.position.y < -50, 5))
	await seconds(3)
	assert_near(body.position, Vector3.ZERO, 0.05)


func test_takes_the_real_stairs_where_a_bake_has_joined_the_wrong_storeys():
	plan.ground(Vector3(4, 0, 4), Vector2(10, 10))
	plan.block(Vector3(0, 2.9, 4), Vector3(2, 0.2, 10))
	plan.block(Vector3(0.95, 3.5, 3), Vector3(0.1, 1, 8))
	for step in range(1, 15):
		var top := 3 - 0.2 * step
		plan.block(Vector3(0.85 + 0.3 * step, top / 2, 8), Vector3(0.3, top, 2))
	# The gallery's mesh slopes through its rail to the hall's. The stairs' is a storey too low.
	var mesh := NavigationMesh.new()
	var vertices := PackedVector3Array()
	for edge in [Vector2(-0.5, 3), Vector2(0.5, 3), Vector2(2, 0), Vector2(8.5, 0)]:
		vertices.append_array([Vector3(edge.x, edge.y, -0.5), Vector3(edge.x, edge.y, 8.5)])
	mesh.vertices = vertices
	for first in [0, 2, 4]:
		mesh.add_polygon([first, first + 2, first + 3, first + 1])
	plan.region.navigation_mesh = mesh
	await plan.synced()
	var mover := plan.mover(Vector3(0, 3, 0))
	for goal in [Vector3(6, 0, 0), Vector3(0, 3, 0), Vector3(7, 0, 2)]:
		assert_eq(await walk(mover, goal, 15), "arrived")
		assert_near(mover.get_parent().position, goal, 0.6)


func test_works_itself_free_when_the_engine_holds_it_with_nothing_in_its_way():
	plan.ground()
	await bake()
	var mover := plan.mover(Vector3.ZERO)
	await seconds(0.2)
	# Squeezed between two boxes, over it and under it, the body moves no way at all.
	var under := loose_box(Vector3.DOWN * 0.9, Vector3.ONE, 900)
	under.rotation.z = -0.3
	under.freeze = true
	loose_box(Vector3.UP * 1.8, Vector3.ONE, 900).freeze = true
	assert_eq(await walk(mover, Vector3(5, 0, 0), 5), "arrived")


func test_gathers_no_speed_while_it_is_wedged_off_the_floor():
	plan.ground()
	await bake()
	loose_box(Vector3.LEFT, Vector3(1, 6, 3), 900).freeze = true
	var slope := loose_box(Vector3(0.9, 0, 0), Vector3(1, 6, 3), 900)
	slope.rotation.z = -0.5
	slope.freeze = true
	var body: CharacterBody3D = plan.mover(Vector3.UP * 3.5).get_parent()
	body.floor_max_angle = 0.1
	await seconds(4)
	assert_true(body.position.y > 1.0 and not body.is_on_floor(), str(body.position))
	assert_true(body.velocity.y > -3.5, str(body.velocity))


func test_it_is_never_moved_along_an_axis_that_is_locked():
	plan.ground()
	await bake()
	var mover := plan.mover(Vector3.ZERO)
	mover.get_parent().axis_lock_linear_z = true
	assert_eq(await walk(mover, Vector3(0, 0, 5), 8), "failed")
	assert_near(mover.get_parent().position.z, 0.0, 0.01)
