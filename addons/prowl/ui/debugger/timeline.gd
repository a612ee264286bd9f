@tool
extends Control
## The recording as bars, for the branch and for the action. Drag to go back, scroll to zoom.

const ProwlClient := preload("client.gd")
const ProwlStyle := preload("../graph_style.gd")

## Pixels, before scaling.
const RULER := 15.0
const LANE := 17.0
const LANES := 2
## Seconds between the ruler's marks.
const MARK_SPACINGS: Array[float] = [0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 15.0, 30.0, 60.0]
const SHORTEST_SPAN := 0.5
const LONGEST_SPAN := 360.0
## A title that must be cut shorter than this is left to the tooltip.
const FEWEST_LETTERS := 7

var _client: ProwlClient
var _style: ProwlStyle
## The time at the left edge, and the seconds across.
var _from := 0.0
var _span: float
var _hues: Dictionary[String, float] = {}


func _init(client: ProwlClient, seconds := 20.0) -> void:
	_span = seconds
	_client = client
	clip_contents = true
	focus_mode = FOCUS_CLICK
	mouse_default_cursor_shape = CURSOR_HSIZE


func _draw() -> void:
	if not _style:
		return
	draw_rect(Rect2(Vector2.ZERO, size), _style.background)
	if _client.reader.get_end() == 0:
		return
	_draw_ruler()
	for lane in LANES:
		_draw_lane(lane)
	var top := RULER * _style.scale
	for time in _client.reader.get_upsets(_from, _from + _span, 3.0 * _span / size.x):
		var tip := Vector2(_x_of(time), top)
		var corner := Vector2(3.0, 4.0) * _style.scale
		var notch := [tip, tip - corner, tip + Vector2(corner.x, -corner.y)]
		draw_colored_polygon(notch, _style.failure)
	var x := clampf(_x_of(_client.moment["time"]), _style.scale, size.x - _style.scale)
	draw_line(Vector2(x, 0.0), Vector2(x, size.y), _style.accent, 2.0 * _style.scale)


func _gui_input(event: InputEvent) -> void:
	var mouse := event as InputEventMouse
	var button := event as InputEventMouseButton
	if event.is_action_pressed(&"ui_left", true) or event.is_action_pressed(&"ui_right", true):
		_client.step(event.is_action(&"ui_right"))
	elif not mouse:
		return
	elif button and button.button_index in [MOUSE_BUTTON_WHEEL_UP, MOUSE_BUTTON_WHEEL_DOWN]:
		_zoom(0.9 if button.button_index == MOUSE_BUTTON_WHEEL_UP else 1.0 / 0.9, mouse.position.x)
	elif mouse.button_mask & MOUSE_BUTTON_MASK_LEFT:
		_client.seek(_client.reader.position_at(_time_at(mouse.position.x)))
	elif mouse.button_mask and not button:
		_from -= (mouse as InputEventMouseMotion).relative.x * _span / size.x
		_keep_within_recording()
	accept_event()


func _get_tooltip(at: Vector2) -> String:
	var time := _time_at(at.x)
	var lines := PackedStringArray()
	for lane in LANES:
		for bar: Dictionary in _client.reader.get_bars(lane, time, time, 0.0).slice(0, 1):
			lines.append("%s (%.2f s)" % [bar["title"], bar["to"] - bar["from"]])
	return "\n".join(lines)


func refresh(style: ProwlStyle) -> void:
	_style = style
	custom_minimum_size.y = (RULER + LANE * LANES + 1.0) * style.scale
	var time: float = _client.moment["time"]
	_from = clampf(_from, time - _span, time)
	_keep_within_recording()


func _keep_within_recording() -> void:
	var start := _client.reader.get_start_time()
	_from = clampf(_from, start, maxf(start, _client.reader.get_end_time() - _span))
	queue_redraw()


func _zoom(factor: float, about: float) -> void:
	var fixed := _time_at(about)
	_span = clampf(_span * factor, SHORTEST_SPAN, LONGEST_SPAN)
	_from = fixed - about / size.x * _span
	_keep_within_recording()


func _x_of(time: float) -> float:
	return (time - _from) / _span * size.x


func _time_at(x: float) -> float:
	return _from + x / maxf(size.x, 1.0) * _span


func _draw_ruler() -> void:
	var least := 70.0 * _style.scale * _span / size.x
	var spacing := MARK_SPACINGS[mini(MARK_SPACINGS.bsearch(least), MARK_SPACINGS.size() - 1)]
	for mark in ceili(_span / spacing) + 1:
		var time := (floorf(_from / spacing) + mark) * spacing
		var x := _x_of(time)
		var words := ProwlTraceReader.clock(time)
		draw_line(Vector2(x, 0.0), Vector2(x, size.y), Color(_style.line, 0.5))
		var box := Rect2(x, 0.0, size.x, RULER * _style.scale)
		_write(words.trim_suffix(".00") if spacing >= 1.0 else words, box, _style.muted)


## Bars of one title in a row share a label, so that an action which repeats quickly has one too.
func _draw_lane(lane: int) -> void:
	var bars := _client.reader.get_bars(lane, _from, _from + _span, _span / size.x)
	var run := Rect2()
	for index in bars.size():
		var title: String = bars[index]["title"]
		var box := _draw_bar(lane, bars[index])
		run = run.merge(box) if run.has_area() else box
		var next: Dictionary = bars[index + 1] if index + 1 < bars.size() else {}
		if next.get("title") != title or _x_of(next["from"]) > box.end.x + 3.0 * _style.scale:
			_write(fit_title(title, run.size.x - 6.0 * _style.scale), run, _style.text)
			run = Rect2()


## As much of a title as fits in [param width] pixels, or nothing if that would not be a word.
func fit_title(title: String, width: float) -> String:
	var pixels := _style.small_font_size - 1
	var whole := _style.font.get_string_size(title, HORIZONTAL_ALIGNMENT_LEFT, -1, pixels).x
	if whole <= width:
		return title
	var letters := int(title.length() * width / whole) - 2
	return title.left(letters).strip_edges() + "…" if letters >= FEWEST_LETTERS else ""


func _draw_bar(lane: int, bar: Dictionary) -> Rect2:
	var left := maxf(_x_of(bar["from"]), 0.0)
	var width := maxf(minf(_x_of(bar["to"]), size.x) - left - 1.0, 1.0)
	var box := Rect2(left, (RULER + LANE * lane) * _style.scale, width, (LANE - 1.0) * _style.scale)
	# Steps of the golden ratio keep hues apart, however many there are.
	var hue: float = _hues.get_or_add(bar["title"], fmod(0.7 + _hues.size() * 0.618034, 1.0))
	var lightness := 0.42 if _style.is_dark else 0.8
	draw_rect(box, Color.from_ok_hsl(hue, 0.7 if lane == 0 else 0.35, lightness))
	return box


func _write(words: String, box: Rect2, ink: Color) -> void:
	var pixels := _style.small_font_size - 1
	var margin := 4.0 * _style.scale
	var drop := _style.font.get_ascent(pixels) + (box.size.y - _style.font.get_height(pixels)) / 2.0
	var at := (box.position + Vector2(margin, drop)).round()
	var width := box.size.x - margin * 1.5
	var flags := TextServer.JUSTIFICATION_NONE
	draw_string(_style.font, at, words, HORIZONTAL_ALIGNMENT_LEFT, width, pixels, ink, flags)
