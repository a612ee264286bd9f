extends CharacterBody3D
## The player. The nodes under him do his light and his footsteps, and the locker works itself.

const STONE := preload("stone.tscn")
## In metres a second.
const WALK := 3.0
const CREEP := 1.3
const THROW := Vector3(0, 8, -7)

var is_creeping := false
var has_loot := false
var blows := 0

@onready var _home := position
@onready var _caption: Label3D = $Caption
@onready var _loot: Node3D = $"../Loot"


func _physics_process(_delta: float) -> void:
	if Input.is_action_just_pressed(&"crouch"):
		is_creeping = not is_creeping
	var stick := Input.get_vector(&"ui_left", &"ui_right", &"ui_up", &"ui_down")
	if stick:
		rotation.y = atan2(-stick.x, -stick.y)
	velocity = Vector3(stick.x, -1, stick.y) * (CREEP if is_creeping else WALK)
	move_and_slide()
	if Input.is_action_just_pressed(&"throw"):
		var stone: RigidBody3D = STONE.instantiate()
		stone.position = position + Vector3.UP * 2
		stone.linear_velocity = basis * THROW
		add_sibling(stone)
		stone.create_tween().tween_callback(stone.queue_free).set_delay(8)
	if not has_loot and position.distance_to(_loot.position) < 1.2:
		_carry(true, "Now get back")
	elif has_loot and position.distance_to(_home) < 1.5:
		_caption.text = "Got away with it"


func take_damage(_amount: float) -> void:
	blows += 1
	position = _home
	_carry(false, "Caught ×%d" % blows)


func _carry(is_carrying: bool, caption: String) -> void:
	has_loot = is_carrying
	_loot.visible = not is_carrying
	_caption.text = caption
