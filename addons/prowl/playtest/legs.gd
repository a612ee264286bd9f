extends RefCounted
## Carries a bot along the survey's paths. It keeps to the floor, so no step or corner catches it,
## and it walks round hunters and never into them.

const ProwlHull := preload("hull.gd")
const ProwlSpace := preload("space.gd")
const ProwlSurvey := preload("survey.gd")
## In metres.
const RADIUS := 0.3
const HEIGHT := 1.75
## A coarse bake leads on to open stairs from the side, several steps up.
const HIGHEST_STEP := 1.1

## The doors that are still ahead.
var doors: Array[Node] = []

var _body: Node
var _survey: ProwlSurvey
var _hunters: Array[ProwlHull]
var _points := PackedVector3Array()
## For each point, whether the way to it is through the air.
var _airborne: Array[bool] = []
var _next := 0


func _init(body: Node, survey: ProwlSurvey, hunters: Array[ProwlHull]) -> void:
	_body = body
	_survey = survey
	_hunters = hunters


## Sets out for [param goal], and climbs on to it if it is a [param perch].
func set_out(goal: Vector3, perch := false) -> void:
	stop()
	var here := ProwlSpace.place_of(_body)
	var way := _survey.find_way(here, goal)
	var path := way.path
	var owners := way.path_owner_ids
	doors = _survey.doors_on(path)
	for index in path.size():
		var is_link := index > 0 and owners[index - 1] != 0
		if is_link and absf(path[index].y - path[index - 1].y) > 1.0:
			_add_climb(path[index - 1], path[index])
		else:
			_add(path[index], is_link)
	if perch and path and path[-1].distance_to(goal) < 2.0:
		_add_climb(path[-1], goal)


## Goes straight to [param point], up first or down last.
func climb_to(point: Vector3) -> void:
	stop()
	_add_climb(ProwlSpace.place_of(_body), point)


func stop() -> void:
	_points.clear()
	_airborne.clear()
	doors.clear()
	_next = 0


func has_arrived() -> bool:
	return _next >= _points.size()


func is_airborne() -> bool:
	return not has_arrived() and _airborne[_next]


## Goes on by [param metres]. Returns false if a hunter is in the way.
func step(metres: float) -> bool:
	var here := ProwlSpace.place_of(_body)
	var goal := _points[_next]
	var is_flying := _airborne[_next]
	var target := goal if is_flying else Vector3(goal.x, here.y, goal.z)
	var there := here.move_toward(target, metres)
	if there == target:
		_next += 1
	var hunter := _hunter_in_the_way(here, there)
	if hunter:
		var away := ((there - hunter.get_feet()) * Vector3(1, 0, 1)).normalized()
		var along := away.cross(Vector3.UP)
		there = here + along * metres * (1.0 if along.dot(goal - here) > 0.0 else -1.0)
		var gap := (_survey.nearest(there) - there) * Vector3(1, 0, 1)
		if is_flying or gap.length() > 0.02 or _hunter_in_the_way(here, there):
			return false
	if not is_flying:
		var ground := _survey.ground_at(there, HIGHEST_STEP)
		there.y = ground.y if ground.is_finite() else move_toward(here.y, goal.y, metres)
	ProwlSpace.put(_body, there)
	return hunter == null


func _hunter_in_the_way(here: Vector3, there: Vector3) -> ProwlHull:
	for hunter in _hunters:
		var feet := hunter.get_feet()
		var offset := there - feet
		var is_level := offset.y < hunter.height and offset.y > -HEIGHT
		if is_level and Vector2(offset.x, offset.z).length() < hunter.radius + RADIUS + 0.02:
			if offset.length() < here.distance_to(feet):
				return hunter
	return null


func _add_climb(from: Vector3, to: Vector3) -> void:
	_add(Vector3(from.x, to.y, from.z) if to.y > from.y else Vector3(to.x, from.y, to.z), true)
	_add(to, true)


func _add(point: Vector3, is_flight: bool) -> void:
	_points.append(point)
	_airborne.append(is_flight)
