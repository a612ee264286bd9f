extends Node
## Gives each incident a [code]replay[/code]: the moments that led to it, and a few after.

const ProwlObserver := preload("observer.gd")
## In game seconds.
const INTERVAL := 0.1
const BEFORE := 15.0
const AFTER := 2.0
## For each hunter.
const MOST_REPLAYS := 20

var _observers: Array[ProwlObserver]
var _bot: Node
var _doors: Array[Node]
## Each has [code]seconds[/code], the [code]bot[/code]'s place, how open the [code]doors[/code]
## are, and the [code]hunters[/code]' places, headings and running nodes. Who has left is at INF.
var _moments: Array[Dictionary] = []


func _init(observers: Array[ProwlObserver], bot: Node, doors: Array[Node]) -> void:
	_observers = observers
	_bot = bot
	_doors = doors
	process_physics_priority = 1001


func _physics_process(_delta: float) -> void:
	var now := _observers[0].get_seconds()
	if _moments and now < _moments[-1]["seconds"] + INTERVAL - 0.001:
		return
	var moment := {
		"seconds": now,
		"bot": (_bot as Node3D).global_position if _bot.can_process() else Vector3.INF,
		"doors": PackedFloat32Array(_doors.map(_openness_of)),
		"hunters": _observers.map(_pose_of),
	}
	_moments.append(moment)
	if now - _moments[0]["seconds"] > BEFORE + AFTER:
		_moments.pop_front()
	flush(now - AFTER)


## Gives a replay to the incidents up to that time.
func flush(seconds := INF) -> void:
	for index in _observers.size():
		for incident: Dictionary in _observers[index].incidents.slice(0, MOST_REPLAYS):
			if incident["seconds"] <= seconds and not incident.has("replay"):
				incident["replay"] = _moments.duplicate()
				incident["hunter"] = index


func _openness_of(door: Variant) -> float:
	return (door as Door).get_openness() if is_instance_valid(door) else 1.0


func _pose_of(observer: ProwlObserver) -> Dictionary:
	if not observer.is_physics_processing():
		return {"at": Vector3.INF, "heading": 0.0, "doing": ""}
	var hull := observer.motives.hull
	var heading := (hull.body as Node3D).global_rotation.y
	return {"at": hull.get_feet(), "heading": heading, "doing": observer.get_doing()}
