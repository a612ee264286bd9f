extends PanelContainer
## What a [BehaviourMonitor] shows. It talks to a recorder in the same process.

const ProwlClient := preload("client.gd")
const Icons := preload("../graph_icons.gd")
const Summary := preload("summary.gd")
const View := preload("view.gd")

## Seconds between updates.
const INTERVAL := 0.05
## Pixels.
const COMPACT_WIDTH := 380.0
const FONT_SIZE := 13

var client := ProwlClient.new()
var view := View.new(client)
var summary := Summary.new(client)
var compact := false:
	set(value):
		compact = value
		view.visible = not compact
		summary.visible = compact
		var mouse := MOUSE_BEHAVIOR_DISABLED if compact else MOUSE_BEHAVIOR_INHERITED
		mouse_behavior_recursive = mouse
		if compact:
			client.follow()

var _recorder: BehaviourRecorder


func _init(recorder: BehaviourRecorder) -> void:
	_recorder = recorder
	process_mode = PROCESS_MODE_ALWAYS
	theme = _make_theme()
	add_child(view)
	add_child(summary)
	client.request_ready.connect(_answer)
	client.begin()


func _process(delta: float) -> void:
	if is_visible_in_tree():
		var room := get_parent_area_size()
		var width := minf(COMPACT_WIDTH, room.x) if room.x > 0.0 else COMPACT_WIDTH
		size = Vector2(width, 0.0) if compact else room
		# Slow motion must not slow the view.
		client.poll(delta / Engine.time_scale if Engine.time_scale > 0.0 else INTERVAL, INTERVAL)


func open_trace(path: String) -> void:
	client.open(path)


func _answer(request: Dictionary) -> void:
	client.receive(_recorder.call(&"_answer", request))


## Godot's own look, since a game's theme is rarely made for tables and trees.
static func _make_theme() -> Theme:
	var plain := Theme.new()
	plain.merge_with(ThemeDB.get_default_theme())
	plain.default_font = ThemeDB.get_default_theme().default_font
	plain.default_font_size = FONT_SIZE
	var panel := StyleBoxFlat.new()
	panel.bg_color = Color("1e2128", 0.97)
	panel.set_content_margin_all(8.0)
	panel.set_corner_radius_all(4)
	plain.set_stylebox(&"panel", &"PanelContainer", panel)
	var popup := panel.duplicate() as StyleBoxFlat
	popup.bg_color = Color("2a2d35")
	plain.set_stylebox(&"panel", &"PopupPanel", popup)
	var box := Icons.from_path("M3 3h10v10H3z", 1.0, Color("9a9fab"))
	for icon: StringName in [&"unchecked", &"unchecked_disabled"]:
		plain.set_icon(icon, &"Tree", box)
	return plain
