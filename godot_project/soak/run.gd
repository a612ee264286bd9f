extends SceneTree
## One worker of `cargo xtask soak`. Its argument is a JSON object with the seeds of its `runs` and
## `trials`, `minutes`, and perhaps a `scene` and a `hunter`. It prints a line of JSON for each.

const Playtest := preload("playtest.gd")
const Trial := preload("trial.gd")


func _initialize() -> void:
	var orders: Dictionary = JSON.parse_string(OS.get_cmdline_user_args()[0])
	await process_frame
	for run_seed: int in orders["runs"]:
		print(JSON.stringify({"starting": "run", "seed": run_seed}))
		var playtest := Playtest.new()
		root.add_child(playtest)
		var result := await playtest.play(
			run_seed, orders["minutes"], orders["scene"], orders["hunter"]
		)
		print(JSON.stringify({"run": result}))
		playtest.free()
	for trial_seed: int in orders["trials"]:
		print(JSON.stringify({"starting": "trial", "seed": trial_seed}))
		var times := {}
		for hunter: String in Trial.HUNTERS:
			var trial := Trial.new()
			root.add_child(trial)
			times[hunter] = await trial.time_to_find(trial_seed, hunter)
			trial.free()
		print(JSON.stringify({"trial": times}))
	print(JSON.stringify({"finished": true}))
	quit()
