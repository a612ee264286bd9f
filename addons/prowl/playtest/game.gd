extends "arena.gd"
## One seed: a level, hunters, a bot and an observer for each hunter.

## With the share of the seed that has been played.
signal progressed(share: float)
## It cannot go on, and [method play] will not return.
@warning_ignore("unused_signal")
signal broke_off(why: String)

const ProwlBot := preload("bot.gd")
const ProwlHull := preload("hull.gd")
const ProwlObserver := preload("observer.gd")
const ProwlRollCall := preload("roll_call.gd")
const ProwlSpace := preload("space.gd")
const ProwlSurvey := preload("survey.gd")
## Metres between any two at the start.
const ELBOW_ROOM := 1.5
const MOST_STARTING_PLACES := 32
## The share of a seed's time that passes before the bot stops playing, as a rule.
const PLAYING_SHARE := 0.6

## Its [code]seed[/code], and the command line's options.
var task: Dictionary

var _survey: ProwlSurvey
var _hunters: Array[ProwlHull] = []
var _observers: Array[ProwlObserver] = []
var _bot: ProwlBot
var _loose: Array = []
## Where the level had its player, if it had one.
var _players_place := Vector3.INF


## Gives nothing if the level cannot be played.
func play() -> Dictionary:
	var run_seed: int = task["seed"]
	var seconds := ceili(task["minutes"] * 60.0)
	start_from(run_seed)
	var title := await _open_level()
	if not title:
		return {}
	_survey = _new_survey()
	await frames(3)
	_survey.find_places(_hunters[0].get_feet() if _hunters else _players_place)
	var starts := _starting_places()
	if starts.size() < (1 if _hunters else 2):
		push_error("%s has no room to walk. Is there solid floor under its navmesh?" % title)
		return {}
	for _hunter in 0 if _hunters else mini(_count_hunters(), starts.size() - 1):
		_add_hunter(starts.pop_back())
	_add_bot(run_seed, starts.pop_back())
	_add_observers()
	_begin()
	var result := {
		"seed": run_seed,
		"level": title,
		"physics": _physics_engine(),
		"bot": ProwlBot.Style.keys()[_bot.style].to_lower(),
		"trees": _observers.map(_tree_name),
		"minutes": seconds / 60.0,
	}
	if task["trace"]:
		print("trace: ", result)
		create_tween().set_loops().tween_callback(_trace_everyone).set_delay(0.5)
	result["bot_path"] = await _play_for(seconds)
	result["blows"] = _bot.blows_taken
	await _finish()
	return result.merged(_findings())


## Opens the level and lists the hunters that it has. Gives its title, or nothing after an error.
func _open_level() -> String:
	await open((load(task["scene"]) as PackedScene).instantiate())
	return task["scene"]


func _new_survey() -> ProwlSurvey:
	return ProwlSurvey.new(level.get_viewport(), graph)


func _new_hull(body: Node) -> ProwlHull:
	return ProwlHull.new(body)


## How many to add to a level that has none.
func _count_hunters() -> int:
	return 1


func _hunter_scene() -> String:
	return task["hunter"] if task["hunter"] else ADDON_HUNTER


## Comes before he enters the level.
func _prepare_tree(tree: BehaviourTree) -> void:
	tree.random_seed = random.randi()


## Everyone is in place.
func _begin() -> void:
	pass


func _finish() -> void:
	await _call_the_roll()


## Places that are apart and not safe, in the part of the level that locks leave largest.
func _starting_places() -> Array[Vector3]:
	var places: Array[Vector3] = []
	for area in _survey.areas:
		places.append_array(Array(_survey.areas[area]))
	places.shuffle()
	places = places.filter(func(place: Vector3) -> bool: return not _survey.is_safe(place))
	places = places.slice(0, MOST_STARTING_PLACES)
	var is_open := func(from: Vector3, to: Vector3) -> bool:
		var doors := _survey.doors_on(_survey.find_way(from, to).path)
		return not doors.any(func(door: Node) -> bool: return door.locked)
	var joined := []
	for place: Vector3 in places.slice(0, 3):
		var others := places.filter(is_open.bind(place))
		joined = others if others.size() > joined.size() else joined
	var taken := _hunters.map(func(hunter: ProwlHull) -> Vector3: return hunter.get_feet())
	var starts: Array[Vector3] = []
	for place: Vector3 in joined:
		var is_near := func(other: Vector3) -> bool: return other.distance_to(place) < ELBOW_ROOM
		if (
			not taken.any(is_near)
			and not starts.any(is_near)
			and _survey.has_room_for_a_hunter(place)
		):
			starts.append(place)
	return starts


func _add_hunter(at: Vector3) -> void:
	var hunter := (load(_hunter_scene()) as PackedScene).instantiate()
	hunter.name = "Hunter%d" % (_hunters.size() + 1)
	_hunters.append(_new_hull(hunter))
	_hunters[-1].stand_at(at)
	_prepare_tree(hunter.find_children("*", "BehaviourTree", true, false)[0] as BehaviourTree)
	add_child(hunter)


func _add_bot(run_seed: int, at: Vector3) -> void:
	_bot = ProwlBot.make(_hunters[0].body is Node2D)
	@warning_ignore("integer_division")
	_bot.style = (run_seed + run_seed / 3) % ProwlBot.Style.size() as ProwlBot.Style
	_bot.random.seed = random.randi()
	_bot.place = at
	_bot.play_against(_hunters, _survey)
	if _hunters[0].body.collision_layer == 1:
		# A game that leaves its hunter on the first layer does the same with its player.
		_bot.set(&"collision_layer", 1)
	_loose = all("RigidBody3D")
	for loose: RigidBody3D in _loose:
		loose.add_collision_exception_with(_bot)
	for hunter in _hunters:
		hunter.body.collision_mask |= _bot.get(&"collision_layer")
		for other in _hunters:
			hunter.body.collision_mask |= other.body.collision_layer if other != hunter else 0
	add_child(_bot)


func _add_observers() -> void:
	var everyone := []
	for hunter in _hunters:
		var observer := ProwlObserver.new(hunter, graph)
		observer.motives.player = _bot
		observer.everyone = everyone
		observer.obstacles = all("NavigationObstacle3D")
		for places: PackedVector3Array in _survey.areas.values():
			observer.bottom = minf(observer.bottom, places[0].y)
		everyone.append(observer.motives)
		_observers.append(observer)
		add_child(observer)


## Returns the bot's path.
func _play_for(seconds: int) -> PackedVector3Array:
	var path := PackedVector3Array()
	for half in seconds * 2:
		await frames(roundi(Engine.physics_ticks_per_second / 2.0))
		path.append(_bot.place)
		progressed.emit(PLAYING_SHARE * half / (seconds * 2))
	return path


func _trace_everyone() -> void:
	if is_instance_valid(_bot):
		_trace("Bot", _bot.place, "aloft" if _bot.is_aloft else "")
	for observer in _observers:
		if observer.is_physics_processing():
			var hull := observer.motives.hull
			_trace(hull.body.name, hull.get_feet(), observer.get_doing())


func _trace(who: String, at: Vector3, doing: String) -> void:
	var where := "%.2v in %s" % [at, _survey.area_at(at)]
	for door in _survey.doors:
		if ProwlSpace.place_of(door).distance_to(at) < 1.6:
			where += ", %.2v from %s" % [ProwlSpace.by_door(door, at), door.name]
			where += " (%.1f open%s)" % [door.get_openness(), ", locked" if door.locked else ""]
	for loose: RigidBody3D in _loose.filter(is_instance_valid):
		if loose.global_position.distance_to(at) < 1.0:
			where += ", %s at %.2v" % [loose.name, loose.global_position]
	print("trace: %.1f s: %s at %s: %s" % [_observers[0].get_seconds(), who, where, doing])


## The first hunter is left alone for it.
func _call_the_roll() -> void:
	var visited := PackedVector3Array()
	for observer in _observers:
		visited += observer.path
		if observer != _observers[0]:
			observer.set_physics_process(false)
			_send_off(observer.motives.hull.body)
	_send_off(_bot)
	_observers[0].everyone = []
	await frames(1)
	await ProwlRollCall.new(_survey, _observers[0]).call_the_rest(visited)


func _send_off(body: Node) -> void:
	body.queue_free()


func _findings() -> Dictionary:
	var incidents := []
	var crossings := 0
	for observer in _observers:
		incidents += observer.incidents
		crossings += observer.crossings
	return {
		"crossings": crossings,
		"incidents": incidents,
		"floor": _survey.polygons,
		"doors": _survey.doors.map(_jambs),
		"links": _survey.links,
		"hunter_paths": _observers.map(func(one: ProwlObserver) -> Variant: return one.path),
	}


func _physics_engine() -> String:
	var is_2d := _hunters[0].body is Node2D
	var world := find_world_2d() as Resource if is_2d else find_world_3d()
	return (world.get(&"direct_space_state") as Object).get_class().get_slice("Direct", 0)


func _tree_name(observer: ProwlObserver) -> String:
	var behaviour := observer.motives.tree.behaviour
	return behaviour.resource_path.get_file() if behaviour else "no tree"


func _jambs(door: Node) -> PackedVector3Array:
	var half: Vector3 = ProwlSpace.frame_of(door).basis.x * door.width / 2.0
	return [ProwlSpace.place_of(door) - half, ProwlSpace.place_of(door) + half]
