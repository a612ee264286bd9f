class_name Game
extends Node3D
## The rules: find the keys, restore the power, draw the bolts, get out. How the enemies behave
## is not here, but in their tree files.

signal saved
signal objective_changed
signal ended(won: bool)

const HONEST_HUNT := preload("res://addons/prowl/trees/stalker_honest.bt.ron")
const CLASSIC_HUNT := preload("res://addons/prowl/trees/stalker.bt.ron")
const INSPECTION := preload("res://game/mr_x/inspect.bt.ron")
const WATCH := preload("res://game/mr_x/watch.bt.ron")
const OPENING := "The door bolts itself behind you. Its bolts will not move without power."
## Metres beyond the front door at which the player is free.
const ESCAPE_DISTANCE := 3.0
## Seconds in which he forgets one bottle, so that a player who wastes them is not kept waiting.
const TRICK_RECOVERY := 60.0

var save_file: SaveFile

var _seconds_played := 0.0
var _objective := ""
var _is_classic := false

@onready var rooms: RoomGraph = $HarrowHouse/RoomGraph
@onready var front_door: Door = $HarrowHouse/Doors/FrontDoor
@onready var player: Player = $Player
@onready var mr_x: Stalker3D = $MrX
@onready var entrance: Entrance = $Entrance
@onready var generator: Generator = $Things/Generator
@onready var lock_in: LockIn = $LockIn
@onready var checkpoint: Checkpoint = $Checkpoint
@onready var way_out: WayOut = $WayOut
@onready var hud: Hud = $Hud
@onready var menu: GameMenu = $GameMenu
@onready var _tree: BehaviourTree = $MrX/BehaviourTree


func _ready() -> void:
	var study_door: Door = $HarrowHouse/Doors/StudyDoor
	study_door.key_group = Inventory.KEY_GROUPS[Inventory.Item.STUDY_KEY]
	study_door.locked = true
	_tree.random_seed = randi()
	_tree.signal_sent.connect(_on_his_signal)
	$MrX/Clues.recovery_time = TRICK_RECOVERY
	for thing: Usable in $Things.get_children():
		thing.remarked.connect(hud.say)
	menu.save_file = save_file
	_is_classic = Settings.classic_hunt
	_choose_hunt()
	_apply_settings()
	_connect_his_sounds()
	hud.say(OPENING)
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED


func _physics_process(delta: float) -> void:
	_seconds_played += delta
	if _objective != objective():
		_objective = objective()
		hud.show_objective(_objective)
		objective_changed.emit()
	var is_outside := rooms.get_room_at(player.global_position) == null
	if is_outside and front_door.to_local(player.global_position).z > ESCAPE_DISTANCE:
		_end(true)


func objective() -> String:
	return Objectives.next_in(self)


## Prowl saves the doors and the enemies. The game's own nodes are in the group "saved".
func capture() -> Dictionary:
	var parts := {}
	for node in _saved_nodes():
		parts[get_path_to(node)] = node.call(&"save_state")
	return {
		"seconds": _seconds_played,
		"classic_hunt": _is_classic,
		"parts": parts,
		"prowl": BehaviourServer.save_state(self),
	}


## Await this on a fresh game, and discard the game if it fails.
func restore(state: Dictionary) -> Error:
	await _wait_for_house()
	_seconds_played = state.seconds
	for node in _saved_nodes():
		var part: Variant = state.parts.get(get_path_to(node))
		if part != null and node.call(&"load_state", part) != OK:
			return ERR_INVALID_DATA
	_is_classic = state.classic_hunt
	_choose_hunt()
	var error := (
		BehaviourServer.load_state(self, state.prowl)
		if "prowl" in state
		else _restore_version_1(state.parts)
	)
	for ghoul in $Ghouls.get_children():
		ghoul.get_node("DeathSound").stop()
	checkpoint.state = state
	return error


## Version 1 held a state for each of Prowl's nodes.
func _restore_version_1(parts: Dictionary) -> Error:
	if not parts.has_all([^"HarrowHouse/RoomGraph", ^"MrX"]):
		return ERR_INVALID_DATA
	var errors: Array[Error] = [rooms.load_state(parts[^"HarrowHouse/RoomGraph"])]
	errors.append(mr_x.load_state(parts[^"MrX"]))
	for ghoul: Ghoul in $Ghouls.get_children():
		var saved: Dictionary = parts.get(get_path_to(ghoul), {})
		for key: Variant in saved:
			if key is NodePath:
				errors.append(ghoul.get_node(key).call(&"load_state", saved[key]))
			else:
				ghoul.set(key, saved[key])
	return OK if errors.count(OK) == errors.size() else ERR_INVALID_DATA


## CSG floors and the navmesh take a few frames to appear, and Mr. X needs both to carry on.
func _wait_for_house() -> void:
	hide()
	var map := get_world_3d().navigation_map
	var region: RID = $HarrowHouse/Navigation.get_rid()
	await get_tree().process_frame
	while (
		NavigationServer3D.map_get_iteration_id(map) == 0
		or NavigationServer3D.map_get_closest_point_owner(map, player.position) != region
	):
		await get_tree().process_frame
	# Prowl looks at the map once in each physics frame.
	await get_tree().physics_frame
	show()


func _saved_nodes() -> Array[Node]:
	return get_tree().get_nodes_in_group(&"saved").filter(is_ancestor_of)


## Gives him the tree for this part of the game, and tells him where, but never where the player is.
func _choose_hunt() -> void:
	var hunt := CLASSIC_HUNT if _is_classic else HONEST_HUNT
	var keys := {}
	var winch := way_out.guarded_winch()
	if lock_in.is_active:
		hunt = INSPECTION
		keys = {"route": lock_in.route, "sealed_door": lock_in.door, "doorstep": lock_in.doorstep}
	elif winch:
		hunt = WATCH
		keys = {"winch": winch, "route": winch.route, "is_deafened": winch.is_deafening}
		keys["light_switch"] = winch.light_switch.place if winch.light_switch else null
	if _tree.behaviour != hunt:
		_tree.behaviour = hunt
		for key: StringName in keys:
			_tree.blackboard.set_value(key, keys[key])


func _connect_his_sounds() -> void:
	$MrX/Figure/Animator.footstep.connect($MrX/StepSound.play_muffled)
	$MrX/Vitals.blow_started.connect($MrX/WindUpSound.play_muffled.unbind(1))
	$MrX/Vitals.stunned.connect($MrX/StunSound.play_muffled)


func _apply_settings() -> void:
	player.head.sensitivity = Settings.sensitivity
	$HarrowHouse/Night.environment.tonemap_exposure = Settings.brightness


func _end(won: bool) -> void:
	set_physics_process(false)
	hud.hide()
	menu.show_ending(won, _seconds_played, not won and not checkpoint.state.is_empty())
	ended.emit(won)


func _on_settings_changed() -> void:
	_apply_settings()
	_is_classic = Settings.classic_hunt
	_choose_hunt()


func _on_player_died() -> void:
	_end(false)


func _on_player_hurt() -> void:
	for winch in way_out.winches:
		winch.slip()


func _on_his_signal(signal_name: StringName, _value: Variant) -> void:
	if signal_name == &"found_nobody":
		lock_in.end()


func _on_ledger_signed() -> void:
	if save_file.write(capture()) == OK:
		hud.say("Saved.")
		saved.emit()
	else:
		hud.say(save_file.problem)
