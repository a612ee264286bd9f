extends Node
## Runs a user's level as the current scene, waits until it can be walked, and puts the bot in its
## player's place. The player stays in the scene, switched off, as other scripts will refer to it.

## The game has done something after which it cannot be played.
signal broke_off(why: String)

const ProwlBot := preload("bot.gd")
const LEAST_FRAMES := 5
## Game seconds that a level may take to build itself and to ask for a bake.
const LONGEST_START := 20.0
## The parts of a player that the bot takes over.
const PLAYERS_PARTS: Array[String] = ["NpcFaction", "LightMeter3D"]

## Null in a level that has none.
var graph: RoomGraph
var world: World3D
var hunters: Array[CharacterBody3D] = []
var players_place := Vector3.INF

var _level: Node
var _bot: ProwlBot
var _has_begun := false
## Those that the hunters look for.
var _groups: Array[StringName] = [&"player"]
## How each hunter was processed before he was made to wait.
var _modes: Dictionary[Node, ProcessMode] = {}
var _watched: Array = []


static func part_of(body: Node, type: String) -> Node:
	return body.find_children("*", type, true, false).pop_front()


func _init() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	process_physics_priority = -1000


func _physics_process(_delta: float) -> void:
	if not _has_begun:
		return
	# Nobody is there to close a menu.
	get_tree().paused = false
	_bench_players()
	if not is_instance_valid(_level) or not _level.is_inside_tree():
		broke_off.emit("The game left the level. Playtest the level's own scene.")
	elif not _watched.all(is_instance_valid):
		broke_off.emit("The game freed a hunter.")


## Gives the reason why it cannot be played, if there is one.
func open(level: Node) -> String:
	_level = level
	get_tree().node_added.connect(_on_node_added)
	get_tree().root.child_entered_tree.connect(get_tree().set_current_scene, CONNECT_ONE_SHOT)
	get_tree().root.add_child(level)
	for frame in roundi(LONGEST_START * Engine.physics_ticks_per_second):
		_hold_everyone()
		await _wait_for_bakes()
		await get_tree().physics_frame
		if not is_instance_valid(_level) or not _level.is_inside_tree():
			return "The game left the scene at once. Playtest the level's own scene."
		if frame >= LEAST_FRAMES and _find_navmesh():
			for _frame in LEAST_FRAMES:
				await get_tree().physics_frame
			_hold_everyone()
			return ""
	if _level is Node2D:
		return "Only 3D levels can be playtested."
	if graph:
		return "The level has no navmesh. Select its RoomGraph, and press Bake rooms."
	return "The level has no navmesh. Add a RoomGraph to it, which makes one."


## Lets the hunters go. None can be killed, as the bot shoots at them, and none sleeps far from it.
func begin(bot: ProwlBot, bodies: Array) -> void:
	_bot = bot
	_has_begun = true
	_watched = bodies
	for hunter: Node in bodies:
		_note_groups_of(hunter)
		hunter.process_mode = _modes.get(hunter, hunter.process_mode)
		for vitals: NpcVitals in hunter.find_children("*", "NpcVitals", true, false):
			vitals.max_health = 0.0
		(part_of(hunter, "BehaviourTree") as BehaviourTree).sleep_distance = 0.0
		if hunter is Stalker3D and not (hunter as Stalker3D).is_hunting():
			(hunter as Stalker3D).release()
	for group in _groups:
		bot.add_to_group(group)
	_bench_players()


func _on_node_added(node: Node) -> void:
	if node is NavigationRegion3D:
		var region := node as NavigationRegion3D
		NavigationServer3D.region_set_use_async_iterations(region.get_rid(), false)
	elif node is RoomGraph and not is_instance_valid(graph):
		graph = node


func _hold_everyone() -> void:
	hunters.assign(hunters.filter(is_instance_valid))
	for body: CharacterBody3D in _all("CharacterBody3D"):
		var hunts := body is Stalker3D or part_of(body, "HuntBeliefs") != null
		if hunts and body not in hunters and part_of(body, "BehaviourTree"):
			hunters.append(body)
			_note_groups_of(body)
			_modes[body] = body.process_mode
			body.process_mode = PROCESS_MODE_DISABLED
	for player in _players():
		player.process_mode = PROCESS_MODE_DISABLED
		if player is Node3D:
			players_place = (player as Node3D).global_position


func _note_groups_of(hunter: Node) -> void:
	for sight: SightSensor3D in hunter.find_children("*", "SightSensor3D", true, false):
		if sight.target_group and sight.target_group not in _groups:
			_groups.append(sight.target_group)


## The level must not move on for as long as another thread happens to take.
func _wait_for_bakes() -> void:
	var is_baking := func(node: Node) -> bool: return node.call(&"is_baking")
	while (_all("RoomGraph") + _all("NavigationRegion3D")).any(is_baking):
		get_tree().paused = true
		OS.delay_msec(20)
		await get_tree().process_frame
	get_tree().paused = false


func _find_navmesh() -> bool:
	for region: NavigationRegion3D in _all("NavigationRegion3D"):
		var mesh := region.navigation_mesh
		if region.enabled and mesh and mesh.get_polygon_count() > 0:
			world = region.get_world_3d()
			NavigationServer3D.map_set_use_async_iterations(world.navigation_map, false)
			return true
	return false


func _bench_players() -> void:
	for player in _players():
		player.process_mode = PROCESS_MODE_DISABLED
		for group in _groups:
			if player.is_in_group(group):
				player.remove_from_group(group)
		if not _bot.stands_in_for:
			_bot.stands_in_for = player
			for part in player.get_children():
				if part.get_class() in PLAYERS_PARTS:
					part.reparent(_bot, false)


func _players() -> Array[Node]:
	var players: Array[Node] = []
	for group in _groups:
		for member in get_tree().get_nodes_in_group(group):
			if member is not ProwlBot and member not in players and not _modes.has(member):
				players.append(member)
	return players


func _all(type: String) -> Array[Node]:
	return get_tree().root.find_children("*", type, true, false)
