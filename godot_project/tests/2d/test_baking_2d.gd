extends "tile_house.gd"
## Finding the rooms of a 2D level.

const OWN_DOOR := "user://own_door_2d.tscn"


## Tiles that are drawn and collide, but have no navigation.
func lay_bare(is_isometric := false):
	tiles = Tiles.new(HOUSE, is_isometric)
	tiles.tile_set.remove_navigation_layer(0)
	add_child(tiles)


func add_block(cell: Vector2, parent: Node) -> StaticBody2D:
	var body := StaticBody2D.new()
	var collider := CollisionShape2D.new()
	collider.shape = RectangleShape2D.new()
	collider.shape.size = Vector2(32, 32)
	body.add_child(collider)
	body.position = tiles.at(cell)
	parent.add_child(body)
	return body


func clear():
	for child in get_children():
		child.free()
	await frames(1)


func test_tiles_are_baked_unasked_at_any_size_slant_and_place():
	for kind in [[false, 32, 1.0], [false, 16, 1.0], [false, 16, 4.0], [true, 32, 1.0]]:
		tiles = Tiles.new(HOUSE, kind[0], kind[1])
		tiles.scale *= kind[2]
		tiles.position = Vector2(-1000, 333)
		add_child(tiles)
		await tiles.settle()
		add_graph().transform = Transform2D(0.5, Vector2(2, 2), 0, Vector2(40, 50))
		await next_bake()
		assert_is_the_house(str(kind))
		assert_false(graph.has_node("Navmesh"), "the tiles have navigation")
		assert_eq(graph.get_room_at(tiles.at(Vector2(-3, 3))), null)
		await clear()


func test_navigation_alone_is_enough():
	await lay(HOUSE.map(func(row): return row.replace("#", " ")))
	add_graph()
	await next_bake()
	assert_is_the_house()


func test_walls_on_a_layer_of_their_own_get_a_navmesh_that_is_walked():
	for is_isometric in [false, true]:
		lay_bare(is_isometric)
		var ground: Tiles = Tiles.new(HOUSE.map(func(row): return row.replace("#", ".")))
		ground.tile_set = tiles.tile_set
		add_child(ground)
		for cell in tiles.get_used_cells_by_id(0, Tiles.FLOOR):
			tiles.erase_cell(cell)
		add_graph("hinged")
		await next_bake()
		await wait_for_path(tiles.at(MIDDLES[0]), tiles.at(MIDDLES[3]))
		assert_is_the_house()
		assert_true(graph.get_node("Navmesh") is NavigationRegion2D)
		assert_eq(await result_of(send(MIDDLES[0], tiles.at(MIDDLES[3])), 30), true)
		await clear()


func test_a_region_with_static_walls():
	lay_bare()
	tiles.enabled = false
	var region := NavigationRegion2D.new()
	add_child(region)
	for cell in tiles.get_used_cells_by_id(0, Tiles.WALL):
		add_block(cell, region)
	region.navigation_polygon = NavigationPolygon.new()
	var corners := [Vector2(0, 0), Vector2(14, 0), Vector2(14, 12), Vector2(0, 12)]
	region.navigation_polygon.add_outline(corners.map(tiles.at))
	region.bake_navigation_polygon(false)
	await wait_for_path(tiles.at(MIDDLES[0]), tiles.at(MIDDLES[3]))
	add_graph()
	await next_bake()
	assert_is_the_house()
	assert_near(door(0).width, 1.0, 0.02)
	assert_false(graph.has_node("Navmesh"))


func test_its_navmesh_gives_way_to_the_games():
	lay_bare()
	add_graph()
	await next_bake()
	await seconds(1)
	assert_true(graph.has_node("Navmesh"))
	add_child(Tiles.new(HOUSE))
	var is_gone := func():
		OS.delay_msec(1)
		return not graph.has_node("Navmesh")
	assert_true(await until(is_gone, 60))


func test_a_second_bake_keeps_what_was_changed_by_hand():
	await build()
	var kept := [room(0), door(0), door(1)]
	room(0).safe = true
	door(0).locked = true
	door(1).position.x += 3
	var moved_to := door(1).position
	door(2).free()
	tiles.set_cell(Vector2i(7, 9), 0, Tiles.WALL)
	graph.bake_rooms.call()
	await next_bake()
	assert_eq([room(0), door(0), door(1)], kept)
	assert_eq([room(0).safe, door(0).locked, door(1).position], [true, true, moved_to])
	assert_eq([graph.get_rooms().size(), graph.get_doors().size()], [4, 3])
	assert_near(door(3).width, 1.0, 0.02)


func test_a_part_takes_its_rooms_and_its_navmesh_with_it():
	lay_bare()
	add_graph().bake(tiles)
	await next_bake()
	await wait_for_path(tiles.at(MIDDLES[0]), tiles.at(MIDDLES[3]))
	assert_is_the_house()
	assert_true(tiles.has_node("BakedRooms/Navmesh"))
	tiles.free()
	assert_eq(graph.get_rooms(), [])


func test_a_door_of_the_games_own_is_worked_and_followed():
	await lay(HOUSE)
	var own := add_block(DOORWAYS[0], self)
	var script := GDScript.new()
	script.source_code = (
		"extends StaticBody2D\nvar is_bolted := false\n"
		+ "func toggle():\n\tget_child(0).disabled = not get_child(0).disabled\n"
	)
	script.reload()
	own.set_script(script)
	own.scene_file_path = OWN_DOOR
	var controls := DoorControls.new()
	controls.scene = PackedScene.new()
	controls.scene.take_over_path(OWN_DOOR)
	controls.open_method = &"toggle"
	controls.close_method = &"toggle"
	controls.locked_property = &"is_bolted"
	add_graph().bake_own_doors = [controls]
	await next_bake()
	assert_is_the_house()
	assert_eq(door(0).get_node(door(0).adopted), own)
	assert_eq(await result_of(send(MIDDLES[0], tiles.at(MIDDLES[1]))), true)
	assert_true(own.get_child(0).disabled)
	own.toggle()
	own.is_bolted = true
	assert_true(await until(func(): return door(0).locked and not door(0).is_open()))
