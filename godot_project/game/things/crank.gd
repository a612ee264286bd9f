class_name Crank
extends Usable
## A long and noisy job. Unless it [member slips], progress keeps if the player has to run.

signal finished

const SECONDS_PER_TURN := 0.6
## Physics frames for which a hand may leave one that slips.
const SLIP_FRAMES := 20

@export var seconds := 13.0
## Metres at which each turn, and the end of the job, are just heard in the open.
@export var turn_noise := 60.0
@export var end_noise := 80.0
## Whether it runs back to the start when it is let go, or the player is struck.
@export var slips := false
## What the player is told at the end, and on trying it too soon.
@export var end_remark := ""
@export var early_remark := ""

var is_ready := false
## From 0 to 1.
var progress := 0.0

## Physics frames since it was last turned, and the player's health then.
var _idle_frames := 0
var _health := 0.0


func _physics_process(_delta: float) -> void:
	_idle_frames += 1
	if _idle_frames == SLIP_FRAMES:
		_slip()


func is_done() -> bool:
	return progress >= 1.0


func prompt(_player: Player) -> String:
	if is_done():
		return ""
	return "Hold to crank: %d%%" % (100.0 * progress) if is_ready else "Examine"


func use(_player: Player) -> void:
	if not is_ready:
		remarked.emit(early_remark)


func hold(player: Player, delta: float) -> void:
	if is_done() or not is_ready:
		return
	if player.health < _health:
		_slip()
	_idle_frames = 0
	_health = player.health
	if fmod(progress * seconds, SECONDS_PER_TURN) < delta:
		$CrankSound.play()
		HearingSensor3D.make_noise(self, turn_noise)
	progress = minf(progress + delta / seconds, 1.0)
	_show_state()
	if is_done():
		$EndSound.play()
		HearingSensor3D.make_noise(self, end_noise)
		remarked.emit(end_remark)
		finished.emit()


func save_state() -> Dictionary:
	return {"progress": progress}


func load_state(state: Dictionary) -> Error:
	progress = state.progress
	_show_state()
	return OK


func _slip() -> void:
	if slips and progress > 0.0 and not is_done():
		progress = 0.0
		_show_state()
		remarked.emit("It slips from your hands, and runs back.")


func _show_state() -> void:
	$Pilot.modulate = Color.GREEN if is_done() else Color.ORANGE_RED
	if has_node("Lever"):
		$Lever.rotation.z = -progress * seconds / SECONDS_PER_TURN * PI
