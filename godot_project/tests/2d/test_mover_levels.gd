extends EngineTest
## The top-down mover, on defaults, in each kind of level.

const Tiles := preload("res://soak/tiles/tile_map.gd")
const MAZE := [
	"#############",
	"#.....#.....#",
	"#.###.#.###.#",
	"#...#...#...#",
	"###.#####.#.#",
	"#.........#.#",
	"#.##.##.#...#",
	"#############",
]

var tiles: Tiles
var ends := {}


func add(cell: Vector2, radius: float) -> NavigationMover2D:
	var body := CharacterBody2D.new()
	body.add_child(CollisionShape2D.new())
	body.get_child(0).shape = CircleShape2D.new()
	body.get_child(0).shape.radius = radius
	body.position = tiles.at(cell)
	var mover := NavigationMover2D.new()
	mover.arrived.connect(func(): ends[mover] = "arrived")
	mover.failed.connect(func(): ends[mover] = "failed")
	body.add_child(mover)
	add_child(body)
	return mover


func end_of(mover: NavigationMover2D, limit: float) -> String:
	await until(func(): return mover in ends, limit)
	return ends.get(mover, "still at %s" % mover.get_parent().position)


func walk_routes(size: int, note: String):
	var cells := tiles.get_used_cells_by_id(0, Tiles.FLOOR)
	var random := RandomNumberGenerator.new()
	random.seed = size
	for route in 6:
		var from := cells[random.randi() % cells.size()]
		var to := cells[random.randi() % cells.size()]
		var mover := add(from, size * [0.25, 0.4][route % 2])
		if not tiles.navigation_enabled:
			# In a corridor, nothing else tells it from a body that stands on a floor.
			mover.get_parent().motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
		mover.speed = maxf(mover.speed, size * 3)
		mover.move_to(tiles.at(to))
		assert_eq(await end_of(mover, 20), "arrived", "%s: %s to %s" % [note, from, to])
		mover.get_parent().free()


func test_square_and_isometric_tiles_of_any_size():
	time_limit = 900
	for is_isometric in [false, true]:
		for size in [8, 16, 128]:
			tiles = Tiles.new(MAZE, is_isometric, size)
			add_child(tiles)
			await tiles.settle()
			await walk_routes(size, "%d px, isometric %s" % [size, is_isometric])
			tiles.free()


func test_with_no_navigation_it_finds_its_way_among_the_walls():
	time_limit = 900
	for is_isometric in [false, true]:
		for size in [16, 64]:
			tiles = Tiles.new(MAZE, is_isometric, size)
			tiles.navigation_enabled = false
			add_child(tiles)
			await walk_routes(size, "%d px, isometric %s" % [size, is_isometric])
			tiles.free()


func test_with_no_navigation_a_walled_in_goal_fails():
	tiles = Tiles.new(["#######", "#...#.#", "#...###", "#...#", "#...#", "#####"])
	tiles.navigation_enabled = false
	add_child(tiles)
	var mover := add(Vector2(1, 1), 10)
	mover.move_to(tiles.at(Vector2(5, 1)))
	assert_eq(await end_of(mover, 3), "failed")
	assert_near(mover.get_parent().position, tiles.at(Vector2(3, 1)), 8)


func test_a_link_is_walked():
	tiles = Tiles.new(["...   ...", "...   ..."])
	var link := NavigationLink2D.new()
	link.start_position = tiles.at(Vector2(2, 1))
	link.end_position = tiles.at(Vector2(6, 1))
	add_child(link)
	add_child(tiles)
	await tiles.settle()
	var mover := add(Vector2(0, 0), 10)
	mover.move_to(tiles.at(Vector2(8, 0)))
	assert_eq(await end_of(mover, 5), "arrived")
