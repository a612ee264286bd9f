class_name Generator
extends Crank
## Needs a fuse and fuel before it can be cranked.

const FAULTS: Dictionary[Inventory.Item, String] = {
	Inventory.Item.FUSE: "Its fuse has blown.", Inventory.Item.PARAFFIN: "Its tank is dry."
}
## The cranking that it took when saves held that in seconds.
const FORMER_SECONDS := 7.0
## Metres at which the engine is just heard to catch.
const ROAR := 150.0

var examined := false
var missing: Array[Inventory.Item] = FAULTS.keys()


func _ready() -> void:
	finished.connect(func() -> void: HearingSensor3D.make_noise(self, ROAR))


func prompt(player: Player) -> String:
	return "Repair" if missing.any(player.inventory.has) else super(player)


func use(player: Player) -> void:
	examined = true
	if is_ready:
		return
	var faults: PackedStringArray = []
	for item: Inventory.Item in missing.duplicate():
		if player.inventory.take(item) > 0:
			missing.erase(item)
		else:
			faults.append(FAULTS[item])
	remarked.emit(" ".join(faults) if faults else "It is ready to crank. This will be loud.")
	_show_state()


func stall() -> void:
	progress = 0.0
	$EngineSound.stop()
	_show_state()
	remarked.emit("Left alone while it is cold, the engine stalls.")


func save_state() -> Dictionary:
	return super().merged({"examined": examined, "missing": missing})


func load_state(state: Dictionary) -> Error:
	examined = state.examined
	missing.assign(state.missing)
	return super(state.merged({"progress": state.get("seconds_cranked", 0.0) / FORMER_SECONDS}))


func _show_state() -> void:
	super()
	is_ready = missing.is_empty()
	$Fuse.visible = Inventory.Item.FUSE not in missing
	if is_done():
		$EngineSound.play_muffled()
