class_name Head
extends Node3D
## Looks about with the mouse or the right stick. Yaw turns the whole body.

## Radians for each pixel of mouse travel, and radians a second at full stick.
const MOUSE_RATE := 0.0022
const STICK_RATE := 3.6
const PITCH_LIMIT := deg_to_rad(85.0)

var sensitivity := 1.0

@onready var camera: Camera3D = $Camera


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion and camera.current and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		_turn(motion.screen_relative * MOUSE_RATE)


func _physics_process(delta: float) -> void:
	var stick := Vector2(
		Input.get_axis(&"look_left", &"look_right"), Input.get_axis(&"look_up", &"look_down")
	)
	_turn(stick * STICK_RATE * delta)
	camera.rotation = camera.rotation.lerp(Vector3.ZERO, 1.0 - exp(-9.0 * delta))


## Knocks the view aside by so many radians. It settles by itself.
func jolt(angle: float) -> void:
	camera.rotation += Vector3(angle, 0.0, angle / 2.0)


func bob(stride: float) -> void:
	camera.position.y = absf(sin(stride * PI)) * 0.03


func _turn(angles: Vector2) -> void:
	(owner as Node3D).rotate_y(-angles.x * sensitivity)
	rotation.x = clampf(rotation.x - angles.y * sensitivity, -PITCH_LIMIT, PITCH_LIMIT)
