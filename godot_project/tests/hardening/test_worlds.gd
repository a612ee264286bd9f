extends EngineTest
## Two levels at the same coordinates, each in a viewport with its own World3D.

const FullLevel = preload("full_level.gd")

var busy := FullLevel.new()
## Its player is far off, and makes no noise.
var quiet := FullLevel.new()


func before_each():
	for level in [busy, quiet]:
		var viewport := SubViewport.new()
		viewport.own_world_3d = true
		viewport.add_child(level)
		add_child(viewport)
		await level.build()
	quiet.player.position = Vector3(500, 0, 0)


func test_each_has_its_own_rooms():
	for level in [busy, quiet]:
		assert_eq(level.graph.get_rooms(), level.rooms)
		assert_eq(level.graph.get_room_at(Vector3(8, 0, 0)), level.rooms[1])
		assert_eq(level.node_of("HuntBeliefs").get_room_beliefs().keys(), level.rooms)
	busy.doors[0].locked = true
	assert_eq(busy.graph.find_route(busy.rooms[0], busy.rooms[1]), [])
	assert_eq(quiet.graph.find_route(quiet.rooms[0], quiet.rooms[1]), quiet.doors)
	assert_eq(quiet.graph.find_route(quiet.rooms[0], busy.rooms[1]), [])


func test_a_noise_stays_in_its_world():
	var text := 'Tree(blackboard: {"heard_noise": Bool(false)}, root: Check(when: "heard_noise"))'
	for level in [busy, quiet]:
		level.crowd.behaviour = BehaviourTreeResource.from_text(text)
	await frames(2)
	HearingSensor3D.make_noise(busy.player, 100)
	await seconds(0.5)
	for level in [busy, quiet]:
		var member: int = level.crowd.get_members()[0]
		assert_eq(level.tree().blackboard.get_value("heard_noise", false), level == busy)
		assert_eq(level.crowd.get_value(member, "heard_noise"), level == busy)


func test_a_player_is_hunted_only_in_its_world():
	busy.player.position = Vector3(0, 0, -2.5)
	var menace := {}
	for _second in 6:
		await seconds(1)
		for level in [busy, quiet]:
			menace[level] = level.node_of("HuntDirector").get_menace()
	for level in [busy, quiet]:
		var expected = busy.player if level == busy else null
		var monster: BehaviourTree = level.pack.get_members()[0].get_node("BehaviourTree")
		assert_eq(level.node_of("SightSensor3D").get_visible_target(), expected)
		assert_eq(monster.blackboard.get_value("target"), expected)
		assert_eq(level.crowd.get_value(level.crowd.get_members()[0], "target"), expected)
		assert_eq(menace[level] > 0, level == busy)
	assert_ne(quiet.tree().blackboard.get_value("target"), busy.player)


func test_only_its_own_player_keeps_a_tree_awake():
	var trees := [busy, quiet].map(
		func(level): return level.agent(Vector3(9, 0, 0), 'Set(key: "goal", to: "goal + 1")', 0)
	)
	for tree in trees:
		tree.sleep_distance = 20
	await seconds(2)
	assert_true(trees[0].blackboard.get_value("goal") > 110)
	assert_true(trees[1].blackboard.get_value("goal") < 20)


func test_a_stalker_who_changes_worlds_hunts_the_player_there():
	busy.player.position = Vector3(0, 0, -2.5)
	quiet.player.position = Vector3(10, 0, 2)
	for unwanted in [quiet.stalker, quiet.crowd, quiet.pack, busy.crowd, busy.pack]:
		unwanted.free()
	busy.stalker.confine([busy.rooms[0]])
	assert_true(await until(func(): return busy.player.damage_taken > 0))
	busy.stalker.reparent(quiet)
	var damage := busy.player.damage_taken
	assert_true(await until(func(): return quiet.player.damage_taken > 0, 60))
	assert_eq(busy.player.damage_taken, damage)


func test_a_blow_never_lands_in_another_world():
	for unwanted in [busy.stalker, busy.crowd, busy.pack]:
		unwanted.free()
	busy.player.position = Vector3(2, 0, 3)
	var tree := quiet.agent(Vector3(2, 0, 2), 'Attack(target: Var("goal"))', busy.player)
	tree.agent.add_child(NpcVitals.new())
	await seconds(3)
	assert_eq(busy.player.damage_taken, 0.0)
