@tool
extends HBoxContainer
## Plays, pauses and scrubs an incident's recording, and says what the hunter was doing.

const ProwlReplay := preload("replay.gd")
const Widgets := preload("../widgets.gd")

## It belongs in the 3D view.
var replay := ProwlReplay.new()
var slider := HSlider.new()

var _incident := {}
var _pause: Button
var _caption := Label.new()


func _init() -> void:
	_pause = Widgets.tool_button(self, &"", "Play or pause the replay", _toggle)
	slider.step = 0.0
	slider.accessibility_name = "Time in the replay"
	slider.size_flags_vertical = SIZE_SHRINK_CENTER
	slider.value_changed.connect(_show)
	slider.drag_started.connect(_set_running.bind(false))
	_caption.size_flags_stretch_ratio = 2.0
	_caption.clip_text = true
	_caption.mouse_filter = MOUSE_FILTER_PASS
	_caption.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	for control: Control in [slider, _caption]:
		control.size_flags_horizontal = SIZE_EXPAND_FILL
		add_child(control)
	hide()


func _ready() -> void:
	_set_running(false)


func _process(delta: float) -> void:
	slider.value += delta
	if slider.value >= slider.max_value:
		_set_running(false)


## Does nothing with a finding that has no recording.
func play(finding: Dictionary, layout: Dictionary) -> void:
	if not finding.get("replay"):
		return
	replay.cast(finding, layout)
	_incident = finding
	slider.max_value = finding["replay"][-1]["seconds"] - finding["replay"][0]["seconds"]
	slider.value = 0.0
	_show(0.0)
	show()
	_set_running(true)


func stop() -> void:
	_incident = {}
	replay.dismiss()
	hide()
	_set_running(false)


func _toggle() -> void:
	if slider.value >= slider.max_value:
		slider.value = 0.0
	_set_running(not is_processing())


func _set_running(is_running: bool) -> void:
	set_process(is_running)
	_pause.icon = Widgets.icon(&"Pause" if is_running else &"Play")


func _show(elapsed: float) -> void:
	if not _incident:
		return
	var moments: Array = _incident["replay"]
	var now: float = moments[0]["seconds"] + elapsed
	var index := moments.rfind_custom(
		func(moment: Dictionary) -> bool: return moment.seconds <= now
	)
	var moment: Dictionary = moments[index]
	var next: Dictionary = moments[mini(index + 1, moments.size() - 1)]
	var share: float = (now - moment["seconds"]) / maxf(next["seconds"] - moment["seconds"], 0.001)
	replay.pose(moment, next, minf(share, 1.0))
	var doing: String = moment["hunters"][_incident["hunter"]]["doing"]
	_caption.tooltip_text = Widgets.wrapped(doing)
	# The innermost nodes say most.
	var innermost := " > ".join(doing.split(" > ").slice(-4))
	_caption.text = "%+.1f s   %s" % [now - _incident["seconds"], innermost]
