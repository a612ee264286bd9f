class_name BaitBot
extends PlayerBot
## Stands in the ground floor corridor, and fires now and then to draw Mr. X.

const SECONDS_BETWEEN_SHOTS := 12.0

var _until_next_shot := 0.0

@onready var _post: Marker3D = game.get_node("HarrowHouse/%Corridor/Spot")


func _ready() -> void:
	player.pistol.fired.connect(func() -> void: _until_next_shot = SECONDS_BETWEEN_SHOTS)


func _play() -> void:
	_until_next_shot -= THINK_FRAMES * get_physics_process_delta_time()
	if travel_to(_post.global_position) and _until_next_shot <= 0.0:
		tap(&"fire")
