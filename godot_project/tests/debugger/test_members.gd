extends "debugger_test.gd"


func crowd_of(count: int) -> NpcCrowd3D:
	var region := NavigationRegion3D.new()
	var ground := NavigationMesh.new()
	ground.vertices = [Vector3.ZERO, Vector3(100, 0, 0), Vector3(100, 0, 100), Vector3(0, 0, 100)]
	ground.add_polygon([0, 1, 2, 3])
	region.navigation_mesh = ground
	add_child(region)
	var is_synchronised := func():
		OS.delay_msec(2)
		return NavigationServer3D.region_get_bounds(region.get_rid()).size.x > 0
	assert_true(await until(is_synchronised, 60))
	await frames(10)
	var crowd := NpcCrowd3D.new()
	crowd.target_group = &""
	crowd.name = "Horde"
	crowd.behaviour = resource('"sees_player": Bool(false), "health": Float(1.0)', HUNTER)
	add_child(crowd)
	for index in count:
		crowd.spawn(Vector3(index % 100, 0, index / 100.0))
	return crowd


func test_a_member_is_recorded_until_it_goes():
	var crowd := await crowd_of(3)
	var member: int = crowd.get_members()[1]
	var recorder := BehaviourRecorder.new()
	assert_eq(recorder.watch_member(crowd, member), OK)
	step(2)
	crowd.set_value(member, "sees_player", true)
	step(2)
	assert_eq(last_switch(recorder), "Attack aborted Search: sees_player became true")
	crowd.remove(member)
	await frames(2)
	assert_eq(last_switch(recorder), "Horde #%d has gone" % member)
	expect_error("no such member", 2)
	assert_eq(recorder.watch_member(crowd, member), ERR_INVALID_PARAMETER)
	assert_eq(recorder.watch_member(null, 1), ERR_INVALID_PARAMETER)


func test_one_of_ten_thousand_members_is_picked_edited_and_stopped():
	var crowd := await crowd_of(10000)
	step()
	var shown: Control = await open_view()
	assert_eq(shown.view.toolbar.picker.text, "Horde #1")
	shown.client.search("#7777")
	await settle()
	shown.view.toolbar.picker._on_submitted("")
	await settle()
	shown.client.toggle_breakpoint(shown.view.tree.nodes[index_of(shown, "Strike")].place, 1)
	shown.client.edit(key_of(shown, "sees_player"), "true")
	await settle()
	assert_eq([7777, 7778].map(func(id): return crowd.get_value(id, "sees_player")), [true, false])
	step(2)
	await settle()
	assert_true(get_tree().paused)
	assert_eq(shown.client.moment.step, index_of(shown, "Strike"))
