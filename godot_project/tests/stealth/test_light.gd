extends "stage.gd"

const FloorPlan := preload("../travel/floor_plan.gd")
const DARK := 0.05
const FAR_OFF := Vector3(40, 2, 40)

var meter := LightMeter3D.new()


func before_each():
	super()
	player.add_child(meter)


func level() -> float:
	await seconds(0.25)
	return meter.get_level()


func test_a_target_in_the_dark_is_never_seen_and_one_that_was_is_lost():
	var lamp := add_lamp(Vector3(0, 2.5, -10))
	var levels := []
	meter.level_changed.connect(levels.append)
	lamp.hide()
	player.position.z = -10
	sight.notice_time = 0
	await seconds(5)
	assert_eq(sight.get_awareness(player), 0.0)
	lamp.show()
	assert_true(await until(sight.can_see.bind(player), 0.5))
	lamp.light_energy = 0
	assert_true(await until(func(): return not sight.can_see(player), 1.5))
	player.position.z = -2.5
	assert_true(await until(sight.can_see.bind(player), 0.5), "near, he is made out")
	assert_eq(levels.map(func(it): return roundi(it * 100)), [5, 100, 5])


func test_a_marker_in_the_body_is_as_dark_as_the_body():
	add_lamp(FAR_OFF)
	player.remove_from_group("player")
	var marker := add_to(player, Marker3D.new())
	marker.add_to_group("player")
	player.position.z = -10
	await seconds(3)
	assert_eq(sight.get_awareness(marker), 0.0)


func test_walls_stop_only_the_lights_that_are_drawn_with_shadows():
	var lamp := add_lamp(Vector3(2, 1.5, 10))
	assert_eq(await level(), 1.0)
	add_box(Vector3(1, 2, 10), Vector3(0.2, 4, 6))
	assert_near(await level(), DARK, 0.001)
	lamp.shadow_enabled = false
	assert_eq(await level(), 1.0)
	meter.always_shadowed = true
	assert_near(await level(), DARK, 0.001)


func test_a_lamp_shines_out_of_its_own_fitting_and_only_on_its_layers():
	var post := add_box(Vector3(2, 1.5, 10), Vector3(0.4, 3, 0.4))
	var lamp := add_lamp(Vector3.ZERO, OmniLight3D.new(), post)
	assert_eq(await level(), 1.0)
	lamp.light_cull_mask = 2
	assert_near(await level(), DARK, 0.001)


func test_a_spot_lights_its_cone_and_a_roof_shades_from_the_sun():
	var spot := add_lamp(Vector3(0, 1, 12), SpotLight3D.new())
	assert_true(await level() > 0.8)
	spot.rotation.y = PI / 2
	assert_near(await level(), DARK, 0.001)
	add_lamp(Vector3.ZERO, DirectionalLight3D.new()).rotation.x = -PI / 2
	assert_eq(await level(), 1.0)
	add_box(Vector3(0, 30, 10), Vector3(4, 1, 4))
	assert_near(await level(), DARK, 0.001)
	assert_eq(meter.get_level_at(Vector3(5, 1, 10)), 1.0)


func test_a_level_with_no_lights_of_its_own_blinds_nobody():
	assert_eq(await level(), 1.0)
	add_lamp(Vector3.UP, SpotLight3D.new(), player).hide()
	add_lamp(Vector3.UP, OmniLight3D.new(), npc).hide()
	assert_eq(await level(), 1.0)
	add_child(load("res://addons/prowl/places/alarm.tscn").instantiate())
	assert_eq(await level(), 1.0)
	var flash := add_lamp(FAR_OFF)
	await frames(10)
	flash.free()
	assert_eq(await level(), 1.0)
	meter.overrides_ambient = true
	assert_near(await level(), meter.ambient_level, 0.001)


func test_breaking_the_last_lamp_leaves_it_dark():
	var lamp := add_lamp(Vector3(0, 2.5, 10))
	await seconds(6)
	lamp.free()
	assert_near(await level(), DARK, 0.001)
	assert_near(await level(), DARK, 0.001)


func test_baked_light_counts_as_its_lamps_or_else_as_daylight():
	var lamp := add_lamp(FAR_OFF)
	add_to(self, LightmapGI.new()).light_data = LightmapGIData.new()
	assert_eq(await level(), 1.0)
	lamp.light_bake_mode = Light3D.BAKE_STATIC
	assert_near(await level(), DARK, 0.001)
	lamp.position = Vector3(0, 2.5, 10)
	lamp.hide()
	assert_eq(await level(), 1.0)


func test_ambient_light_comes_from_a_colour_or_a_sky():
	add_lamp(FAR_OFF)
	var air := night.environment
	air.ambient_light_energy = 0.3
	assert_near(await level(), 0.6, 0.001)
	air.ambient_light_source = Environment.AMBIENT_SOURCE_BG
	air.background_mode = Environment.BG_SKY
	air.sky = Sky.new()
	air.sky.sky_material = ProceduralSkyMaterial.new()
	assert_near(await level(), 0.5, 0.1)
	air.sky.sky_material = PanoramaSkyMaterial.new()
	assert_eq(await level(), 1.0)


func test_a_lit_torch_shows_its_holder():
	add_lamp(FAR_OFF)
	var torch := add_lamp(Vector3(0, 1.5, -0.4), SpotLight3D.new(), player)
	for z in [10, 40, -30]:
		player.position.z = z
		assert_eq(await level(), 1.0)
	torch.hide()
	assert_near(await level(), DARK, 0.001)


func test_a_lamp_that_moves_is_followed_among_thousands():
	for index in 1000:
		add_lamp(Vector3(100 + index % 40 * 10, 2, floorf(index / 40.0) * 10))
	var lamp := add_lamp(FAR_OFF)
	assert_near(await level(), DARK, 0.001)
	lamp.position = Vector3(0, 2.5, 10)
	assert_true(await until(func(): return meter.get_level() == 1.0, 2.5))
	player.position.x = -30
	lamp.position.x = -30
	assert_eq(await level(), 1.0)


func test_a_room_that_is_not_drawn_is_still_lit():
	var plan: FloorPlan = add_to(self, FloorPlan.new())
	plan.grid(3, 1, [[0, 1], [1, 2]])
	add_lamp(Vector3.UP * 2.5, OmniLight3D.new(), plan.rooms[2])
	player.position = plan.rooms[2].global_position
	var lights: RoomLights3D = add_to(plan, RoomLights3D.new())
	plan.marker(Vector3.ZERO).add_to_group("viewer")
	assert_eq(await level(), 1.0)
	lights.viewer_group = "viewer"
	for _look in 6:
		assert_eq(await level(), 1.0)
	assert_eq(lights.get_brightness(plan.rooms[2]), 0.0)
