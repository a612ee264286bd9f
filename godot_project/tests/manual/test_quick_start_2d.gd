extends EngineTest
## Builds the quick start's 2D scene from its listing, and plays it with the page's tree and script.

const Pages := preload("pages.gd")
const PAGE := "docs/quick-start.md"
const LINE := "(?m)^(│ |  )?[├└] (\\w+) *(.*)$"


func build() -> Node2D:
	var listing := Pages.read(PAGE).get_slice("## In 2D", 1).get_slice("```", 1)
	var level := Node2D.new()
	for line in RegEx.create_from_string(LINE).search_all(listing):
		var is_a_part := not line.get_string(1).is_empty()
		var about := line.get_string(3)
		var type := line.get_string(2) if is_a_part else about.get_slice(",", 0)
		var node: Node = ClassDB.instantiate(type)
		node.name = line.get_string(2)
		(level.get_child(-1) if is_a_part else level).add_child(node)
		for place in Pages.find("at (\\(.*\\))", about):
			node.position = str_to_var("Vector2" + place)
		for group in Pages.find('group "(\\w+)"', about):
			node.add_to_group(group)
		for shape in Pages.find("a (\\w+Shape2D)", about):
			node.shape = ClassDB.instantiate(shape)
	return level


func test_the_guard_patrols_chases_and_goes_back():
	var level := build()
	var guard: Node2D = level.get_node("Guard")
	var player: Node2D = level.get_node("Player")
	var ground := NavigationPolygon.new()
	ground.add_outline([Vector2(0, 0), Vector2(1152, 0), Vector2(1152, 648), Vector2(0, 648)])
	NavigationServer2D.bake_from_source_geometry_data(
		ground, NavigationMeshSourceGeometryData2D.new()
	)
	level.get_node("Navigation").navigation_polygon = ground
	player.set_script(Pages.compile(Pages.blocks(PAGE, "gdscript")[1]))
	var tree := BehaviourTreeResource.from_text(Pages.blocks(PAGE, "ron")[0])
	guard.get_node("BehaviourTree").behaviour = tree
	add_child(level)
	var reaches := func(goal: Node2D):
		OS.delay_msec(1 if guard.velocity == Vector2.ZERO else 0)
		return guard.position.distance_to(goal.position) < 1.3 * 32
	for post in ["Gate", "Tower"]:
		assert_true(await until(reaches.bind(level.get_node(post)), 20), post)
	player.position = Vector2(850, 220)
	assert_true(await until(reaches.bind(player), 10))
	player.position = Vector2(20, 630)
	assert_true(await until(reaches.bind(level.get_node("Gate")), 20))
