extends EngineTest
## The base of the tests that run the sample game.

var game: Game


func before_each() -> void:
	_start()
	await frames(30)


func after_each() -> void:
	for action in PlayerBot.ACTIONS:
		Input.action_release(action)
	game.queue_free()
	await Silence.wait_for_mixer(get_tree())


func _start() -> void:
	game = load("res://game/game.tscn").instantiate()
	game.save_file = SaveFile.new("user://test.save")
	add_child(game)


func _reload() -> void:
	var state: Dictionary = bytes_to_var(var_to_bytes(game.capture()))
	game.free()
	_start()
	assert_eq(await game.restore(state), OK)


func _thing(thing_name: String) -> Usable:
	return game.get_node("Things/" + thing_name)
