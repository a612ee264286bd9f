extends RefCounted
## Judges by a hunter's steps alone whether he is getting anywhere.
##
## Whoever gets nearer to a goal treads ground that he has not yet trodden that way. So he is stuck
## if he takes no step, and pacing if he takes no new one.

const STUCK_SECONDS := 10.0
const PACING_SECONDS := 20.0
## In metres.
const STEP := 1.0
const NEARBY := 3.0
const STEPS_REMEMBERED := 200


## Time without headway. An excuse stops it only for a while, until there is headway again.
class ProwlClock:
	var seconds := 0.0
	var _excused: Dictionary[String, float] = {}

	func advance(delta: float, excuses: Dictionary[String, float]) -> void:
		for excuse in excuses:
			var used: float = _excused.get(excuse, 0.0)
			if used < excuses[excuse]:
				_excused[excuse] = used + delta
				return
		seconds += delta

	func restart() -> void:
		seconds = 0.0
		_excused.clear()


## Seconds since his last new step, excused or not.
var idle_for := 0.0

var _standing := ProwlClock.new()
var _retracing := ProwlClock.new()
var _anchor: Vector3
## Where each step of this errand ended, and its direction.
var _ends := PackedVector3Array()
var _directions := PackedVector3Array()


func _init(start: Vector3) -> void:
	_anchor = start


## [param excuses] has the reasons that he now has to wait, with the seconds that each is good for.
func advance(here: Vector3, delta: float, excuses: Dictionary[String, float]) -> void:
	idle_for += delta
	_standing.advance(delta, excuses)
	_retracing.advance(delta, excuses)
	if here.distance_to(_anchor) <= STEP:
		return
	var direction := _anchor.direction_to(here)
	var stride := here.distance_to(_anchor)
	_anchor = here
	_standing.restart()
	for index in range(_ends.size() - 1, maxi(_ends.size() - STEPS_REMEMBERED, 0) - 1, -1):
		if _ends[index].distance_to(here) < stride * 0.9 and _directions[index].dot(direction) > 0:
			return
	_ends.append(here)
	_directions.append(direction)
	_retracing.restart()
	idle_for = 0.0


func is_stuck() -> bool:
	return _standing.seconds >= STUCK_SECONDS


func is_pacing() -> bool:
	return _retracing.seconds >= PACING_SECONDS


## He is where he should be, and need not move.
func rest(here: Vector3) -> void:
	_anchor = here
	_standing.restart()
	end_errand()


## He has got where he was going.
func end_errand() -> void:
	_retracing.restart()
	_ends.clear()
	_directions.clear()


## His goal has moved, so old ground may lead to it. He must still get away from where he is.
func change_errand() -> void:
	for index in range(_ends.size() - 1, -1, -1):
		if _ends[index].distance_to(_anchor) > NEARBY:
			_ends.remove_at(index)
			_directions.remove_at(index)
