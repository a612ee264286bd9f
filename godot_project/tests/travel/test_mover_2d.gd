extends EngineTest

var body := CharacterBody2D.new()
var results := []


## A floor with a bay cut out of its top edge, from x = 100 to 200.
func before_each():
	var region := NavigationRegion2D.new()
	var outline := NavigationPolygon.new()
	var corners := [
		[0, 0], [100, 0], [100, 200], [200, 200], [200, 0], [300, 0], [300, 300], [0, 300]
	]
	outline.add_outline(corners.map(func(corner): return Vector2(corner[0], corner[1])))
	NavigationServer2D.bake_from_source_geometry_data(
		outline, NavigationMeshSourceGeometryData2D.new()
	)
	region.navigation_polygon = outline
	add_child(region)
	body.add_child(CollisionShape2D.new())
	body.get_child(0).shape = CircleShape2D.new()
	body.position = Vector2(50, 50)
	add_child(body)
	var map := region.get_navigation_map()
	while (
		NavigationServer2D.map_get_iteration_id(map) == 0
		or NavigationServer2D.map_get_closest_point_owner(map, Vector2.ZERO) != region.get_rid()
	):
		OS.delay_msec(1)
		await frames(1)


func run(root: String, goal) -> BehaviourTree:
	var tree := BehaviourTree.new()
	var text := 'Tree(blackboard: {"goal": Any}, root: %s)' % root
	tree.behaviour = BehaviourTreeResource.from_text(text)
	body.add_child(tree)
	tree.blackboard.set_value("goal", goal)
	tree.finished.connect(results.append)
	return tree


func test_a_bare_body_walks_round_the_bay():
	run(
		'Sequence(children: [CanReach(target: Var("goal")), MoveTo(target: Var("goal"), within: 1)])',
		Vector2(250, 50)
	)
	await seconds(2)
	assert_true(body.position.y > 200, str(body.position))
	assert_true(await until(func(): return true in results, 3))
	assert_near(body.position, Vector2(250, 50), 2)


func test_an_unreachable_target_fails():
	run('MoveTo(target: Var("goal"))', Vector2(140, 50))
	assert_true(await until(func(): return false in results, 2))


func test_an_abort_stops_the_body_and_it_turns_if_asked():
	var mover := NavigationMover2D.new()
	mover.turn_speed = 720
	body.add_child(mover)
	var tree := run('MoveTo(target: Var("goal"))', Vector2(50, 280))
	await seconds(1)
	tree.active = false
	await seconds(1)
	assert_near(body.position, Vector2(50, 170), 6)
	assert_near(body.rotation, PI / 2, 0.01)
	assert_eq(body.velocity, Vector2.ZERO)


func test_patrols_a_path():
	var path := Path2D.new()
	path.curve = Curve2D.new()
	path.curve.add_point(Vector2(50, 50))
	path.curve.add_point(Vector2(50, 250))
	add_child(path)
	run('Patrol(route: Var("goal"), within: 1)', path)
	assert_true(await until(func(): return body.position.y > 245, 3))
	assert_true(await until(func(): return body.position.y < 55, 3))
