extends EngineTest
## What version 1 stored must load for ever. When a test fails, mend the code, not the files.

const SavedLevel = preload("saved_level.gd")
const StoredScene = preload("stored_scene.gd")
const FOLDER := SavedLevel.FOLDER
## A saved state starts with a tag of four bytes and a version of two.
const VERSION_AT := 4

var expected := ConfigFile.new()


func before_each():
	expected.load(FOLDER + "expected.cfg")


func new_level() -> SavedLevel:
	var level := SavedLevel.new()
	add_child(level)
	await level.set_up()
	return level


func write(path: String, bytes: PackedByteArray):
	var file := FileAccess.open(path, FileAccess.WRITE)
	file.store_buffer(bytes)
	file.close()


func state_of(type: String) -> PackedByteArray:
	return FileAccess.get_file_as_bytes(FOLDER + type.to_snake_case() + ".state")


## The same bytes as a later Prowl would seal them.
func from_the_future(sealed: PackedByteArray) -> PackedByteArray:
	var bytes := sealed.slice(0, -4)
	bytes.encode_u16(VERSION_AT, 999)
	# A gzip stream ends with the CRC-32 of its content, and its length.
	return bytes + bytes.compress(FileAccess.COMPRESSION_GZIP).slice(-8, -4)


func test_a_tree_with_every_node_compiles():
	var tree: BehaviourTreeResource = load(FOLDER + "every_node.bt.ron")
	assert_eq(tree.get_diagnostics().filter(func(found): return found.severity == "error"), [])
	var newer := BehaviourTreeResource.from_text(tree.text.replace("version: 1", "version: 999"))
	assert_true("update Prowl" in newer.get_diagnostics()[0].message)


func test_a_scene_keeps_every_property():
	assert_true(StoredScene.compare(self, FOLDER + "every_class.tscn") > 180)


func test_each_state_loads_whole():
	for type in SavedLevel.CLASSES:
		var level := await new_level()
		var saved: String = expected.get_value("states", type)
		assert_ne(str(level.observe(type)), saved, type + " starts otherwise")
		assert_eq(level.node_of(type).load_state(state_of(type)), OK, type)
		assert_eq(str(level.observe(type)), saved, type)
		var again: PackedByteArray = level.node_of(type).save_state()
		level.free()
		level = await new_level()
		assert_eq(level.node_of(type).load_state(again), OK, type)
		assert_eq(str(level.observe(type)), saved, type + ", saved again")
		level.free()


func test_a_stalker_loads_with_his_parts_and_his_room_renamed():
	var level := await new_level()
	for type in ["NpcVitals", "SightSensor3D", "HearingSensor3D", "HuntBeliefs", "HuntDirector"]:
		level.node_of(type).name += "Renamed"
	level.rooms[0].name = "Cell"
	level.doors[0].name = "Gate"
	for type in ["RoomGraph", "Stalker3D"]:
		assert_eq(level.node_of(type).load_state(state_of(type)), OK)
		assert_eq(str(level.observe(type)), expected.get_value("states", type))


func test_a_tree_goes_on_as_it_did():
	var level := await new_level()
	level.tree().load_state(state_of("BehaviourTree"))
	await frames(60)
	var now := ["laps", "script_ticks"].map(level.tree().blackboard.get_value)
	assert_eq(now, expected.get_value("tree", "a_second_later"))


func test_each_newer_state_is_refused_by_name():
	var level := await new_level()
	expect_error("format version 999", SavedLevel.CLASSES.size())
	for type in SavedLevel.CLASSES:
		var before := str(level.observe(type))
		assert_eq(level.node_of(type).load_state(from_the_future(state_of(type))), ERR_INVALID_DATA)
		assert_eq(str(level.observe(type)), before)


func test_a_trace_opens():
	var reader := ProwlTraceReader.new()
	assert_eq(reader.open(FOLDER + "agent.prowltrace"), "")
	assert_eq(str(SavedLevel.observe_trace(reader)), expected.get_value("trace", "read"))
	var newer := from_the_future(FileAccess.get_file_as_bytes(FOLDER + "agent.prowltrace"))
	write("user://newer.prowltrace", newer)
	assert_true("version 999" in reader.open("user://newer.prowltrace"))


func test_the_samples_save_loads():
	var game: Game = load("res://game/game.tscn").instantiate()
	game.save_file = SaveFile.new(FOLDER + "sample.save")
	add_child(game)
	assert_eq(await game.restore(game.save_file.read()), OK)
	assert_eq([game.objective(), game.mr_x.position], expected.get_value("sample", "game"))
	var parts: Dictionary = game.save_file.read().parts
	for ghoul in game.get_node("Ghouls").get_children():
		assert_eq(ghoul.transform, parts[game.get_path_to(ghoul)].transform)
		assert_ne(ghoul.get_node("BehaviourTree").get_running_nodes(), PackedStringArray())
	assert_true(game.mr_x.is_hunting() and not game.entrance.cell_door.locked)
	game.queue_free()
	await Silence.wait_for_mixer(get_tree())
	var bytes := FileAccess.get_file_as_bytes(FOLDER + "sample.save")
	bytes.encode_u16(SaveFile.TAG.length(), 999)
	var newer := SaveFile.new("user://newer.save")
	write(newer.path, bytes)
	assert_eq(newer.read(), {})
	assert_true("another version" in newer.problem)


func test_the_samples_settings_load():
	Settings.write("user://usual.cfg")
	var newer := ConfigFile.new()
	newer.load(FOLDER + "settings.cfg")
	newer.set_value(Settings.SECTION, "version", 999)
	newer.save("user://newer.cfg")
	expect_warning("another version")
	Settings.read("user://newer.cfg")
	assert_ne(Settings.volume, 0.25)
	Settings.read(FOLDER + "settings.cfg")
	var sliders := [
		Settings.volume, Settings.music_volume, Settings.sensitivity, Settings.brightness
	]
	assert_eq(sliders, [0.25, 0.5, 2.0, 1.5])
	assert_eq([Settings.quality, Settings.classic_hunt], [Settings.Quality.LOW, true])
	Settings.read("user://usual.cfg")
