extends "ledges.gd"
## The nodes and the ready-made guard among platforms, on default settings.

const YARD := [
	"#......................#",
	"#.................P....#",
	"#...............########",
	"#...........C..........#",
	"#..........###.........#",
	"#.A...B................#",
	"########################",
]


func add_player(feet: Vector2) -> CharacterBody2D:
	var player := add_body(feet + Vector2.DOWN)
	player.name = "Player"
	player.add_to_group(&"player")
	var vitals := NpcVitals.new()
	vitals.max_health = 100
	player.add_child(vitals)
	return player


func add_route(places: String) -> Node2D:
	var route := Node2D.new()
	route.name = "Route"
	for place in places:
		route.add_child(Marker2D.new())
		route.get_child(-1).position = marks[place]
	add_child(route)
	return route


func test_wander_walks_its_platform_and_turns_at_its_ledges():
	lay(["....A.......", "..######.##.", "............", "############"])
	var body := add_body(marks.A)
	give_tree(body, "Wander(pause: 0.1, pace: 1)")
	var span := Rect2(body.position, Vector2.ZERO)
	for frame in 1200:
		await frames(1)
		span = span.expand(body.position)
	assert_true(span.position.x > 64 and span.position.x < 100, str(span))
	assert_true(span.end.x > 220 and span.end.x < 256, str(span))
	assert_true(span.size.y < 2, str(span))


func test_pursue_climbs_to_its_target_and_strikes():
	lay(YARD)
	var vitals: NpcVitals = add_player(marks.P).get_child(-1)
	var body := add_body(marks.A)
	body.add_child(NpcVitals.new())
	give_tree(body, 'Pursue(target: "../Player")')
	var health := vitals.get_health()
	assert_true(await until(func(): return vitals.get_health() < health, 12), str(body.position))
	await seconds(3)
	assert_near(body.position, marks.P, 64)


func test_flee_jumps_a_gap_when_it_is_cornered():
	lay([".P.A..................", "######..##############"])
	add_player(marks.P)
	var body := add_body(marks.A)
	var tree := give_tree(body, 'Flee(from: "../Player", distance: 14)')
	var results := []
	tree.finished.connect(results.append)
	assert_true(await until(func(): return true in results, 15), str(body.position))
	assert_near(body.position.y, 32, 40)


func test_a_patrol_goes_round_its_platforms():
	lay(YARD)
	add_route("APC")
	var body := add_body(marks.A)
	give_tree(body, 'Patrol(route: "../Route")')
	for place in "PCAP":
		assert_true(await until(func(): return body.position.distance_to(marks[place]) < 20), place)


func test_look_around_looks_behind():
	lay(YARD)
	var body := add_body(marks.B)
	var mover := add_mover(body)
	await seconds(0.2)
	give_tree(body, "Sequence(children: [LookAround(), Idle()])")
	for facing in [Vector2.RIGHT, Vector2.LEFT, Vector2.RIGHT]:
		await seconds(0.5)
		assert_eq(mover.facing, facing)
		await seconds(0.6)


func test_the_ready_made_guard_patrols_and_then_chases_over_platforms():
	lay(YARD)
	var player := add_player(Vector2(-900, 0))
	var body := add_body(marks.A)
	var eyes := SightSensor2D.new()
	eyes.position.y = -22
	body.add_child(eyes)
	body.add_child(HearingSensor2D.new())
	var tree := BehaviourTree.new()
	tree.behaviour = load("res://addons/prowl/trees/guard.bt.ron")
	body.add_child(tree)
	tree.blackboard.set_value("route", add_route("AB"))
	for place in "BA":
		assert_true(await until(func(): return body.position.distance_to(marks[place]) < 20), place)
	player.position = marks.C
	assert_true(await until(func(): return body.position.distance_to(player.position) < 56, 15))
	player.position = marks.P
	assert_true(await until(func(): return body.position.distance_to(player.position) < 56, 15))
