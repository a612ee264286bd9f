extends Node
## Watches a hunter from outside, and notes what a player would call a bug.
##
## It goes by his body's place, his whole shape and his skinned mesh. It never asks him how he is
## getting on: a hunter is taken to mean to move, unless he is seen to have a reason not to.

signal noted(incident: Dictionary)

const ProwlCrown := preload("crown.gd")
const ProwlHeadway := preload("headway.gd")
const ProwlHull := preload("hull.gd")
const ProwlMotives := preload("motives.gd")
const ProwlSpace := preload("space.gd")
const ProwlSurvey := preload("survey.gd")

## Nodes that say nothing of what he is doing.
const PLUMBING: Array[String] = [
	"Sequence", "Selector", "ReactiveSequence", "ReactiveSelector", "Subtree", "AlwaysSucceed"
]
const OVERLAP_SECONDS := 0.5
## Seconds after which the same kind of incident counts again.
const QUIET_SECONDS := 1.0
## In metres.
const LINTEL_HALF_DEPTH := 0.15
const LONGEST_FALL := 20.0
## A door that is less open than this has no room for a body.
const LEAST_OPENNESS := 0.5
const FRAMES_BETWEEN_LOOKS := 3
const LOOKS_BETWEEN_STEPS := 5

var incidents: Array[Dictionary] = []
var crossings := 0
var path := PackedVector3Array()
var motives: ProwlMotives
## The motives of all the hunters.
var everyone: Array = []
## The layers of what he must keep out of.
var solid_layers: int
var obstacles: Array[Node] = []
## The height of the level's lowest floor, in metres.
var bottom: float

var _hull: ProwlHull
var _graph: Node
## Null in 2D, where nothing is overhead.
var _crown: ProwlCrown
var _frame := 0
var _last: Vector3
var _room: Node
var _doors: Array[Node] = []
## When each kind of incident was last under way, so that it counts once.
var _ongoing: Dictionary[String, float] = {}
## Since when each thing has been sunk in him.
var _intruders: Dictionary[Node, float] = {}


func _init(hull: ProwlHull, graph: Node) -> void:
	_hull = hull
	_graph = graph
	_last = hull.get_feet()
	bottom = _last.y
	_crown = ProwlCrown.new(hull.body as Node3D) if hull.body is Node3D else null
	motives = ProwlMotives.new(hull, graph)
	solid_layers = hull.body.collision_mask | hull.body.collision_layer | 1
	process_physics_priority = 1000


func _physics_process(delta: float) -> void:
	_frame += 1
	if _frame % FRAMES_BETWEEN_LOOKS != 0:
		return
	var here := _hull.get_feet()
	var is_a_step := _frame % (FRAMES_BETWEEN_LOOKS * LOOKS_BETWEEN_STEPS) == 0
	if is_a_step:
		path.append(here)
		_watch_headway(delta * FRAMES_BETWEEN_LOOKS * LOOKS_BETWEEN_STEPS)
	if here != _last or is_a_step or not _intruders.is_empty():
		_watch_shape()
		_watch_leaps(here)
		_watch_room(here)
		_watch_doors(here)
	_last = here


func get_seconds() -> float:
	return float(_frame) / Engine.physics_ticks_per_second


func get_doing() -> String:
	var nodes := Array(motives.tree.get_running_nodes()) if motives.tree else []
	return " > ".join(nodes.filter(func(node: String) -> bool: return node not in PLUMBING))


func note(kind: String, what: String) -> void:
	var at := _hull.get_feet()
	incidents.append(
		{
			"kind": kind,
			"what": what,
			"who": str(_hull.body.name),
			"seconds": get_seconds(),
			"at": at,
			"doing": get_doing()
		}
	)
	noted.emit(incidents[-1])


func _watch_headway(delta: float) -> void:
	motives.advance(delta, everyone)
	if motives.headway.is_stuck():
		motives.headway.end_errand()
		_note_once("stuck", "no progress for %d s" % ProwlHeadway.STUCK_SECONDS)
	elif motives.headway.is_pacing():
		_note_once("pacing", "no nearer for %d s" % ProwlHeadway.PACING_SECONDS)


func _watch_shape() -> void:
	var found := _hull.find_intruders(solid_layers)
	for obstacle: NavigationObstacle3D in obstacles:
		if obstacle.avoidance_enabled and _hull.is_inside(obstacle):
			found.append(obstacle)
	if found.is_empty():
		_intruders.clear()
		return
	var since: Dictionary[Node, float] = {}
	for intruder in found:
		since[intruder] = _intruders.get(intruder, get_seconds())
		if intruder is not NavigationObstacle3D and _is_a_wall(intruder):
			_note_once("clip", "into %s" % _name_of(intruder))
		elif get_seconds() - since[intruder] > OVERLAP_SECONDS and _answers_for(intruder):
			_note_once("overlap", "with %s" % _name_of(intruder))
	_intruders = since


## Of two hunters who overlap, the first counts it.
func _answers_for(intruder: Node) -> bool:
	for other: ProwlMotives in everyone:
		if other == motives or other.hull.body == intruder:
			return other == motives
	return true


## He may pass a thin wall between two looks.
func _watch_leaps(here: Vector3) -> void:
	if here.y < bottom - LONGEST_FALL:
		_note_once("clip", "out of the level")
	elif here.distance_to(_last) > _hull.radius:
		var passed := _hull.find_between(_last, here, solid_layers)
		if passed and _is_a_wall(passed):
			_note_once("clip", "through %s" % _name_of(passed))


func _watch_room(here: Vector3) -> void:
	var room := ProwlSpace.room_at(_graph, here)
	if room == _room:
		return
	_room = room
	if room:
		# The door behind him is also one of this room's.
		_doors = ProwlSpace.doors_of(room)
		if room.safe:
			_note_once("safe_room_entry", "into %s" % room.name)
	else:
		_doors = ProwlSpace.doors_of(_graph)


func _watch_doors(here: Vector3) -> void:
	for door in _doors:
		if ProwlSpace.place_of(door).distance_squared_to(here) > 4.0:
			continue
		var to_door := ProwlSpace.frame_of(door).affine_inverse()
		var local := to_door * here
		if absf(local.x) > door.width / 2.0 or absf(local.y) > 1.0:
			continue
		if (local.z > 0.0) != ((to_door * _last).z > 0.0):
			crossings += 1
			if door.get_openness() < LEAST_OPENNESS:
				_note_once("clip", "through %s while it is shut" % door.name)
		for point in to_door * _crown.get_points() if _crown else PackedVector3Array():
			if absf(point.z) < LINTEL_HALF_DEPTH and point.y > door.height:
				_note_once("clip", "head through the lintel of %s" % door.name)


## The level's structure, or a shut door.
func _is_a_wall(collider: Node) -> bool:
	var door := ProwlSpace.door_above(collider)
	return door.get_openness() == 0.0 if door else ProwlSurvey.is_fixed(collider)


func _name_of(collider: Node) -> String:
	var door := ProwlSpace.door_above(collider)
	return "the leaf of %s" % door.name if door else String(collider.name)


func _note_once(kind: String, what: String) -> void:
	if get_seconds() - _ongoing.get(kind, -INF) > QUIET_SECONDS:
		note(kind, what)
	_ongoing[kind] = get_seconds()
