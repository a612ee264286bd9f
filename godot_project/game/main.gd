class_name Main
extends Node
## Shows one screen at a time: the title or the game.

const TITLE := "res://game/ui/title.tscn"
const GAME := "res://game/game.tscn"
const SPECTATOR := "res://game/spectator/spectator.tscn"

var save_file := SaveFile.new("user://harrow_house.save")

var _screen: Node


func _ready() -> void:
	get_tree().auto_accept_quit = false
	var arguments := OS.get_cmdline_user_args() + OS.get_cmdline_args()
	var playtest := Playtest.named_in(arguments)
	if playtest:
		add_child(playtest)
		return
	Settings.read()
	Settings.apply(get_viewport())
	if "--spectate" in arguments:
		spectate()
	else:
		show_title()


## The title shows no hints, but the screen after it must know what chose it.
func _input(event: InputEvent) -> void:
	ControlHints.note_device(event)


func _notification(what: int) -> void:
	if what == NOTIFICATION_WM_CLOSE_REQUEST:
		quit()


func show_title(notice := "") -> void:
	var title: Title = load(TITLE).instantiate()
	title.can_continue = save_file.exists()
	title.notice = notice
	title.new_game_chosen.connect(new_game, CONNECT_DEFERRED)
	title.continue_chosen.connect(continue_game, CONNECT_DEFERRED)
	title.spectate_chosen.connect(spectate, CONNECT_DEFERRED)
	title.scene_chosen.connect(_change_scene, CONNECT_DEFERRED)
	title.quit_chosen.connect(quit, CONNECT_DEFERRED)
	_show(title)


func new_game() -> Game:
	var game: Game = load(GAME).instantiate()
	game.save_file = save_file
	_show(game)
	game.menu.restart_chosen.connect(new_game, CONNECT_DEFERRED)
	game.menu.retry_chosen.connect(try_again, CONNECT_DEFERRED)
	game.menu.load_chosen.connect(continue_game, CONNECT_DEFERRED)
	game.menu.title_chosen.connect(show_title, CONNECT_DEFERRED)
	return game


## Returns null, and explains why on the title screen, if the save cannot be used.
func continue_game() -> Game:
	var state := save_file.read()
	if state.is_empty():
		show_title(save_file.problem)
		return null
	var game := new_game()
	if await game.restore(state) != OK:
		show_title("The saved game does not fit this version of the house.")
		return null
	game.hud.say("You close the ledger.")
	return game


## Goes back to the checkpoint of the game that is on show, with the player's wounds healed.
func try_again() -> Game:
	var state := (_screen as Game).checkpoint.state
	var game := new_game()
	await game.restore(state)
	game.player.health = Player.MAX_HEALTH
	game.hud.say("You steady yourself.")
	return game


func spectate() -> void:
	var game := new_game()
	game.menu.restart_chosen.disconnect(new_game)
	game.menu.restart_chosen.connect(spectate, CONNECT_DEFERRED)
	game.checkpoint.process_mode = PROCESS_MODE_DISABLED
	game.add_child(load(SPECTATOR).instantiate())


func quit(exit_code := 0) -> void:
	_show(Node.new())
	await Silence.wait_for_mixer(get_tree())
	get_tree().quit(exit_code)


## The horde and the examples come back to the main scene by themselves.
func _change_scene(scene_path: String) -> void:
	get_tree().auto_accept_quit = true
	get_tree().change_scene_to_file(scene_path)


func _show(screen: Node) -> void:
	if _screen:
		remove_child(_screen)
		_screen.queue_free()
	get_tree().paused = false
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	_screen = screen
	add_child(screen)
