extends RefCounted
## The bot crouches in silence where no hunter has looked yet, and waits to be found.

const ProwlBot := preload("bot.gd")
const ProwlCoverage := preload("coverage.gd")
const ProwlSurvey := preload("survey.gd")
## In game seconds.
const PATIENCE := 120
## A sensor still has it in view for a moment after it has been moved.
const AFTERIMAGE := 2.0
## Metres from one hiding place within which no other is tried.
const APART := 4.0
const MOST_ATTEMPTS := 20

var _survey: ProwlSurvey
var _coverage: ProwlCoverage
var _bot: ProwlBot
var _random: RandomNumberGenerator
var _tried: Array[Vector3] = []


func _init(
	survey: ProwlSurvey, coverage: ProwlCoverage, bot: ProwlBot, random: RandomNumberGenerator
) -> void:
	_survey = survey
	_coverage = coverage
	_bot = bot
	_random = random


## Hides once. Gives a finding if it was not found.
func play() -> Dictionary:
	_bot.hide_at(_bot.place)
	var place := _choose_place()
	if not place.is_finite():
		return {}
	_tried.append(place)
	_bot.hide_at(place)
	var sees_it := func(sensor: SightSensor3D) -> bool: return sensor.can_see(_bot as Node)
	for frame in PATIENCE * Engine.physics_ticks_per_second:
		await _bot.get_tree().physics_frame
		if frame > AFTERIMAGE * Engine.physics_ticks_per_second and _coverage.sensors.any(sees_it):
			_coverage.unseen.erase(place)
			return {}
	var what := "%s: a player crouched here for %d s, and was not found"
	return {"what": what % [_survey.area_at(place), PATIENCE], "at": place}


## It is no news that a locked door keeps him out.
func _choose_place() -> Vector3:
	var places := _coverage.unseen.keys()
	for _attempt in mini(places.size(), MOST_ATTEMPTS):
		var place: Vector3 = places.pop_at(_random.randi() % places.size())
		var is_near := func(other: Vector3) -> bool: return other.distance_to(place) < APART
		var doors := _survey.doors_on(_survey.find_way(_survey.origin, place).path)
		if not _tried.any(is_near) and not doors.any(func(door: Node) -> bool: return door.locked):
			return place
	return Vector3.INF
