extends EngineTest

var scene: Node


func open(folder: String, npc := "Npc") -> BehaviourTree:
	scene = load("res://examples/%s/%s.tscn" % [folder, folder.substr(3)]).instantiate()
	add_child(scene)
	var tree: BehaviourTree = scene.get_node(npc + "/BehaviourTree")
	assert_eq(tree.behaviour.get_diagnostics().size(), 0)
	return tree


func reaches(npc: String, goal, within := 0.7) -> bool:
	var at = scene.get_node(goal).position if goal is String else goal
	var arrived := await until(
		func(): return scene.get_node(npc).position.distance_to(at) < within, 30
	)
	return assert_true(arrived, "%s reaches %s" % [npc, goal])


func control(index: int) -> Control:
	return scene.get_node("Lesson/%Controls").get_child(2 * index + 1)


func test_first_tree():
	open("01_first_tree")
	for goal in ["Gate", "Tower", "Gate"]:
		await reaches("Npc", goal)


func test_priorities():
	open("02_priorities")
	await reaches("Npc", "Bed")
	control(0).button_pressed = true
	await reaches("Npc", "Gate")
	control(1).value = 0.1
	await reaches("Npc", "Shelter")


func test_script_nodes():
	open("03_script_nodes")
	await reaches("Npc", Vector3(-2, 0, 0))
	await reaches("Npc", Vector3(2, 0, 0))
	var body: Node3D = scene.get_node("Npc/Body")
	assert_true(await until(func(): return body.position.y > 1.5))
	control(0).button_pressed = true
	await frames(3)
	assert_near(body.position.y, 0.8, 0.001)


func test_subtrees():
	open("04_subtrees")
	for line in [["Npc", "Halt!"], ["Colleague", "Hm."], ["Colleague", "Who goes there?"]]:
		assert_true(await until(func(): return scene.get_node(line[0] + "/Speech").text == line[1]))


func test_shared_blackboard():
	open("05_shared_blackboard", "Guard1")
	await seconds(1)
	control(0).button_pressed = true
	await seconds(0.7)
	assert_true(scene.get_node("Guard3").position.z > -1.5)
	assert_true(await until(func(): return not scene.get_node("Squad").get_value(&"alarm")))
	await reaches("Guard3", Vector3(3, 0, -2))


func test_utility():
	open("06_utility")
	for goal in ["Kitchen", "Desk", "Bed"]:
		await reaches("Npc", goal)


func test_saving():
	var tree := open("07_saving")
	await seconds(3)
	scene.save_npc()
	var routes := []
	for _replay in 2:
		var route := []
		while route.size() < 6:
			await frames()
			var doing := Array(tree.get_running_nodes()).slice(2)
			if doing and route.slice(-1) != doing:
				route += doing
		routes.append(route)
		scene.load_npc()
	assert_eq(routes[0], routes[1])


func test_chase_in_2d():
	open("08_chase_in_2d")
	await reaches("Npc", Vector2(820, 560), 12)
	scene.get_node("Pointer").position = Vector2(930, 270)
	await reaches("Npc", "Pointer", 35)


func test_state_machine():
	var tree := open("09_state_machine")
	await reaches("Npc", "Bed")
	control(0).button_pressed = true
	await seconds(0.5)
	control(1).pressed.emit()
	await seconds(1)
	assert_true("Stunned" in tree.get_running_nodes())
	await reaches("Npc", "Gate")
	await reaches("Npc", "Bed")


func test_dungeon():
	seed(1)
	open("10_dungeon", "Stalker")
	var is_struck := func():
		if scene.get_node("RoomGraph").is_baking():
			OS.delay_msec(5)
		return scene.get_node("Player").blows > 0
	assert_true(await until(is_struck, 250))
	var graph: RoomGraph = scene.get_node("RoomGraph")
	assert_eq([graph.get_rooms().size(), graph.get_doors().size()], [16, 15])
