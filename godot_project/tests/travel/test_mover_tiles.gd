extends EngineTest
## The 2D mover on a TileMapLayer, whose navmesh runs right up to its walls.

const TILE := 32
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
const HALL := [
	"###############",
	"#.....###.....#",
	"#.....###.....#",
	"#.............#",
	"#.....###.....#",
	"#.....###.....#",
	"###############",
]

var layer := TileMapLayer.new()
var ends := {}


func lay(rows: Array):
	var tiles := TileSet.new()
	tiles.tile_size = Vector2i.ONE * TILE
	tiles.add_physics_layer()
	tiles.add_navigation_layer()
	var source := TileSetAtlasSource.new()
	source.texture = PlaceholderTexture2D.new()
	source.texture.size = Vector2(TILE * 2, TILE)
	source.texture_region_size = tiles.tile_size
	tiles.add_source(source)
	var square := [Vector2(-16, -16), Vector2(16, -16), Vector2(16, 16), Vector2(-16, 16)]
	for index in 2:
		source.create_tile(Vector2i(index, 0))
	var floor := NavigationPolygon.new()
	floor.vertices = square
	floor.add_polygon([0, 1, 2, 3])
	source.get_tile_data(Vector2i.ZERO, 0).set_navigation_polygon(0, floor)
	source.get_tile_data(Vector2i.RIGHT, 0).add_collision_polygon(0)
	source.get_tile_data(Vector2i.RIGHT, 0).set_collision_polygon_points(0, 0, square)
	layer.tile_set = tiles
	for y in rows.size():
		for x in rows[y].length():
			layer.set_cell(Vector2i(x, y), 0, Vector2i(int(rows[y][x] == "#"), 0))
	add_child(layer)
	var map := layer.get_world_2d().navigation_map
	var cells := floor_cells()
	while NavigationServer2D.map_get_iteration_id(map) == 0 or not is_joined(map, cells):
		OS.delay_msec(1)
		await frames(1)


func floor_cells() -> Array:
	return layer.get_used_cells_by_id(0, Vector2i.ZERO).map(layer.map_to_local)


func is_joined(map: RID, cells: Array) -> bool:
	var is_on_map := func(at): return NavigationServer2D.map_get_closest_point(map, at) == at
	return cells.all(is_on_map)


func add(at: Vector2, radius := 12.0) -> NavigationMover2D:
	var body := CharacterBody2D.new()
	body.add_child(CollisionShape2D.new())
	body.get_child(0).shape = CircleShape2D.new()
	body.get_child(0).shape.radius = radius
	body.position = at
	var mover := NavigationMover2D.new()
	mover.arrived.connect(func(): ends[mover] = "arrived")
	mover.failed.connect(func(): ends[mover] = "failed")
	body.add_child(mover)
	add_child(body)
	return mover


func end_of(mover: NavigationMover2D, limit: float) -> String:
	await until(func(): return mover in ends, limit)
	return ends.get(mover, "still at %s" % mover.get_parent().position)


func test_any_route_through_a_maze_arrives():
	time_limit = 600
	await lay(MAZE)
	var cells := floor_cells()
	var random := RandomNumberGenerator.new()
	random.seed = 1
	for route in 30:
		var from: Vector2 = cells[random.randi() % cells.size()]
		var to: Vector2 = cells[random.randi() % cells.size()]
		var mover := add(from, [6.0, 12.0, 15.0][route % 3])
		if route % 4 == 0:
			var box := RectangleShape2D.new()
			box.size = Vector2(22, 26)
			mover.get_parent().get_child(0).shape = box
		mover.move_to(to)
		assert_eq(await end_of(mover, 12), "arrived", "%d: %s to %s" % [route, from, to])
		mover.get_parent().free()


func test_two_who_meet_in_a_passage_take_turns():
	await lay(HALL)
	var movers := [add(Vector2(80, 112)), add(Vector2(400, 112))]
	movers[0].move_to(Vector2(420, 60))
	movers[1].move_to(Vector2(60, 60))
	for mover in movers:
		assert_eq(await end_of(mover, 10), "arrived")


func test_it_keeps_out_of_an_obstacle_with_avoidance_on():
	await lay(HALL)
	var obstacle := NavigationObstacle2D.new()
	obstacle.position = Vector2(112, 112)
	obstacle.radius = 30
	add_child(obstacle)
	var mover := add(Vector2(48, 112))
	var agent := NavigationAgent2D.new()
	agent.avoidance_enabled = true
	mover.get_parent().add_child(agent)
	mover.move_to(Vector2(400, 112))
	var nearest := INF
	for frame in 360:
		await frames(1)
		nearest = minf(nearest, mover.get_parent().position.distance_to(obstacle.position))
	assert_true(nearest > 40, str(nearest))
	assert_eq(await end_of(mover, 1), "arrived")


func test_a_knockback_carries_it():
	await lay(HALL)
	var mover := add(Vector2(60, 60))
	mover.move_to(Vector2(170, 60))
	await seconds(0.2)
	mover.get_parent().velocity += Vector2.DOWN * 256
	await seconds(0.3)
	assert_true(mover.get_parent().position.y > 90, str(mover.get_parent().position))
	assert_eq(await end_of(mover, 3), "arrived")
