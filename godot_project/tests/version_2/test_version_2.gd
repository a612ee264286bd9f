extends EngineTest
## What 0.2.0 stored must load for ever. When a test fails, mend the code, not the files.

const SavedLevel = preload("../version_1/saved_level.gd")
const StoredScene = preload("../version_1/stored_scene.gd")
const Hunt2D = preload("hunt_2d.gd")
const Hunt3D = preload("hunt_3d.gd")
const StealthLevel = preload("stealth_level.gd")
const FOLDER := "res://tests/version_2/stored/"

var stored := ConfigFile.new()


func before_each():
	stored.load(FOLDER + "expected.cfg")


func after_each():
	for level in get_children():
		level.queue_free()
	await Silence.wait_for_mixer(get_tree())


func new_level() -> SavedLevel:
	var level := SavedLevel.new()
	add_child(level)
	await level.set_up()
	return level


## They hold the same moment as version 1's.
func test_each_state_loads_whole():
	var expected := ConfigFile.new()
	expected.load(SavedLevel.FOLDER + "expected.cfg")
	for type in SavedLevel.CLASSES:
		var level := await new_level()
		var bytes := FileAccess.get_file_as_bytes(FOLDER + type.to_snake_case() + ".state")
		assert_eq(level.node_of(type).load_state(bytes), OK, type)
		assert_eq(str(level.observe(type)), expected.get_value("states", type), type)
		level.free()


func test_a_scene_loads_whole():
	var level := await new_level()
	level.body(Vector3(-2, 0, 2)).reparent(level.pack)
	var bytes := FileAccess.get_file_as_bytes(FOLDER + "scene.state")
	assert_eq(BehaviourServer.load_state(level, bytes), OK)
	assert_eq([level.pack.get_members().size(), level.pack.get_child_count()], [2, 3])
	assert_eq(level.tree().behaviour.resource_path.get_file(), "stalker_honest.bt.ron")
	assert_eq([level.tree().active, level.stalker.mover_speed], [false, 2.0])
	assert_true(level.doors[0].locked)


func new_stealth_level() -> StealthLevel:
	var level := StealthLevel.new()
	add_child(level)
	await level.set_up()
	return level


func test_each_state_of_stealth_loads_whole():
	for type in StealthLevel.CLASSES:
		var level := await new_stealth_level()
		var bytes := FileAccess.get_file_as_bytes(FOLDER + type.to_snake_case() + ".state")
		assert_ne(level.observe(type), StealthLevel.CLASSES[type], type)
		assert_eq(level.node_of(type).load_state(bytes), OK, type)
		assert_eq(level.observe(type), StealthLevel.CLASSES[type], type)
		level.free()


func test_a_scene_of_stealth_loads_whole():
	var level := await new_stealth_level()
	var bytes := FileAccess.get_file_as_bytes(FOLDER + "stealth_scene.state")
	assert_eq(BehaviourServer.load_state(level, bytes), OK)
	for type in StealthLevel.CLASSES:
		assert_eq(level.observe(type), StealthLevel.CLASSES[type], type)


func assert_hunts_go_on(script: Script, files: String):
	for tree_name in script.MOMENTS:
		var file: String = files % tree_name
		var level: Node = script.new()
		add_child(level)
		await level.set_up(tree_name)
		assert_ne(str(level.observe()), stored.get_value("hunts", file), file)
		var bytes := FileAccess.get_file_as_bytes(FOLDER + file)
		assert_eq(BehaviourServer.load_state(level, bytes), OK, file)
		assert_eq(str(level.observe()), stored.get_value("hunts", file), file)
		assert_true(await until(level.is_done, 90), file)
		level.free()


func test_the_ready_made_trees_go_on():
	await assert_hunts_go_on(Hunt3D, "%s.state")


func test_a_2d_level_goes_on():
	await assert_hunts_go_on(Hunt2D, "%s_2d.state")


func test_a_state_machine_goes_on():
	var tree := (await new_level()).tree()
	tree.behaviour = load(FOLDER + "machine.bt.ron")
	assert_eq(tree.load_state(FileAccess.get_file_as_bytes(FOLDER + "machine.state")), OK)
	assert_eq(tree.get_value("damage"), 5.0)
	await seconds(1.4)
	assert_true("Hurt" in tree.get_running_nodes())
	await seconds(0.2)
	assert_true("Calm" in tree.get_running_nodes())


func test_a_trace_of_a_state_machine_opens():
	var reader := ProwlTraceReader.new()
	assert_eq(reader.open(FOLDER + "machine.prowltrace"), "")
	assert_eq(str(SavedLevel.observe_trace(reader)), stored.get_value("trace", "read"))


func test_a_tree_with_every_new_node_compiles():
	var tree: BehaviourTreeResource = load(FOLDER + "new_nodes.bt.ron")
	assert_eq(tree.get_diagnostics().filter(func(found): return found.severity == "error"), [])


func test_a_scene_keeps_every_property():
	assert_true(StoredScene.compare(self, FOLDER + "every_class.tscn") > 400)


func test_the_samples_save_loads():
	var game: Game = load("res://game/game.tscn").instantiate()
	game.save_file = SaveFile.new(FOLDER + "sample.save")
	add_child(game)
	assert_eq(await game.restore(game.save_file.read()), OK)
	var running: PackedStringArray = game.mr_x.get_node("BehaviourTree").get_running_nodes()
	assert_eq([game.objective(), game.mr_x.position, running], stored.get_value("sample", "game"))
