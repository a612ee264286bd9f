extends "three_rooms.gd"
## Each ready-made tree does its job in 2D, unchanged.

const HIDDEN := Vector2(1, 1)
const GOERS := [
	"errand",
	"travel",
	"take_position",
	"cover_exit",
	"look_into_clue",
	"retreat",
	"companion",
	"raise_alarm",
	"use_place",
	"investigate",
]
const FIGHTERS := ["attack", "pursue", "horde", "stalker", "stalker_honest", "guard", "soldier"]
const TACTICS := ["ambush", "flank", "keep_distance", "take_cover"]
const OTHERS := [
	"flee",
	"wander",
	"give_up",
	"go_through_door",
	"bang_on_door",
	"leave_safe_room",
	"drag_out",
	"check_hiding_places",
]


func run(tree: String, keys := {}, cell := START) -> Stalker2D:
	var stalker := add_stalker(cell, tree)
	stalker.get_node("Clues").free()
	for key in keys:
		stalker.get_node("BehaviourTree").blackboard.set_value(key, keys[key])
	return stalker


func add_place(scene: String, cell: Vector2) -> Node2D:
	var place: Node2D = load("res://addons/prowl/places/%s_2d.tscn" % scene).instantiate()
	place.position = tiles.at(cell)
	add_child(place)
	return place


func test_none_is_left_out():
	var tested := GOERS + FIGHTERS + TACTICS + OTHERS
	for file in DirAccess.get_files_at(TREES):
		assert_true(file.get_slice(".", 0) in tested, file)


func test_those_that_go_somewhere_get_there_through_doors():
	add_player(HIDDEN)
	var goal := add_marker("Goal", FAR)
	goal.add_to_group(&"retreat_point")
	var at := goal.position
	var alarm := add_place("alarm", FAR)
	var keys := {
		"errand": {errand = at},
		"travel": {destination = at},
		"take_position": {chosen_position = at},
		"cover_exit": {has_post = true, post = at},
		"look_into_clue": {has_clue = true, clue_position = at},
		"companion": {leader = goal},
		"use_place": {place = alarm},
	}
	for tree in GOERS:
		var stalker := run(tree, keys.get(tree, {}), Vector2(16, 2))
		if tree == "investigate":
			await frames(2)
			HearingSensor2D.make_noise(goal, 60)
		assert_true(await until(func(): return metres_between(stalker, goal) < 2.5, 15), tree)
		stalker.free()


func test_those_that_fight_hurt_the_player():
	add_player(Vector2(8, 6))
	var route := Node2D.new()
	add_child(route)
	add_marker("Post", Vector2(4, 6), route)
	var keys := {target = player, lead = player, damage = 5.0, route = route}
	for tree in FIGHTERS:
		player.damage = 0
		var stalker := run(tree, keys, Vector2(2, 6))
		assert_true(await until(func(): return player.damage > 0, 8), tree)
		stalker.free()


func test_guards_and_soldiers_walk_their_rounds():
	add_player(HIDDEN)
	var route := Node2D.new()
	add_child(route)
	var posts := [add_marker("A", Vector2(16, 2), route), add_marker("B", FAR, route)]
	for tree in ["guard", "soldier"]:
		var stalker := run(tree, {route = route}, Vector2(16, 7))
		for post in posts + [posts[0]]:
			assert_true(await until(func(): return metres_between(stalker, post) < 0.6, 20), tree)
		stalker.free()


func test_tactics_choose_a_position_and_take_it():
	add_player(Vector2(7, 4))
	for tree in TACTICS:
		# What a shut door hides is in view once he has opened it.
		first_door().locked = tree == "take_cover"
		var cell := Vector2(16, 2) if tree == "ambush" else Vector2(9, 7)
		var stalker := run(tree, {threat = player.position, ambush_time = 0.1}, cell)
		assert_true(await result_of(stalker), tree)
		assert_near(stalker.position, key_of(stalker, &"chosen_position"), METRE / 2, tree)
		if tree in ["flank", "keep_distance"]:
			assert_true(metres_between(stalker, player) > 2.5, tree)
		var line := PhysicsRayQueryParameters2D.create(player.position, stalker.position)
		var is_hidden: bool = (
			tiles.get_world_2d().direct_space_state.intersect_ray(line).collider != stalker
		)
		assert_eq(is_hidden, tree in ["ambush", "take_cover"], tree)
		stalker.free()


func test_fleeing_wandering_and_giving_up_cover_metres():
	add_player(Vector2(11, 6))
	for tree in ["flee", "wander", "give_up"]:
		var stalker := run(tree, {target = player}, Vector2(9, 6))
		var start := stalker.position
		var has_gone := func(): return stalker.position.distance_to(start) > 3 * METRE
		assert_true(await until(has_gone, 30), tree)
		stalker.free()


func test_doors_are_passed_and_banged_on():
	add_player(HIDDEN)
	var door := first_door()
	var keys := {door = door, entry = door.global_position + Vector2.LEFT * METRE}
	var bangs := []
	door.banged.connect(func(): bangs.append(true))
	door.locked = true
	var stalker := run("bang_on_door", keys)
	assert_true(await result_of(stalker))
	assert_eq(bangs.size(), 3)
	stalker.free()
	door.locked = false
	stalker = run("go_through_door", keys)
	assert_true(await result_of(stalker))
	assert_true(stalker.position.x > door.global_position.x + 16)


func test_a_safe_room_is_left():
	add_player(HIDDEN)
	var stalker := run("leave_safe_room", {}, FAR)
	room_of(stalker).safe = true
	assert_true(await until(func(): return not room_of(stalker).safe, 10))


func test_hiding_places_are_opened():
	add_player(Vector2(8, 2))
	var locker := add_place("locker", Vector2(7, 2))
	locker.action = &""
	await frames(2)
	locker.check_chance = 1.0
	for tree in ["drag_out", "check_hiding_places"]:
		assert_true(locker.enter(player))
		var stalker := run(tree, {hiding_place = locker})
		assert_true(await until(func(): return locker.get_occupant() == null, 10), tree)
		stalker.free()
		await seconds(2)
