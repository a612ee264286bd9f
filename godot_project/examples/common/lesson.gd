extends CanvasLayer
## The panel beside each example: its idea, controls for some keys, and the tree's source.

@export var title := ""
@export_multiline var explanation := ""
@export var tree: BehaviourTree
## The Bool and Float keys that get a control.
@export var keys: PackedStringArray = []
## The events that get a button.
@export var events: PackedStringArray = []

var _controls: Dictionary[StringName, Control] = {}

@onready var _running: Label = %Running


func _ready() -> void:
	(%Title as Label).text = title
	(%Explanation as Label).text = explanation
	var source: CodeEdit = %Source
	source.text = tree.behaviour.text
	var highlighter := source.syntax_highlighter as CodeHighlighter
	highlighter.color_regions = {'" "': Color(0.93, 0.85, 0.6), "//": Color(0.55, 0.6, 0.66)}
	for key in keys:
		_add_control(key)
	for event in events:
		var button := Button.new()
		button.text = "Send"
		_back(button)
		button.pressed.connect(tree.send_event.bind(event))
		_add_row(event, button)
	# So that keys and a gamepad can work them.
	if keys:
		_controls[keys[0]].grab_focus()


func _process(_delta: float) -> void:
	_running.text = "Running: " + " › ".join(tree.get_running_nodes())
	for key in _controls:
		var setter := (
			&"set_value_no_signal" if _controls[key] is Range else &"set_pressed_no_signal"
		)
		_controls[key].call(setter, tree.blackboard.get_value(key))


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel"):
		var main_scene: String = ProjectSettings.get_setting("application/run/main_scene")
		get_tree().change_scene_to_file(main_scene)


func _add_control(key: StringName) -> void:
	var write := func(value: Variant) -> void: tree.blackboard.set_value(key, value)
	if tree.blackboard.get_value(key) is bool:
		var button := CheckButton.new()
		_back(button)
		button.toggled.connect(write)
		_controls[key] = button
	else:
		var slider := HSlider.new()
		slider.max_value = 1.0
		slider.step = 0.01
		slider.custom_minimum_size.x = 130
		slider.size_flags_vertical = Control.SIZE_SHRINK_CENTER
		slider.value_changed.connect(write)
		_controls[key] = slider
	_add_row(key, _controls[key])


func _add_row(caption: String, control: Control) -> void:
	var label := Label.new()
	label.text = caption
	%Controls.add_child(label)
	%Controls.add_child(control)


func _back(button: Button) -> void:
	var backing := StyleBoxFlat.new()
	backing.bg_color = Color(0.4, 0.44, 0.52)
	backing.set_corner_radius_all(8)
	backing.set_content_margin_all(4)
	for state: StringName in [&"normal", &"hover", &"pressed", &"hover_pressed"]:
		button.add_theme_stylebox_override(state, backing)
