extends "estate.gd"

var squad: Blackboard
var pack: NpcPack3D
var crowd: NpcCrowd3D
var guards: Array


func guard(at: Vector3) -> CharacterBody3D:
	var tree := level.agent(at, 'MoveTo(target: Var("goal"), pace: 0.2)', at + Vector3.BACK * 5)
	tree.blackboard.parent_board = squad
	var vitals := NpcVitals.new()
	vitals.max_health = 100
	tree.agent.add_child(vitals, true)
	return tree.agent


## Nothing here has a name.
func populate(places := [-2, 0, 2]):
	await build()
	squad = Blackboard.new()
	level.add_child(squad)
	guards = places.map(func(x): return guard(Vector3(x, 0, -3)))
	stalker(Vector3(8, 0, 2)).add_child(HuntDirector.new())
	pack = NpcPack3D.new()
	crowd = NpcCrowd3D.new()
	for horde in [pack, crowd]:
		horde.position = Vector3(8, 0, -2)
		horde.spawn_radius = 2
		horde.count = 5
		level.add_child(horde)
	for x in [6, 10]:
		level.body(Vector3(x, 0, 0)).reparent(pack)


func vitals_of(body: Node) -> NpcVitals:
	return body.get_node("NpcVitals")


func observe() -> Array:
	var seen := [locks(), squad.get_value(&"alarm"), crowd.get_positions()]
	var npcs := level.find_children("*", "NpcVitals", true, false).map(
		func(vitals):
			var body: CharacterBody3D = vitals.get_parent()
			var tree: BehaviourTree = body.find_children("*", "BehaviourTree", false, false)[0]
			var place := body.global_position.snappedf(0.001)
			return str([place, vitals.get_health(), body.collision_layer, tree.get_running_nodes()])
	)
	npcs.sort()
	return seen + [npcs, pack.get_members().map(func(one): return one.position.snappedf(0.001))]


func play() -> PackedByteArray:
	await populate()
	await seconds(1)
	doors[0].locked = true
	squad.set_value(&"alarm", 3)
	vitals_of(guards[1]).take_damage(30)
	crowd.remove(crowd.get_members()[0])
	var members := pack.get_members()
	members[0].free()
	vitals_of(members[2]).take_damage(100)
	vitals_of(members[3]).take_damage(40)
	await seconds(1)
	return BehaviourServer.save_state(level)


func test_everything_loads_into_a_fresh_scene():
	var saved := await play()
	var before := observe()
	await populate()
	var deaths := []
	pack.member_died.connect(deaths.append)
	assert_eq(BehaviourServer.load_state(level, saved), OK)
	assert_eq(observe(), before)
	await seconds(1.9)
	assert_eq([pack.get_members().size(), pack.get_child_count()], [3, 4])
	await seconds(0.2)
	assert_eq([pack.get_child_count(), deaths], [3, []], "the corpse lay for the rest of its time")


func test_everything_loads_into_the_same_scene_later():
	var saved := await play()
	var before := observe()
	for member in pack.get_members().slice(0, 2):
		vitals_of(member).take_damage(100)
	pack.count = 6
	doors[1].locked = true
	squad.set_value(&"alarm", 4)
	await seconds(2.5)
	assert_eq(BehaviourServer.load_state(level, saved), OK)
	assert_eq(observe(), before)


func test_unnamed_npcs_are_known_by_where_they_started():
	await populate()
	await seconds(1)
	guards[0].free()
	vitals_of(guards[2]).take_damage(30)
	squad.set_value(&"leader", guards[2])
	var saved := BehaviourServer.save_state()
	await populate([2, 0, -2])
	assert_eq(BehaviourServer.load_state(saved), OK)
	assert_eq(guards.map(func(one): return vitals_of(one).get_health()), [0.7, 1.0, 1.0])
	assert_eq(squad.get_value(&"leader"), guards[0])


func test_one_warning_names_an_npc_that_is_gone():
	await populate()
	guards[2].name = "Captain"
	squad.set_value(&"leader", guards[2])
	var saved := BehaviourServer.save_state(level)
	await populate([-2, 0])
	expect_warning("could not find %s/Captain. The rest" % level.get_path())
	assert_eq(BehaviourServer.load_state(level, saved), OK)
	assert_false(squad.has_value(&"leader"))


func test_damaged_bytes_change_nothing():
	var saved := await play()
	await populate()
	var before := observe()
	var places := range(0, saved.size(), 97)
	expect_error("changed nothing", 2 * places.size())
	for index in places:
		var damaged := saved.duplicate()
		damaged[index] ^= 4
		assert_eq(BehaviourServer.load_state(level, damaged), ERR_INVALID_DATA)
		assert_eq(BehaviourServer.load_state(level, saved.slice(0, index)), ERR_INVALID_DATA)
	assert_eq(observe(), before)


func test_a_2d_npc_and_a_door_with_no_graph_are_saved():
	var body := CharacterBody2D.new()
	body.add_child(BehaviourTree.new())
	var door := Door.new()
	for node in [body, door]:
		add_child(node)
	body.position = Vector2(30, 40)
	door.locked = true
	var saved := BehaviourServer.save_state(self)
	body.position = Vector2.ZERO
	door.locked = false
	assert_eq(BehaviourServer.load_state(self, saved), OK)
	assert_eq([body.position, door.locked], [Vector2(30, 40), true])


func test_it_is_refused_during_a_tick():
	await build()
	var tree := level.agent(Vector3.ZERO, "Succeed()", null)
	var sizes := []
	var save := func(_succeeded): sizes.append(BehaviourServer.save_state().size())
	tree.finished.connect(save, CONNECT_ONE_SHOT)
	expect_error("between ticks")
	await frames(2)
	assert_eq(sizes, [0])
