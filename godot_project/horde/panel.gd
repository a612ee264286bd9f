extends CanvasLayer
## Sets the size of the horde, and shows what each frame costs.

signal count_chosen(count: int)

const RunningMean := preload("running_mean.gd")
const COUNTS: Array[int] = [0, 100, 300, 1000, 5000, 10000, 20000, 50000]
## Physics frames between updates of the figures.
const WINDOW := 30
const TREE_MONITOR := &"Prowl/Tree step (ms)"
const AWAKE_MONITOR := &"Prowl/Trees awake"
const HELP := (
	"%s move  ·  %s sprint on or off  ·  %s fire  ·  %s / %s fewer or more  ·  Wheel zoom"
	+ "  ·  %s leave"
)

@export var crowd: NpcCrowd3D
@export var survivor: HordeSurvivor
@export var hand_written: StateMachineMonster

var _frames := 0
var _crowd_ms := RunningMean.new()
## A step in which no tree ticks is the server's fixed cost, which all trees share.
var _idle_step_ms := RunningMean.new()
var _ticking_step_ms := RunningMean.new()

@onready var _slider: HSlider = %Count
@onready var _heading: Label = %Heading
@onready var _figures: Label = %Figures
@onready var _help: Label = $Help


func _ready() -> void:
	_slider.max_value = COUNTS.size() - 1
	_slider.tick_count = COUNTS.size()
	_slider.set_value_no_signal(COUNTS.bsearch(crowd.count))
	_show_costs()
	_show_help()


func _input(event: InputEvent) -> void:
	ControlHints.note_device(event)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"use"):
		_slider.value += 1
	elif event.is_action_pressed(&"heal"):
		_slider.value -= 1


func _physics_process(_delta: float) -> void:
	_frames += 1
	_crowd_ms.add(crowd.get_statistics().step_ms)
	if Performance.has_custom_monitor(TREE_MONITOR):
		var step := (
			_ticking_step_ms if Performance.get_custom_monitor(AWAKE_MONITOR) else _idle_step_ms
		)
		step.add(Performance.get_custom_monitor(TREE_MONITOR))
	if _frames == WINDOW:
		_show_costs()
		_show_help()


func _on_count_value_changed(step: float) -> void:
	count_chosen.emit(COUNTS[int(step)])


func _show_costs() -> void:
	_heading.text = "%s monsters" % _grouped(crowd.get_member_count())
	var figures := PackedStringArray(
		[
			"%.1f ms" % (1000.0 / maxf(Engine.get_frames_per_second(), 1.0)),
			"%.2f ms" % _crowd_ms.value,
			"%.1f µs" % (maxf(_ticking_step_ms.value - _idle_step_ms.value, 0.0) * 1000.0),
			"%.1f µs" % hand_written.cost.value,
			"on" if survivor.is_sprinting else "off",
			_grouped(survivor.blows_taken),
		]
	)
	_figures.text = "\n".join(figures)
	_frames = 0


func _show_help() -> void:
	var buttons := [&"sprint", &"fire", &"heal", &"use", &"pause"].map(ControlHints.button_for)
	_help.text = HELP % ([ControlHints.buttons_for_moving()] + buttons)


func _grouped(number: int) -> String:
	@warning_ignore("integer_division")
	return str(number) if number < 1000 else "%s,%03d" % [_grouped(number / 1000), number % 1000]
