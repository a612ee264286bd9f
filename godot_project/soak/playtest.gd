extends "arena.gd"
## One seed: a level, hunters, a bot and an observer for each hunter.

const Bot := preload("bot.gd")
const Building := preload("building.gd")
const House := preload("house/house.gd")
const Hull := preload("hull.gd")
const Observer := preload("observer.gd")
const RollCall := preload("roll_call.gd")
const Survey := preload("survey.gd")
const Unmarking := preload("unmarking.gd")
const SAMPLE_LEVEL := "res://game/level/harrow_house.tscn"
const SAMPLE_HUNTER := "res://game/mr_x/mr_x.tscn"
const CLASSIC_TREE := "res://addons/prowl/trees/stalker.bt.ron"
const FEWEST_ROOMS := 5
const MOST_ROOMS := 200
## How many hunters a seed with several may have. Each costs as much as a seed.
const CROWDS: Array[int] = [2, 2, 3, 3, 4, 5, 8]
## Metres between any two at the start.
const ELBOW_ROOM := 1.5

## Whether to print what everyone is doing, twice a second.
var traces := false
## Whether a generated level loses its marks and its navmesh, and is baked by Prowl.
var is_unmarked := false

var _survey: Survey
var _hunters: Array[Hull] = []
var _observers: Array[Observer] = []
var _bot: Bot
var _loose: Array = []
## Where the level had its player, if it had one.
var _players_place := Vector3.INF


## With no [param scene], the seed chooses the level, and one seed in three has several hunters.
func play(run_seed: int, minutes: float, scene: String, hunter_scene: String) -> Dictionary:
	start_from(run_seed)
	var title := await _open_level(run_seed, scene)
	var baking: Variant = await Unmarking.new(self).rebake() if is_unmarked else null
	for hunter: CharacterBody3D in all("Stalker3D"):
		_hunters.append(Hull.new(hunter))
	_survey = Survey.new(self, graph)
	await frames(3)
	_survey.find_places(_hunters[0].get_feet() if _hunters else _players_place)
	var starts := _starting_places()
	if starts.size() < (1 if _hunters else 2):
		push_error("%s needs a baked navmesh over solid ground, with room to walk." % title)
		return {}
	var count: int = pick(CROWDS) if run_seed % 3 == 0 and not scene else 1
	for _hunter in 0 if _hunters else mini(count, starts.size() - 1):
		_add_hunter(hunter_scene, starts.pop_back(), scene.is_empty())
	_add_bot(run_seed, starts.pop_back())
	_add_observers()
	var result := {
		"seed": run_seed,
		"level": title,
		"baking": baking,
		"physics": find_world_3d().direct_space_state.get_class().get_slice("Direct", 0),
		"bot": Bot.Style.keys()[_bot.style].to_lower(),
		"trees": _observers.map(_tree_name),
		"minutes": ceili(minutes * 60.0) / 60.0,
	}
	if traces:
		print("trace: ", result)
		create_tween().set_loops().tween_callback(_trace_everyone).set_delay(0.5)
	result["bot_path"] = _listed(await _play_for(ceili(minutes * 60.0)))
	result["blows"] = _bot.blows_taken
	await _call_the_roll()
	return result.merged(_findings())


func _open_level(run_seed: int, scene: String) -> String:
	if scene or run_seed % 4 == 0 and not is_unmarked:
		await open(_without_players(scene if scene else SAMPLE_LEVEL))
		return scene if scene else SAMPLE_LEVEL
	if run_seed % 8 == 1:
		var growth := pow(random.randf(), 2.0)
		var rooms := roundi(FEWEST_ROOMS * pow(float(MOST_ROOMS) / FEWEST_ROOMS, growth))
		await open(Building.new(run_seed, rooms, true), true)
		return "a building of %d rooms" % rooms
	var house := House.new(run_seed)
	await open(house, true)
	return house.describe()


func _without_players(path: String) -> Node:
	var scene := (load(path) as PackedScene).instantiate()
	for node in scene.find_children("*", "", true, false):
		if is_instance_valid(node) and node.is_in_group(&"player"):
			_players_place = Vector3.ZERO
			var ancestor := node
			while ancestor is Node3D:
				_players_place = (ancestor as Node3D).transform * _players_place
				ancestor = ancestor.get_parent()
			node.free()
	return scene


## Places that are apart and not safe, in the part of the level that locks leave largest.
func _starting_places() -> Array[Vector3]:
	var places: Array[Vector3] = []
	for area in _survey.areas:
		places.append_array(Array(_survey.areas[area]))
	places.shuffle()
	places = places.filter(func(place: Vector3) -> bool: return not _survey.is_safe(place))
	places = places.slice(0, 4 * CROWDS[-1])
	var is_open := func(from: Vector3, to: Vector3) -> bool:
		var doors := _survey.doors_on(_survey.find_way(from, to).path)
		return not doors.any(func(door: Door) -> bool: return door.locked)
	var joined := []
	for place: Vector3 in places.slice(0, 3):
		var others := places.filter(is_open.bind(place))
		joined = others if others.size() > joined.size() else joined
	var taken := _hunters.map(func(hunter: Hull) -> Vector3: return hunter.get_feet())
	var starts: Array[Vector3] = []
	for place: Vector3 in joined:
		var is_near := func(other: Vector3) -> bool: return other.distance_to(place) < ELBOW_ROOM
		if not taken.any(is_near) and not starts.any(is_near) and _has_room_for_a_hunter(place):
			starts.append(place)
	return starts


func _has_room_for_a_hunter(place: Vector3) -> bool:
	var probe := PhysicsShapeQueryParameters3D.new()
	probe.shape = CapsuleShape3D.new()
	probe.transform.origin = place + Vector3.UP * 1.15
	return find_world_3d().direct_space_state.intersect_shape(probe, 1).is_empty()


func _add_hunter(path: String, at: Vector3, may_vary: bool) -> void:
	if path.is_empty():
		var fits := level is not House or (level as House).is_lofty()
		var is_mr_x := fits and _hunters.size() < 2 and ResourceLoader.exists(SAMPLE_HUNTER)
		path = SAMPLE_HUNTER if is_mr_x else ADDON_HUNTER
	var hunter: CharacterBody3D = (load(path) as PackedScene).instantiate()
	hunter.name = "Hunter%d" % (_hunters.size() + 1)
	_hunters.append(Hull.new(hunter))
	_hunters[-1].stand_at(at)
	var tree: BehaviourTree = hunter.find_children("*", "BehaviourTree", true, false)[0]
	tree.random_seed = random.randi()
	if may_vary and path in [SAMPLE_HUNTER, ADDON_HUNTER]:
		tree.behaviour = load(pick([HONEST_TREE, CLASSIC_TREE]))
	add_child(hunter)


func _add_bot(run_seed: int, at: Vector3) -> void:
	_bot = Bot.new()
	@warning_ignore("integer_division")
	_bot.style = (run_seed + run_seed / 3) % Bot.Style.size() as Bot.Style
	_bot.random.seed = random.randi()
	_bot.position = at
	_bot.play_against(_hunters, _survey)
	if _hunters[0].body.collision_layer == 1:
		# A game that leaves its hunter on the first layer does the same with its player.
		_bot.collision_layer = 1
	_loose = all("RigidBody3D")
	for loose: RigidBody3D in _loose:
		loose.add_collision_exception_with(_bot)
	for hunter in _hunters:
		hunter.body.collision_mask |= _bot.collision_layer
		for other in _hunters:
			hunter.body.collision_mask |= other.body.collision_layer if other != hunter else 0
	add_child(_bot)


func _add_observers() -> void:
	var everyone := []
	for hunter in _hunters:
		var observer := Observer.new(hunter, graph)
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
	for _half in seconds * 2:
		await frames(roundi(Engine.physics_ticks_per_second / 2.0))
		path.append(_bot.global_position)
	return path


func _trace_everyone() -> void:
	if is_instance_valid(_bot):
		_trace("Bot", _bot.global_position, "aloft" if _bot.is_aloft else "")
	for observer in _observers:
		if observer.is_physics_processing():
			var hull := observer.motives.hull
			_trace(hull.body.name, hull.get_feet(), observer.get_doing())


func _trace(who: String, at: Vector3, doing: String) -> void:
	var where := "%.2v in %s" % [at, _survey.area_at(at)]
	for door in _survey.doors:
		if door.global_position.distance_to(at) < 1.6:
			where += ", %.2v from %s" % [door.to_local(at), door.name]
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
			observer.motives.hull.body.queue_free()
	_bot.queue_free()
	_observers[0].everyone = []
	await frames(1)
	await RollCall.new(_survey, _observers[0]).call_the_rest(visited)


func _findings() -> Dictionary:
	var incidents := []
	var crossings := 0
	for observer in _observers:
		incidents += observer.incidents
		crossings += observer.crossings
	return {
		"crossings": crossings,
		"incidents": incidents,
		"floor": _survey.polygons.map(_listed),
		"doors": _survey.doors.map(_jambs).map(_listed),
		"links": _survey.links.map(_listed),
		"hunter_paths": _observers.map(func(one: Observer) -> Array: return _listed(one.path)),
	}


func _tree_name(observer: Observer) -> String:
	return observer.motives.tree.behaviour.resource_path.get_file()


func _jambs(door: Door) -> PackedVector3Array:
	var half := door.global_basis.x * door.width / 2.0
	return [door.global_position - half, door.global_position + half]


func _listed(points: PackedVector3Array) -> Array:
	var rounded := func(point: Vector3) -> Array:
		return [snappedf(point.x, 0.01), snappedf(point.y, 0.01), snappedf(point.z, 0.01)]
	return Array(points).map(rounded)
