extends EngineTest
## An NPC that leaves the scene tree, or its parent, and comes back.

const FullLevel = preload("full_level.gd")

var level := FullLevel.new()


func before_each():
	add_child(level)
	await level.build(false)


func assert_he_gets_the_player(note := ""):
	level.player.damage_taken = 0.0
	var is_hit := func():
		HearingSensor3D.make_noise(level.player, 40)
		return level.player.damage_taken > 0
	var came := await until(is_hit, 40)
	assert_true(came, "%s: %s" % [note, level.tree().get_running_nodes()])


func until_in_doorway():
	level.stalker.send_to(Vector3(9, 0, 0))
	assert_true(await until(func(): return level.stalker.global_position.x > 3.8, 20))


func test_a_stalker_who_is_pooled_in_a_doorway_lets_go_and_hunts_again():
	var collider: CollisionShape3D = level.stalker.find_children("*", "CollisionShape3D")[0]
	var height: float = collider.shape.height
	await until_in_doorway()
	assert_true(collider.shape.height < height, "he ducks")
	level.remove_child(level.stalker)
	assert_eq(collider.shape.height, height)
	assert_eq(level.tree().get_running_nodes(), [])
	assert_true(await until(func(): return level.doors[0].get_openness() == 0, 6))
	level.stalker.position = Vector3(-2, 0, 0)
	level.add_child(level.stalker)
	level.stalker.release()
	await assert_he_gets_the_player()


func test_a_stalker_who_is_disabled_in_a_doorway_keeps_nobody_waiting():
	await until_in_doorway()
	level.stalker.process_mode = Node.PROCESS_MODE_DISABLED
	var other := level.agent(Vector3(-2, 0, 2), FullLevel.TRAVEL, Vector3(9, 0, -2))
	assert_true(await until(func(): return other.agent.position.x > 8, 8))
	level.stalker.process_mode = Node.PROCESS_MODE_INHERIT
	level.stalker.release()
	await assert_he_gets_the_player()


func test_a_stalker_who_is_reparented_over_and_over_gets_there():
	var parents := [level.marker(Vector3(3, 1, 7)), level.marker(Vector3(-5, 0, 0))]
	parents[0].rotate_y(1.0)
	var parts := level.stalker.find_children("*", "", true, false).size()
	level.stalker.send_to(Vector3(9, 0, -2))
	for turn in 10:
		await seconds(1.5)
		level.stalker.reparent(parents[turn % 2])
	assert_near(level.stalker.global_position, Vector3(9, 0, -2), 1.3)
	assert_true(level.stalker.find_children("*", "", true, false).size() <= parts + 1)
	level.stalker.release()
	await assert_he_gets_the_player()


func test_a_dead_stalker_comes_out_of_the_pool_healed():
	var vitals: NpcVitals = level.node_of("NpcVitals")
	vitals.max_health = 10
	vitals.take_damage(10)
	level.remove_child(level.stalker)
	await frames(2)
	vitals.heal(10)
	level.add_child(level.stalker)
	await assert_he_gets_the_player()
	assert_eq(level.tree().blackboard.get_value("health"), 1.0)


func test_any_signal_may_put_him_in_the_pool():
	var fired := {}
	var pool := {is_in = false}
	var take_out := func(title: String):
		if not fired.has(title) and not pool.is_in:
			fired[title] = true
			pool.is_in = true
			level.remove_child(level.stalker)
	for node in [level.stalker, level.doors[0]] + level.stalker.find_children("*"):
		if node.get_class() in FullLevel.classes():
			for event in ClassDB.class_get_signal_list(node.get_class(), true):
				var handler := take_out.bind("%s.%s" % [node.get_class(), event.name])
				node.connect(
					event.name, handler.unbind(event.args.size()) if event.args else handler
				)
	for frame in 1500:
		await frames(1)
		if pool.is_in:
			level.add_child(level.stalker)
			pool.is_in = false
		elif frame % 60 == 0:
			HearingSensor3D.make_noise(level.player, 40)
		elif frame == 1250:
			NpcVitals.deal_damage(level.stalker, 10000)
	assert_true(fired.size() > 12, str(fired.keys()))
	if pool.is_in:
		level.add_child(level.stalker)
	pool.is_in = true
	await assert_he_gets_the_player()


func test_a_member_who_has_left_its_pack_is_not_freed_by_it():
	var member := level.body(Vector3(-2, 0, 2))
	member.reparent(level.pack)
	await frames(2)
	member.reparent(level)
	NpcVitals.deal_damage(member, 1000)
	await seconds(level.pack.corpse_time + 1)
	assert_true(is_instance_valid(member))
