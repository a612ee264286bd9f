class_name Playtest
extends Node
## Has a bot play the real game, prints "NAME: ok" or what went wrong, and quits with 0 or 1.
## Run the game with `-- --smoke` or `-- --playtest=escape`, `rush`, `caught` or `resume`. Add
## `--classic` for the classic hunt, `--seed=N` for another roll of the dice, `--from=FILE` to
## start from a save, and `--without=lockers,dark,bottles` to deny the bot any of those.

## Game seconds.
const TIME_LIMIT := 1800.0
const LIVES := 6

var _test := ""
var _seed := 1
var _save_path := ""
var _without: PackedStringArray = []
var _seconds := 0.0
var _game: Game
var _blows_landed := 0
var _sightings := 0
var _crossings := 0

@onready var _main: Main = get_parent()


## Returns null unless the arguments ask for a playtest.
static func named_in(arguments: PackedStringArray) -> Playtest:
	var options := {}
	for argument in arguments:
		options[argument.get_slice("=", 0)] = argument.get_slice("=", 1)
	if "--smoke" not in options and "--playtest" not in options:
		return null
	var playtest := Playtest.new()
	playtest._test = options.get("--playtest", "smoke")
	playtest._seed = int(options.get("--seed", "1"))
	playtest._save_path = options.get("--from", "")
	playtest._without = str(options.get("--without", "")).split(",", false)
	Settings.classic_hunt = "--classic" in options
	return playtest


func _ready() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	_make_repeatable()
	_main.save_file = SaveFile.new("user://playtest_%d.save" % OS.get_process_id())
	var tests := {
		"smoke": _smoke, "escape": _escape, "rush": _rush, "caught": _caught, "resume": _resume
	}
	if _test not in tests:
		_finish("there is no such playtest: try " + ", ".join(tests.keys()))
		return
	if _save_path:
		var own := _main.save_file
		_main.save_file = SaveFile.new(_save_path)
		var loaded := await _main.continue_game()
		_main.save_file = own
		if not _watch(loaded):
			_finish("the save did not load")
			return
		loaded.save_file = own
	else:
		_watch(_main.new_game())
	_finish(await tests[_test].call())


func _physics_process(delta: float) -> void:
	_seconds += delta
	if _seconds > TIME_LIMIT:
		var player_at := _game.player.global_position
		_finish("out of time, at %s, with this to do: %s" % [player_at, _game.objective()])


# Each test returns what went wrong, or "".


func _smoke() -> String:
	_game.entrance.let_loose()
	_game.add_child(BaitBot.new())
	while _crossings == 0 or _sightings == 0 or _blows_landed == 0:
		await get_tree().physics_frame
		if _game.player.health <= 0.0:
			return "the player died before Mr. X had crossed a door, seen him and struck"
	return ""


func _escape() -> String:
	return await _play_until(func() -> bool: return false)


func _rush() -> String:
	_game.add_child(RushBot.new())
	return "the bot got out without hiding" if await _game.ended else ""


func _caught() -> String:
	_game.add_child(DoomedBot.new())
	if await _game.ended:
		return "the bot escaped"
	return "" if _blows_landed > 0 else "something other than Mr. X killed the bot"


func _resume() -> String:
	var bot := RushBot.new()
	bot.wants_to_save = true
	_game.add_child(bot)
	await _game.saved
	var before := _observe()
	if before.running.is_empty() or _sightings == 0:
		return "Mr. X was not hunting when the game was saved"
	await get_tree().process_frame
	if not _watch(await _main.continue_game()):
		return "the save did not load"
	if _observe() != before:
		return "the game was\n%s\nand came back as\n%s" % [before, _observe()]
	# Wait in the safe room, to see him take up the hunt by himself.
	while _crossings < 2:
		await get_tree().physics_frame
	return await _play_until(func() -> bool: return _game.generator.is_done())


## Plays to win, or until [param is_far_enough] holds. After a death it tries again.
func _play_until(is_far_enough: Callable) -> String:
	for life in LIVES:
		if life > 0:
			await get_tree().process_frame
			_watch(await _main.try_again())
		var bot := EscapeBot.new()
		bot.does_without = _without
		_game.add_child(bot)
		while not _game.menu.has_ended:
			await get_tree().physics_frame
			if is_far_enough.call():
				return ""
		if _game.player.health > 0.0:
			return ""
		_log("The bot died.")
	return "the bot died %d times, with this to do: %s" % [LIVES, _game.objective()]


## What a save must bring back, read without the help of save_state().
func _observe() -> Dictionary:
	var bodies: Array[Node] = [_game.player, _game.mr_x]
	bodies.append_array(_game.get_node("Ghouls").get_children())
	return {
		"places": bodies.map(func(body: Node3D) -> Vector3: return body.position.snappedf(0.01)),
		"running": _game.get_node("MrX/BehaviourTree").get_running_nodes(),
		"beliefs": _game.get_node("MrX/Beliefs").get_room_beliefs().values(),
		"doors":
		_game.rooms.get_doors().map(
			func(door: Door) -> Array: return [door.locked, door.is_open()]
		),
		"things":
		_game.get_node("Things").get_children().map(
			func(thing: Usable) -> bool: return thing.visible
		),
		"player": [_game.player.health, _game.player.pistol.rounds, _game.objective()],
	}


func _watch(game: Game) -> bool:
	if game == null:
		return false
	_game = game
	_crossings = 0
	game.objective_changed.connect(func() -> void: _log(game.objective().replace("\n", ". ")))
	for door: Door in game.rooms.get_doors():
		door.crossed.connect(func(by: Node) -> void: _crossings += int(by == game.mr_x))
	game.get_node("MrX/Sight").target_seen.connect(func(_target: Node) -> void: _sightings += 1)
	game.get_node("MrX/Vitals").blow_landed.connect(
		func(_target: Node, _damage: float) -> void: _blows_landed += 1
	)
	return true


func _log(text: String) -> void:
	print("%2d:%02d %s" % [floori(_seconds / 60.0), fmod(_seconds, 60.0), text])


## Navigation normally updates on other threads, which finish on a different frame each run.
func _make_repeatable() -> void:
	seed(_seed)
	ProjectSettings.set_setting("navigation/world/region_use_async_iterations", false)
	NavigationServer3D.map_set_use_async_iterations(get_viewport().world_3d.navigation_map, false)


func _finish(problem: String) -> void:
	set_physics_process(false)
	var tally := [_seconds, _crossings, _sightings, _blows_landed]
	print("After %.1f s: doors crossed %d, sightings %d, blows landed %d" % tally)
	print("%s: %s" % [_test, "failed: " + problem if problem else "ok"])
	DirAccess.remove_absolute(_main.save_file.path)
	_main.quit.call_deferred(1 if problem else 0)
