class_name Player
extends CharacterBody3D
## A first-person player. Prowl needs only five things of it: the group "player", its
## LightMeter3D, [member visibility], [method take_damage], and make_noise() for each step.

signal hurt
signal died

enum Gait { CROUCH, WALK, SPRINT }

const MAX_HEALTH := 100.0
const DRESSING_HEALS := 50.0
## Metres a second.
const SPEED: Dictionary[Gait, float] = {Gait.CROUCH: 1.3, Gait.WALK: 2.5, Gait.SPRINT: 5.0}
## Metres at which a step is just heard in the open.
const STEP_NOISE: Dictionary[Gait, float] = {Gait.CROUCH: 0.8, Gait.WALK: 4.0, Gait.SPRINT: 12.0}
const STEP_DECIBELS: Dictionary[Gait, float] = {Gait.CROUCH: -30, Gait.WALK: -19, Gait.SPRINT: -11}
const STEPS_PER_SECOND: Dictionary[Gait, float] = {Gait.CROUCH: 1.4, Gait.WALK: 2, Gait.SPRINT: 3}
const ACCELERATION := 28.0
const STANDING_HEIGHT := 1.75
const CROUCHING_HEIGHT := 1.0

var health := MAX_HEALTH
var crouching := false
## Scales how fast sight sensors notice the player, on top of the light: 1 is normal.
var visibility: float:
	get:
		return (1.8 if flashlight.visible else 0.8) * (0.5 if crouching else 1.0)
## Steps taken, with the fraction of the present one.
var stride := 0.0
## The one that the player is in, or null.
var locker: Locker

@onready var head: Head = $Head
@onready var hand: Hand = %Hand
@onready var pistol: Pistol = %Pistol
@onready var flashlight: SpotLight3D = %Flashlight
@onready var inventory: Inventory = $Inventory
@onready var light_meter: LightMeter3D = $LightMeter
@onready var _shape: CollisionShape3D = $Shape
@onready var _step_sound: AudioStreamPlayer = $StepSound


func _physics_process(delta: float) -> void:
	if Input.is_action_just_pressed(&"crouch"):
		crouching = not crouching
	if Input.is_action_pressed(&"sprint"):
		crouching = false
	if Input.is_action_just_pressed(&"flashlight"):
		flashlight.visible = not flashlight.visible
		$SwitchSound.play()
	if Input.is_action_just_pressed(&"heal"):
		_heal()
	_fit_height(delta)
	_move(delta)


## Prowl calls this when a blow lands.
func take_damage(amount: float) -> void:
	if health <= 0.0:
		return
	health = maxf(health - amount, 0.0)
	head.jolt(0.12)
	$HurtSound.play()
	hurt.emit()
	if health <= 0.0:
		died.emit()


## Stands up in a locker, with the torch off and no room to shoot. With null, comes out.
func squeeze_into(hideout: Locker) -> void:
	locker = hideout
	pistol.visible = locker == null
	pistol.set_physics_process(locker == null)
	if locker:
		crouching = false
		flashlight.hide()
		head.rotation.x = 0.0
		_fit_height(INF)


func save_state() -> Dictionary:
	return {
		"transform": transform,
		"velocity": velocity,
		"pitch": head.rotation.x,
		"health": health,
		"crouching": crouching,
		"flashlight": flashlight.visible,
	}


func load_state(state: Dictionary) -> Error:
	transform = state.transform
	velocity = state.velocity
	head.rotation.x = state.pitch
	health = state.health
	crouching = state.crouching
	flashlight.visible = state.flashlight
	return OK


func _gait() -> Gait:
	if crouching:
		return Gait.CROUCH
	return Gait.SPRINT if Input.is_action_pressed(&"sprint") else Gait.WALK


func _move(delta: float) -> void:
	var gait := _gait()
	var stick := Input.get_vector(&"move_left", &"move_right", &"move_forward", &"move_back")
	var wanted := basis * Vector3(stick.x, 0.0, stick.y) * SPEED[gait]
	var level := Vector3(velocity.x, 0.0, velocity.z).move_toward(wanted, ACCELERATION * delta)
	velocity = level + Vector3.UP * velocity.y + get_gravity() * delta
	move_and_slide()

	var steps_before := floori(stride)
	stride += get_real_velocity().length() / SPEED[gait] * STEPS_PER_SECOND[gait] * delta
	head.bob(stride)
	if floori(stride) > steps_before:
		HearingSensor3D.make_noise(self, STEP_NOISE[gait])
		_step_sound.volume_db = STEP_DECIBELS[gait]
		_step_sound.play()


func _fit_height(delta: float) -> void:
	var capsule := _shape.shape as CapsuleShape3D
	var wanted := CROUCHING_HEIGHT if crouching else STANDING_HEIGHT
	if is_equal_approx(capsule.height, wanted):
		return
	capsule.height = move_toward(capsule.height, wanted, 4.0 * delta)
	_shape.position.y = capsule.height / 2.0
	head.position.y = capsule.height - 0.12


func _heal() -> void:
	if health < MAX_HEALTH and inventory.take(Inventory.Item.DRESSING) > 0:
		health = minf(health + DRESSING_HEALS, MAX_HEALTH)
		$HealSound.play()
