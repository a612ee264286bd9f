extends "tile_yard.gd"
## A house of tiles with four rooms in a ring, and what the tests of its rooms and doors share.

const DOORS := "res://addons/prowl/doors/%s_door_2d.tscn"
const TRAVEL := """version: 1, units: Metres, blackboard: {"goal": Any},
	root: Subtree(tree: "res://addons/prowl/trees/travel.bt.ron",
		with: {"destination": Var("goal")})"""
const HOUSE := [
	"###############",
	"#......#......#",
	"#......#......#",
	"#.............#",
	"#......#......#",
	"#......#......#",
	"###.#######.###",
	"#......#......#",
	"#.............#",
	"#.............#",
	"#......#......#",
	"#......#......#",
	"###############",
]
## A cell of each room: the north-west, the north-east, the south-west and the south-east.
const MIDDLES := [Vector2(3, 3), Vector2(11, 3), Vector2(3, 9), Vector2(11, 9)]
## The north, the west, the east and the south.
const DOORWAYS := [Vector2(7, 3), Vector2(3, 6), Vector2(11, 6), Vector2(7, 8.5)]

var graph: RoomGraph2D


func add_graph(scene := "") -> RoomGraph2D:
	graph = RoomGraph2D.new()
	graph.name = "Graph"
	graph.bake_door_scene = load(DOORS % scene) if scene else null
	add_child(graph)
	return graph


func build(scene := "hinged", is_isometric := false):
	await lay(HOUSE, is_isometric)
	add_graph(scene)
	await next_bake()


## The bake and the navigation map are made on threads, which need real time.
func next_bake():
	var is_done := [false]
	graph.baked.connect(func(): is_done[0] = true, CONNECT_ONE_SHOT)
	while not is_done[0]:
		OS.delay_msec(2)
		await frames(1)
	await frames(2)


func wait_for_path(from: Vector2, to: Vector2):
	var map: RID = get_viewport().world_2d.navigation_map
	while true:
		OS.delay_msec(2)
		await frames(1)
		if NavigationServer2D.map_get_iteration_id(map) == 0:
			continue
		var region := NavigationServer2D.map_get_closest_point_owner(map, from)
		var path := NavigationServer2D.map_get_path(map, from, to, true)
		if NavigationServer2D.map_get_regions(map).has(region):
			if not path.is_empty() and path[-1].distance_to(to) < 1:
				return


func room(index: int) -> Room2D:
	return graph.get_room_at(tiles.at(MIDDLES[index]))


func door(index: int) -> Door2D:
	var at := tiles.at(DOORWAYS[index])
	var gap := func(one): return one.global_position.distance_to(at)
	return graph.get_doors().reduce(func(a, b): return a if gap.call(a) < gap.call(b) else b)


func send(from: Vector2, goal) -> CharacterBody2D:
	var body := add_npc(from, TRAVEL)
	body.get_node("BehaviourTree").blackboard.set_value(&"goal", goal)
	return body


func assert_is_the_house(note := ""):
	assert_eq([graph.get_rooms().size(), graph.get_doors().size()], [4, 4], note)
	var tile := tiles.at(Vector2.ZERO).distance_to(tiles.at(Vector2.RIGHT))
	for index in mini(4, graph.get_doors().size()):
		assert_near(door(index).global_position, tiles.at(DOORWAYS[index]), tile / 20, note)
		var sides := [door(index).get_front_room(), door(index).get_back_room()]
		for side in [[0, 1], [0, 2], [1, 3], [2, 3]][index]:
			assert_true(room(side) and room(side) in sides, note)
	assert_eq(graph.get_warnings(), PackedStringArray(), note)
