extends "game.gd"
## One seed in a user's scene, which the task's [code]scene[/code] names. The task's
## [code]file[/code] is loaded in its place, if it has one.

const ProwlCoverage := preload("coverage.gd")
const ProwlHideAndSeek := preload("hide_and_seek.gd")
const ProwlRecorder := preload("recorder.gd")
const ProwlStage := preload("stage.gd")
const HIDINGS_A_MINUTE := 1.5
## In metres.
const OUT_OF_THE_WAY := 1000.0
const ARMS_LENGTH := 0.35

var _stage := ProwlStage.new()
var _coverage: ProwlCoverage
var _recorder: ProwlRecorder
var _never_found: Array[Dictionary] = []


func _init() -> void:
	super()
	own_world_3d = false
	add_child(_stage)
	_stage.broke_off.connect(broke_off.emit)


func _open_level() -> String:
	var title: String = task["scene"]
	var scene := load(task.get("file", title)) as PackedScene
	level = scene.instantiate() if scene else null
	var objection := _objection_to_hunter() if level else "%s cannot be loaded." % title
	if not objection:
		level.scene_file_path = title
		for tree: BehaviourTree in all("BehaviourTree"):
			tree.random_seed = tree.random_seed if tree.random_seed else random.randi()
		objection = await _stage.open(level)
	if objection:
		push_error(objection)
		return ""
	graph = _stage.graph
	world_3d = _stage.world
	_players_place = _stage.players_place
	_hunters.assign(_stage.hunters.map(ProwlHull.new))
	return title


func _objection_to_hunter() -> String:
	var scene := load(_hunter_scene()) as PackedScene
	var hunter := scene.instantiate() if scene else null
	var is_fit := hunter is CharacterBody3D and ProwlStage.part_of(hunter, "BehaviourTree") != null
	if hunter:
		hunter.free()
	return "" if is_fit else "%s must be a CharacterBody3D with a BehaviourTree." % _hunter_scene()


func _begin() -> void:
	_stage.begin(_bot, _hunters.map(func(hunter: ProwlHull) -> Node: return hunter.body))
	_coverage = ProwlCoverage.new(_survey, _hunters)
	add_child(_coverage)
	_recorder = ProwlRecorder.new(_observers, _bot, _survey.doors)
	add_child(_recorder)
	for observer in _observers:
		observer.noted.connect(_name_the_obstacle.bind(observer.motives.hull))


func _name_the_obstacle(incident: Dictionary, hull: ProwlHull) -> void:
	if incident["kind"] != "stuck":
		return
	var things := hull.find_neighbours(ARMS_LENGTH)
	if things:
		var name_of := func(thing: Node) -> String: return str(level.get_path_to(thing))
		incident["what"] += ", beside " + " and ".join(things.slice(0, 2).map(name_of))


func _finish() -> void:
	var seeking := ProwlHideAndSeek.new(_survey, _coverage, _bot, random)
	var count := ceili(task["minutes"] * HIDINGS_A_MINUTE)
	for index in count:
		var finding := await seeking.play()
		if finding:
			_never_found.append(finding)
		progressed.emit(lerpf(PLAYING_SHARE, 1.0, (index + 1.0) / (count + 1.0)))
	await super()
	_recorder.flush()


## The game's scripts may still refer to it.
func _send_off(body: Node) -> void:
	body.process_mode = PROCESS_MODE_DISABLED
	(body as Node3D).global_position.y += OUT_OF_THE_WAY


func _findings() -> Dictionary:
	var findings := {
		"hunter_sizes":
		_hunters.map(func(one: ProwlHull) -> Vector2: return Vector2(one.radius, one.height)),
		"cell_size": _coverage.cell_size,
		"floor_area": _coverage.floor_area,
		"cell_count": _coverage.cell_count,
		"unseen": _coverage.unseen,
		"never_found": _never_found,
		"never_entered": _rooms_never_entered(),
	}
	return findings.merged(super())


func _rooms_never_entered() -> Dictionary[String, Dictionary]:
	var left: Dictionary[String, Dictionary] = {}
	for room: Room3D in graph.get_rooms() if graph else []:
		var area := ProwlSurvey.name_of(room)
		if room.safe:
			continue
		if _survey.areas.has(area):
			left[area] = {"what": "%s: no hunter went there" % area, "at": _survey.areas[area][0]}
		else:
			left[area] = {
				"what": "%s: no way leads there and back" % area, "at": room.global_position
			}
	for observer in _observers:
		for point in observer.path:
			left.erase(_survey.area_at(point))
	return left
