extends "yard.gd"
## What is easily set up wrongly, or in the wrong order.

const ALARM = preload("res://addons/prowl/places/alarm.tscn")


func test_only_the_alarm_that_faces_its_wall_is_named():
	expect_warning("Backwards: A slot is in or behind a wall")
	for turn in [0.0, PI]:
		var alarm: Node3D = ALARM.instantiate()
		alarm.name = "Backwards" if turn else "Alarm"
		alarm.position = Vector3(2 + turn * 2, 0, 0.2)
		alarm.rotation.y = turn
		level.add_child(alarm)
	await start()
	await seconds(2)


func test_a_slip_in_a_faction_table_is_named_and_a_faction_works_under_a_model():
	expect_warning('"Player". Did you mean "player"?')
	expect_warning('"gaurds". Did you mean "guards"?')
	var player := add_player(Vector3.ZERO)
	var side := NpcFaction.new()
	side.faction = &"guards"
	player.get_child(0).add_child(side)
	var other := NpcFaction.new()
	other.faction = &"guards"
	add_player(Vector3.RIGHT).add_child(other)
	assert_eq(other.get_attitude_to(player), NpcFaction.FRIEND)
	var table := NpcFactionTable.new()
	table.neutrals = ["Player", "gaurds, dogs", "guards"]
	level.add_child(table)
	await seconds(2)


func test_only_the_light_meter_that_is_under_no_target_is_named():
	expect_warning("It is under no body or target")
	var ghost := Node3D.new()
	ghost.add_to_group("prey")
	level.add_child(ghost)
	for parent in [level, ghost, add_player(Vector3.ZERO)]:
		parent.add_child(LightMeter3D.new())
	await seconds(2)


## With none at all, a sensor warns after a few seconds, which a bake may take.
func far_player() -> Node3D:
	var far := Node3D.new()
	far.position.x = 500
	far.add_to_group(&"player")
	return far


func test_he_waits_for_a_bake_with_no_warning_and_then_searches():
	build()
	add_child(far_player())
	var npc := add_npc(Vector3(2, 0, 4), Vector3.LEFT, "stalker_honest")
	await next_bake()
	var from := npc.position
	assert_true(await until(func(): return npc.position.distance_to(from) > 2, 30))


func test_he_is_given_no_spot_while_the_bake_is_pending():
	build()
	add_child(far_player())
	var text := """Tree(blackboard: {"spot": Position}, root: Selector(children: [
		Sequence(children: [PickLikeliestSpot(into: "spot"), Idle(name: "Picked")]),
		Idle(name: "Waiting"),
	]))"""
	var npc := add_npc(Vector3(2, 0, 4), Vector3.LEFT, text)
	await frames(2)
	assert_true(runs(npc, "Waiting"))
	await next_bake()


func test_a_load_before_the_bake_warns_of_nothing_and_he_hunts_on():
	var saved := PackedByteArray()
	add_child(far_player())
	for is_loading in [false, true]:
		level.free()
		if not is_loading:
			graph.free()
		level = Node3D.new()
		level.name = "Level"
		graph = RoomGraph.new()
		graph.name = "Graph"
		graph.bake_door_scene = HINGED
		before_each()
		build()
		if not is_loading:
			await next_bake()
		var npc := add_npc(Vector3(2, 0, 4), Vector3.LEFT, "stalker_honest")
		if is_loading:
			assert_eq(BehaviourServer.load_state(level, saved), OK)
			await next_bake()
			await frames(2)
			assert_true(graph.get_doors()[1].locked)
			var from := npc.position
			assert_true(await until(func(): return npc.position.distance_to(from) > 2, 30))
		else:
			graph.get_doors()[1].locked = true
			assert_true(await until(func(): return runs(npc, "OpenDoor"), 60))
			saved = BehaviourServer.save_state(level)
