extends "res://addons/prowl/playtest/run.gd"
## What `cargo xtask soak` runs: the playtest's command line, with generated levels and trials.

const SoakResults := preload("results.gd")

var _worker := (get_script() as Script).resource_path.get_base_dir().path_join("worker.gd")


func _defaults() -> Dictionary:
	return super().merged({"trials": 0, "unmarked": false, "2d": false, "project": ""})


func _check_options() -> String:
	return _check_values()


func _tasks() -> Array[Dictionary]:
	var tasks := super()
	for task in tasks:
		# The sample's settings answer these tags. Another project keeps its engine and threads.
		task["features"] = "one_worker,godot_physics" if task["seed"] % 10 >= 5 else "one_worker"
		if not task["scene"]:
			task.merge({"worker": _worker, "judges_exit": true}, true)
	for index: int in _options["trials"]:
		var task := {"worker": _worker, "judges_exit": true, "features": "one_worker"}
		task["trial"] = _options["first-seed"] + index
		task["source"] = "trial %d" % task["trial"]
		tasks.append(task)
	return tasks


func _new_results() -> ProwlResults:
	return SoakResults.new()


func _command() -> String:
	var command := "cargo xtask soak"
	for option: String in ["project", "scene", "hunter"]:
		if _options[option]:
			command += " --%s %s" % [option, ProwlReport.quoted(_options[option])]
	for flag: String in ["unmarked", "2d"]:
		command += " --" + flag if _options[flag] else ""
	return command + " --minutes %s --trials 0 --seeds 1 --first-seed" % _options["minutes"]
