extends "res://addons/prowl/playtest/worker.gd"
## One process of the soak: a seed, or a trial.

const SoakGame := preload("game.gd")
const TileGame := preload("tiles/game.gd")
const Trial := preload("trial.gd")


func _perform(task: Dictionary) -> Dictionary:
	if not task.has("trial"):
		return await _play(TileGame.new() if task["2d"] else SoakGame.new(), task)
	var times := {}
	for hunter: String in Trial.HUNTERS:
		var trial := Trial.new()
		root.add_child(trial)
		times[hunter] = await trial.time_to_find(task["trial"], hunter)
		trial.free()
	print("%s: %s" % [task["source"], JSON.stringify(times)])
	return {"trial": times}
