extends "../hunt/house.gd"
## What the ready-made stalker makes of clues and the dark.


func belief_in(room: String) -> float:
	return mr_x.get_node("Beliefs").get_room_beliefs()[part(room)]


func test_he_goes_to_a_clue_looks_around_and_hunts_on():
	await start(Vector3(18, 0, 19), Vector3.FORWARD, spot("Study"), HONEST)
	var stain := Node3D.new()
	var clue := NpcClue3D.new()
	var examiners := []
	clue.examined.connect(examiners.append)
	stain.position = Vector3(18, 0, 12.5)
	stain.add_child(clue)
	level.add_child(stain)
	assert_true(await until(is_running.bind("Clue"), 1))
	assert_true(await until(func(): return belief_in("Hall") > 0.3, 0.5), "it is in his beliefs")
	assert_true(await until(func(): return examiners == [mr_x], 15))
	assert_near(mr_x.position, stain.position, 2.1)
	assert_false(await until(is_running.bind("Clue"), 5))


func test_a_clue_that_nobody_can_notice_says_so():
	expect_warning("Add a ClueSensor")
	var world := SubViewport.new()
	world.own_world_3d = true
	world.add_child(NpcClue3D.new())
	add_child(world)
	await seconds(7)
