extends "tile_yard.gd"

const LOCKER := preload("res://addons/prowl/places/locker_2d.tscn")
const ALARM := preload("res://addons/prowl/places/alarm_2d.tscn")

var locker: HidingPlace2D


func before_each():
	await lay_hall()
	locker = LOCKER.instantiate()
	locker.action = &"use"
	locker.position = tiles.at(Vector2(1, 6))
	add_child(locker)
	add_player(Vector2(2.5, 6))


## He faces the locker.
func add_guard(cell: Vector2) -> CharacterBody2D:
	var mover := NavigationMover2D.new()
	mover.facing = Vector2.LEFT
	var parts := [SightSensor2D.new(), HearingSensor2D.new(), NpcMemory.new(), mover]
	var guard := add_npc(cell, "root: Idle()", parts)
	var route := add_marker("Route", Vector2.ZERO)
	route.position = Vector2.ZERO
	add_marker("Post", cell, route)
	guard.get_node("BehaviourTree").behaviour = load(TREES + "guard.bt.ron")
	guard.get_node("BehaviourTree").blackboard.set_value(&"route", route)
	return guard


func press_use():
	var event := InputEventAction.new()
	event.action = &"use"
	event.pressed = true
	get_viewport().push_input(event)


func test_the_action_hides_him_and_lets_him_out_in_front():
	await frames(2)
	assert_eq(HidingPlace2D.find_near(player), locker)
	press_use()
	assert_eq([HidingPlace2D.holding(player), locker.get_occupant()], [locker, player])
	assert_eq(
		[player.position, player.visible, player.collision_layer], [locker.position, false, 0]
	)
	var guard := add_guard(Vector2(6, 6))
	await seconds(2)
	assert_ne(key_of(guard, &"sees_target"), true)
	var saved := locker.save_state()
	press_use()
	assert_eq([player.visible, player.collision_layer, player.rotation], [true, 1, 0.0])
	assert_near(player.position, locker.position + Vector2(25, 0), 5)
	assert_eq(locker.load_state(saved), OK)
	assert_false(player.visible)
	locker.free()
	assert_true(player.visible)


func test_he_is_not_let_out_into_a_wall():
	await frames(2)
	locker.enter(player)
	for y in range(1, 7):
		tiles.set_cell(Vector2i(2, y), 0, Tiles.WALL)
	await frames(3)
	locker.leave()
	assert_true(player.position.y > locker.position.y + 20, str(player.position))
	assert_false(player.test_move(player.transform, Vector2.ZERO, null, 0.001, true))


func test_a_guard_who_saw_him_go_in_drags_him_out():
	var guard := add_guard(Vector2(12, 6))
	assert_true(await until(func(): return key_of(guard, &"sees_target") == true, 3))
	var found := []
	locker.found.connect(func(body, by): found.append([body, by]))
	locker.enter(player)
	assert_true(await until(func(): return found == [[player, guard]], 10))
	assert_true(player.visible and metres_between(player, guard) > 0.68)


func test_a_guard_raises_the_alarm_from_its_slot_and_another_comes():
	var alarm: UsablePlace2D = ALARM.instantiate()
	alarm.position = tiles.at(Vector2(14, 0.5))
	alarm.rotation = PI / 2
	add_child(alarm)
	var guard := add_guard(Vector2(12, 6))
	var other := add_guard(Vector2(23, 11))
	other.find_children("*", "SightSensor2D", false, false)[0].range = 2
	var stood := []
	alarm.used.connect(func(by): stood.append(by.position))
	assert_true(await until(func(): return alarm.get_users() == [guard], 3))
	assert_true(await until(alarm.is_resting, 8))
	assert_near(stood[0], alarm.position + Vector2(0, 0.8 * METRE), 4)
	assert_true(await until(func(): return metres_between(other, player) < 5, 15))


func test_a_marker_is_a_slot_and_a_3d_place_is_refused():
	var seat := UsablePlace2D.new()
	add_child(seat)
	seat.position = tiles.at(Vector2(10, 3))
	var slot := add_marker("Slot", Vector2.ZERO, seat)
	slot.position = Vector2(0, 20)
	slot.rotation = PI
	var text := 'blackboard: {"place": Node}, root: Subtree(tree: "%suse_place.bt.ron")' % TREES
	var mover := NavigationMover2D.new()
	var sitter := add_npc(Vector2(4, 4), text, [mover])
	sitter.get_node("BehaviourTree").blackboard.set_value(&"place", seat)
	assert_eq(await result_of(sitter), true)
	assert_near(sitter.position, slot.global_position, 4)
	assert_near(mover.facing, Vector2.LEFT, 0.2)
	var solid := UsablePlace3D.new()
	add_child(solid)
	expect_error("for a 2D agent, a UsablePlace2D")
	var stray := add_npc(Vector2(4, 9), text)
	stray.get_node("BehaviourTree").blackboard.set_value(&"place", solid)
	assert_eq(await result_of(stray), false)


func test_a_place_that_faces_a_wall_says_so():
	var alarm: UsablePlace2D = ALARM.instantiate()
	alarm.position = tiles.at(Vector2(14, 0.5))
	alarm.rotation = -PI / 2
	expect_warning("its +X points out from the wall")
	add_child(alarm)
	await seconds(1)
	assert_true(alarm.enabled)
