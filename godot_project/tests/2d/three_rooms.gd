extends "tile_yard.gd"
## Three rooms in a row, with doors between them, all baked from tiles.

const STALKER := "res://addons/prowl/stalker/stalker_2d.tscn"
const ROWS := [
	"###########################",
	"#............#.....#......#",
	"#............#.....#......#",
	"#...##.......#.....#......#",
	"#...##.............#......#",
	"#............#.....#......#",
	"#............#............#",
	"#............#.....#......#",
	"#............#.....#......#",
	"###########################",
]
const START := Vector2(10, 6)
const FAR := Vector2(24, 2)

var graph: RoomGraph2D


func before_each():
	await lay(ROWS)
	graph = RoomGraph2D.new()
	graph.bake_door_scene = load("res://addons/prowl/doors/hinged_door_2d.tscn")
	add_child(graph)
	while graph.get_rooms().is_empty() or graph.is_baking():
		OS.delay_msec(2)
		await frames()
	await seconds(0.5)


func add_stalker(cell := START, tree := "stalker") -> Stalker2D:
	var stalker: Stalker2D = load(STALKER).instantiate()
	stalker.position = tiles.at(cell)
	stalker.hunt_behaviour = load(TREES + tree + ".bt.ron")
	stalker.get_node("BehaviourTree").random_seed = 1
	add_child(stalker)
	return stalker


func room_of(body: Node2D) -> Room2D:
	return graph.get_room_at(body.global_position)


func first_door() -> Door2D:
	return graph.get_room_at(tiles.at(START)).get_doors()[0]
