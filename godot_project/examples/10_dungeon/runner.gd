extends CharacterBody3D
## The player, who runs by the arrow keys.

const SPEED := 5.0
## Metres within which a door opens for him.
const REACH := 1.3

var blows := 0

@onready var _caption: Label3D = $Caption
@onready var _graph: RoomGraph = $"../RoomGraph"


func _physics_process(_delta: float) -> void:
	var way := Input.get_vector(&"ui_left", &"ui_right", &"ui_up", &"ui_down") * SPEED
	velocity = Vector3(way.x, -1, way.y)
	move_and_slide()
	for door in _graph.get_doors():
		if door.global_position.distance_to(global_position) < REACH:
			door.open(self)


func take_damage(_amount: float) -> void:
	blows += 1
	_caption.text = "Hit ×%d" % blows
