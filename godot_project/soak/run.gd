extends SceneTree
## One process of `cargo xtask soak`. Its argument is a JSON object with the seed of a `trial`, or
## that of a `run` with its `minutes`, `trace`, `unmarked`, `scene` and `hunter`. It prints the
## result as JSON.

const Playtest := preload("playtest.gd")
const Trial := preload("trial.gd")


func _initialize() -> void:
	var orders: Dictionary = JSON.parse_string(OS.get_cmdline_user_args()[0])
	await process_frame
	var result := await _run(orders) if orders.has("run") else await _try(orders["trial"])
	print(JSON.stringify(result.merged({"finished": true})))
	quit()


func _run(orders: Dictionary) -> Dictionary:
	var playtest := Playtest.new()
	playtest.traces = orders["trace"]
	playtest.is_unmarked = orders.get("unmarked", false)
	root.add_child(playtest)
	var result := await playtest.play(
		orders["run"], orders["minutes"], orders["scene"], orders["hunter"]
	)
	playtest.free()
	return {"run": result}


func _try(trial_seed: int) -> Dictionary:
	var times := {}
	for hunter: String in Trial.HUNTERS:
		var trial := Trial.new()
		root.add_child(trial)
		times[hunter] = await trial.time_to_find(trial_seed, hunter)
		trial.free()
	return {"trial": times}
