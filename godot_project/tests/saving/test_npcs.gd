extends "estate.gd"

const HONEST = preload("res://addons/prowl/trees/stalker_honest.bt.ron")
const CLASSIC = preload("res://addons/prowl/trees/stalker.bt.ron")


func before_each():
	await build()


func tree_of(npc: Node) -> BehaviourTree:
	return npc.get_node("BehaviourTree")


func add_shield(him: Node, title: String):
	var shield := NpcVitals.new()
	shield.name = title
	shield.max_health = 50
	shield.health_key = &"shield"
	him.add_child(shield)


func test_the_dead_stay_dead_with_vitals_renamed_and_tuned():
	var old := stalker()
	old.get_node("Vitals").take_damage(100)
	var saved := old.save_state()
	await build()
	var him := stalker()
	var vitals: NpcVitals = him.get_node("Vitals")
	vitals.name = "Health"
	vitals.max_health = 150
	assert_eq(him.load_state(saved), OK)
	assert_eq([vitals.get_health(), tree_of(him).active], [0.0, false])


func test_two_parts_of_a_class_are_told_apart():
	var old := stalker(Vector3.ZERO, add_shield.bind("Shield"))
	old.get_node("Vitals").take_damage(25)
	old.get_node("Shield").take_damage(25)
	var saved := old.save_state()
	await build()
	var him := stalker(Vector3.ZERO, add_shield.bind("Armour"))
	him.get_node("Vitals").name = "Flesh"
	him.move_child(him.get_node("Armour"), 0)
	him.load_state(saved)
	assert_eq([him.get_node("Flesh").get_health(), him.get_node("Armour").get_health()], [.75, .5])
	expect_warning("Stalker/Shield")
	await build()
	him = stalker()
	him.load_state(saved)
	assert_eq(him.get_node("Vitals").get_health(), 0.75)


func test_a_renamed_room_still_confines_him_and_is_still_a_keys_value():
	var old := stalker()
	old.confine([level.rooms[0]])
	tree_of(old).blackboard.set_value(&"known", [level.rooms[1], doors[0], player])
	var saved := old.save_state()
	await build()
	level.rooms[0].name = "Cell"
	level.rooms[1].name = "Room0"
	doors[0].name = "Gate"
	player.name = "Hero"
	player.position.z -= 3
	var him := stalker()
	him.load_state(saved)
	assert_eq(tree_of(him).blackboard.get_value(&"known"), [level.rooms[1], doors[0], player])
	assert_false(await until(func(): return him.position.x > 4, 10))


func test_what_is_gone_is_named_once():
	var old := stalker()
	for key in [&"home", &"lair"]:
		tree_of(old).blackboard.set_value(key, level.rooms[2])
	old.confine([level.rooms[0], level.rooms[2]])
	var saved := old.save_state()
	await build()
	level.rooms[2].free()
	var him := stalker()
	expect_warning("could not find %s/Room2. The rest" % level.graph.get_path())
	assert_eq(him.load_state(saved), OK)
	assert_false(tree_of(him).blackboard.has_value(&"home"))


func test_a_tree_that_was_off_stays_off_and_one_that_was_on_comes_on():
	for active in [false, true]:
		var old := stalker()
		tree_of(old).active = active
		var saved := [old.save_state(), tree_of(old).save_state()]
		old.free()
		var him := stalker()
		for index in 2:
			tree_of(him).active = not active
			[him, tree_of(him)][index].load_state(saved[index])
			assert_eq(tree_of(him).active, active)
		him.free()


func test_a_swapped_tree_comes_back_even_from_an_errand():
	var old := stalker()
	await frames(2)
	old.hunt_behaviour = HONEST
	old.mover_speed = 5
	old.send_to(level.rooms[1])
	await frames(10)
	var saved := old.save_state()
	await build()
	var him := stalker()
	him.load_state(saved)
	assert_eq(tree_of(him).behaviour, him.errand_behaviour)
	him.release()
	assert_eq([tree_of(him).behaviour, him.get_node("Mover").speed], [HONEST, 5.0])


func test_new_defaults_reach_one_who_only_ran_an_errand():
	var old := stalker()
	await frames(2)
	old.send_to(level.rooms[1])
	old.release()
	var saved := old.save_state()
	await build()
	var him := stalker(Vector3.ZERO, func(new): new.hunt_behaviour = HONEST)
	him.mover_speed = 5
	him.load_state(saved)
	assert_eq([tree_of(him).behaviour, him.get_node("Mover").speed], [HONEST, 5.0])


func test_a_load_undoes_a_later_swap():
	var him := stalker()
	var saved := him.save_state()
	tree_of(him).behaviour = HONEST
	him.mover_speed = 5
	him.load_state(saved)
	assert_eq([tree_of(him).behaviour, him.get_node("Mover").speed], [CLASSIC, 3.5])


func test_a_tree_from_text_comes_back_while_the_game_holds_it():
	var tree := level.agent(Vector3.ZERO, "Idle()", null)
	var first := tree.behaviour
	await frames(2)
	var held := [BehaviourTreeResource.from_text("Tree(root: Wait(seconds: 9))")]
	tree.behaviour = held[0]
	var saved := tree.save_state()
	tree.behaviour = first
	tree.load_state(saved)
	assert_eq(tree.behaviour, held[0])
	tree.behaviour = first
	held.clear()
	expect_warning("a tree that was made from text")
	tree.load_state(saved)
	assert_eq(tree.behaviour, first)


func test_an_honest_stalker_who_has_looked_everywhere_searches_on_as_he_would_have():
	player.position = Vector3(100, 0, 100)
	var him := stalker(Vector3.ZERO, func(new): new.hunt_behaviour = HONEST)
	await seconds(25)
	for _trial in 8:
		var saved := BehaviourServer.save_state(level)
		await seconds(2)
		var expected := him.position
		BehaviourServer.load_state(level, saved)
		await seconds(2)
		assert_near(him.position, expected, 2)
