class_name Pistol
extends RayCast3D
## Every shot is heard across the house, and enough of them in a row stun Mr. X.

signal fired
signal struck_enemy

const CAPACITY := 7
const DAMAGE := 25.0
## Metres at which a shot is just heard in the open.
const NOISE := 25.0
const SHOT_SECONDS := 0.3
const RELOAD_SECONDS := 3.0

@export var inventory: Inventory

var rounds := CAPACITY

## Seconds.
var _cooling := 0.0
var _reload_left := 0.0

@onready var _model: Node3D = $Model
@onready var _flash: Node3D = $Model/Flash
@onready var _dust: CPUParticles3D = $Dust


func _physics_process(delta: float) -> void:
	_cooling = maxf(_cooling - delta, 0.0)
	if is_reloading():
		_reload_left -= delta
		if not is_reloading():
			rounds += inventory.take(Inventory.Item.CARTRIDGE, CAPACITY - rounds)
	elif Input.is_action_just_pressed(&"reload"):
		_reload()
	elif Input.is_action_just_pressed(&"fire") and _cooling == 0.0:
		_pull_trigger()
	_pose(delta)


func is_reloading() -> bool:
	return _reload_left > 0.0


func save_state() -> Dictionary:
	return {"rounds": rounds, "reload_left": _reload_left}


func load_state(state: Dictionary) -> Error:
	rounds = state.rounds
	_reload_left = state.reload_left
	return OK


func _pull_trigger() -> void:
	if rounds == 0:
		$EmptySound.play()
		_reload()
		return
	rounds -= 1
	_cooling = SHOT_SECONDS
	HearingSensor3D.make_noise(owner as Node3D, NOISE)
	force_raycast_update()
	if is_colliding():
		_dust.global_position = get_collision_point() + get_collision_normal() * 0.05
		_dust.restart()
		if NpcVitals.deal_damage(get_collider() as Node, DAMAGE):
			struck_enemy.emit()
	_model.rotation.x = 0.35
	$ShotSound.play()
	fired.emit()


func _reload() -> void:
	if rounds < CAPACITY and inventory.count(Inventory.Item.CARTRIDGE) > 0:
		_reload_left = RELOAD_SECONDS
		$ReloadSound.play()


func _pose(delta: float) -> void:
	_flash.visible = _cooling > SHOT_SECONDS - 0.05
	var tilt := Vector3(0.7, 0.5, 0.0) if is_reloading() else Vector3.ZERO
	_model.rotation = _model.rotation.lerp(tilt, 12.0 * delta)
