class_name Generator
extends Usable
## Needs a fuse and fuel, then a long and noisy cranking. Progress keeps if the player has to run.

signal started

const CRANK_SECONDS := 7.0
const SECONDS_PER_TURN := 0.6
## Metres at which each is just heard in the open.
const CRANK_NOISE := 30.0
const START_NOISE := 80.0
const FAULTS: Dictionary[Inventory.Item, String] = {
	Inventory.Item.FUSE: "Its fuse has blown.", Inventory.Item.PARAFFIN: "Its tank is dry."
}

var examined := false
var missing: Array[Inventory.Item] = FAULTS.keys()
var running: bool:
	get:
		return _seconds_cranked >= CRANK_SECONDS

var _seconds_cranked := 0.0


func prompt(player: Player) -> String:
	if running:
		return ""
	if missing.is_empty():
		return "Hold to crank: %d%%" % (100.0 * _seconds_cranked / CRANK_SECONDS)
	return "Repair" if missing.any(player.inventory.has) else "Examine"


func use(player: Player) -> void:
	examined = true
	if missing.is_empty():
		return
	var faults: PackedStringArray = []
	for item: Inventory.Item in missing.duplicate():
		if player.inventory.take(item) > 0:
			missing.erase(item)
		else:
			faults.append(FAULTS[item])
	remarked.emit(" ".join(faults) if faults else "It is ready to crank. This will be loud.")
	_show_state()


func hold(_player: Player, delta: float) -> void:
	if running or not missing.is_empty():
		return
	if fmod(_seconds_cranked, SECONDS_PER_TURN) < delta:
		$CrankSound.play()
		HearingSensor3D.make_noise(self, CRANK_NOISE)
	_seconds_cranked += delta
	if running:
		$StartSound.play()
		HearingSensor3D.make_noise(self, START_NOISE)
		remarked.emit("The engine catches. Far off, a bolt draws back.")
		_show_state()
		started.emit()


func save_state() -> Dictionary:
	return {"examined": examined, "missing": missing, "seconds_cranked": _seconds_cranked}


func load_state(state: Dictionary) -> Error:
	examined = state.examined
	missing.assign(state.missing)
	_seconds_cranked = state.seconds_cranked
	_show_state()
	return OK


func _show_state() -> void:
	$Fuse.visible = Inventory.Item.FUSE not in missing
	$Pilot.modulate = Color.GREEN if running else Color.ORANGE_RED
	if running:
		$EngineSound.play_muffled()
