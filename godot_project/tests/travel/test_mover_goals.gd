extends "mover_test.gd"
## Heights, the body's own agent, and maps that change.


func result_of(root: String, from: Vector3, goal):
	var tree := plan.agent(from, root % 'target: Var("goal"), within: 0.5', goal)
	var results := []
	tree.finished.connect(results.append)
	await until(func(): return not results.is_empty(), 10)
	tree.get_parent().free()
	return results.front()


## A square of navmesh, 4 m along a side.
func tile(centre: Vector3, layers := 1) -> NavigationRegion3D:
	var region := NavigationRegion3D.new()
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.vertices = [
		Vector3(-2, 0, -2), Vector3(2, 0, -2), Vector3(2, 0, 2), Vector3(-2, 0, 2)
	]
	region.navigation_mesh.add_polygon([0, 1, 2, 3])
	region.navigation_layers = layers
	region.position = centre
	plan.add_child(region)
	return region


func with_agent(at: Vector3) -> NavigationAgent3D:
	var agent := NavigationAgent3D.new()
	plan.mover(at).get_parent().add_child(agent)
	return agent


func mover_of(agent: NavigationAgent3D) -> NavigationMover3D:
	return agent.get_parent().get_child(1)


func test_can_reach_agrees_with_move_to():
	plan.ground()
	plan.block(Vector3(-8, 2.7, 0), Vector3(5, 0.2, 5))
	plan.block(Vector3(6, 1.5, 6), Vector3(6, 3, 6))
	await bake()
	var goals := {
		Vector3(5, 1.7, -5): true,
		Vector3(5, 3.5, -5): true,
		Vector3(-8, 2.5, 0): true,
		Vector3(2.8, 0, 6): true,
		Vector3(-8, 2.8, 0): false,
		Vector3(3.3, 0, 6): false,
		Vector3(6, 3, 6): false,
		Vector3(20, 0, 0): false,
	}
	for goal in goals:
		assert_eq(await result_of("CanReach(%s)", Vector3.ZERO, goal), goals[goal], str(goal))
		assert_eq(await result_of("MoveTo(%s)", Vector3.ZERO, goal), goals[goal], str(goal))


func test_a_body_of_any_height_arrives_wherever_its_origin_is():
	plan.ground()
	plan.block(Vector3(-1.5, 0.5, 0), Vector3(2, 1, 3))
	await bake(true)
	for height in [1.0, 2.0, 5.0]:
		var mover := plan.mover(Vector3.UP * height / 2)
		var capsule := CapsuleShape3D.new()
		capsule.radius = 0.4
		capsule.height = height
		reshape(mover, capsule, 0)
		assert_eq(await walk(mover, Vector3(-6, 0, 0), 4), "arrived", str(height))
		mover.get_parent().free()


func test_the_agents_limits_do_not_cut_a_path_short():
	plan.ground()
	for index in 4:
		plan.block(Vector3(index * 3 + 2, 1, 3 if index % 2 else -3), Vector3(0.3, 2, 8))
	await bake()
	for limit in ["path_search_max_polygons", "path_return_max_length", "path_return_max_radius"]:
		var agent := with_agent(Vector3.ZERO)
		agent.set(limit, 2)
		assert_eq(await walk(mover_of(agent), Vector3(14, 0, 0), 9), "arrived", limit)
		agent.get_parent().free()


func test_a_change_of_layers_changes_the_path():
	plan.ground(Vector3.ZERO, Vector2(60, 60))
	for index in 10:
		tile(Vector3(index % 5 * 4, 0, 4 if index > 4 else 0), 2 if index == 3 else 1)
	var agent := with_agent(Vector3.ZERO)
	agent.navigation_layers = 3
	var body: CharacterBody3D = agent.get_parent()
	send(mover_of(agent), Vector3(16, 0, 0))
	while NavigationServer3D.map_get_iteration_id(agent.get_navigation_map()) == 0:
		OS.delay_msec(1)
		await frames(1)
	assert_true(await until(func(): return body.position.x > 3, 3))
	agent.navigation_layers = 1
	assert_true(await until(func(): return body.position.x > 12, 5))
	assert_true(body.position.z > 1.8, str(body.position))


func test_layers_that_match_no_region_are_named():
	plan.ground()
	await bake()
	var agent := with_agent(Vector3.ZERO)
	agent.navigation_layers = 2
	expect_warning("shares no layer")
	assert_eq(await walk(mover_of(agent), Vector3(5, 0, 0), 2), "failed")


func test_a_move_just_after_a_level_swap_takes_the_new_level():
	plan.ground(Vector3.ZERO, Vector2(6, 6))
	await bake()
	plan.free()
	plan = FloorPlan.new()
	add_child(plan)
	plan.ground()
	plan.block(Vector3(3, 1, 0), Vector3(0.3, 2, 12))
	plan.bake()
	assert_eq(await result_of("CanReach(%s)", Vector3.ZERO, Vector3(9, 0, 0)), true)
	assert_eq(await walk(plan.mover(Vector3.ZERO), Vector3(9, 0, 0), 6), "arrived")


func test_asking_where_it_is_gives_a_body_no_mover():
	plan.ground()
	var body := plan.agent(Vector3.UP, 'IsAt(target: Var("goal"))', Vector3.ZERO).get_parent()
	await frames(10)
	assert_eq(body.position, Vector3.UP)


func test_a_body_at_arms_length_behind_a_screen_is_walked_round_to():
	plan.ground()
	plan.block(Vector3(0.55, 1, 0), Vector3(0.05, 2, 1))
	await bake(true)
	var tree := plan.agent(Vector3.ZERO, plan.TRAVEL, plan.body(Vector3(1.1, 0, 0)))
	tree.behaviour = BehaviourTreeResource.from_text(
		tree.behaviour.text.replace('Var("goal")}', 'Var("goal"), "within": 1.2}')
	)
	assert_true(await until(func(): return absf(tree.get_parent().position.z) > 0.8, 3))


func test_a_body_in_an_aisle_does_not_start_from_the_navmesh_behind_its_wall():
	plan.ground()
	plan.block(Vector3(4.1, 1.5, 0), Vector3(0.2, 3, 24))
	for side in [-1, 1]:
		plan.block(Vector3(2.5, 0.7, side * 6.25), Vector3(3, 1.4, 11.5))
	await bake()
	var mover := plan.mover(Vector3(3.5, 0, 0))
	assert_eq(await walk(mover, Vector3(-8, 0, 0), 8), "arrived")
