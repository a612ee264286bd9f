extends CharacterBody2D
## The player. The nodes under him do his light and his footsteps, and the lockers work themselves.

const COIN := preload("coin.tscn")
## In pixels a second.
const WALK := 100.0
const CREEP := 45.0
const THROW := 480.0

var is_creeping := false
var has_jewel := false
var blows := 0

@onready var _home := position
@onready var _torch: PointLight2D = $Torch
@onready var _jewel: Node2D = %Jewel
@onready var _goal: Label = %Goal


func _physics_process(_delta: float) -> void:
	if Input.is_action_just_pressed(&"crouch"):
		is_creeping = not is_creeping
	if Input.is_action_just_pressed(&"flashlight"):
		_torch.enabled = not _torch.enabled
	if Input.is_action_just_pressed(&"throw"):
		_throw()
	_walk(Input.get_vector(&"move_left", &"move_right", &"move_forward", &"move_back"))
	if not has_jewel and position.distance_to(_jewel.position) < 32.0:
		_carry(true, "Now get back to the cellar")
	elif has_jewel and position.distance_to(_home) < 48.0:
		_goal.text = "Got away with it"


func take_damage(_amount: float) -> void:
	blows += 1
	position = _home
	_carry(false, "Caught ×%d. Try again" % blows)


func _walk(stick: Vector2) -> void:
	if stick:
		rotation = stick.angle()
	velocity = stick * (CREEP if is_creeping else WALK)
	if move_and_slide():
		var door := (get_last_slide_collision().get_collider() as Node).get_parent() as Door2D
		if door:
			door.open(self)


func _throw() -> void:
	var coin: RigidBody2D = COIN.instantiate()
	coin.position = position
	coin.linear_velocity = transform.x * THROW
	coin.add_collision_exception_with(self)
	add_sibling(coin)
	coin.create_tween().tween_callback(coin.queue_free).set_delay(10)


func _carry(is_carrying: bool, goal: String) -> void:
	has_jewel = is_carrying
	_jewel.visible = not is_carrying
	_goal.text = goal
