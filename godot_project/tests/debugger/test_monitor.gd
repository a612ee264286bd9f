extends "debugger_test.gd"

const Client := preload("res://addons/prowl/ui/debugger/client.gd")


func test_it_shows_the_first_agent_live_with_its_reasons():
	var shown: Control = await open_view()
	var tree := hunter()
	await settle()
	step()
	tree.blackboard.set_value("sees_player", true)
	step()
	await settle()
	var graph: Control = shown.view.tree.graph
	assert_eq(graph.states[index_of(shown, "Strike")], graph.style.running)
	assert_eq(graph.badges[index_of(shown, "Wait 1000 s")].text, "aborted")
	var refusal: String = graph.badges[index_of(shown, "Flee")].tooltip
	assert_true(refusal.begins_with("Blocked: health < 0.2 is false (health is 0.85)."), refusal)
	var switches: String = shown.view.switches.get_parsed_text()
	assert_true(switches.contains("Attack aborted Search: sees_player became true"), switches)


func test_scrubbing_shows_the_blackboard_as_it_was():
	var tree := hunter()
	var shown: Control = await open_view(tree)
	for second in 50:
		tree.blackboard.set_value("health", 1.0 + second)
		step()
	await settle()
	var click := InputEventMouseButton.new()
	click.button_mask = MOUSE_BUTTON_MASK_LEFT
	click.position.x = shown.view.timeline.size.x * 10.5 / 20.0
	shown.view.timeline._gui_input(click)
	assert_eq([shown.client.moment.time, key_of(shown, "health").value], [40.0, "40"])
	assert_false(shown.client.is_present())
	shown.client.follow()
	assert_eq(key_of(shown, "health").value, "50")


func test_the_blackboard_is_edited_by_typing():
	var tree := hunter()
	tree.blackboard.set_value("loose", [1, "[b]"])
	var shown: Control = await open_view(tree)
	assert_eq(key_of(shown, "loose").value, '[1, "[b]"]')
	var typed := {"health": "0.5", "spot": "(1, 2.5, 3)", "target": "Hunter", "loose": "[4]"}
	for key in typed:
		shown.client.edit(key_of(shown, key), typed[key])
	await settle()
	var expected := [0.5, Vector3(1, 2.5, 3), tree.get_parent(), [4]]
	assert_eq(typed.keys().map(func(key): return tree.blackboard.get_value(key)), expected)

	var complaints := []
	shown.client.problem_found.connect(func(message): complaints.append(message))
	for wrong in ["true", "1.2.3", "Object(Node)"]:
		shown.client.edit(key_of(shown, "health"), wrong)
		await settle()
	assert_eq(complaints.size(), 3)
	assert_eq(tree.blackboard.get_value("health"), 0.5)


func test_a_breakpoint_pauses_the_game_and_steps_go_one_at_a_time():
	BehaviourServer.manual = false
	var legs := 'Wait(name: "a", seconds: 0.5), Wait(name: "b", seconds: 0.5), Idle(name: "c")'
	var tree := spawn("", "Sequence(children: [%s])" % legs)
	tree.get_parent().process_mode = PROCESS_MODE_PAUSABLE
	var shown: Control = await open_view(tree)
	var client: Client = shown.client
	var where := func():
		var node: Dictionary = shown.view.tree.nodes[client.moment.step]
		return [node.title, client.moment.phases[client.moment.step], get_tree().paused]
	client.toggle_breakpoint(shown.view.tree.nodes[index_of(shown, "a")].place, Client.ON_EXIT)
	await seconds(2.0)
	assert_eq(where.call(), ["a", Client.Phase.SUCCEEDED, true])
	assert_near(client.reader.get_end_time(), 0.52, 0.03)
	client.step(true)
	assert_eq(where.call(), ["b", Client.Phase.RUNNING, true])
	client.step(true)
	await seconds(2.0)
	assert_eq(where.call(), ["b", Client.Phase.SUCCEEDED, true])
	client.step(false)
	assert_eq(where.call(), ["b", Client.Phase.RUNNING, true])
	client.toggle_pause()
	await settle()
	assert_false(get_tree().paused)
	assert_true(client.is_following)


func test_freeing_the_monitor_lets_the_game_go_on():
	var shown: Control = await open_view(hunter())
	shown.client.toggle_pause()
	await settle()
	assert_true(get_tree().paused)
	shown.get_parent().free()
	await frames(2)
	assert_false(get_tree().paused)


func test_another_agent_is_picked_by_searching():
	hunter("First")
	hunter("Second")
	var shown: Control = await open_view()
	var picker: Button = shown.view.toolbar.picker
	assert_eq(picker.text, "First")
	shown.client.search("sec")
	await settle()
	picker._on_submitted("")
	await settle()
	assert_eq(picker.text, "Second")


func test_a_saved_trace_opens_and_a_damaged_one_changes_nothing():
	var tree := hunter()
	var monitor: BehaviourMonitor = (await open_view(tree)).get_parent()
	step(3)
	assert_eq(monitor.save_trace(FILE), OK)
	tree.get_parent().free()
	var shown: Control = await open_view()
	assert_eq(shown.get_parent().open_trace(FILE), OK)
	var bytes := FileAccess.get_file_as_bytes(FILE)
	FileAccess.open(FILE, FileAccess.WRITE).store_buffer(bytes.slice(0, -3))
	expect_error("it is damaged")
	assert_eq(shown.get_parent().open_trace(FILE), ERR_FILE_CORRUPT)
	expect_error("not a Prowl trace")
	assert_eq(shown.get_parent().open_trace("res://project.godot"), ERR_FILE_UNRECOGNIZED)
	await settle()
	assert_eq([shown.client.moment.agent, shown.client.moment.time], ["Hunter", 3.0])
	assert_true(shown.view.tree.graph.states.has(index_of(shown, "Wait 1000 s")))


func test_the_compact_view_names_the_path_and_has_what_happened_while_hidden():
	var tree := hunter("[b]Hunter")
	var shown: Control = await open_view(tree)
	shown.get_parent().compact = true
	shown.get_parent().hide()
	step()
	tree.blackboard.set_value("sees_player", true)
	step()
	shown.get_parent().show()
	await settle()
	assert_eq(shown.summary.path.get_parsed_text(), "[b]Hunter  Live\nAttack › Strike")
	assert_true(shown.summary.switches.get_parsed_text().contains("Attack aborted Search"))
	assert_eq(shown.size.x, 380.0)
	assert_eq(shown.get_mouse_filter_with_override(), Control.MOUSE_FILTER_IGNORE)


func test_a_monitor_may_leave_with_its_agent_in_the_frame_that_it_came():
	var agent := hunter().get_parent()
	var monitor := BehaviourMonitor.new()
	monitor.agent = agent
	agent.add_child(monitor)
	remove_child(agent)
	await frames(2)
	assert_false(monitor.is_inside_tree())
	agent.free()


func test_the_popups_pick_an_agent_set_a_breakpoint_and_save():
	hunter("First")
	hunter("Second")
	var shown: Control = await open_view()
	var toolbar: Control = shown.view.toolbar
	toolbar.picker._pressed()
	await settle()
	assert_eq(toolbar.picker._count.text, "2 of 2 agents")
	toolbar.picker._list.get_root().get_child(1).select(0)
	toolbar.picker._list.item_activated.emit()
	await settle()
	assert_eq([toolbar.picker.text, toolbar.picker._popup.visible], ["Second", false])

	var pane: Control = shown.view.tree
	var attack := index_of(shown, "Attack")
	var click := InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_RIGHT
	click.pressed = true
	click.position = pane.graph.get_node_rect(attack).get_center()
	pane.graph._gui_input(click)
	pane._menu.id_pressed.emit(pane._menu.get_item_id(1))
	pane._menu.hide()
	assert_eq(shown.client.breakpoints, {pane.nodes[attack].place: Client.ON_EXIT})
	assert_eq(pane.graph.dots.keys(), [attack])

	toolbar.get_node("Save").pressed.emit()
	assert_true(toolbar._dialog.current_file.ends_with(".prowltrace"))
	toolbar._dialog.file_selected.emit(FILE)
	toolbar._dialog.hide()
	toolbar.get_node("Open").pressed.emit()
	toolbar._dialog.file_selected.emit(FILE)
	assert_eq([shown.client.file, shown.client.moment.agent], [FILE.get_file(), "Second"])


func test_the_graph_refits_when_its_panel_grows_unless_the_user_has_zoomed():
	var shown: Control = await open_view(hunter())
	var monitor: Control = shown.get_parent()
	var graph: Control = shown.view.tree.graph
	var roomy_zoom: float = graph.zoom
	monitor.size = Vector2(700, 300)
	step()
	await settle()
	assert_true(graph.zoom < roomy_zoom)
	# As tracking the running node does.
	graph.pan.y += 40
	monitor.size = Vector2(1200, 700)
	await settle()
	assert_eq(graph.zoom, roomy_zoom)
	graph.zoom_by(0.5)
	monitor.size.y = 900
	await settle()
	assert_near(graph.zoom, roomy_zoom / 2, 0.001)


func test_a_title_on_the_timeline_is_whole_or_a_word_or_left_out():
	var shown: Control = await open_view(hunter())
	step()
	await settle()
	var seen := {}
	for width in 200:
		seen[shown.view.timeline.fit_title("Search the cellar", width)] = true
	assert_true(seen.erase("") and seen.erase("Search the cellar"))
	assert_true(seen and seen.keys().all(func(title): return title.begins_with("Search")))
