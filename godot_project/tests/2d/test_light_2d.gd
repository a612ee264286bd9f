extends "stealth_stage.gd"

const POST := [Vector2(-4, -30), Vector2(4, -30), Vector2(4, 30), Vector2(-4, 30)]


func add_occluder(at: Vector2, parent: Node = self) -> LightOccluder2D:
	var occluder := LightOccluder2D.new()
	occluder.occluder = OccluderPolygon2D.new()
	occluder.occluder.polygon = POST
	occluder.position = at
	parent.add_child(occluder)
	return occluder


func test_the_dark_hides_him_until_a_lamp_shines_on_him():
	assert_near(await level(), 0.02, 0.002)
	assert_false(await sees())
	var lamp := add_lamp(player.position + Vector2(0, 64))
	# Half of the lamp and the night's 0.1 are 0.6 on the screen, which is 0.32 of white.
	assert_near(await level(), 0.64, 0.06)
	assert_true(await sees())
	for change in [
		["enabled", false], ["visible", false], ["energy", 0.0], ["range_item_cull_mask", 2]
	]:
		var before = lamp.get(change[0])
		lamp.set(change[0], change[1])
		assert_near(await level(), 0.02, 0.002, change[0])
		lamp.set(change[0], before)
	lamp.texture.gradient.colors = [Color.BLACK, Color.BLACK]
	assert_near(await level(), 0.02, 0.002, "its picture has changed")


func test_a_level_with_no_lights_or_no_night_blinds_nobody():
	night.hide()
	assert_eq(await level(), 1.0)
	var gloom := add_lamp(player.position)
	gloom.blend_mode = Light2D.BLEND_MODE_SUB
	assert_true(await level() < 0.05)
	var viewport := SubViewport.new()
	add_child(viewport)
	night.show()
	for node in [night, player]:
		node.reparent(viewport)
	add_torch().hide()
	assert_eq(await level(), 1.0)


func test_occluders_cast_shadows_and_colliders_only_when_asked():
	var lamp := add_lamp(player.position + Vector2(50, 0))
	add_occluder(Vector2(15, 0), player)
	assert_true(await level() > 0.5, "his own casts none")
	var post := add_occluder(player.position + Vector2(25, 0))
	assert_true(await level() < 0.05)
	for change in [[post, "visible"], [post, "occluder_light_mask"], [lamp, "shadow_enabled"]]:
		change[0].set(change[1], 0)
		assert_true(await level() > 0.5, change[1])
		change[0].set(change[1], 1)
	# As the renderer draws it: this polygon goes clockwise, and then is not in its own shadow.
	post.occluder.cull_mode = OccluderPolygon2D.CULL_COUNTER_CLOCKWISE
	assert_true(meter.get_level_at(post.position) > 0.5 and await level() < 0.05)
	post.position.y += 2000
	add_wall(player.position + Vector2(25, 0), Vector2(8, 60))
	assert_true(await level() > 0.5)
	meter.always_shadowed = true
	assert_true(await level() < 0.05)


func test_tiles_shade_him_from_the_sun():
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(16, 16, false, Image.FORMAT_L8))
	atlas.create_tile(Vector2i.ZERO)
	var map := TileMapLayer.new()
	map.tile_set = TileSet.new()
	map.tile_set.add_occlusion_layer()
	map.tile_set.add_source(atlas, 0)
	var roof := OccluderPolygon2D.new()
	roof.polygon = [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)]
	atlas.get_tile_data(Vector2i.ZERO, 0).add_occluder_polygon(0)
	atlas.get_tile_data(Vector2i.ZERO, 0).set_occluder_polygon(0, 0, roof)
	for x in range(10, 15):
		map.set_cell(Vector2i(x, -20), 0, Vector2i.ZERO)
	var sun := DirectionalLight2D.new()
	sun.shadow_enabled = true
	for node in [map, sun]:
		add_child(node)
	assert_true(await level() < 0.05)
	assert_eq(meter.get_level_at(Vector2(100, 0)), 1.0)
	sun.rotation = PI / 2
	assert_eq(await level(), 1.0)


func test_the_lights_of_a_menu_do_not_count():
	var menu := CanvasLayer.new()
	add_child(menu)
	add_lamp(player.position, menu)
	menu.add_child(CanvasModulate.new())
	assert_near(await level(), 0.02, 0.002)


func test_a_torch_shows_its_holder_and_its_beam_leads_to_him():
	npc.add_child(ClueSensor.new())
	sight.field_of_view = 60
	player.position = Vector2(200, 200)
	var torch := add_torch()
	torch.rotation = PI / 2
	assert_eq(await level(), 1.0)
	await seconds(1)
	assert_ne(key("has_clue"), true)
	torch.rotation = -PI / 2
	assert_true(await until(func(): return key("has_clue") == true, 1))
	assert_eq([key("clue_kind"), key("clue_position")], ["beam", player.position])
	assert_false(sight.can_see(player))


func test_each_part_names_a_body_of_the_wrong_dimension():
	var solid := CharacterBody3D.new()
	add_child(solid)
	for stem in [
		"LightMeter",
		"NpcClue",
		"NoiseMaker",
		"UsablePlace",
		"HidingPlace",
		"SightCone",
		"HuntOverlay"
	]:
		for pair in [[solid, "2D", "3D"], [player, "3D", "2D"]]:
			expect_error("use a %s%s instead" % [stem, pair[2]])
			var part: Node = ClassDB.instantiate(stem + pair[1])
			pair[0].add_child(part)
			await frames(2)
			assert_true(is_instance_valid(part))
			part.free()
