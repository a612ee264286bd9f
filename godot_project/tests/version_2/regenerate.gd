extends SceneTree
## Writes the files that test_version_2.gd loads. They stand for what users have on their disks, so
## never run this once version 2 is released.
##
## cargo xtask play -- --headless --fixed-fps 60 --script res://tests/version_2/regenerate.gd

const SavedLevel = preload("../version_1/saved_level.gd")
const EveryClass = preload("every_class.gd")
const Hunt2D = preload("hunt_2d.gd")
const Hunt3D = preload("hunt_3d.gd")
const StealthLevel = preload("stealth_level.gd")
const FOLDER := "res://tests/version_2/stored/"

var _expected := ConfigFile.new()


func _initialize():
	await physics_frame
	for type in SavedLevel.CLASSES:
		var level := await _new_level()
		var file: String = type.to_snake_case() + ".state"
		level.node_of(type).load_state(FileAccess.get_file_as_bytes(SavedLevel.FOLDER + file))
		_store(file, level.node_of(type).save_state())
		level.free()
	await _store_scene()
	await _store_stealth()
	await _store_hunts(Hunt3D, "%s.state")
	await _store_hunts(Hunt2D, "%s_2d.state")
	await _store_machine()
	await _store_sample()
	EveryClass.store(FOLDER + "every_class.tscn")
	_expected.save(FOLDER + "expected.cfg")
	quit()


func _new_level() -> SavedLevel:
	var level := SavedLevel.new()
	root.add_child(level)
	await level.set_up()
	return level


func _store_scene():
	var level := await _new_level()
	level.body(Vector3(-2, 0, 2)).reparent(level.pack)
	level.pack.count = 3
	level.stalker.hunt_behaviour = load("res://addons/prowl/trees/stalker_honest.bt.ron")
	level.stalker.mover_speed = 2
	level.stalker.confine([level.rooms[0]])
	level.doors[0].locked = true
	await _frames(30)
	NpcVitals.deal_damage(level.pack.get_members()[1], 100)
	level.tree().active = false
	_store("scene.state", BehaviourServer.save_state(level))
	level.free()


func _store_stealth():
	var level := StealthLevel.new()
	root.add_child(level)
	await level.set_up()
	await level.play()
	for type in StealthLevel.CLASSES:
		_store(type.to_snake_case() + ".state", level.node_of(type).save_state())
	_store("stealth_scene.state", BehaviourServer.save_state(level))
	level.free()


func _store_hunts(script: Script, files: String):
	for tree_name in script.MOMENTS:
		var level: Node = script.new()
		root.add_child(level)
		await level.set_up(tree_name)
		if level is Hunt2D:
			level.play()
		while script.MOMENTS[tree_name] not in " ".join(level.tree().get_running_nodes()):
			await physics_frame
		await _frames(2)
		_store(files % tree_name, BehaviourServer.save_state(level))
		_expected.set_value("hunts", files % tree_name, str(level.observe()))
		level.free()


func _store_machine():
	var level := await _new_level()
	level.tree().behaviour = load(FOLDER + "machine.bt.ron")
	var recorder := BehaviourRecorder.new()
	recorder.watch(level.stalker)
	await _frames(30)
	level.tree().send_event("hit", 5)
	await _frames(30)
	_store("machine.state", level.tree().save_state())
	await _frames(120)
	recorder.save_trace(FOLDER + "machine.prowltrace")
	var reader := ProwlTraceReader.new()
	reader.open(FOLDER + "machine.prowltrace")
	_expected.set_value("trace", "read", str(SavedLevel.observe_trace(reader)))
	level.free()


func _store_sample():
	var game: Game = load("res://game/game.tscn").instantiate()
	game.save_file = SaveFile.new(FOLDER + "sample.save")
	root.add_child(game)
	await _frames(30)
	game.get_node("Things/StudyKey").use(game.player)
	game.entrance.let_loose()
	await _frames(300)
	game.save_file.write(game.capture())
	var running: PackedStringArray = game.mr_x.get_node("BehaviourTree").get_running_nodes()
	_expected.set_value("sample", "game", [game.objective(), game.mr_x.position, running])
	game.free()
	await Silence.wait_for_mixer(self)


func _frames(count: int):
	for _frame in count:
		await physics_frame


func _store(file: String, bytes: PackedByteArray):
	FileAccess.open(FOLDER + file, FileAccess.WRITE).store_buffer(bytes)
