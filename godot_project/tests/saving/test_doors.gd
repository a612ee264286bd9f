extends "estate.gd"


func lock_second() -> PackedByteArray:
	await build()
	doors[1].locked = true
	return level.graph.save_state()


func new_door(at: float, title := "", locked := false) -> Door:
	var made: Door = load(FloorPlan.DOORS % "hinged_door").instantiate()
	made.position.x = at
	made.locked = locked
	if title:
		made.name = title
	level.add_child(made)
	return made


func test_a_door_is_known_after_any_one_edit():
	var saved := await lock_second()
	var edits := {
		renamed = func(): doors[1].name = "Vault",
		moved = func(): doors[1].position.z += 3,
		reparented = func(): doors[1].reparent(level.rooms[1]),
		shifted = func(): level.position.x += 8,
		renumbered =
		func():
			doors[1].name = "Door2"
			doors[0].name = "Door1",
		rehung =
		func():
			doors[1].reparent(level.rooms[1])
			doors[1].position.z += 3,
	}
	for edit in edits:
		await build()
		edits[edit].call()
		assert_eq(level.graph.load_state(saved), OK)
		assert_eq(locks(), [false, true], edit)


func test_unnamed_doors_are_known_in_any_order():
	await build()
	var made := [30, 40, 50].map(new_door)
	made[0].locked = true
	var saved := level.graph.save_state()
	await build()
	made = [50, 40, 60, 30].map(new_door)
	level.graph.load_state(saved)
	assert_eq(made.map(func(door): return door.locked), [false, false, false, true])


func test_a_door_that_is_gone_is_named_and_locks_no_other():
	var saved := await lock_second()
	await build()
	doors[1].free()
	var other := new_door(40, "Cellar")
	expect_warning("Level/Door1")
	level.graph.load_state(saved)
	await frames(2)
	assert_false(doors[0].locked or other.locked)


func test_a_door_that_is_streamed_out_at_the_save_keeps_its_lock():
	for is_freed in [false, true]:
		await lock_second()
		var door := doors[1]
		level.remove_child(door)
		if is_freed:
			door.free()
		var saved := level.graph.save_state()
		if not is_freed:
			door.free()
		await build()
		level.graph.load_state(saved)
		assert_eq(locks(), [false, true])


func test_a_door_that_comes_after_the_load_gets_its_lock_even_a_save_later():
	await lock_second()
	doors[1].free()
	var saved := level.graph.save_state()
	for is_named in [true, false]:
		await build()
		doors[1].free()
		level.graph.load_state(saved)
		saved = level.graph.save_state()
		var stranger := new_door(40)
		var door := new_door(12 if is_named else 0, "Door1" if is_named else "")
		assert_eq(door.locked, is_named, "at once, if there is no doubt")
		door.position.x = 12
		await frames(2)
		assert_eq([door.locked, stranger.locked], [true, false])


func test_a_new_default_reaches_only_a_door_that_was_left_alone():
	await build()
	new_door(30, "Left")
	var used := new_door(40, "Used", true)
	await frames(2)
	used.locked = false
	var saved := level.graph.save_state()
	await build()
	var patched := [new_door(30, "Left", true), new_door(40, "Used", true)]
	level.graph.load_state(saved)
	assert_eq(patched.map(func(door): return door.locked), [true, false])


func test_a_load_undoes_a_later_lock_also_on_a_door_that_is_out():
	await build()
	var saved := level.graph.save_state()
	for door in doors:
		door.locked = true
	level.remove_child(doors[1])
	level.graph.load_state(saved)
	level.add_child(doors[1])
	await frames(2)
	assert_eq(locks(), [false, false])
