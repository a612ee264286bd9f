@tool
extends RefCounted
## Makes the control for one form of value. Values are RON text.
##
## Each control has the metadata [code]show[/code], a callable that displays a value. It calls
## [code]commit[/code] with the new value when the user changes it.


static func check_box(commit: Callable) -> Control:
	var box := CheckBox.new()
	box.text = "On"
	box.toggled.connect(func(is_on: bool) -> void: commit.call(str(is_on)))
	box.set_meta(&"show", func(value: String) -> void: box.set_pressed_no_signal(value == "true"))
	return box


static func number(parameter: Dictionary, is_whole: bool, commit: Callable) -> Control:
	var slider := _slider(parameter, is_whole)
	slider.value_changed.connect(
		func(value: float) -> void:
			commit.call(str(roundi(value)) if is_whole else ProwlTreeDocument.to_ron(value))
	)
	var show := func(value: String) -> void:
		var parsed: Variant = ProwlTreeDocument.from_ron(value)
		slider.set_value_no_signal(parsed if parsed != null else 0.0)
	slider.set_meta(&"show", show)
	return slider


## A vector of the same type as [param blank].
static func vector(parameter: Dictionary, blank: Variant, commit: Callable) -> Control:
	var column := VBoxContainer.new()
	var axes := 2 if blank is Vector2 or blank is Vector2i else 3
	var is_whole := blank is Vector2i or blank is Vector3i
	var on_changed := func(_value: float) -> void:
		var value: Variant = blank
		for axis in axes:
			value[axis] = (column.get_child(axis) as Range).value
		commit.call(ProwlTreeDocument.to_ron(value))
	for axis in axes:
		var slider := _slider(parameter, is_whole)
		slider.label = "xyz"[axis]
		slider.value_changed.connect(on_changed)
		column.add_child(slider)
	var show := func(value: String) -> void:
		var parsed: Variant = ProwlTreeDocument.from_ron(value)
		for axis: int in axes if parsed != null else 0:
			(column.get_child(axis) as Range).set_value_no_signal(parsed[axis])
	column.set_meta(&"show", show)
	return column


static func colour(commit: Callable) -> Control:
	var button := ColorPickerButton.new()
	button.custom_minimum_size.y = 24.0 * EditorInterface.get_editor_scale()
	button.color_changed.connect(
		func(ink: Color) -> void: commit.call(ProwlTreeDocument.to_ron(ink))
	)
	var show := func(value: String) -> void: button.color = ProwlTreeDocument.from_ron(value)
	button.set_meta(&"show", show)
	return button


## [param choices] has each one's value by its name.
static func choice(choices: Dictionary, commit: Callable) -> Control:
	var options := OptionButton.new()
	options.fit_to_longest_item = false
	options.clip_text = true
	for choice_name: String in choices:
		options.add_item(choice_name)
	options.item_selected.connect(func(index: int) -> void: commit.call(choices.values()[index]))
	options.set_meta(
		&"show", func(value: String) -> void: options.select(choices.values().find(value))
	)
	return options


## A string. With [param is_deferred], it is committed when the user has finished, not as they type.
static func text(placeholder: String, is_deferred: bool, commit: Callable) -> Control:
	var quoted := func(typed: String) -> void:
		commit.call(ProwlTreeDocument.to_ron(typed) if typed else "")
	var line := _line(placeholder, is_deferred, quoted)
	var show := func(value: String) -> void:
		_put_text(line, ProwlTreeDocument.from_ron(value) if value else "")
	line.set_meta(&"show", show)
	return line


## A value with no simpler control, such as a list, as it is written in the file.
static func source(commit: Callable) -> Control:
	var line := _line("", true, commit)
	line.set_meta(&"show", func(value: String) -> void: _put_text(line, value))
	return line


static func _slider(parameter: Dictionary, is_whole: bool) -> EditorSpinSlider:
	var slider := EditorSpinSlider.new()
	slider.allow_lesser = is_inf(parameter.min)
	slider.allow_greater = is_inf(parameter.max)
	slider.min_value = -1000.0 if slider.allow_lesser else parameter.min
	slider.max_value = slider.min_value + 2000.0 if slider.allow_greater else parameter.max
	slider.step = 1.0 if is_whole else 0.001
	slider.editing_integer = is_whole
	slider.flat = true
	slider.suffix = parameter.unit
	if not is_whole and (slider.allow_lesser or slider.allow_greater):
		slider.control_state = EditorSpinSlider.CONTROL_STATE_HIDE
	return slider


static func _line(placeholder: String, is_deferred: bool, commit: Callable) -> LineEdit:
	var line := LineEdit.new()
	line.placeholder_text = placeholder
	if is_deferred:
		var finish := func(is_editing: bool) -> void:
			if not is_editing and line.text != line.get_meta(&"shown", ""):
				commit.call(line.text)
		line.editing_toggled.connect(finish)
	else:
		line.text_changed.connect(commit)
	return line


static func _put_text(line: LineEdit, words: String) -> void:
	line.set_meta(&"shown", words)
	if line.text != words:
		line.text = words
