extends "../travel/travel_test.gd"
## The addon's stalker scene, at the one door between two rooms.

const STALKER = preload("res://addons/prowl/stalker/stalker.tscn")
const HONEST = preload("res://addons/prowl/trees/stalker_honest.bt.ron")
const Dummy = preload("../senses/dummy.gd")
const THRESHOLD = 4.0
const DEPTHS = [0.0, 0.5, 0.8, 1.0, 1.2, 1.6]

var player: Dummy
var stalker: Stalker3D


func start(players_place: Vector3, his_place := Vector3(0, 0, 1)):
	player = Dummy.new()
	player.position = players_place
	plan.add_child(player)
	stalker = STALKER.instantiate()
	stalker.get_node("BehaviourTree").random_seed = 1
	stalker.transform = Transform3D(Basis.looking_at(Vector3.RIGHT), his_place)
	plan.add_child(stalker)


func is_struck_within(limit: float) -> bool:
	var before := player.damage_taken
	return await until(func(): return player.damage_taken > before, limit)


func assert_struck_at_each_depth(depths: Array, behaviour = null):
	for depth in depths:
		start(Vector3(THRESHOLD + depth, 0, 0))
		if behaviour:
			stalker.get_node("BehaviourTree").behaviour = behaviour
		# He searches at random, so the clock starts when he first has the door open.
		assert_true(await until(func(): return doors[0].get_openness() > 0.5, 180))
		assert_true(await is_struck_within(5), "at %s m, from %s" % [depth, stalker.position])
		assert_true(doors[0].get_openness() > 0.5, "not through the leaf")
		assert_eq(crossed.size(), int(stalker.position.x > THRESHOLD), "at %s m" % depth)
		player.position = Vector3(8, 0, 0)
		assert_true(await is_struck_within(15), "he follows, from %s" % stalker.position)
		player.free()
		stalker.free()
		crossed.clear()
		doors[0].close()
		await seconds(1)


func test_a_player_just_behind_a_door_is_struck():
	await build(2, 1, [[0, 1]])
	await assert_struck_at_each_depth(DEPTHS.slice(1))


func test_a_player_in_or_just_behind_an_archway_is_struck():
	await build(2, 1, [[0, 1]], true, "archway")
	await assert_struck_at_each_depth(DEPTHS)


func test_the_honest_stalker_strikes_there_too():
	await build(2, 1, [[0, 1]], false, "archway")
	await assert_struck_at_each_depth(DEPTHS, HONEST)


func test_a_player_just_inside_a_safe_room_is_not_struck():
	await build(2, 1, [[0, 1]], true, "archway")
	plan.rooms[1].safe = true
	start(Vector3(THRESHOLD + 0.2, 0, 0))
	assert_false(await is_struck_within(10))


func test_a_safe_room_protects_even_with_him_in_it():
	await build(2, 1, [[0, 1]])
	plan.rooms[1].safe = true
	doors[0].locked = true
	start(Vector3(9, 0, 0), Vector3(7, 0, 0))
	assert_false(await is_struck_within(5))
	plan.rooms[1].safe = false
	assert_true(await is_struck_within(3))


func test_put_in_a_safe_room_he_leaves_it_and_stays_out():
	await build(2, 1, [[0, 1]])
	plan.rooms[1].safe = true
	var is_inside := func(): return stalker.position.x > THRESHOLD
	for behaviour in [null, HONEST]:
		start(Vector3(10, 0, 0), Vector3(8, 0, 0))
		if behaviour:
			stalker.get_node("BehaviourTree").behaviour = behaviour
		for _visit in 2:
			assert_true(await until(func(): return not is_inside.call(), 4))
			assert_false(await until(is_inside, 8))
			stalker.teleport(Vector3(9, 0, 1))
		assert_eq(player.damage_taken, 0.0)
		player.free()
		stalker.free()


func test_locked_in_he_keeps_on_the_move():
	await build(2, 1, [[0, 1]])
	doors[0].locked = true
	start(Vector3(9, 0, 0))
	for _stroll in 15:
		var place := stalker.position
		assert_true(await until(func(): return stalker.position.distance_to(place) > 1.5, 5))


func test_one_too_tall_for_a_door_is_told_to_bend():
	expect_warning("Add a DoorBendModifier3D")
	await build(2, 1, [[0, 1]])
	start(Vector3(9, 0, 0))
	var collider: CollisionShape3D = stalker.get_node("Collider")
	collider.shape = collider.shape.duplicate()
	collider.shape.height = 2.55
	collider.position.y = 1.275
	assert_false(await is_struck_within(30))


func test_rooms_and_doors_with_no_graph_ask_for_one():
	expect_warning("Add a RoomGraph")
	await build(2, 1, [[0, 1]])
	for room in plan.rooms:
		room.reparent(plan)
	plan.graph.free()
	start(Vector3(9, 0, 0))
	assert_false(await is_struck_within(5))
