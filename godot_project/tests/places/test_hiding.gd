extends "yard.gd"

const LOCKER = preload("res://addons/prowl/places/locker.tscn")
const STALKERS = ["stalker", "stalker_honest"]
const IN_FRONT = Vector3(12.5, 0, 1.5)

var locker: HidingPlace3D
var player: Dummy


func before_each():
	super()
	locker = add_locker(12.5)
	watched(locker, ["entered", "left", "checked", "found"])


func add_locker(x: float) -> HidingPlace3D:
	var added: HidingPlace3D = LOCKER.instantiate()
	added.action = &""
	added.position = Vector3(x, 0, 0.55)
	level.add_child(added, true)
	return added


func start():
	await super()
	player = add_player(IN_FRONT)
	await frames(2)


func press(action: String):
	var event := InputEventAction.new()
	event.action = action
	event.pressed = true
	get_viewport().push_input(event)


func test_the_action_takes_the_player_in_and_out_with_no_script():
	await start()
	InputMap.add_action("interact")
	locker.action = &"interact"
	player.set_physics_process(true)
	player.position.x = 7
	press("interact")
	assert_eq(locker.get_occupant(), null, "too far")
	player.position = IN_FRONT
	press("interact")
	assert_eq(HidingPlace3D.holding(player), locker)
	assert_near(player.position, locker.position, 0.01)
	assert_near(-player.basis.z, Vector3.BACK, 0.01, "he looks out")
	assert_eq([player.collision_layer, player.is_physics_processing()], [0, false])
	await seconds(0.5)
	assert_true(locker.get_node("Leaf").rotation.y < -1, "the door swings")
	press("interact")
	InputMap.erase_action("interact")
	assert_eq([player.collision_layer, player.is_physics_processing()], [1, true])
	assert_near(player.position, Vector3(12.5, 0, 1.25), 0.11, "just outside")
	assert_eq(events, ["entered", "left"])


func test_it_takes_one_body_and_is_not_offered_through_a_wall():
	var by_the_wall := add_locker(10.65)
	await start()
	player.position = Vector3(9.65, 0, 1.6)
	assert_eq(HidingPlace3D.find_near(player), null)
	player.position.x = 10.7
	assert_eq(HidingPlace3D.find_near(player), by_the_wall)
	assert_true(locker.enter(player))
	assert_false(by_the_wall.enter(player))
	assert_false(locker.enter(add_player(IN_FRONT)))


func test_a_locker_that_faces_a_wall_is_named_and_lets_nobody_through_it():
	expect_warning("A slot is in or behind a wall")
	block(Vector3(10, -0.5, -5), Vector3(15, 0, 0))
	locker.rotation.y = PI
	await start()
	await seconds(1)
	locker.enter(player)
	locker.leave()
	assert_near(player.position, IN_FRONT, 0.01)


func test_he_comes_out_beside_a_crate_and_with_no_way_out_where_he_came_from():
	await start()
	await seconds(1)
	locker.enter(player)
	var crate := CSGBox3D.new()
	crate.size = Vector3(2, 2, 3)
	crate.use_collision = true
	crate.position = Vector3(12.5, 1, 2.45)
	level.add_child(crate)
	await frames(3)
	locker.leave()
	assert_near(player.position.z, 0.55, 0.05)
	assert_near(absf(player.position.x - 12.5), 0.9, 0.05)
	locker.enter(player)
	player.get_child(0).shape.radius = 0.45
	locker.leave()
	assert_true(absf(player.position.x - 12.5) > 1.2, "too wide for the gap")
	for x in [11.9, 13.0]:
		block(Vector3(x, 0, 0), Vector3(x + 0.1, 2, 1))
	player.position = Vector3(7, 0, 3)
	locker.enter(player)
	var saved := locker.save_state()
	await frames(3)
	locker.leave()
	player.position.x = 3
	locker.load_state(saved)
	locker.leave()
	assert_near(player.position, Vector3(7, 0, 3), 0.01)


func test_a_missing_action_is_named_once():
	expect_warning('There is no input action "hide"')
	for one in [locker, add_locker(14)]:
		one.action = &"hide"
	await seconds(2)


func test_a_hider_is_let_go_when_the_locker_goes_and_forgotten_when_he_does():
	await start()
	var other := add_locker(14)
	other.enter(player)
	other.free()
	assert_eq([HidingPlace3D.holding(player), player.collision_layer], [null, 1])
	locker.enter(player)
	player.free()
	assert_true(locker.enter(add_player(IN_FRONT)))


func test_both_stalkers_drag_out_one_whom_they_saw_go_in():
	await start()
	locker.check_chance = 0
	locker.noise_radius = 0
	for behaviour in STALKERS:
		events.clear()
		player.position = Vector3(12.5, 0, 2.4)
		player.damage_taken = 0
		var npc := add_npc(Vector3(3, 0, 2.45), Vector3.RIGHT, behaviour)
		assert_true(await until(func(): return key_of(npc, "sees_target"), 3))
		locker.enter(player)
		assert_eq(key_of(npc, "hiding_certainty"), 1.0)
		assert_true(await until(func(): return "found" in events, 15), behaviour)
		assert_eq(events, ["entered", "left", "checked", "found"])
		assert_eq(player.damage_taken, 0.0)
		assert_near(npc.position, Vector3(12.5, 0, 2.05), 0.15, "he stands on the slot")
		assert_near(player.position, Vector3(12.5, 0, 1.3), 0.15, "with the player before him")
		assert_true(await until(func(): return player.damage_taken > 0, 4), behaviour)
		npc.free()


func test_one_who_only_heard_is_less_sure_and_one_who_did_neither_knows_nothing():
	await start()
	var near := add_npc(Vector3(12.5, 0, 4), Vector3.BACK, "Tree(root: Idle())")
	var far := add_npc(Vector3(2, 0, 4), Vector3.LEFT, "Tree(root: Idle())")
	await seconds(0.5)
	locker.enter(player)
	assert_eq(key_of(near, "hiding_place"), locker)
	assert_near(key_of(near, "hiding_certainty"), 0.7, 0.15)
	assert_false(tree_of(far).blackboard.has_value("hiding_place"))


func test_he_turns_from_the_locker_to_one_who_bolts():
	await start()
	player.position.z = 2.4
	var npc := add_npc(Vector3(3, 0, 2.45), Vector3.RIGHT, "stalker_honest")
	await until(func(): return key_of(npc, "sees_target"), 3)
	locker.enter(player)
	assert_true(await until(func(): return npc.position.x > 7, 10))
	locker.leave()
	player.position = Vector3(14, 0, 2.45)
	assert_true(await until(func(): return player.damage_taken > 0, 10))
	assert_false("checked" in events)


func test_an_unnoticed_hider_is_safe_until_the_locker_is_checked():
	await start()
	for behaviour in STALKERS:
		events.clear()
		player.damage_taken = 0
		locker.check_chance = 0
		locker.enter(player)
		var npc := add_npc(Vector3(12.5, 0, 1.3), Vector3.FORWARD, behaviour)
		assert_false(await until(func(): return key_of(npc, "sees_target"), 30), behaviour)
		locker.check_chance = 1
		assert_true(await until(func(): return player.damage_taken > 0, 110), behaviour)
		assert_eq(events, ["entered", "left", "checked", "found"])
		npc.free()


func test_the_honest_stalker_takes_the_same_steps_whichever_locker_holds_the_player():
	var other := add_locker(14)
	var checked := add_locker(7.5)
	await start()
	locker.check_chance = 0
	other.check_chance = 0
	checked.check_chance = 1
	watched(checked, ["checked"])
	var traces := []
	for holder in [locker, other]:
		holder.enter(player)
		var npc := add_npc(Vector3(2, 0, 4), Vector3.LEFT, "stalker_honest")
		var trace := []
		for frame in 30 * 60:
			await frames(1)
			trace.append(npc.position)
		traces.append(trace)
		npc.free()
		holder.leave()
	assert_eq(events.count("checked"), 2)
	assert_true(traces[0] == traces[1])


func test_a_save_keeps_the_hider_and_the_stalker_who_is_coming_for_him():
	await start()
	player.position.z = 2.4
	var npc := add_npc(Vector3(3, 0, 2.45), Vector3.RIGHT, "stalker_honest")
	await until(func(): return key_of(npc, "sees_target"), 3)
	locker.enter(player)
	await seconds(2)
	var saved := BehaviourServer.save_state(level)
	assert_true(await until(func(): return "found" in events, 15))
	add_locker(14).enter(player)
	events.clear()
	assert_eq(BehaviourServer.load_state(level, saved), OK)
	assert_eq(HidingPlace3D.holding(player), locker)
	assert_true(await until(func(): return "found" in events, 15))
	assert_eq([player.collision_layer, player.collision_mask], [1, 1])


func test_a_turned_bed_takes_a_rigid_player_whose_target_is_his_head():
	var bed := HidingPlace3D.new()
	bed.transform = Transform3D(Basis(Vector3.UP, 0.5), Vector3(7.5, 0, 2.5))
	bed.check_chance = 0
	bed.noise_radius = 0
	block(Vector3(-1, 0, -0.5), Vector3(1, 0.6, 0.5), bed)
	for side in [1, -1]:
		var slot := Marker3D.new()
		slot.name = "Slot"
		slot.transform = Transform3D(Basis.looking_at(Vector3.FORWARD * side), Vector3.BACK * side)
		bed.add_child(slot, true)
	level.add_child(watched(bed, ["found"]))
	await super.start()
	var ball := RigidBody3D.new()
	ball.lock_rotation = true
	ball.position = Vector3(6, 0.9, 2.45)
	ball.add_child(CollisionShape3D.new())
	ball.get_child(0).shape = CapsuleShape3D.new()
	ball.get_child(0).shape.radius = 0.3
	ball.get_child(0).shape.height = 1.8
	ball.add_child(Marker3D.new())
	ball.get_child(1).position.y = 0.7
	ball.get_child(1).add_to_group("player")
	level.add_child(ball)
	var npc := add_npc(Vector3(1, 0, 2.45), Vector3.RIGHT, "stalker_honest")
	assert_true(await until(func(): return key_of(npc, "sees_target"), 3))
	bed.enter(ball)
	await seconds(1.5)
	assert_near(ball.position, bed.position + Vector3.UP * 0.9, 0.01)
	assert_false(key_of(npc, "sees_target"))
	assert_true(await until(func(): return "found" in events, 15))
	var out := ball.position
	assert_true(await until(func(): return key_of(npc, "sees_target"), 2))
	assert_near(ball.position, out, 0.05, "nothing pushes him, and he does not fall")
	assert_true(out.distance_to(npc.position) < 1.4 and not ball.freeze)


func test_a_crowd_loses_a_hider():
	await start()
	var crowd := NpcCrowd3D.new()
	crowd.behaviour = BehaviourTreeResource.from_text(
		'Tree(blackboard: {"sees_target": Bool(false)}, root: Idle())'
	)
	level.add_child(crowd)
	await frames(5)
	var member := crowd.spawn(Vector3(12.5, 0, 3))
	var sees := func(): return crowd.get_value(member, "sees_target")
	assert_true(await until(sees, 2))
	locker.enter(player)
	assert_true(await until(func(): return not sees.call(), 10))
	locker.leave()
	assert_true(await until(sees, 2))
