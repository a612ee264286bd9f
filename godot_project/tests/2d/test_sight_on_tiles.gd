extends "senses_stage.gd"


## Its one tile has `outline` as its occluder, or else as its collider.
func add_tiles(outline: PackedVector2Array, is_solid := false) -> TileMapLayer:
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(32, 32, false, Image.FORMAT_L8))
	atlas.create_tile(Vector2i.ZERO)
	var map := TileMapLayer.new()
	map.tile_set = TileSet.new()
	map.tile_set.tile_size = Vector2i(32, 32)
	map.tile_set.add_physics_layer()
	map.tile_set.add_occlusion_layer()
	map.tile_set.add_source(atlas, 0)
	var tile := atlas.get_tile_data(Vector2i.ZERO, 0)
	if is_solid:
		tile.add_collision_polygon(0)
		tile.set_collision_polygon_points(0, 0, outline)
	else:
		var occluder := OccluderPolygon2D.new()
		occluder.polygon = outline
		tile.add_occluder_polygon(0)
		tile.set_occluder_polygon(0, 0, occluder)
	add_child(map)
	return map


func box(left := -16, top := -16, right := 16, bottom := 16) -> PackedVector2Array:
	return [Vector2(left, top), Vector2(right, top), Vector2(right, bottom), Vector2(left, bottom)]


func put(map: TileMapLayer, at: Vector2, flags := 0):
	map.set_cell(map.local_to_map(map.to_local(at)), 0, Vector2i.ZERO, flags)


func test_tiles_block_sight_by_their_collision_or_their_occlusion_alone():
	for is_solid in [true, false]:
		var map := add_tiles(box(), is_solid)
		map.position = Vector2(3, -16)
		assert_true(await sees())
		put(map, Vector2(100, 0))
		assert_false(await sees(), str(is_solid))
		map.clear()
		assert_true(await sees())
		map.free()


func test_occlusion_that_is_off_or_masked_hides_nobody():
	var map := add_tiles(box())
	map.position.y = -16
	put(map, Vector2(100, 0))
	for change in [[map, "occlusion_enabled"], [map, "enabled"], [sight, "occlusion_mask"]]:
		assert_false(await sees())
		change[0].set(change[1], 0)
		assert_true(await sees(), change[1])
		change[0].set(change[1], 1)


func test_an_occluder_flips_with_its_tile_and_may_reach_beyond_it():
	var map := add_tiles(box(-4, -80, 4, -20))
	map.position.y = -16
	put(map, Vector2(100, -64))
	assert_true(await sees())
	put(map, Vector2(100, -64), TileSetAtlasSource.TRANSFORM_FLIP_V)
	assert_false(await sees())


func test_isometric_tiles_hide_what_their_diamonds_cover():
	var map := add_tiles([Vector2(-32, 0), Vector2(0, -16), Vector2(32, 0), Vector2(0, 16)])
	map.tile_set.tile_shape = TileSet.TILE_SHAPE_ISOMETRIC
	map.tile_set.tile_size = Vector2i(64, 32)
	put(map, Vector2(128, 0))
	assert_false(await sees())
	player.position.y = 60
	assert_true(await sees())


func test_hexagonal_tiles_hide_what_they_cover():
	var corners := [[0, -16], [16, -8], [16, 8], [0, 16], [-16, 8], [-16, -8]]
	var map := add_tiles(corners.map(func(corner): return Vector2(corner[0], corner[1])))
	map.tile_set.tile_shape = TileSet.TILE_SHAPE_HEXAGON
	map.position.y = -16
	put(map, Vector2(110, 0))
	assert_false(await sees())
	player.position.y = 60
	assert_true(await sees())
