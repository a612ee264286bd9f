extends EngineTest

const FloorPlan := preload("floor_plan.gd")

var plan: FloorPlan


func before_each():
	plan = FloorPlan.new()
	add_child(plan)
	plan.grid(2, 1, [[0, 1]])
	plan.bake()
	await plan.synced()


func visits(body: Node3D, point: Vector3, limit := 6.0):
	var is_there := func(): return body.position.distance_to(point) < 1.1
	assert_true(await until(is_there, limit), "at %s, not %s" % [body.position, point])


func test_follows_a_curve_and_pauses_only_at_its_points():
	var path := Path3D.new()
	path.curve = Curve3D.new()
	path.curve.add_point(Vector3(-3, 0, -2), Vector3.ZERO, Vector3.BACK * 6)
	path.curve.add_point(Vector3(3, 0, -2), Vector3.BACK * 6)
	plan.add_child(path)
	var root := 'Patrol(route: Var("goal"), circuit: BackAndForth, pause: 1)'
	var body: CharacterBody3D = plan.agent(Vector3(-3, 0, -2), root, path).get_parent()
	await visits(body, Vector3(0, 0, 2.5), 3.5)
	await visits(body, Vector3(3, 0, -2), 2.5)
	await seconds(0.6)
	assert_eq(body.velocity, Vector3.ZERO)
	await visits(body, Vector3(0, 0, 2.5), 3.5)


func test_the_guard_leaves_its_round_and_takes_it_up_again():
	var beat := Node3D.new()
	plan.add_child(beat)
	var points := [Vector3(-2, 0, -2), Vector3(10, 0, 0), Vector3(-2, 0, 2)]
	for point in points:
		plan.marker(point).reparent(beat)
	var tree := BehaviourTree.new()
	tree.behaviour = load("res://addons/prowl/trees/guard.bt.ron")
	var body := plan.body(points[0])
	body.add_child(tree)
	var board := tree.blackboard
	board.set_value("route", beat)
	await seconds(1.5)
	board.set_value("noise_position", points[2])
	board.set_value("heard_noise", true)
	await seconds(0.5)
	board.set_value("heard_noise", false)
	await visits(body, points[2])
	await visits(body, points[1], 10)
	board.set_value("target", plan.marker(Vector3(10, 0, 3)))
	board.set_value("last_seen_position", Vector3(6, 0, 3))
	board.set_value("sees_target", true)
	await seconds(2)
	assert_near(body.position.distance_to(Vector3(10, 0, 3)), 1.5, 0.1)
	board.set_value("sees_target", false)
	await visits(body, Vector3(6, 0, 3))


func test_an_empty_route_says_what_to_add():
	expect_warning("the route has no waypoints")
	var tree := plan.agent(Vector3.ZERO, 'Patrol(route: Var("goal"))', plan.marker(Vector3.ZERO))
	assert_false(await tree.finished)
