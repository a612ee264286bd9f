extends EngineTest
## One loop steps all senses, which must still behave as nodes do.

const Dummy = preload("dummy.gd")

var player := Dummy.new()


func before_each():
	player.position.z = -6
	add_child(player)


func after_each():
	get_tree().paused = false


func add_npc(mode := PROCESS_MODE_PAUSABLE) -> Node3D:
	var npc := CharacterBody3D.new()
	npc.process_mode = mode
	for part in [SightSensor3D.new(), HearingSensor3D.new(), NpcMemory.new()]:
		npc.add_child(part)
	add_child(npc)
	return npc


func test_a_pause_stops_those_that_heed_it():
	var npcs := [add_npc(), add_npc(PROCESS_MODE_ALWAYS), add_npc(PROCESS_MODE_WHEN_PAUSED)]
	var sees := func(npc): return npc.get_child(0).can_see(player)
	npcs[0].get_child(2).notice(null, Vector3.ZERO, 0.5, "smell")
	get_tree().paused = true
	await frames(60)
	assert_eq(npcs.map(sees), [false, true, true])
	assert_eq(npcs[0].get_child(2).get_records()[0].age, 0.0)
	get_tree().paused = false
	player.position.z = 6
	await frames(120)
	assert_eq(npcs.map(sees), [false, false, true])
	assert_near(npcs[0].get_child(2).get_records()[0].age, 2.0, 0.05)


func test_a_handler_may_free_an_npc_whose_turn_is_still_to_come():
	var npcs := [add_npc(), add_npc()]
	for npc in npcs:
		npc.get_child(0).interval = 0
		npc.get_child(0).notice_time = 0
	npcs[0].get_child(0).target_seen.connect(func(_target): npcs[1].free())
	await frames(3)
	assert_false(is_instance_valid(npcs[1]))


func test_a_sensor_reports_to_a_tree_that_comes_later():
	var turret := Node3D.new()
	var barrel := Node3D.new()
	barrel.add_child(SightSensor3D.new())
	turret.add_child(barrel)
	add_child(turret)
	await frames(10)
	var tree := BehaviourTree.new()
	tree.behaviour = BehaviourTreeResource.from_text("Tree(root: Idle())")
	turret.add_child(tree)
	await frames(60)
	assert_eq(tree.blackboard.get_value("target"), player)
