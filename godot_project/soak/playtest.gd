extends "arena.gd"
## One seed: a level, a hunter, a bot and an observer.

const Bot := preload("bot.gd")
const Observer := preload("observer.gd")
const SAMPLE_LEVEL := "res://game/level/harrow_house.tscn"
const SAMPLE_HUNTER := "res://game/mr_x/mr_x.tscn"
const CLASSIC_TREE := "res://addons/prowl/trees/stalker.bt.ron"
const FEWEST_ROOMS := 5
const MOST_ROOMS := 200


## With no [param scene], one seed in four plays the sample's level and the others make buildings.
func play(run_seed: int, minutes: float, scene: String, hunter_scene: String) -> Dictionary:
	start_from(run_seed)
	var title := scene if scene else SAMPLE_LEVEL
	if scene or run_seed % 4 == 0:
		await open(_without_players(title))
	else:
		var rooms := roundi(FEWEST_ROOMS * pow(float(MOST_ROOMS) / FEWEST_ROOMS, random.randf()))
		title = "a building of %d rooms" % rooms
		await open(Building.new(run_seed, rooms, true))
	var places := survey() if graph else ({} as Dictionary[Room3D, PackedVector3Array])
	var starts := _starting_rooms(places.keys())
	if starts.is_empty():
		push_error("%s needs a RoomGraph, and Room3Ds with a baked navmesh over them." % title)
		return {}
	var hunter := _find_or_add_hunter(hunter_scene, pick(places[pick(starts)]), scene.is_empty())
	var bot := _add_bot(run_seed, hunter, places, pick(places[pick(starts)]))
	var observer := Observer.new(hunter, graph)
	add_child(observer)
	var bots_path := PackedVector3Array()
	for _second in ceili(minutes * 60.0):
		await get_tree().create_timer(1.0, true, true).timeout
		bots_path.append(bot.global_position)
	var tree: BehaviourTree = hunter.find_children("*", "BehaviourTree", true, false)[0]
	return {
		"seed": run_seed,
		"level": title,
		"bot": Bot.Style.keys()[bot.style].to_lower(),
		"tree": tree.behaviour.resource_path.get_file(),
		"minutes": ceili(minutes * 60.0) / 60.0,
		"crossings": observer.crossings,
		"incidents": observer.incidents,
		"floor": navmesh_polygons().map(_listed),
		"doors": graph.get_doors().map(_jambs).map(_listed),
		"hunter_path": _listed(observer.path),
		"bot_path": _listed(bots_path),
	}


func _without_players(path: String) -> Node3D:
	var scene: Node3D = (load(path) as PackedScene).instantiate()
	for node in scene.find_children("*", "", true, false):
		if is_instance_valid(node) and node.is_in_group(&"player"):
			node.free()
	return scene


## Those that are not safe, and from which a hunter can reach the most others.
func _starting_rooms(rooms: Array) -> Array:
	var open_rooms := rooms.filter(func(room: Room3D) -> bool: return not room.safe)
	var is_joined := func(from: Room3D, to: Room3D) -> bool:
		return from == to or not graph.find_route(from, to).is_empty()
	var best := []
	for _attempt in mini(3, open_rooms.size()):
		var joined := open_rooms.filter(is_joined.bind(pick(open_rooms)))
		best = joined if joined.size() > best.size() else best
	return best


func _find_or_add_hunter(path: String, at: Vector3, may_vary: bool) -> CharacterBody3D:
	var hunter: CharacterBody3D = all("Stalker3D").pop_front()
	if hunter:
		return hunter
	if path.is_empty():
		path = SAMPLE_HUNTER if ResourceLoader.exists(SAMPLE_HUNTER) else ADDON_HUNTER
	hunter = (load(path) as PackedScene).instantiate()
	hunter.position = at
	var tree: BehaviourTree = hunter.find_children("*", "BehaviourTree", true, false)[0]
	tree.random_seed = random.randi()
	if may_vary and path == SAMPLE_HUNTER:
		tree.behaviour = load(pick([HONEST_TREE, CLASSIC_TREE]))
	add_child(hunter)
	return hunter


func _add_bot(
	run_seed: int,
	hunter: CharacterBody3D,
	places: Dictionary[Room3D, PackedVector3Array],
	at: Vector3
) -> Bot:
	var bot := Bot.new()
	bot.style = run_seed % Bot.Style.size() as Bot.Style
	bot.graph = graph
	bot.hunter = hunter
	bot.places = places
	bot.random.seed = random.randi()
	bot.position = at
	bot.collision_mask = hunter.collision_mask | hunter.collision_layer
	hunter.collision_mask |= Bot.LAYER
	add_child(bot)
	return bot


func _jambs(door: Door) -> PackedVector3Array:
	var half := door.global_basis.x * door.width / 2.0
	return [door.global_position - half, door.global_position + half]


func _listed(points: PackedVector3Array) -> Array:
	var rounded := func(point: Vector3) -> Array:
		return [snappedf(point.x, 0.01), snappedf(point.y, 0.01), snappedf(point.z, 0.01)]
	return Array(points).map(rounded)
