extends CanvasLayer
## Sets the size of the horde, and shows what each frame costs.

signal count_chosen(count: int)

const COUNTS: Array[int] = [0, 100, 300, 1000, 3000, 10000, 20000, 50000]
## Physics frames over which costs are averaged.
const WINDOW := 30
const TREE_MONITOR := &"Prowl/Tree step (ms)"

@export var crowd: NpcCrowd3D
@export var survivor: HordeSurvivor
@export var hand_written: StateMachineMonster

var _frames := 0
var _crowd_ms := 0.0
var _tree_ms := 0.0
var _machine_microseconds := 0

@onready var _slider: HSlider = %Count
@onready var _heading: Label = %Heading
@onready var _figures: Label = %Figures


func _ready() -> void:
	_slider.max_value = COUNTS.size() - 1
	_slider.tick_count = COUNTS.size()
	_slider.set_value_no_signal(COUNTS.bsearch(crowd.count))
	_show_costs()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"use"):
		_slider.value += 1
	elif event.is_action_pressed(&"heal"):
		_slider.value -= 1


func _physics_process(_delta: float) -> void:
	_frames += 1
	_crowd_ms += crowd.get_statistics().step_ms
	if Performance.has_custom_monitor(TREE_MONITOR):
		_tree_ms += Performance.get_custom_monitor(TREE_MONITOR)
	if _frames == WINDOW:
		_show_costs()


func _on_count_value_changed(step: float) -> void:
	count_chosen.emit(COUNTS[int(step)])


func _show_costs() -> void:
	_heading.text = "%s monsters" % _grouped(crowd.get_member_count())
	var figures := PackedStringArray(
		[
			"%.1f ms" % (1000.0 / maxf(Engine.get_frames_per_second(), 1.0)),
			"%.2f ms" % (_crowd_ms / WINDOW),
			"%.1f µs" % (_tree_ms * 1000.0 / WINDOW),
			"%.1f µs" % (float(hand_written.microseconds - _machine_microseconds) / WINDOW),
			"on" if survivor.is_sprinting else "off",
			_grouped(survivor.blows_taken),
		]
	)
	_figures.text = "\n".join(figures)
	_machine_microseconds = hand_written.microseconds
	_frames = 0
	_crowd_ms = 0.0
	_tree_ms = 0.0


func _grouped(number: int) -> String:
	@warning_ignore("integer_division")
	return str(number) if number < 1000 else "%s,%03d" % [_grouped(number / 1000), number % 1000]
