extends "yard.gd"

const AMBUSH = """Tree(blackboard: {"threat": Vector3(%s, 0, 2.5)}, root: Selector(children: [
	Subtree(tree: "ambush.bt.ron"),
	Idle(name: "No ambush"),
]))"""


func test_he_waits_beside_the_door_that_the_threat_would_come_by():
	await start()
	add_player(Vector3(0, -50, 0))
	for threat_and_door in [[2, 5.1], [13, 10.1]]:
		var npc := add_npc(Vector3(7.5, 0, 2.5), Vector3.BACK, AMBUSH % threat_and_door[0])
		assert_true(await until(func(): return runs(npc, "Lie in wait"), 10))
		var door := Vector3(threat_and_door[1], 0, 2.45)
		assert_eq(graph.get_room_at(npc.position), room_at(7.5))
		assert_near(npc.position.x, door.x, 1.0, "by the wall")
		assert_true(absf(npc.position.z - door.z) > 0.9, "out of the way")
		assert_near(-npc.basis.z, npc.position.direction_to(door), 0.2)
		npc.free()
	var late := add_npc(Vector3(7.5, 0, 2.5), Vector3.BACK, AMBUSH % 9)
	assert_true(await until(func(): return runs(late, "No ambush"), 1))
