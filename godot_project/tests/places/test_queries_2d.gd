extends EngineTest

const COVER = """Tree(blackboard: {"to": Position}, root: FindPosition(into: "to", children: [
	GridPoints(radius: 200, spacing: 20),
	BySight(from: Vector2(100, -300), width: 16),
	ByOverlap(radius: 12),
	ByDistance(prefer: Low),
]))"""


func test_a_2d_agent_finds_cover_that_it_can_get_to():
	var region := NavigationRegion2D.new()
	region.navigation_polygon = NavigationPolygon.new()
	var corners := [Vector2(-300, -300), Vector2(300, -300), Vector2(300, 300), Vector2(-300, 300)]
	region.navigation_polygon.vertices = corners
	region.navigation_polygon.add_polygon([0, 1, 2, 3])
	add_child(region)
	var wall := StaticBody2D.new()
	wall.position = Vector2(100, 0)
	wall.add_child(CollisionShape2D.new())
	wall.get_child(0).shape = RectangleShape2D.new()
	wall.get_child(0).shape.size = Vector2(60, 20)
	add_child(wall)
	var map := region.get_navigation_map()
	while (
		NavigationServer2D.map_get_iteration_id(map) == 0
		or NavigationServer2D.map_get_closest_point_owner(map, Vector2.ZERO) != region.get_rid()
	):
		OS.delay_msec(1)
		await frames(1)
	var body := CharacterBody2D.new()
	var tree := BehaviourTree.new()
	tree.behaviour = BehaviourTreeResource.from_text(COVER)
	body.add_child(tree)
	add_child(body)
	assert_true(await until(func(): return tree.blackboard.has_value("to"), 2))
	assert_eq(tree.blackboard.get_value("to"), Vector2(80, 40))
