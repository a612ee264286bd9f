extends "ledges.gd"
## The 2D mover among platforms, with nothing set but what a test names.

const COURSE := [
	"..........................B.",
	".........................###",
	"..................-----.....",
	"............................",
	"......../#\\.....###...##....",
	".A...../###\\................",
	"####..########..............",
]
const STOREYS := [
	"#.......#",
	"#...B...#",
	"#-------#",
	"#.......#",
	"#-------#",
	"#.A.....#",
	"#########",
]
const PIT := [
	"..............",
	".A..........B.",
	"######..######",
]


func test_any_shape_gets_over_gaps_slopes_and_planks_and_back():
	lay(COURSE)
	for form in ["box", "capsule", "circle"]:
		var body := add_body(marks.A, form)
		var mover := add_mover(body)
		await go(mover, "B", form)
		await go(mover, "A", form)
		body.free()


func test_a_slow_body_climbs_a_slope_and_stops_on_it():
	lay(["....#", "A../#", "#####"])
	marks.B = Vector2(3.6, 1.3) * 32
	var mover := add_mover(add_body(marks.A, "circle"))
	mover.speed = 12
	mover.move_to(marks.B, 0)
	assert_eq(await end_of(mover), "arrived")
	await seconds(1)
	assert_near(mover.get_parent().position, marks.B, 3)


func test_small_and_large_tiles():
	for size in [8.0, 16.0, 64.0]:
		lay(STOREYS.slice(0, 5) + PIT, size)
		var body := add_body(marks.A, "capsule", Vector2(0.6, 0.9) * size)
		var mover := add_mover(body)
		mover.speed = maxf(120, size * 3.5)
		await go(mover, "B", str(size))
		body.free()
		layer.free()


func test_it_jumps_up_through_planks_and_drops_through_them():
	lay(STOREYS)
	for form in ["box", "capsule"]:
		var body := add_body(marks.A, form)
		var mover := add_mover(body)
		await go(mover, "B", form)
		await go(mover, "A", form)
		body.free()


func test_the_planks_of_an_old_tile_map_are_one_way_too():
	lay(STOREYS)
	var map := TileMap.new()
	map.tile_set = layer.tile_set
	for cell in layer.get_used_cells():
		map.set_cell(0, cell, 0, layer.get_cell_atlas_coords(cell))
	layer.free()
	add_child(map)
	await go(add_mover(add_body(marks.A)), "B")


func test_every_move_in_random_caves_ends_as_can_reach_says():
	time_limit = 900
	var random := RandomNumberGenerator.new()
	random.seed = 1
	lay(["#"])
	var outcomes := []
	for cave in 6:
		var stands := _dig_cave(random)
		await frames(2)
		for move in 4:
			var body := add_body(
				stands[random.randi() % stands.size()], ["box", "capsule"][move % 2]
			)
			var goal: Vector2 = stands[random.randi() % stands.size()]
			var mover := add_mover(body)
			var note := "cave %d, %s to %s" % [cave, body.position, goal]
			await seconds(0.2)
			var asked := "CanReach(target: Vector2(%f, %f), within: 0.125)" % [goal.x, goal.y]
			var tree := give_tree(body, asked)
			var is_foreseen: bool = await tree.finished
			tree.queue_free()
			await frames(2)
			mover.move_to(goal)
			assert_eq(await end_of(mover, 60), "arrived" if is_foreseen else "failed", note)
			outcomes.append(is_foreseen)
			body.free()
	assert_true(outcomes.count(true) > 12, str(outcomes))


func test_static_bodies_and_a_world_boundary_are_platforms():
	for place in [Vector2(0, 0), Vector2(100, -60), Vector2(220, -120)]:
		var collider := CollisionShape2D.new()
		collider.shape = RectangleShape2D.new() if place.x else WorldBoundaryShape2D.new()
		collider.shape.set("size", Vector2(80, 10))
		collider.one_way_collision = place.x == 100
		var ledge := StaticBody2D.new()
		ledge.position = place
		ledge.add_child(collider)
		add_child(ledge)
	marks = {A = Vector2(-100, 0), B = Vector2(230, -125)}
	var mover := add_mover(add_body(marks.A))
	await go(mover, "B")
	await go(mover, "A")


func test_a_ledge_that_is_too_high_fails_until_the_jump_is_higher():
	lay(["......B.", "....####", "....####", ".A..####", "########"])
	var mover := add_mover(add_body(marks.A))
	mover.move_to(marks.B)
	assert_eq(await end_of(mover, 3), "failed")
	mover.jump_height = 3
	await seconds(0.6)
	await go(mover, "B")


func test_changed_tiles_are_heeded():
	lay([".A..........B.", "###........###"])
	var body := add_body(marks.A)
	var mover := add_mover(body)
	mover.move_to(marks.B)
	assert_eq(await end_of(mover, 3), "failed")
	assert_true(body.is_on_floor())
	for x in range(3, 11):
		put(Vector2i(x, 1), "#")
	await frames(2)
	await go(mover, "B")
	mover.move_to(marks.A)
	await seconds(0.1)
	put(Vector2i(5, 1), ".")
	put(Vector2i(6, 1), ".")
	assert_eq(await end_of(mover), "arrived")


func test_two_who_meet_get_past_each_other():
	lay([".A..........B.", "##############"])
	var movers := [add_mover(add_body(marks.A)), add_mover(add_body(marks.B))]
	movers[0].move_to(marks.B)
	movers[1].move_to(marks.A)
	for mover in movers:
		assert_eq(await end_of(mover, 8), "arrived")


func test_a_body_that_is_knocked_off_its_way_finds_another():
	lay([".........B.", ".A...######", "###########"])
	var body := add_body(marks.A)
	var mover := add_mover(body)
	mover.move_to(marks.B)
	await until(func(): return body.velocity.y < -50)
	body.velocity += Vector2(-300, -100)
	var from := body.position.x
	await seconds(0.3)
	assert_true(body.position.x < from - 10)
	assert_eq(await end_of(mover), "arrived")


func test_your_controller_can_make_the_jumps():
	lay(PIT)
	var body := add_body(marks.A)
	var mover := add_mover(body)
	mover.velocity_only = true
	mover.move_to(marks.B)
	for frame in 400:
		body.velocity = mover.get_desired_velocity()
		body.move_and_slide()
		await frames(1)
	assert_eq(await end_of(mover, 0), "arrived")


func test_it_shows_its_jump_and_its_fall():
	lay(PIT)
	var body := add_body(marks.B)
	var sprite := AnimatedSprite2D.new()
	sprite.sprite_frames = SpriteFrames.new()
	for clip in ["idle", "run", "jump", "fall"]:
		sprite.sprite_frames.add_animation(clip)
		sprite.sprite_frames.set_animation_loop(clip, clip != "jump")
		sprite.sprite_frames.add_frame(clip, PlaceholderTexture2D.new(), 0.3)
	body.add_child(sprite)
	body.add_child(CharacterAnimator.new())
	var mover := add_mover(body)
	await seconds(0.3)
	var shown := []
	sprite.animation_changed.connect(func(): shown.append(sprite.animation))
	await go(mover, "A")
	await seconds(0.5)
	assert_eq(shown, ["run", "jump", "fall", "run", "idle"])
	assert_true(sprite.flip_h)


func test_one_who_is_saved_in_mid_leap_loads_where_he_would_land():
	lay(PIT)
	var body := add_body(marks.A)
	give_tree(body, "Sequence(children: [MoveTo(target: Vector2(400, 64)), Idle()])")
	await until(func(): return body.velocity.y < -50)
	await seconds(0.1)
	var state := BehaviourServer.save_state(self)
	await seconds(3)
	assert_eq(BehaviourServer.load_state(self, state), OK)
	assert_true(body.position.x > 250 and body.position.x < 330, str(body.position))
	await seconds(3)
	assert_near(body.position, marks.B, 17)


func test_a_body_that_is_put_in_the_air_of_a_side_view_falls():
	lay(["..A...", "", "", "", "######"])
	var body := add_body(marks.A)
	add_mover(body)
	await seconds(1)
	assert_near(body.position.y, 128, 1)


func test_a_grounded_body_by_a_wall_does_not_fall_where_there_is_navigation():
	lay(["..A...", "", "######"])
	add_child(NavigationRegion2D.new())
	var body := add_body(marks.A + Vector2.DOWN * 20)
	add_mover(body)
	await seconds(1)
	assert_eq(body.position.y, 51)


func _dig_cave(random: RandomNumberGenerator) -> Array:
	layer.clear()
	for bar in 26:
		var start := Vector2i(random.randi_range(0, 23), random.randi_range(2, 11))
		var kind: String = "##-|"[bar % 4]
		for step in random.randi_range(1, 5):
			put(
				start + (Vector2i.UP if kind == "|" else Vector2i.RIGHT) * step,
				kind.replace("|", "#")
			)
	for along in 25:
		for cell in [
			Vector2i(along, 0), Vector2i(along, 12), Vector2i(0, along), Vector2i(24, along)
		]:
			put(cell, "#")
	var is_stand := func(cell: Vector2i) -> bool:
		var is_inside := Rect2i(1, 2, 23, 11).has_point(cell)
		return is_inside and layer.get_cell_source_id(cell + Vector2i.UP) < 0
	var stands := layer.get_used_cells().filter(is_stand)
	return stands.map(func(cell): return layer.map_to_local(cell) + Vector2.UP * 16)


func test_a_body_by_a_wall_does_not_fall_indoors_where_the_player_hovers():
	lay(["########", "#      #", "#    p #", "#      #", "#      #", "# a    #", "########"])
	add_body(marks.p).add_to_group(&"player")
	var body := add_body(marks.a + Vector2.UP * 16)
	var start := body.position
	add_mover(body)
	await seconds(2)
	assert_eq(body.position, start)


func test_the_ready_made_stalker_stands_on_the_ground_of_a_side_view():
	lay(["            ", "  a      p  ", "############"])
	var stalker: Stalker2D = load("res://addons/prowl/stalker/stalker_2d.tscn").instantiate()
	stalker.position = marks.a + Vector2.UP * 24
	add_body(marks.p).add_to_group(&"player")
	add_child(stalker)
	assert_true(await until(stalker.is_on_floor, 2))
