extends EngineTest


func test_the_horde_attacks_and_the_player_puts_it_to_flight():
	var scene: Node3D = load("res://horde/horde.tscn").instantiate()
	var crowd: NpcCrowd3D = scene.get_node("%Crowd")
	var survivor: HordeSurvivor = scene.get_node("%Survivor")
	var machine: StateMachineMonster = scene.get_node("%StateMachineMonster")
	crowd.count = 300
	add_child(scene)
	var broken := []
	crowd.door_broken.connect(broken.append)
	var is_baked := func():
		OS.delay_msec(20)
		return crowd.get_member_count() == 300
	assert_true(await until(is_baked, 60), "the navmesh is baked at run time")
	var rivals := [machine, scene.get_node("%Pack").get_members()[0]]
	for monster in rivals:
		assert_true(await until(func(): return monster.global_position.length() < 1.6, 15))
	assert_true(await until(func(): return survivor.blows_taken > 3, 10))
	assert_eq(crowd.find_members(Vector3.ZERO, 6).size(), 0, "the doors hold")
	assert_true(await until(func(): return crowd.find_members(Vector3.ZERO, 6).size() > 20, 40))
	assert_true(broken.size() > 0)
	assert_eq(scene.get_node("%Trails").get_trail_count(), 100)
	assert_true(scene.get_node("Panel/Help").text.begins_with("WASD move"))
	assert_true(machine.cost.value > 0)

	var victim := crowd.find_members(survivor.position, 3)[0]
	for _shot in 20:
		if crowd.get_member_health(victim) > 0.2:
			survivor.shoot(survivor.position.direction_to(crowd.get_member_position(victim)))
	await seconds(0.3)
	assert_eq(crowd.get_running_nodes(victim)[1], "Flee")

	var press := InputEventAction.new()
	press.action = &"sprint"
	press.pressed = true
	get_viewport().push_input(press)
	assert_true(survivor.is_sprinting)
	scene.get_node("%Count").value += 1
	await frames(2)
	assert_eq(crowd.get_member_count(), 1000)
