extends SceneTree
## Writes the files that test_hunts.gd loads. It must be run by version 1, and so never again.
##
## cargo xtask play -- --headless --fixed-fps 60 --script res://tests/version_1/regenerate_hunts.gd

const SavedHunt = preload("saved_hunt.gd")

var _expected := ConfigFile.new()


func _initialize():
	seed(1)
	await physics_frame
	DirAccess.make_dir_absolute(SavedHunt.FOLDER)
	for tree_name in SavedHunt.READY_MADE + SavedHunt.OWN:
		for moment in SavedHunt.MOMENTS:
			await _store_stalker(tree_name, moment)
	await _store_crowd()
	_expected.save(SavedHunt.FOLDER + "expected.cfg")
	quit()


func _frames_until(condition: Callable) -> int:
	for frame in 3600:
		if condition.call():
			return frame
		await physics_frame
	push_error("It never happened.")
	return -1


func _new_level(tree_name: String) -> SavedHunt:
	var level := SavedHunt.new()
	root.add_child(level)
	await level.set_up(tree_name)
	return level


func _store_stalker(tree_name: String, moment: String):
	var level := await _new_level(tree_name)
	var tree := level.tree()
	level.place_player(moment)
	if moment == "door":
		HearingSensor3D.make_noise(level.player, 40)
	await _frames_until(func(): return SavedHunt.MOMENTS[moment] in tree.get_running_nodes())
	for _frame in 12:
		await physics_frame
	var path := SavedHunt.file_of(tree_name, moment)
	FileAccess.open(path, FileAccess.WRITE).store_buffer(level.stalker.save_state())
	_expected.set_value(path.get_file(), "running", tree.get_running_nodes())
	if moment == "swing":
		var frames := await _frames_until(func(): return level.player.damage_taken > 0)
		_expected.set_value(path.get_file(), "frames_to_blow", frames)
	level.free()


func _store_crowd():
	var level := await _new_level("stalker")
	level.stalker.free()
	level.place_player("swing")
	level.crowd.count = 6
	await _frames_until(func(): return level.player.damage_taken > 0)
	var file := FileAccess.open(SavedHunt.FOLDER + "horde.state", FileAccess.WRITE)
	file.store_buffer(level.crowd.save_state())
	_expected.set_value("horde.state", "running", level.crowds_nodes())
	_expected.set_value("horde.state", "positions", level.crowd.get_positions())
	level.free()
