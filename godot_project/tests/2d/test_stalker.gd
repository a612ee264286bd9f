extends "three_rooms.gd"
## Stalker2D's orders, settings and saves.


func test_he_takes_orders():
	add_player(Vector2(2, 2))
	var stalker := add_stalker()
	var arrivals := []
	stalker.arrived.connect(func(): arrivals.append(stalker.position))
	stalker.send_to(tiles.at(FAR))
	assert_true(await until(func(): return arrivals, 20))
	assert_near(stalker.position, tiles.at(FAR), METRE / 2)
	stalker.teleport(tiles.at(Vector2(16, 2)))
	await seconds(1)
	assert_eq([stalker.position, stalker.is_hunting()], [tiles.at(Vector2(16, 2)), false])
	var home := room_of(stalker)
	stalker.confine([home])
	assert_false(await until(func(): return room_of(stalker) != home, 15))
	stalker.release()
	assert_true(await until(func(): return player.damage > 0, 60))
	stalker.suspend()
	var damage := player.damage
	await seconds(4)
	assert_eq(player.damage, damage)


func test_an_order_takes_him_out_of_a_doorway():
	add_player(Vector2(2, 2))
	var stalker := add_stalker()
	stalker.send_to(tiles.at(FAR))
	assert_true(await until(func(): return metres_between(stalker, first_door()) < 0.15, 10))
	stalker.suspend()
	assert_near(metres_between(stalker, first_door()), 0.8, 0.1)


func test_places_of_the_wrong_dimension_are_refused():
	add_player(Vector2(2, 2))
	var stalker := add_stalker()
	var marker := Node3D.new()
	add_child(marker)
	expect_error("a finite Vector2, or a Node2D", 2)
	stalker.send_to(Vector3.ZERO)
	stalker.send_to(marker)
	assert_true(stalker.is_hunting())


func test_he_follows_the_projects_scale_and_plays_his_sprite():
	add_player(Vector2(2, 2))
	ProjectSettings.set_setting("prowl/2d/pixels_per_metre", 16.0)
	await frames(2)
	var stalker := add_stalker()
	var sprite := AnimatedSprite2D.new()
	sprite.sprite_frames = SpriteFrames.new()
	for clip in ["idle", "walk"]:
		sprite.sprite_frames.add_animation(clip)
		sprite.sprite_frames.add_frame(clip, PlaceholderTexture2D.new())
	stalker.add_child(sprite)
	stalker.send_to(tiles.at(Vector2(2, 7)))
	await seconds(1)
	assert_near(stalker.get_node("Collider").shape.radius, 5.6, 0.01)
	assert_near(stalker.velocity.length(), 3.5 * 16, 1)
	assert_eq(sprite.animation, &"walk")
	ProjectSettings.set_setting("prowl/2d/pixels_per_metre", METRE)
	await frames(2)


func test_a_saved_scene_goes_on_from_mid_errand():
	add_player(Vector2(2, 2))
	var stalker := add_stalker()
	await frames(2)
	stalker.mover_speed = 2.5
	stalker.send_to(tiles.at(FAR))
	assert_true(await until(func(): return metres_between(stalker, first_door()) < 0.3, 10))
	var saved := BehaviourServer.save_state(self)
	var place := stalker.position
	stalker.free()
	first_door().close()
	await seconds(2)
	stalker = add_stalker()
	await frames(2)
	assert_eq(BehaviourServer.load_state(self, saved), OK)
	assert_eq([stalker.position, stalker.is_hunting(), stalker.mover_speed], [place, false, 2.5])
	assert_true(first_door().is_open())
	assert_true(await until(func(): return stalker.position.distance_to(tiles.at(FAR)) < 17, 20))


func test_his_own_save_keeps_his_confines_and_what_he_knows():
	add_player(Vector2(12, 6))
	var stalker := add_stalker(Vector2(3, 6), "stalker_honest")
	await frames(2)
	var home := room_of(stalker)
	stalker.confine([home])
	assert_true(await until(func(): return key_of(stalker, &"sees_target"), 5))
	var saved := stalker.save_state()
	var seen_at := player.position
	stalker.free()
	player.position = tiles.at(FAR)
	stalker = add_stalker(Vector2(16, 2), "stalker_honest")
	await frames(2)
	assert_eq(stalker.load_state(saved), OK)
	assert_eq(key_of(stalker, &"last_seen_position"), seen_at)
	assert_false(await until(func(): return room_of(stalker) != home, 30))
