extends "arena.gd"
## A player who is seen, and cannot be got at.


func is_attacking() -> bool:
	var running := tree.get_running_nodes()
	return "Attack" in running or "Pursue" in running


## He must stand within [param nearest] metres, give up, and strike once the player is down.
func assert_standoff(hunter: String, nearest: float):
	await let_loose(hunter, Vector3(1, 0, 12))
	await seconds(6)
	var place := npc.position
	var towards := ((player.position - place) * Vector3(1, 0, 1)).normalized()
	assert_true(gap() < nearest, "%s is %s m off" % [hunter, gap()])
	assert_true(towards.dot(-npc.basis.z) > 0.95, hunter + " faces him")
	await seconds(4)
	assert_true(is_attacking(), "%s runs %s" % [hunter, tree.get_running_nodes()])
	assert_near(npc.position, place, 0.05, hunter)
	assert_true(await until(func(): return not is_attacking(), 8), hunter + " gives up")
	assert_true(await until(func(): return gap() > nearest + 1, 10), hunter + " leaves")
	assert_false(is_struck(), hunter)
	player.position = npc.position - npc.basis.z * 2
	assert_true(await until(is_attacking, 0.7), hunter)
	assert_true(await until(is_struck, 4), hunter)


func test_on_a_wide_table():
	for hunter in HUNTERS:
		build(Vector3.UP * 0.9, [stand(4, 0.9)])
		await assert_standoff(hunter, 2.9)


func test_on_a_ledge():
	for hunter in HUNTERS:
		build(Vector3(0, 3, 1), [stand(4, 3)])
		await assert_standoff(hunter, 3.5)


func test_beyond_a_gap():
	for hunter in HUNTERS:
		build(Vector3(0, 0, -3))
		level.region.get_child(0).position.z = 20
		level.ground(Vector3(0, 0, -5), Vector2(6, 6))
		await assert_standoff(hunter, 3.9)


func test_he_threatens_with_what_clip_he_has_and_strikes_as_soon_as_he_can():
	for hunter in HUNTERS:
		for threat in ["menace", "attack"]:
			build(Vector3.UP * 0.9, [stand(4, 0.9)])
			await let_loose(hunter)
			var clips := add_clips({"idle": 1.0, "search": 1.0, "attack": 1.0, threat: 1.0})
			assert_true(await until(func(): return clips.current_animation == threat, 6), hunter)
			assert_false(is_struck())
			player.position.z = -1.8
			assert_true(await until(is_struck, 6), hunter + " goes round to the other edge")


func test_he_does_not_run_round_a_player_who_shifts_about():
	for hunter in HUNTERS:
		build(Vector3.UP * 0.9, [stand(4, 0.9)])
		await let_loose(hunter)
		await seconds(4)
		var place := npc.position
		for step in 6:
			player.position.z = 0.3 if step % 2 else -0.3
			await seconds(1)
			assert_near(npc.position, place, 0.5, hunter)


func test_indoors_he_follows_to_the_table_and_then_leaves_the_room():
	for hunter in ["stalker", "stalker_honest"]:
		build(Vector3(8, 0.9, 0), [AABB(Vector3(6, 0, -2), Vector3(4, 0.9, 4))])
		level.region.get_child(0).free()
		level.grid(2, 1, [[0, 1]])
		await let_loose(hunter, Vector3.ZERO)
		HearingSensor3D.make_noise(player, 40)
		var is_menacing := func(): return Array(tree.get_running_nodes()).slice(-1) == ["Menace"]
		await frames(2)
		assert_true(await until(is_menacing, 30), hunter)
		assert_true(await until(func(): return "Give up" in tree.get_running_nodes(), 13), hunter)
		assert_true(await until(func(): return npc.position.x < 3, 12), hunter)
		assert_false(await until(is_menacing, 6), hunter)
		assert_false(is_struck())


func test_a_table_that_the_navmesh_lacks_is_given_up_too():
	for hunter in ["stalker", "stalker_honest"]:
		build(Vector3.UP * 0.9)
		await let_loose(hunter)
		level.block(Vector3.UP * 0.45, Vector3(4, 0.9, 4))
		assert_true(await until(func(): return "Give up" in tree.get_running_nodes(), 45), hunter)
		assert_false(is_struck())


func test_he_turns_to_a_player_whom_he_hears_at_his_back():
	build(Vector3.ZERO)
	await let_loose(HUNTERS[0], Vector3(0, 0, -1))
	tree.blackboard.set_value("target", player)
	for step in 20:
		HearingSensor3D.make_noise(player, 5.0)
		await seconds(0.2)
	assert_true(is_struck())


func test_he_goes_round_a_rail_to_a_player_on_the_stairs_beside_him():
	for hunter in ["stalker", "stalker_honest"]:
		var boxes: Array[AABB] = [AABB(Vector3(-5, 0, -5), Vector3(5, 1.2, 9))]
		boxes.append(AABB(Vector3(-0.03, 1.2, -2), Vector3(0.03, 1, 6)))
		for step in 6:
			boxes.append(AABB(Vector3(0, 0, -5), Vector3(1.4, 0.2 * (step + 1), 4.8 - 0.3 * step)))
		build(Vector3(5, 0, 5), boxes)
		await let_loose(hunter, Vector3(-0.4, 1.2, 3))
		# He has touched him before, from as near as he now is with the rail between them.
		tree.active = false
		player.position = Vector3(-0.4, 1.2, -0.4)
		npc.get_node("Mover").move_to(player, 0.0)
		await npc.get_node("Mover").arrived
		player.position = Vector3(0.28, 0, 0.25)
		tree.active = true
		assert_true(await until(is_struck, 8), hunter)
