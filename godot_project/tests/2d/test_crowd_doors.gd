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
