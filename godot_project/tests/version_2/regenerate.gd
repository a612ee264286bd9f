extends SceneTree
## Writes the files that test_version_2.gd loads. They stand for what users have on their disks, so
## never run this once version 2 is released.
##
## cargo xtask play -- --headless --fixed-fps 60 --script res://tests/version_2/regenerate.gd

const SavedLevel = preload("../version_1/saved_level.gd")
const StealthLevel = preload("stealth_level.gd")
const FOLDER := "res://tests/version_2/stored/"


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
	for _frame in 30:
		await physics_frame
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


func _store(file: String, bytes: PackedByteArray):
	FileAccess.open(FOLDER + file, FileAccess.WRITE).store_buffer(bytes)
