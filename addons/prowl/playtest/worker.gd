extends SceneTree
## The process that plays one task. Its argument is the task's file, and it writes the result over
## that. Each seed gets a process of its own, so that it plays the same when it is played alone.

const ProwlGame := preload("game.gd")
const ProwlJob := preload("job.gd")
const ProwlSceneGame := preload("scene_game.gd")

var _percent := -1


func _initialize() -> void:
	var path := OS.get_cmdline_user_args()[0]
	var task: Dictionary = bytes_to_var(FileAccess.get_file_as_bytes(path))
	await process_frame
	var result := await _perform(task)
	FileAccess.open(path + ProwlJob.RESULT_SUFFIX, FileAccess.WRITE).store_buffer(
		var_to_bytes(result)
	)
	_end()


func _perform(task: Dictionary) -> Dictionary:
	return await _play(ProwlSceneGame.new(), task)


func _play(game: ProwlGame, task: Dictionary) -> Dictionary:
	game.task = task
	game.progressed.connect(_tell_progress)
	game.broke_off.connect(_break_off, CONNECT_ONE_SHOT)
	root.add_child(game)
	var run := await game.play()
	game.free()
	return {"run": run} if run else {}


## It also ends a worker whose playtest has gone, as the pipe is then closed.
func _tell_progress(share: float) -> void:
	if roundi(share * 100.0) != _percent:
		_percent = roundi(share * 100.0)
		printerr(ProwlJob.PROGRESS, _percent)


func _break_off(why: String) -> void:
	push_error(why)
	_end()


func _end() -> void:
	printerr(ProwlJob.FINISHED)
	quit()
