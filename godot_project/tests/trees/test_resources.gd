extends "res://tests/trees/tree_test.gd"

const CALLER := "res://tests/trees/fixtures/caller.bt.ron"


func setter(value: String) -> String:
	return 'Tree(blackboard: {"n": Int}, root: Set(key: "n", to: "%s"))' % value


func test_a_wrong_file_gives_its_place_and_a_suggestion_once_and_the_game_goes_on():
	var broken: BehaviourTreeResource = load("res://tests/trees/broken/misspelt.bt.ron")
	var found := broken.get_diagnostics()[0]
	assert_eq([found.line, found.column, found.severity], [2, 11, "error"])
	expect_error("misspelt.bt.ron:2:11: error: unknown node `Wiat`; did you mean `Wait`?")
	attach(broken)
	attach(broken)
	spawn("", probe("a"))
	assert_eq(step(), "+a")


func test_utf16_loads_and_saving_leaves_an_unchanged_file_alone():
	var bytes := PackedByteArray([0xff, 0xfe]) + setter("7").to_utf16_buffer()
	FileAccess.open("user://wide.bt.ron", FileAccess.WRITE).store_buffer(bytes)
	var wide: BehaviourTreeResource = load("user://wide.bt.ron")
	assert_eq([wide.get_diagnostics().size(), ResourceSaver.save(wide)], [0, OK])
	assert_eq(FileAccess.get_file_as_bytes("user://wide.bt.ron"), bytes)
	wide.text = "// New.\n" + wide.text
	ResourceSaver.save(wide)
	assert_eq(FileAccess.get_file_as_string("user://wide.bt.ron"), "// New.\n" + setter("7"))


func test_utf16_without_its_mark_is_named_and_left_alone():
	var bytes := setter("7").to_utf16_buffer()
	var file := FileAccess.open("user://unmarked.bt.ron", FileAccess.WRITE)
	file.store_buffer(bytes)
	file.close()
	var unmarked: BehaviourTreeResource = load("user://unmarked.bt.ron")
	assert_true("no byte order mark" in unmarked.get_diagnostics()[0].message)
	ResourceSaver.save(unmarked)
	assert_eq(FileAccess.get_file_as_bytes("user://unmarked.bt.ron"), bytes)


func test_saving_an_unedited_resource_never_undoes_a_newer_file():
	write_file("user://stale.bt.ron", setter("1"))
	var stale: BehaviourTreeResource = load("user://stale.bt.ron")
	write_file("user://stale.bt.ron", setter("2"))
	assert_eq(ResourceSaver.save(stale), OK)
	assert_eq(FileAccess.get_file_as_string("user://stale.bt.ron"), setter("2"))
	for value in ["3", "1"]:
		stale.text = setter(value)
		ResourceSaver.save(stale)
		assert_eq(FileAccess.get_file_as_string("user://stale.bt.ron"), setter(value))


func test_other_ron_files_are_left_alone():
	write_file("user://settings.ron", "(volume: 3)")
	assert_false(ResourceLoader.exists("user://settings.ron"))


func test_subtrees_are_dependencies_and_a_duplicate_finds_them():
	var counter := "res://tests/trees/fixtures/counter.bt.ron"
	var extension := "res://addons/prowl/prowl.gdextension"
	assert_eq(Array(ResourceLoader.get_dependencies(CALLER)), [counter, extension])
	var tree := attach(load(CALLER).duplicate())
	step()
	assert_eq(tree.blackboard.get_value(&"laps"), 2)


func test_a_tree_that_a_keys_default_names_is_a_dependency():
	var keys := '"plan": String("%s"), "log": String("none.bt.ron")' % CALLER
	var text := 'Tree(blackboard: {%s}, root: Subtree(tree: Var("plan")))' % keys
	write_file("user://chooser.bt.ron", text)
	var dependencies := ResourceLoader.get_dependencies("user://chooser.bt.ron")
	assert_eq(Array(dependencies), [CALLER, "res://addons/prowl/prowl.gdextension"])


func test_a_path_in_the_wrong_case_is_named():
	var tree := resource("", 'Subtree(tree: "%s")' % CALLER.replace("fixtures", "Fixtures"))
	var message: String = tree.get_diagnostics()[0].message
	assert_true("wrong case" in message and CALLER in message, message)


func test_loading_and_instancing_on_worker_threads():
	var path := "res://tests/trees/fixtures/npc.tscn"
	ResourceLoader.load_threaded_request(path, "", true, ResourceLoader.CACHE_MODE_IGNORE_DEEP)
	var scene: PackedScene = ResourceLoader.load_threaded_get(path)
	var build := func():
		var npc := scene.instantiate()
		var board := Blackboard.new()
		board.set_value(&"laps", board.get_value(&"laps", 100))
		npc.add_child(board)
		npc.get_node("BehaviourTree").blackboard = board
		scene.instantiate().free()
		return npc
	var thread := Thread.new()
	thread.start(build)
	var built: Node = thread.wait_to_finish()
	add_child(built)
	step()
	assert_eq(built.get_node("BehaviourTree").blackboard.get_value(&"laps"), 105)


func test_a_worker_thread_may_not_touch_a_running_tree():
	var tree := spawn('"n": Int(1)', "Idle")
	var board := tree.blackboard
	expect_error("main thread", 2)
	var meddle := func():
		board.set_value(&"n", 2)
		BehaviourServer.step(1.0)
	var thread := Thread.new()
	thread.start(meddle)
	thread.wait_to_finish()
	assert_eq(board.get_value(&"n"), 1)


func test_saving_a_file_or_its_subtree_updates_running_npcs_and_a_bad_edit_does_not():
	write_file("user://inner.bt.ron", setter("1"))
	write_file("user://outer.bt.ron", 'Tree(root: Subtree(tree: "inner.bt.ron"))')
	var board := attach(load("user://outer.bt.ron")).blackboard
	board.set_value(&"kept", true)
	expect_error("The previous version of the tree keeps running")
	for edit in [["inner", "2", 2], ["inner", "oops", 2], ["inner", "3", 3], ["outer", "4", 4]]:
		write_file("user://%s.bt.ron" % edit[0], setter(edit[1]))
		await frames(35)
		board.erase_value(&"n")
		step()
		assert_eq([board.get_value(&"n"), board.get_value(&"kept")], [edit[2], true])


func test_an_edit_ends_only_the_running_nodes_that_it_removes():
	var tree := spawn("", probe("a"))
	step()
	tree.behaviour.text += "// A note."
	assert_eq(step(), "")
	tree.behaviour.text = resource("", "Selector(children: [Fail, %s])" % probe("b")).text
	assert_eq(step(), "")
	tree.behaviour.text = resource("", "Selector(children: [Fail, Idle])").text
	assert_eq(step(), "b~")


func test_a_uid_names_a_subtree_or_a_script_anywhere():
	var uid := ResourceUID.path_to_uid(CALLER)
	assert_true(uid.begins_with("uid://"))
	for way in ['"%s"' % uid, 'Var("path")']:
		var tree := spawn('"path": String("%s")' % uid, "Subtree(tree: %s)" % way)
		step()
		assert_eq(tree.blackboard.get_value(&"laps"), 2, way)
	var action := probe("a").replace(PROBE, ResourceUID.path_to_uid(PROBE))
	write_file(
		"user://uids.bt.ron",
		'Tree(root: Selector(children: [%s, Subtree(tree: "%s")]))' % [action, uid]
	)
	attach(load("user://uids.bt.ron"))
	assert_eq(step(), "+a")
	var dependencies := ResourceLoader.get_dependencies("user://uids.bt.ron")
	assert_true(CALLER in dependencies and PROBE in dependencies)
	var found: Dictionary = resource("", 'Subtree(tree: "uid://nobody")').get_diagnostics()[0]
	assert_true("no file in the project has that uid" in found.message, found.message)
