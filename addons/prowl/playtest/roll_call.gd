extends RefCounted
## Ends a seed: a hunter is sent to the rooms, or patches of open ground, that nobody has been in.

const ProwlObserver := preload("observer.gd")
const ProwlSpace := preload("space.gd")
const ProwlSurvey := preload("survey.gd")
const ERRAND_TREE := "res://addons/prowl/trees/errand.bt.ron"
const MOST_AREAS := 5
## Metres from his goal at which he has reached it.
const NEAR := 1.2
## He gets these seconds, and one more for each metre of the way.
const GRACE := 30.0

var _survey: ProwlSurvey
var _observer: ProwlObserver


func _init(survey: ProwlSurvey, observer: ProwlObserver) -> void:
	_survey = survey
	_observer = observer


## [param visited] has every point at which a hunter was seen. The doors are unlocked first.
func call_the_rest(visited: PackedVector3Array) -> void:
	var left := _survey.areas.duplicate()
	for point in visited:
		left.erase(_survey.area_at(point))
	for door in _survey.doors:
		door.locked = false
		door.one_way = false
		door.barred_groups = []
	var names := left.keys()
	names.shuffle()
	var sent := 0
	for area: String in names:
		var goal := _survey.areas[area][0]
		var way := _survey.find_way(_observer.motives.hull.get_feet(), goal).path
		if sent < MOST_AREAS and not _passes_a_safe_room(way):
			sent += 1
			if not await _reaches(goal, GRACE + _length_of(way)):
				_observer.note("unreached", "%s, at %.1v" % [area, goal])


func _reaches(goal: Vector3, seconds: float) -> bool:
	var motives := _observer.motives
	var body := motives.hull.body
	if body is Stalker3D or body is Stalker2D:
		body.call(&"send_to", ProwlSpace.for_node(body, goal))
	else:
		motives.tree.behaviour = load(ERRAND_TREE)
		motives.tree.blackboard.set_value(&"errand", ProwlSpace.for_node(body, goal))
		motives.tree.restart()
	motives.headway.rest(motives.hull.get_feet())
	var deadline := _observer.get_seconds() + seconds
	var idle_frames := 0
	while _observer.get_seconds() < deadline and idle_frames < Engine.physics_ticks_per_second:
		await _observer.get_tree().physics_frame
		if motives.hull.get_feet().distance_to(goal) < NEAR:
			return true
		idle_frames = idle_frames + 1 if motives.tree.get_running_nodes().is_empty() else 0
	return false


func _passes_a_safe_room(way: PackedVector3Array) -> bool:
	for index in way.size():
		var middle := way[index].lerp(way[maxi(index - 1, 0)], 0.5)
		if _survey.is_safe(way[index]) or _survey.is_safe(middle):
			return true
	return false


func _length_of(way: PackedVector3Array) -> float:
	var metres := 0.0
	for index in range(1, way.size()):
		metres += way[index].distance_to(way[index - 1])
	return metres
