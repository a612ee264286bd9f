extends Node
## Starts the game. With `-- --smoke`, a bot plays it and the exit code says how that went.

const GAME := preload("res://game/game.tscn")

var _game: Game


func _ready() -> void:
	_game = GAME.instantiate()
	add_child(_game)
	if "--smoke" in OS.get_cmdline_user_args() + OS.get_cmdline_args():
		var bot := SmokeBot.new()
		bot.finished.connect(_report)
		_game.add_child(bot)


func _report(problem: String) -> void:
	print("smoke: ok" if problem.is_empty() else "smoke: failed: " + problem)
	_game.queue_free()
	await Silence.wait_for_mixer(get_tree())
	get_tree().quit(0 if problem.is_empty() else 1)
