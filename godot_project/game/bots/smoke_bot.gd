class_name SmokeBot
extends Pilot
## Stands in the corridor and fires until Mr. X comes for it.

signal finished(problem: String)

const SECONDS_BETWEEN_SHOTS := 12.0
const TIME_LIMIT := 240.0

var _awaited: Array[String] = ["crossed a door", "seen the player", "landed a blow"]
var _seconds := 0.0
var _next_shot := 0.0


func _ready() -> void:
	for door: Door in game.rooms.get_doors():
		door.crossed.connect(func(_by: Node) -> void: _awaited.erase("crossed a door"))
	var sight: SightSensor3D = game.get_node("MrX/Sight")
	sight.target_seen.connect(func(_target: Node) -> void: _awaited.erase("seen the player"))
	player.hurt.connect(func() -> void: _awaited.erase("landed a blow"))
	player.pistol.fired.connect(func() -> void: _next_shot = _seconds + SECONDS_BETWEEN_SHOTS)


func _play() -> void:
	_seconds += get_physics_process_delta_time()
	if _awaited.is_empty() or _seconds > TIME_LIMIT:
		set_physics_process(false)
		finished.emit("" if _awaited.is_empty() else "Mr. X has not " + " or ".join(_awaited))
	elif travel_to(game.get_node("HarrowHouse/%Corridor/Spot").global_position):
		if _seconds > _next_shot:
			tap(&"fire")
