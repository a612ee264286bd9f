@tool
extends HBoxContainer
## The debugger's buttons, and the running path in words.

const ProwlAgentPicker := preload("agent_picker.gd")
const Captions := preload("captions.gd")
const ProwlClient := preload("client.gd")
const Icons := preload("../graph_icons.gd")
const ProwlStyle := preload("../graph_style.gd")
const ProwlTreePane := preload("tree_pane.gd")

const EXTENSION := "prowltrace"
const GLYPHS: Dictionary[String, String] = {
	"choose": "M4 6l4 4 4-4",
	"pause": "M5.5 3v10M10.5 3v10",
	"resume": "M4.5 2.5v11L13 8z",
	"back": "M3 3v10M13 3v10L6 8z",
	"forward": "M13 3v10M3 3v10l7-5z",
	"live": "M2.5 4l4 4-4 4M7 4l4 4-4 4M13.5 3.5v9",
	"track": "M8 4a4 4 0 1 0 .01 0zM8 1v4M8 11v4M1 8h4M11 8h4",
	"fit": "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4",
	"open": "M2 13V3h4l2 2h6v8z",
	"save": "M8 2v8M5 7l3 3 3-3M2.5 11v2.5h11V11",
}
## Seconds for which a message stands in place of the running path.
const MESSAGE_TIME := 6.0

var picker: ProwlAgentPicker

var _client: ProwlClient
var _tree: ProwlTreePane
var _buttons: Dictionary[String, Button] = {}
var _textures: Dictionary[String, Texture2D] = {}
var _state := Label.new()
var _path := Label.new()
var _message_timer := Timer.new()
var _dialog: FileDialog
var _style: ProwlStyle


func _init(client: ProwlClient, tree: ProwlTreePane) -> void:
	_client = client
	_tree = tree
	picker = ProwlAgentPicker.new(client)
	add_child(picker)
	_add("pause", "Pause the game, or let it go on.", client.toggle_pause)
	_add("back", "Go to the previous entry or exit.", client.step.bind(false))
	_add("forward", "Go to the next entry or exit.", client.step.bind(true))
	_add("live", "Return to the present.", client.follow)
	add_child(VSeparator.new())
	add_child(_state)
	_path.size_flags_horizontal = SIZE_EXPAND_FILL
	_path.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_path.mouse_filter = MOUSE_FILTER_PASS
	add_child(_path)
	_add("track", "Keep the running node in view.", tree.refresh, tree.tracking)
	_add("fit", "Show the whole tree.", tree.graph.fit)
	add_child(VSeparator.new())
	_add("open", "Open a trace.", _ask_for_file.bind(FileDialog.FILE_MODE_OPEN_FILE))
	_add("save", "Save this trace.", _ask_for_file.bind(FileDialog.FILE_MODE_SAVE_FILE))
	_message_timer.one_shot = true
	_message_timer.timeout.connect(client.emit_signal.bind(&"changed"))
	add_child(_message_timer)
	client.problem_found.connect(_say.bind(true))


func refresh(style: ProwlStyle) -> void:
	if style != _style:
		_restyle(style)
	picker.refresh()
	var is_empty := _client.reader.get_end() == 0
	_buttons["pause"].icon = _textures["pause" if _client.stop < 0 else "resume"]
	_buttons["pause"].disabled = not _client.has_game
	_buttons["live"].disabled = _client.is_following
	for button: String in ["back", "forward", "fit", "save"]:
		_buttons[button].disabled = is_empty
	var time := "" if is_empty else ProwlTraceReader.clock(_client.moment["time"])
	_state.text = "%s  %s" % [Captions.state(_client), time]
	var is_live := _client.is_following and _client.watching != ""
	var ink := style.failure if _client.stop >= 0 else style.success if is_live else style.muted
	_tint(_state, ink)
	if _message_timer.is_stopped():
		_show(
			_describe_path() if not is_empty else _advice(), style.muted if is_empty else style.text
		)


func _advice() -> String:
	if _client.has_game:
		return "No agent is running a tree yet."
	return "Run a scene that has a BehaviourTree, or open a trace."


func _describe_path() -> String:
	return " › ".join(Captions.running_path(_tree.nodes, _client.moment))


func _show(words: String, ink: Color) -> void:
	_path.text = words
	_path.tooltip_text = words
	_tint(_path, ink)


func _tint(label: Label, ink: Color) -> void:
	if label.get_theme_color(&"font_color") != ink:
		label.add_theme_color_override(&"font_color", ink)


func _say(message: String, is_problem: bool) -> void:
	if _style:
		_show(message, _style.failure if is_problem else _style.success)
		_message_timer.start(MESSAGE_TIME)


func _add(glyph: String, help: String, action: Callable, button := Button.new()) -> void:
	button.name = glyph.capitalize()
	button.theme_type_variation = &"FlatButton"
	button.tooltip_text = help
	button.focus_mode = FOCUS_ACCESSIBILITY
	button.pressed.connect(action)
	_buttons[glyph] = button
	add_child(button)


func _restyle(style: ProwlStyle) -> void:
	_style = style
	for glyph in GLYPHS:
		_textures[glyph] = Icons.from_path(GLYPHS[glyph], style.scale, style.text)
		if _buttons.has(glyph):
			_buttons[glyph].icon = _textures[glyph]
	picker.icon = _textures["choose"]
	picker.custom_minimum_size.x = 150.0 * style.scale


func _ask_for_file(mode: FileDialog.FileMode) -> void:
	if not _dialog:
		_dialog = FileDialog.new()
		_dialog.access = FileDialog.ACCESS_FILESYSTEM
		_dialog.use_native_dialog = true
		_dialog.add_filter("*." + EXTENSION, "Prowl traces")
		_dialog.current_dir = OS.get_user_data_dir()
		_dialog.file_selected.connect(_on_file_selected)
		add_child(_dialog)
	_dialog.file_mode = mode
	if mode == FileDialog.FILE_MODE_SAVE_FILE:
		var stamp := Time.get_datetime_string_from_system().replace(":", "-")
		var file := "%s %s.%s" % [_client.moment["agent"], stamp, EXTENSION]
		_dialog.current_file = file.validate_filename()
	_dialog.popup_centered_ratio(0.6)


func _on_file_selected(path: String) -> void:
	if _dialog.file_mode == FileDialog.FILE_MODE_OPEN_FILE:
		_client.open(path)
		return
	var problem := _client.reader.save(path)
	_say(problem if problem else "Saved " + path, problem != "")
