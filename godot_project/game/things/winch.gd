class_name Winch
extends Crank
## Its motor takes longer to run up than Mr. X takes to come. It must then be wound in one go, which
## takes longer than a stun lasts.

signal started

const RUN_UP_SECONDS := 25.0
## Metres at which its bell is just heard in the open.
const BELL_NOISE := 150.0
## Seconds in which it runs back from fully wound.
const SLIP_SECONDS := 2.0

## The waypoints that he paces while he watches it.
@export var route: Node3D
## The switch of its room's lights, if there is one.
@export var light_switch: LightSwitch
## Whether its motor drowns every other noise.
@export var is_deafening := false

var has_power := false
var is_running := false

var _run_up_left := RUN_UP_SECONDS
var _is_held := false


func _physics_process(delta: float) -> void:
	if not is_running:
		return
	_run_up_left = maxf(_run_up_left - delta, 0.0)
	if progress > 0.0 and not _is_held:
		progress = maxf(progress - delta / SLIP_SECONDS, 0.0)
	_is_held = false
	_show_state()


func is_running_up() -> bool:
	return is_running and not is_ready


func prompt(player: Player) -> String:
	if is_running_up():
		return "The motor is running up: %d s" % ceili(_run_up_left)
	return "Start the motor" if has_power and not is_running else super(player)


func use(player: Player) -> void:
	if is_running or is_done():
		return
	if not has_power:
		super(player)
		return
	is_running = true
	$EndSound.play()
	remarked.emit(
		(
			"The bell will bring him. In this din he can hear nothing, but he can see."
			if is_deafening
			else "The bell will bring him. Get out of his sight."
		)
	)
	started.emit()
	HearingSensor3D.make_noise(self, BELL_NOISE)


func hold(player: Player, delta: float) -> void:
	_is_held = true
	super(player, delta)


## A blow knocks the player's hand from the handle.
func slip() -> void:
	if is_running and progress > 0.0:
		progress = 0.0
		remarked.emit("The handle is torn from your grip, and the winch runs back.")


func save_state() -> Dictionary:
	return super().merged({"is_running": is_running, "run_up_left": _run_up_left})


func load_state(state: Dictionary) -> Error:
	is_running = state.get("is_running", false)
	_run_up_left = state.get("run_up_left", RUN_UP_SECONDS)
	return super(state)


func _show_state() -> void:
	super()
	is_running = is_running and not is_done()
	is_ready = is_running and _run_up_left == 0.0
	var motor: MuffledSound = $MotorSound
	if not is_running:
		motor.stop()
		return
	motor.pitch_scale = lerpf(1.8, 0.7, _run_up_left / RUN_UP_SECONDS)
	if not motor.playing:
		motor.unit_size = 8.0 if is_deafening else 0.5
		motor.play_muffled()
