extends "travel_test.gd"
## Hunters in a building so large that their work is split over frames.

const ROOMS := 50

var picked := []


func before_each():
	super()
	await build(ROOMS, 1, range(ROOMS - 1).map(func(room): return [room, room + 1]))


func add_picker(room: int) -> BehaviourTree:
	var tree := send(plan.rooms[room].position, null, 'PickLikeliestSpot(into: "goal")')
	var beliefs := HuntBeliefs.new()
	beliefs.name = "Beliefs"
	tree.get_parent().add_child(beliefs)
	tree.finished.connect(func(_succeeded): picked.append(Engine.get_physics_frames()))
	return tree


func test_hunters_wait_for_their_spots_and_then_take_three_frames_each_to_pick():
	for room in 4:
		add_picker(room)
	await frames(15)
	assert_eq(picked, [])
	await until(func(): return picked.size() == 4, 3)
	assert_eq(results.values(), [true, true, true, true])
	assert_eq(picked[-1] - picked[0], 9)


func test_one_whose_tree_ticks_seldom_picks_too():
	var tree := add_picker(0)
	tree.tick_interval = 0.7
	assert_eq(await result_of(tree, 4), true)


func test_news_in_the_middle_of_a_choice_counts():
	var tree := add_picker(25)
	var beliefs: HuntBeliefs = tree.get_node("../Beliefs")
	beliefs.suspect(plan.rooms[3].position, 1)
	while picked.is_empty():
		await frames(1)
		if picked.is_empty() and not tree.get_running_nodes().is_empty():
			beliefs.suspect(plan.rooms[45].position, 1)
	assert_near(tree.blackboard.get_value(&"goal"), plan.rooms[45].position, 6)
