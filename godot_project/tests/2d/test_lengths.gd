extends "tile_yard.gd"
## Each node that has a length: on its defaults, with pixels, and with the same in metres.


## The ways to write a node, whose "%s" is a length. Each comes with what that is in metres.
func ways(node: String, field: String, default: float, given: float) -> Array:
	var pixels := given * METRE
	return [
		["root: " + node % "", default],
		["root: " + node % ("%s: %s" % [field, pixels]), given],
		["units: Metres, root: " + node % ("%s: %s" % [field, given]), given],
		[
			'private: {"n": Float(%s)}, root: ' % pixels + node % ('%s: Var("n")' % field),
			given,
		],
	]


func test_walks_end_as_near_as_they_say():
	await lay_hall()
	var post := add_marker("Post", Vector2(10, 5))
	var travel := 'Subtree(tree: "%stravel.bt.ron", with: {"destination": Vector2%s, %%s})'
	var all := ways('MoveTo(target: "../Post", %s)', "within", 0.5, 3)
	all += ways("MoveTo(target: Vector2%s, %%s)" % post.position, "within", 0.5, 3)
	all += ways(travel % [TREES, post.position], '"within"', 0.5, 3)
	for way in all:
		var body := add_npc(Vector2(4, 5), way[0])
		assert_true(await result_of(body), way[0])
		assert_near(metres_between(body, post), way[1] - 0.1, 0.11, way[0])
		body.free()


func test_conditions_hold_up_to_their_length():
	await lay_hall()
	add_player(Vector2(2, 5))
	var all := ways("IsAt(target: Vector2(80, 176), %s)", "within", 0.5, 3)
	all += ways('CanAttack(target: "../Player", %s)', "reach", 1.5, 3)
	all += ways('CanShoot(target: "../Player", %s)', "range", 20, 3)
	var near := 'root: Check(when: "distance(agent(), Vector2(80, 176)) < %d")'
	all += [[near % 96, 3], ["units: Metres, " + near % 3, 3]]
	for way in all:
		for offset in [-0.15, 0.3]:
			var body := add_npc(Vector2(2 + way[1] + offset, 5), way[0], [NpcVitals.new()])
			assert_eq(await result_of(body), offset < 0, "%s at %s" % [way[0], offset])
			body.free()


func test_a_wall_can_be_reached_only_from_far_enough():
	await lay(["#########", "#..#####.", "#########"])
	for way in ways("CanReach(target: Vector2(160, 48), %s)", "within", 1, 3):
		var body := add_npc(Vector2(1, 1), way[0])
		assert_eq(await result_of(body), way[1] > 2, way[0])
		body.free()


func test_flight_ends_as_far_off_as_it_says():
	await lay_hall(40, 6)
	add_player(Vector2(1, 3))
	for way in ways('Flee(from: "../Player", %s)', "distance", 30, 6):
		var body := add_npc(Vector2(3, 3), way[0])
		assert_true(await result_of(body), way[0])
		assert_near(metres_between(body, player), way[1] + 0.1, 0.15, way[0])
		body.free()


func test_flight_finds_the_way_out_of_a_corner():
	await lay(
		[
			"#################",
			"#.......#########",
			"#.......#########",
			"#.###############",
			"#...............#",
			"#...............#",
			"#################",
		]
	)
	add_marker("Threat", Vector2(3, 1))
	var body := add_npc(Vector2(5, 2), 'root: Flee(from: "../Threat", distance: 300)')
	assert_true(await result_of(body, 40))


func test_wandering_keeps_to_its_radius_and_uses_it():
	for is_isometric in [false, true]:
		await lay_hall(30, 30, is_isometric)
		var post := add_marker("Post", Vector2(15, 15))
		for way in ways('Wander(near: "../Post", pace: 2, pause: 0, %s)', "radius", 10, 3):
			var body := add_npc(Vector2(15, 15), way[0])
			var farthest := 0.0
			for _look in 60:
				await frames(10)
				farthest = maxf(farthest, metres_between(body, post))
			assert_near(farthest / way[1], 0.75, 0.3, way[0])
			body.free()
		post.free()
		tiles.free()


func test_pursuit_strikes_from_its_reach():
	await lay_hall()
	add_player(Vector2(12, 5))
	for way in ways('Pursue(target: "../Player", %s)', "reach", 1.5, 4):
		player.damage = 0
		var body := add_npc(Vector2(3, 5), way[0], [NpcVitals.new()])
		assert_true(await until(func(): return player.damage > 0, 5), way[0])
		assert_near(metres_between(body, player), way[1] - 0.1, 0.15, way[0])
		body.free()


func test_blows_and_shots_land_within_their_reach():
	await lay_hall()
	add_player(Vector2(2, 5))
	var all := ways('Attack(target: "../Player", %s)', "reach", 1.8, 4)
	all += ways('Shoot(target: "../Player", accuracy: 1, far_accuracy: 1, %s)', "range", 20, 4)
	for way in all:
		for offset in [-0.2, 0.3]:
			player.damage = 0
			var body := add_npc(Vector2(2 + way[1] + offset, 5), way[0], [NpcVitals.new()])
			await result_of(body)
			assert_eq(player.damage > 0, offset < 0, "%s at %s" % [way[0], offset])
			body.free()


func test_a_patrol_writes_pixels_to_any_key_for_a_position():
	await lay_hall()
	var route := Node2D.new()
	route.name = "Route"
	add_child(route)
	var posts := [add_marker("A", Vector2(4, 5), route), add_marker("B", Vector2(9, 7), route)]
	var travel := 'Subtree(tree: "%stravel.bt.ron", with: {"destination": Var("to")})' % TREES
	var root := 'Patrol(route: "../Route", waypoint: "to", child: %s)' % travel
	for type in ["Position", "Vector2", "Vector3"]:
		var body := add_npc(Vector2(2, 5), 'blackboard: {"to": %s}, root: %s' % [type, root])
		for post in posts:
			await frames(5)
			var at: Vector2 = post.position
			assert_eq(key_of(body, &"to"), Vector3(at.x, 0, at.y) if type == "Vector3" else at)
			assert_true(await until(func(): return metres_between(body, post) < 0.55, 5), type)
		body.free()


func test_a_query_measures_in_its_files_units():
	await lay_hall()
	var text := """%s blackboard: {"to": Position, "all": Array}, root: FindPosition(
		into: "to", all: "all", children: [GridPoints(), ByWalk(max: %s, prefer: High)])"""
	for units in [["", 160], ["units: Metres,", 5]]:
		var body := add_npc(Vector2(12, 3), text % units)
		assert_true(await result_of(body))
		assert_near(body.position.distance_to(key_of(body, &"to")) / METRE, 4.7, 0.3)
		assert_eq(key_of(body, &"all")[0], key_of(body, &"to"))
		for point: Vector2 in key_of(body, &"all"):
			assert_true(point.y > METRE + 10, "a body can stand on every point")
		body.free()


func test_a_tree_with_no_place_measures_2d_nodes_in_its_units():
	await lay_hall()
	var text := """Tree(%s blackboard: {"a": Node, "b": Node, "far": Float},
		root: Set(key: "far", to: "distance(a, b)"))"""
	for units in [["", 96], ["units: Metres,", 3]]:
		var tree := BehaviourTree.new()
		tree.behaviour = BehaviourTreeResource.from_text(text % units[0])
		add_child(tree)
		tree.blackboard.set_value(&"a", add_marker("A", Vector2(1, 1)))
		tree.blackboard.set_value(&"b", add_marker("B", Vector2(4, 1)))
		await frames(3)
		assert_eq(tree.blackboard.get_value(&"far"), units[1])


func test_a_target_is_found_and_faced_and_looked_round_for():
	await lay_hall()
	add_player(Vector2(3, 5))
	var eyes := SightSensor2D.new()
	var text := """blackboard: {"found": Node}, root: Sequence(children: [
		FindTarget(into: "found"), Face(target: Var("found"))])"""
	var body := add_npc(Vector2(9, 5), text, [eyes])
	assert_true(await result_of(body))
	assert_true(await until(eyes.can_see.bind(player), 2), "he has turned round")
	body.free()
	eyes = SightSensor2D.new()
	player.position = tiles.at(Vector2(8, 9))
	add_npc(Vector2(9, 5), "root: LookAround(seconds: 6)", [eyes])
	await frames(10)
	assert_false(eyes.can_see(player))
	assert_true(await until(eyes.can_see.bind(player), 6))


func test_one_who_cannot_be_reached_is_menaced_from_the_nearest_floor():
	await lay(["############", "#......  ..#", "#......  ..#", "#......  ..#", "############"])
	add_player(Vector2(9, 2))
	var text := """root: Menace(target: "../Player", seconds: 3, child: Sequence(children: [
		CanReach(target: "../Player"), MoveTo(target: "../Player")]))"""
	var body := add_npc(Vector2(1, 2), text, [SightSensor2D.new()])
	assert_true(await until(func(): return metres_between(body, player) < 3.6, 5))
	assert_eq(await result_of(body), false)
