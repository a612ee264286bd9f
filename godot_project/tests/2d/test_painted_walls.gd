extends "res://tests/2d/tile_yard.gd"
## Walls that are painted over a floor, on a layer of their own.

const WALLS := [
	"###########",
	"#    #    #",
	"#    #    #",
	"#    #    #",
	"#    #    #",
	"#    #    #",
	"#    #    #",
	"#    #    #",
	"#    #    #",
	"#         #",
	"###########",
]

var walls: Tiles


func paint(is_isometric := false):
	walls = Tiles.new(WALLS, is_isometric)
	add_child(walls)
	await lay(WALLS.map(func(row): return ".".repeat(row.length())), is_isometric)
	add_marker("Goal", Vector2(8, 1))


## Whether the engine's path across [param cell] is straight.
func is_walkable(cell: Vector2) -> bool:
	OS.delay_msec(1)
	var map := tiles.get_world_2d().navigation_map
	var ends := [cell + Vector2.LEFT, cell + Vector2.RIGHT].map(tiles.at)
	var path := NavigationServer2D.map_get_path(map, ends[0], ends[1], true)
	var line: Vector2 = (ends[1] - ends[0]).orthogonal().normalized()
	return Array(path).all(func(point): return absf((point - ends[0]).dot(line)) < 1)


func walks_round(is_isometric: bool):
	await paint(is_isometric)
	var npc := add_npc(Vector2(2, 1), 'root: MoveTo(target: "../Goal")', [NavigationMover2D.new()])
	assert_true(await until(func(): return not is_walkable(Vector2(5, 1))))
	assert_true(await result_of(npc))
	assert_true(metres_between(npc, $Goal) < 1)


func test_a_walk_goes_round_them():
	await walks_round(false)


func test_so_it_does_on_an_isometric_map():
	await walks_round(true)


func test_the_floor_comes_back_when_the_wall_goes():
	await paint()
	add_npc(Vector2(2, 1), "root: Idle", [NavigationMover2D.new()])
	assert_true(await until(func(): return not is_walkable(Vector2(5, 1))))
	walls.erase_cell(Vector2i(5, 1))
	assert_true(await until(func(): return is_walkable(Vector2(5, 1))))
	assert_false(is_walkable(Vector2(5, 2)))


func test_a_wall_that_nobody_collides_with_leaves_the_floor():
	await paint()
	add_npc(Vector2(2, 1), "root: Idle", [NavigationMover2D.new()]).collision_mask = 2
	assert_false(await until(func(): return not is_walkable(Vector2(5, 1)), 2))
