extends "res://tests/2d/tile_yard.gd"

const DIVIDED := [
	"###############",
	"#......#......#",
	"#......#......#",
	"#......#......#",
	"#......#......#",
	"#.............#",
	"###############",
]


func add_crowd(keys := "", root := "") -> NpcCrowd2D:
	var crowd := NpcCrowd2D.new()
	crowd.random_seed = 1
	if root:
		var text := "Tree(units: Metres, blackboard: {%s}, root: %s)" % [keys, root]
		crowd.behaviour = BehaviourTreeResource.from_text(text)
	add_child(crowd)
	return crowd


func walk_to(cell: Vector2) -> String:
	return "Sequence(children: [MoveTo(target: Vector2%s), Idle()])" % tiles.at(cell)


func chases_strikes_and_flees(is_isometric: bool):
	await lay_hall(24, 12, is_isometric)
	add_player(Vector2(4, 6))
	var crowd := add_crowd()
	var member := crowd.spawn(tiles.at(Vector2(14, 6)))
	assert_true(await until(func(): return player.damage > 0, 5))
	assert_true(crowd.get_member_position(member).distance_to(player.position) < 1.6 * METRE)
	crowd.damage(member, 85)
	await seconds(2)
	assert_eq(crowd.get_running_nodes(member)[1], "Flee")
	assert_true(crowd.get_member_position(member).distance_to(player.position) > 4 * METRE)


func test_the_ready_made_tree_runs_on_square_tiles():
	await chases_strikes_and_flees(false)


func test_the_ready_made_tree_runs_on_isometric_tiles():
	await chases_strikes_and_flees(true)


func test_a_wall_hides_the_target_and_keys_hold_pixels():
	await lay(DIVIDED)
	add_player(Vector2(10, 1))
	var keys := '"sees_target": Bool, "last_seen_position": Position, "noise_position": Position'
	var crowd := add_crowd(keys, "Idle()")
	var members := [4, 12].map(func(x): return crowd.spawn(tiles.at(Vector2(x, 1))))
	HearingSensor2D.make_noise(player, 4)
	await seconds(0.5)
	assert_eq(members.map(crowd.get_value.bind(&"sees_target")), [false, true])
	for key in [&"last_seen_position", &"noise_position"]:
		assert_eq(members.map(crowd.get_value.bind(key)), [null, player.position])
	assert_eq(crowd.find_members(player.position, 2.5), PackedInt64Array([members[1]]))
	var hit := crowd.intersect_ray(player.position, tiles.at(Vector2(14, 1)))
	assert_near(hit.position, tiles.at(Vector2(11.7, 1)), 0.1)
	assert_eq(crowd.get_member_position(99), Vector2.INF)


func test_members_walk_round_a_wall_and_a_scene_saves_them():
	await lay(DIVIDED)
	add_player(Vector2(1, 1))
	var crowd := add_crowd("", walk_to(Vector2(10, 1)))
	var member := crowd.spawn(tiles.at(Vector2(4, 1)))
	await seconds(1)
	var saved := BehaviourServer.save_state(self)
	var saved_at := crowd.get_member_position(member)
	for _round in 2:
		await seconds(3)
		assert_near(crowd.get_member_position(member), tiles.at(Vector2(10, 1)), METRE)
		assert_eq(BehaviourServer.load_state(self, saved), OK)
		assert_eq(crowd.get_member_position(member), saved_at)


func test_members_go_round_a_crate_on_a_region():
	var region := NavigationRegion2D.new()
	region.navigation_polygon = NavigationPolygon.new()
	region.navigation_polygon.vertices = [
		Vector2(0, -200), Vector2(600, -200), Vector2(600, 200), Vector2(0, 200)
	]
	region.navigation_polygon.add_polygon([0, 1, 2, 3])
	var crate := StaticBody2D.new()
	crate.position.x = 300
	crate.add_child(CollisionShape2D.new())
	crate.get_child(0).shape = CapsuleShape2D.new()
	crate.get_child(0).shape.height = 160
	for node in [region, crate]:
		add_child(node)
	var crowd := add_crowd("", "Sequence(children: [MoveTo(target: Vector2(550, 0)), Idle()])")
	crowd.target_group = &""
	var member := crowd.spawn(Vector2(50, 0))
	var is_abreast := func():
		OS.delay_msec(1)
		return crowd.get_member_position(member).x > 300
	assert_true(await until(is_abreast, 20))
	assert_near(absf(crowd.get_member_position(member).y), 96.0, 10)


func test_a_mob_hems_a_player_in():
	await lay_hall()
	add_player(Vector2(12, 6))
	var crowd := add_crowd()
	crowd.position = player.position
	crowd.spawn_radius = 5
	crowd.count = 120
	await seconds(2)
	for _frame in 120:
		player.velocity = Vector2.RIGHT * 5 * METRE
		player.move_and_slide()
		await frames(1)
	assert_true(metres_between(player, crowd) < 1.5)


func test_sprites_show_the_direction_and_are_sorted_down_the_screen():
	await lay_hall()
	var frames_by_name := SpriteFrames.new()
	for title in ["walk_down", "walk_right", "walk_up"]:
		frames_by_name.add_animation(title)
		var image := Image.create_empty(16, 16, false, Image.FORMAT_RGBA8)
		frames_by_name.add_frame(title, ImageTexture.create_from_image(image))
	var crowd := add_crowd('"goal": Position', 'MoveTo(target: Var("goal"))')
	crowd.target_group = &""
	crowd.sprite_frames = frames_by_name
	var ways := [Vector2.UP, Vector2.DOWN, Vector2.LEFT, Vector2.RIGHT]
	for index in 4:
		var start := tiles.at(Vector2(5 + index * 4, 8 - index))
		crowd.set_value(crowd.spawn(start), &"goal", start + ways[index] * 3 * METRE)
	crowd.speed = 0.5
	crowd.y_sort_enabled = true
	await seconds(1)
	var levels := crowd.get_children(true).map(func(band): return band.global_position.y)
	var feet := Array(crowd.get_positions()).map(func(position): return position.y)
	feet.reverse()
	assert_eq(levels, feet)
	var rows := crowd.get_multimesh().buffer
	var mirrors := range(4).map(func(row): return rows[row * 12])
	var cells := range(4).map(func(row): return Vector2(rows[row * 12 + 8], rows[row * 12 + 9]))
	assert_eq(mirrors, [1.0, -1.0, 1.0, 1.0], "right, left, down and up")
	assert_true(cells[0] == cells[1] and cells[1] != cells[2] and cells[2] != cells[3], str(cells))


func test_a_member_becomes_a_body_that_goes_on_chasing():
	await lay_hall()
	add_player(Vector2(4, 6))
	var template := make_solid(CharacterBody2D.new(), Vector2.ZERO)
	template.get_child(0).owner = template
	var crowd := add_crowd()
	crowd.body_scene = PackedScene.new()
	crowd.body_scene.pack(template)
	template.free()
	crowd.body_distance = 5
	var member := crowd.spawn(tiles.at(Vector2(14, 6)))
	assert_true(await until(func(): return player.damage > 0, 5))
	assert_true(metres_between(crowd.get_body(member), player) < 1.6)
