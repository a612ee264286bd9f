class_name HordeSurvivor
extends CharacterBody3D
## The player of the horde scene: walks, toggles a sprint, and fires towards the pointer.

const WALK_SPEED := 3.5
const SPRINT_SPEED := 8.0
## Two hits leave a monster a fifth of its health, so it flees. A third kills it.
const DAMAGE := 40.0
const RANGE := 30.0
const SECONDS_BETWEEN_SHOTS := 0.12
## Radians by which a shot may stray.
const SCATTER := 0.06
## The world and the enemies.
const SHOT_MASK := 0b1001

@export var crowd: NpcCrowd3D

var is_sprinting := false
var blows_taken := 0

var _is_firing := false
var _reload := 0.0
var _aims_by_pointer := false

@onready var _figure: Node3D = $Figure
@onready var _muzzle: Node3D = $Figure/Muzzle
@onready var _tracer: Node3D = $Tracer
@onready var _boom: Node3D = $Boom


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"sprint"):
		is_sprinting = not is_sprinting
	elif event.is_action_pressed(&"fire"):
		_is_firing = true
	elif event is InputEventMouseMotion:
		_aims_by_pointer = true
	elif event is InputEventMouseButton:
		_zoom((event as InputEventMouseButton).button_index)


func _physics_process(delta: float) -> void:
	var way := Input.get_vector(&"move_left", &"move_right", &"move_forward", &"move_back")
	velocity = Vector3(way.x, 0, way.y) * (SPRINT_SPEED if is_sprinting else WALK_SPEED)
	move_and_slide()
	_aim()
	_reload -= delta
	_tracer.visible = _reload > SECONDS_BETWEEN_SHOTS / 2
	if _is_firing and _reload <= 0.0:
		shoot((-_figure.global_basis.z).rotated(Vector3.UP, randf_range(-SCATTER, SCATTER)))
	_is_firing = _is_firing and Input.is_action_pressed(&"fire")


## Monsters call this by themselves when a blow lands.
func take_damage(_amount: float) -> void:
	blows_taken += 1


## Wounds the first monster in a level direction, be it a crowd member or a node.
func shoot(direction: Vector3) -> void:
	var from := global_position.lerp(_muzzle.global_position, 0.5)
	from.y = _muzzle.global_position.y
	var ray := PhysicsRayQueryParameters3D.create(from, from + direction * RANGE, SHOT_MASK)
	var solid := get_world_3d().direct_space_state.intersect_ray(ray)
	var end: Vector3 = solid.get("position", ray.to)
	var hit := crowd.intersect_ray(from, end)
	if hit:
		crowd.damage(hit.member, DAMAGE)
		end = hit.position
	elif solid:
		NpcVitals.deal_damage(solid.collider, DAMAGE)
	_reload = SECONDS_BETWEEN_SHOTS
	var length := maxf(from.distance_to(end), 0.01)
	_tracer.global_basis = Basis.looking_at(direction).scaled_local(Vector3(1, 1, length))
	_tracer.global_position = from + direction * length / 2


func _aim() -> void:
	var stick := Input.get_vector(&"look_left", &"look_right", &"look_up", &"look_down")
	var facing := Vector3(stick.x, 0, stick.y) if stick else velocity
	_aims_by_pointer = _aims_by_pointer and not stick
	if _aims_by_pointer:
		var camera := get_viewport().get_camera_3d()
		var pointer := get_viewport().get_mouse_position()
		var level := Plane(Vector3.UP, _muzzle.global_position.y)
		var sight_line := camera.project_ray_normal(pointer)
		var point: Variant = level.intersects_ray(camera.global_position, sight_line)
		if point is Vector3:
			facing = point - global_position
	if facing.x or facing.z:
		_figure.rotation.y = atan2(-facing.x, -facing.z)


func _zoom(button: MouseButton) -> void:
	var change := int(button == MOUSE_BUTTON_WHEEL_DOWN) - int(button == MOUSE_BUTTON_WHEEL_UP)
	var camera: Camera3D = _boom.get_child(0)
	camera.position.z = clampf(camera.position.z * pow(1.06, change), 6.0, 120.0)
