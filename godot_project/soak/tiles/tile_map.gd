extends TileMapLayer
## A level of square or isometric tiles, from rows of text: "#" is a wall, and " " is nothing.

const FLOOR := Vector2i(0, 0)
const WALL := Vector2i(1, 0)


## An isometric tile is twice as wide as [param size], in pixels.
func _init(rows: PackedStringArray, is_isometric := false, size := 32) -> void:
	name = "Tiles"
	tile_set = _make_tiles(is_isometric, size)
	for y in rows.size():
		for x in rows[y].length():
			if rows[y][x] != " ":
				set_cell(Vector2i(x, y), 0, WALL if rows[y][x] == "#" else FLOOR)


## Where a point of the grid lies. A cell's middle is at its whole numbers.
func at(point: Vector2) -> Vector2:
	var first := map_to_local(Vector2i.ZERO)
	var across := map_to_local(Vector2i.RIGHT) - first
	return transform * (first + across * point.x + (map_to_local(Vector2i.DOWN) - first) * point.y)


## Waits until the navigation map, which is built on a thread, has this floor.
func settle() -> void:
	var map := get_world_2d().navigation_map
	var last := to_global(map_to_local(get_used_cells_by_id(0, FLOOR)[-1]))
	while true:
		if NavigationServer2D.map_get_iteration_id(map) > 0:
			var region := NavigationServer2D.map_get_closest_point_owner(map, last)
			if NavigationServer2D.map_get_regions(map).has(region):
				if NavigationServer2D.map_get_closest_point(map, last).is_equal_approx(last):
					return
		OS.delay_msec(1)
		await get_tree().physics_frame


static func _make_tiles(is_isometric: bool, size: int) -> TileSet:
	var tiles := TileSet.new()
	tiles.tile_size = Vector2i(size * 2 if is_isometric else size, size)
	var half := Vector2(tiles.tile_size) / 2.0
	var outline := PackedVector2Array([-half, half * Vector2(1, -1), half, half * Vector2(-1, 1)])
	if is_isometric:
		tiles.tile_shape = TileSet.TILE_SHAPE_ISOMETRIC
		tiles.tile_layout = TileSet.TILE_LAYOUT_DIAMOND_DOWN
		outline = [
			half * Vector2.UP, half * Vector2.RIGHT, half * Vector2.DOWN, half * Vector2.LEFT
		]
	tiles.add_physics_layer()
	tiles.add_navigation_layer()
	var texture := PlaceholderTexture2D.new()
	texture.size = tiles.tile_size * Vector2i(2, 1)
	var source := TileSetAtlasSource.new()
	source.texture = texture
	source.texture_region_size = tiles.tile_size
	tiles.add_source(source)
	source.create_tile(FLOOR)
	source.create_tile(WALL)
	var ground := NavigationPolygon.new()
	ground.vertices = outline
	ground.add_polygon([0, 1, 2, 3])
	source.get_tile_data(FLOOR, 0).set_navigation_polygon(0, ground)
	source.get_tile_data(WALL, 0).add_collision_polygon(0)
	source.get_tile_data(WALL, 0).set_collision_polygon_points(0, 0, outline)
	return tiles
