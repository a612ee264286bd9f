extends "res://tests/2d/tile_house.gd"


func test_a_horde_breaks_through_doors_but_not_into_a_safe_room():
	await build()
	add_player(MIDDLES[3]).name = "Player"
	var crowd := NpcCrowd2D.new()
	crowd.random_seed = 1
	crowd.behaviour = BehaviourTreeResource.from_text('Tree(root: MoveTo(target: "../Player"))')
	add_child(crowd)
	for index in 12:
		crowd.spawn(tiles.at(Vector2(1 + index % 4, 1 + index % 3)))
	var count_in := func(index):
		var rooms := Array(crowd.get_positions()).map(graph.get_room_at)
		return rooms.count(room(index))
	await seconds(4)
	assert_eq(count_in.call(0), 12)
	room(3).safe = true
	crowd.blows_to_break = 3
	assert_true(await until(func(): return count_in.call(0) == 0, 15))
	await seconds(6)
	assert_eq(count_in.call(3), 0)
	room(3).safe = false
	assert_true(await until(func(): return count_in.call(3) == 12, 15))


func test_doors_with_no_graph_hold_a_horde_until_they_break():
	await lay(HOUSE)
	for index in 2:
		var placed: Door2D = load(DOORS % "hinged").instantiate()
		placed.position = tiles.at(DOORWAYS[index])
		placed.rotation = index * PI / 2
		add_child(placed)
	add_player(MIDDLES[3]).name = "Player"
	var crowd := NpcCrowd2D.new()
	crowd.random_seed = 1
	crowd.behaviour = BehaviourTreeResource.from_text('Tree(root: MoveTo(target: "../Player"))')
	add_child(crowd)
	var struck := []
	crowd.door_struck.connect(func(_member, which): struck.append(which))
	for index in 12:
		crowd.spawn(tiles.at(Vector2(1 + index % 4, 1 + index % 3)))
	var first_room := Rect2(Vector2.ZERO, tiles.at(Vector2(7, 6)))
	var count_inside := func():
		return Array(crowd.get_positions()).filter(first_room.has_point).size()
	await seconds(4)
	assert_eq(count_inside.call(), 12)
	assert_true(struck.size() > 0)
	crowd.blows_to_break = 3
	assert_true(await until(func(): return count_inside.call() == 0, 15))
