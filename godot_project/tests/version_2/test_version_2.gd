extends EngineTest
## The names of fields are the format. When a test fails, mend the code, not the files.

const SavedLevel = preload("../version_1/saved_level.gd")
const StealthLevel = preload("stealth_level.gd")
const FOLDER := "res://tests/version_2/stored/"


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
