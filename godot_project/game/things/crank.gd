class_name Crank
extends Usable
## A job that is done by holding the button down, and that can be heard.

signal finished

const SECONDS_PER_TURN := 0.6
## Metres at which each turn is just heard in the open.
const TURN_NOISE := 7.0

@export var seconds := 14.0
## What the player is told at the end, and on trying it too soon.
@export var end_remark := ""
@export var early_remark := ""

var is_ready := false
## From 0 to 1.
var progress := 0.0


func is_done() -> bool:
	return progress >= 1.0


func prompt(_player: Player) -> String:
	if is_done():
		return ""
	return "Hold to crank: %d%%" % (100.0 * progress) if is_ready else "Examine"


func use(_player: Player) -> void:
	if not is_ready:
		remarked.emit(early_remark)


func hold(_player: Player, delta: float) -> void:
	if is_done() or not is_ready:
		return
	if fmod(progress * seconds, SECONDS_PER_TURN) < delta:
		$CrankSound.play()
		HearingSensor3D.make_noise(self, TURN_NOISE)
	progress = minf(progress + delta / seconds, 1.0)
	_show_state()
	if is_done():
		$EndSound.play()
		remarked.emit(end_remark)
		finished.emit()


func save_state() -> Dictionary:
	return {"progress": progress}


func load_state(state: Dictionary) -> Error:
	progress = state.progress
	_show_state()
	return OK


func _show_state() -> void:
	$Pilot.modulate = Color.GREEN if is_done() else Color.ORANGE_RED
	if has_node("Lever"):
		$Lever.rotation.z = -progress * seconds / SECONDS_PER_TURN * PI
