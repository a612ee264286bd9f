extends EngineTest

var npc := CharacterBody3D.new()
var vitals := NpcVitals.new()
var tree := BehaviourTree.new()
var events := []


func before_each():
	tree.behaviour = BehaviourTreeResource.from_text("Tree(root: Idle())")
	npc.add_child(tree)
	npc.add_child(vitals)
	add_child(npc)
	for event in ["stunned", "recovered", "died"]:
		vitals.connect(event, events.append.bind(event))
	await frames(2)


func test_a_hundred_damage_stuns_for_eight_seconds():
	for shot in 4:
		assert_eq(tree.blackboard.get_value("stunned"), false)
		assert_true(NpcVitals.deal_damage(npc, 25))
	assert_eq(tree.blackboard.get_value("stunned"), true)
	await seconds(7.9)
	assert_eq(events, ["stunned"])
	await seconds(0.2)
	assert_eq(events, ["stunned", "recovered"])
	assert_eq(tree.blackboard.get_value("stunned"), false)
	assert_eq(vitals.get_health(), 1.0)


func test_damage_is_shaken_off_at_five_a_second():
	vitals.take_damage(75)
	await seconds(2)
	vitals.take_damage(34)
	assert_false(vitals.is_stunned())
	vitals.take_damage(2)
	assert_true(vitals.is_stunned())


func test_hurt_finds_the_npc_from_any_part_and_nothing_else():
	var hitbox := Area3D.new()
	npc.add_child(hitbox)
	assert_true(NpcVitals.deal_damage(hitbox, 100))
	assert_true(vitals.is_stunned())
	assert_false(NpcVitals.deal_damage(self, 100))
	assert_false(NpcVitals.deal_damage(null, 100))


func test_death_stops_the_tree_and_healing_starts_it():
	vitals.max_health = 80
	vitals.take_damage(60)
	assert_eq(tree.blackboard.get_value("health"), 0.25)
	vitals.take_damage(60)
	vitals.take_damage(60)
	assert_eq(events, ["died"])
	assert_false(tree.active)
	vitals.heal(40)
	assert_true(tree.active)
	assert_eq(vitals.get_health(), 0.5)


func test_bad_amounts_are_refused():
	expect_error("to be from 0 to", 3)
	vitals.take_damage(NAN)
	vitals.heal(-1)
	vitals.stun(-1)
	assert_eq(events, [])


func test_a_stun_is_saved_and_loaded():
	vitals.stun(2)
	await seconds(1)
	var saved := vitals.save_state()
	await seconds(2)
	assert_eq(vitals.load_state(saved), OK)
	await seconds(0.9)
	assert_eq(tree.blackboard.get_value("stunned"), true)
	await seconds(0.2)
	assert_false(vitals.is_stunned())
