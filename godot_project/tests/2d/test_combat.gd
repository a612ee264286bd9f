extends "tile_yard.gd"
## Blows, cover and death in 2D.


func test_a_pursuer_with_no_vitals_deals_its_blows():
	await lay_hall()
	add_player(Vector2(9, 5))
	add_npc(Vector2(3, 5), 'root: Pursue(target: "../Player")')
	assert_true(await until(func(): return player.damage == 10, 5))


func test_a_blow_that_nothing_can_take_is_reported_once():
	await lay_hall()
	add_marker("Post", Vector2(5, 5))
	expect_warning("take_damage")
	add_npc(Vector2(3, 5), 'root: Pursue(target: "../Post")')
	await seconds(6)


func test_a_blow_at_a_marker_wounds_its_body():
	await lay_hall()
	add_player(Vector2(4, 5)).add_child(Marker2D.new(), true)
	await result_of(add_npc(Vector2(3, 5), 'root: Attack(target: "../Player/Marker2D")'))
	assert_eq(player.damage, 25)


func test_a_wall_gives_cover():
	await lay(["#######", "#..#..#", "#.....#", "#######"])
	for row in [1, 2]:
		add_player(Vector2(4, row))
		for node in ["CanAttack(%s, reach: 96)", "CanShoot(%s)"]:
			var body := add_npc(Vector2(2, row), "root: " + node % 'target: "../Player"')
			assert_eq(await result_of(body), row == 2, node)
			body.free()
		player.free()


func test_the_dead_are_walked_over_and_stay_where_they_are():
	await lay(["#########", "#.......#", "#########"])
	var vitals := NpcVitals.new()
	vitals.max_health = 10
	var dead := add_npc(Vector2(4, 1), "root: Idle()", [vitals])
	await frames(2)
	assert_true(NpcVitals.deal_damage(dead, 10))
	var walker := add_npc(
		Vector2(1, 1), "root: MoveTo(target: Vector2%s)" % tiles.at(Vector2(7, 1))
	)
	for _frame in 120:
		dead.move_and_slide()
		await frames()
	assert_true(walker.position.x > tiles.at(Vector2(6, 1)).x)
	assert_eq(dead.position, tiles.at(Vector2(4, 1)))
	vitals.heal(10)
	assert_eq([dead.collision_layer, dead.get_collision_exceptions()], [1, []])
