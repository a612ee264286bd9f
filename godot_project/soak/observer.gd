extends Node
## Watches a hunter from outside, and notes what a player would call a bug.
##
## It goes by his body's place, rays through the level and his skinned mesh. It never asks him how
## he is getting on: a hunter is taken to mean to move, unless he is seen to have a reason not to.

const Crown := preload("crown.gd")

const STUCK_SECONDS := 10.0
## In metres.
const PROGRESS := 1.0
const CHEST_HEIGHT := 1.0
const LINTEL_HALF_DEPTH := 0.15
const LONGEST_FALL := 20.0
## A door that is less open than this has no room for a body.
const LEAST_OPENNESS := 0.5
const FRAMES_BETWEEN_LOOKS := 2
const FRAMES_BETWEEN_POINTS := 30

var incidents: Array[Dictionary] = []
var crossings := 0
var path := PackedVector3Array()

var _hunter: CharacterBody3D
var _graph: RoomGraph
var _crown: Crown
var _vitals: NpcVitals
var _tree: BehaviourTree
var _frame := 0
var _last: Vector3
var _anchor: Vector3
var _anchored_at := 0
var _room: Room3D
var _doors: Array[Door] = []
## The last frame on which each kind of incident was under way, so that it counts once.
var _ongoing: Dictionary[String, int] = {}
var _ray := PhysicsRayQueryParameters3D.new()


func _init(hunter: CharacterBody3D, graph: RoomGraph) -> void:
	_hunter = hunter
	_graph = graph
	_last = hunter.global_position
	_anchor = _last
	_crown = Crown.new(hunter)
	_vitals = hunter.find_children("*", "NpcVitals", true, false).pop_front()
	_tree = hunter.find_children("*", "BehaviourTree", true, false).pop_front()
	_ray.collision_mask = hunter.collision_mask | 1
	_ray.hit_from_inside = true
	process_physics_priority = 1000
	if _vitals:
		_vitals.blow_started.connect(_excuse.unbind(1))
	for door in graph.get_doors():
		door.banged.connect(_excuse)


func _physics_process(_delta: float) -> void:
	_frame += 1
	if _frame % FRAMES_BETWEEN_LOOKS != 0:
		return
	var here := _hunter.global_position
	if _frame % FRAMES_BETWEEN_POINTS == 0:
		path.append(here)
		_watch_progress(here)
	if here != _last or _frame == FRAMES_BETWEEN_LOOKS:
		_watch_walls(here)
		_watch_room(here)
	_watch_doors(here)
	_last = here


func _watch_progress(here: Vector3) -> void:
	var is_stunned := _vitals != null and _vitals.is_stunned()
	if here.distance_to(_anchor) > PROGRESS or is_stunned or _is_told_to_wait():
		_excuse()
	elif _frame - _anchored_at >= STUCK_SECONDS * Engine.physics_ticks_per_second:
		_note("stuck", "no progress for %d s" % STUCK_SECONDS)


## By the game or the director. He may still be stuck on his way to where he should wait.
func _is_told_to_wait() -> bool:
	if not _tree:
		return false
	var board := _tree.blackboard
	var is_off_duty: bool = (
		board.get_value(&"retreat", false) or not board.get_value(&"hunting", true)
	)
	return is_off_duty and "Travel" not in _tree.get_running_nodes()


func _excuse() -> void:
	_anchor = _hunter.global_position
	_anchored_at = _frame


func _watch_walls(here: Vector3) -> void:
	_ray.from = _last + Vector3.UP * CHEST_HEIGHT
	_ray.to = here + Vector3.UP * CHEST_HEIGHT
	var hit := _hunter.get_world_3d().direct_space_state.intersect_ray(_ray)
	if hit.get("collider") is CharacterBody3D:
		_ray.exclude += [hit["rid"]]
		_watch_walls(here)
	elif hit:
		_note("clip", "through %s" % (hit["collider"] as Node).name)
	elif not path.is_empty() and here.y < path[0].y - LONGEST_FALL:
		_note("clip", "out of the level")


func _watch_room(here: Vector3) -> void:
	var room := _graph.get_room_at(here)
	if room == _room:
		return
	_room = room
	if room:
		# The door behind him is also one of this room's.
		_doors = room.get_doors()
		if room.safe:
			_note("safe_room_entry", "into %s" % room.name)


func _watch_doors(here: Vector3) -> void:
	for door in _doors:
		if door.global_position.distance_squared_to(here) > 4.0:
			continue
		var to_door := door.global_transform.affine_inverse()
		var local := to_door * here
		if absf(local.x) > door.width / 2.0:
			continue
		if (local.z > 0.0) != ((to_door * _last).z > 0.0):
			crossings += 1
			if door.get_openness() < LEAST_OPENNESS:
				_note("clip", "through %s while it is shut" % door.name)
		for point in to_door * _crown.get_points():
			if absf(point.z) < LINTEL_HALF_DEPTH and point.y > door.height:
				_note("clip", "head through the lintel of %s" % door.name)


func _note(kind: String, what: String) -> void:
	var is_new: bool = _frame - _ongoing.get(kind, -1000) > 2 * FRAMES_BETWEEN_POINTS
	_ongoing[kind] = _frame
	if is_new:
		var at := _hunter.global_position
		var doing := " > ".join(_tree.get_running_nodes()) if _tree else ""
		var seconds := float(_frame) / Engine.physics_ticks_per_second
		incidents.append(
			{
				"kind": kind,
				"what": what,
				"seconds": seconds,
				"at": [at.x, at.y, at.z],
				"doing": doing
			}
		)
