extends EngineTest
## An NPC that leaves the scene tree, or its parent, and comes back.

const Stage = preload("stage.gd")

var stage := Stage.new()


func before_each():
	add_child(stage)
	await stage.build(false)


func assert_he_gets_the_player(note := ""):
	stage.player.damage_taken = 0.0
	var is_hit := func():
		HearingSensor3D.make_noise(stage.player, 40)
		return stage.player.damage_taken > 0
	var came := await until(is_hit, 40)
	assert_true(came, "%s: %s" % [note, stage.tree().get_running_nodes()])


func until_in_doorway():
	stage.stalker.send_to(Vector3(9, 0, 0))
	assert_true(await until(func(): return stage.stalker.global_position.x > 3.8, 20))


func test_a_stalker_who_is_pooled_in_a_doorway_lets_go_and_hunts_again():
	var collider: CollisionShape3D = stage.stalker.find_children("*", "CollisionShape3D")[0]
	var height: float = collider.shape.height
	await until_in_doorway()
	assert_true(collider.shape.height < height, "he ducks")
	stage.remove_child(stage.stalker)
	assert_eq(collider.shape.height, height)
	assert_eq(stage.tree().get_running_nodes(), [])
	assert_true(await until(func(): return stage.doors[0].get_openness() == 0, 6))
	stage.stalker.position = Vector3(-2, 0, 0)
	stage.add_child(stage.stalker)
	stage.stalker.release()
	await assert_he_gets_the_player()


func test_a_stalker_who_is_disabled_in_a_doorway_keeps_nobody_waiting():
	await until_in_doorway()
	stage.stalker.process_mode = Node.PROCESS_MODE_DISABLED
	var other := stage.agent(Vector3(-2, 0, 2), Stage.TRAVEL, Vector3(9, 0, -2))
	assert_true(await until(func(): return other.agent.position.x > 8, 8))
	stage.stalker.process_mode = Node.PROCESS_MODE_INHERIT
	stage.stalker.release()
	await assert_he_gets_the_player()


func test_a_stalker_who_is_reparented_over_and_over_gets_there():
	var parents := [stage.marker(Vector3(3, 1, 7)), stage.marker(Vector3(-5, 0, 0))]
	parents[0].rotate_y(1.0)
	var parts := stage.stalker.find_children("*", "", true, false).size()
	stage.stalker.send_to(Vector3(9, 0, -2))
	for turn in 10:
		await seconds(1.5)
		stage.stalker.reparent(parents[turn % 2])
	assert_near(stage.stalker.global_position, Vector3(9, 0, -2), 1.3)
	assert_true(stage.stalker.find_children("*", "", true, false).size() <= parts + 1)
	stage.stalker.release()
	await assert_he_gets_the_player()


func test_a_dead_stalker_comes_out_of_the_pool_healed():
	var vitals: NpcVitals = stage.node_of("NpcVitals")
	vitals.max_health = 10
	vitals.take_damage(10)
	stage.remove_child(stage.stalker)
	await frames(2)
	vitals.heal(10)
	stage.add_child(stage.stalker)
	await assert_he_gets_the_player()
	assert_eq(stage.tree().blackboard.get_value("health"), 1.0)


func test_any_signal_may_put_him_in_the_pool():
	var fired := {}
	var pool := {is_in = false}
	var take_out := func(title: String):
		if not fired.has(title) and not pool.is_in:
			fired[title] = true
			pool.is_in = true
			stage.remove_child(stage.stalker)
	for node in [stage.stalker, stage.doors[0]] + stage.stalker.find_children("*"):
		if node.get_class() in Stage.classes():
			for event in ClassDB.class_get_signal_list(node.get_class(), true):
				var handler := take_out.bind("%s.%s" % [node.get_class(), event.name])
				node.connect(
					event.name, handler.unbind(event.args.size()) if event.args else handler
				)
	for frame in 1500:
		await frames(1)
		if pool.is_in:
			stage.add_child(stage.stalker)
			pool.is_in = false
		elif frame % 60 == 0:
			HearingSensor3D.make_noise(stage.player, 40)
		elif frame == 1250:
			NpcVitals.deal_damage(stage.stalker, 10000)
	assert_true(fired.size() > 12, str(fired.keys()))
	if pool.is_in:
		stage.add_child(stage.stalker)
	pool.is_in = true
	await assert_he_gets_the_player()


func test_a_member_who_has_left_its_pack_is_not_freed_by_it():
	var member := stage.body(Vector3(-2, 0, 2))
	member.reparent(stage.pack)
	await frames(2)
	member.reparent(stage)
	NpcVitals.deal_damage(member, 1000)
	await seconds(stage.pack.corpse_time + 1)
	assert_true(is_instance_valid(member))
