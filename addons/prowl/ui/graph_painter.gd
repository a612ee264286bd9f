@tool
extends RefCounted
## Draws one frame of a tree graph. It skips what is out of view, and text too small to read.

const ProwlMachine := preload("graph_machine.gd")
const ProwlModel := preload("graph_model.gd")
const ProwlStyle := preload("graph_style.gd")

const SMALLEST_READABLE_ZOOM := 0.3
## Pixels, before scaling.
const HANDLE_RADIUS := 6.5
const BEND_RADIUS := 7.0

var _canvas: Control
var _style: ProwlStyle
var _model: ProwlModel
var _zoom: float
var _view: Rect2
var _in_view := PackedInt32Array()


func _init(
	canvas: Control, style: ProwlStyle, model: ProwlModel, pan: Vector2, zoom: float
) -> void:
	_canvas = canvas
	_style = style
	_model = model
	_zoom = zoom
	_view = Rect2(-pan / zoom, canvas.size / zoom).grow(40.0 * style.scale)
	for index in model.rects:
		if _view.intersects(model.rects[index]):
			_in_view.append(index)
	canvas.draw_set_transform(pan.round(), 0.0, Vector2(zoom, zoom))


## Draws the lines from parents to children, the coloured ones last.
func draw_lines(states: Dictionary) -> void:
	var plain := PackedVector2Array()
	for index in _model.rects:
		_trace_line(index, plain)
	if plain:
		_canvas.draw_multiline(plain, _style.line, maxf(1.5 * _style.scale, 1.0 / _zoom))
	for is_running: bool in [false, true]:
		for index: int in states:
			if _model.rects.has(index) and (states[index] == _style.running) == is_running:
				var points := PackedVector2Array()
				_trace_line(index, points)
				if points:
					var width := (3.0 if is_running else 1.5) * _style.scale
					_canvas.draw_multiline(points, states[index], maxf(width, 1.0 / _zoom))


## Draws the ground and the arrows of each machine. Those in [param stressed] get its colours.
func draw_machines(stressed: Dictionary) -> void:
	for machine: ProwlMachine in _model.machines.values():
		if machine.arrows and _view.intersects(machine.area.merge(_model.rects[machine.index])):
			var ground := _style.box(Color(_style.line, 0.13), Color(_style.line, 0.4))
			_canvas.draw_style_box(ground, machine.area)
			for index in machine.arrows:
				var colour := _style.muted if index == machine.index else _tint(index)
				draw_arrow(machine.arrows[index], colour, 1.5)
			for index: int in stressed:
				if machine.targets.has(index):
					draw_arrow(machine.arrows[index], stressed[index], 3.0)


func draw_arrow(points: PackedVector2Array, colour: Color, width: float) -> void:
	var tip := points[-1]
	var back := tip.direction_to(points[-2]) * (6.0 + width) * _style.scale
	var wing := back.orthogonal() * 0.55
	var shaft := points.slice(0, -1) + PackedVector2Array([tip + back])
	_canvas.draw_polyline(shaft, colour, maxf(width * _style.scale, 1.0 / _zoom) * 0.8, true)
	_canvas.draw_primitive([tip, tip + back + wing, tip + back - wing], [colour], [])


func draw_cards(hovered: int) -> void:
	if _zoom < SMALLEST_READABLE_ZOOM:
		for index in _in_view:
			var colour := _style.colour_for(_model.nodes[index].get("category", ""))
			_canvas.draw_rect(_model.rects[index], _style.surface.lerp(colour, 0.55))
		return
	# One pass for each texture, so that the renderer can batch them.
	var cards := Array(_in_view).filter(func(index: int) -> bool: return not _model.is_row(index))
	for index: int in cards:
		_draw_box(index, index == hovered)
	for index: int in cards:
		_draw_icon(index)
	for index: int in cards:
		_draw_words(index)
	for index: int in cards:
		if _model.heads.has(index):
			_draw_rows(index, hovered)


func draw_outline(index: int, colour: Color, margin := 0.0) -> void:
	if _model.rects.has(index) and _view.intersects(_model.rects[index]):
		var width := ceilf(2.0 / minf(_zoom * 1.5, 1.0))
		var box := _style.box(Color(colour, 0.1), colour, width)
		_canvas.draw_style_box(box, _model.rects[index].grow(margin * _style.scale))


## Draws the buttons that fold branches. A folded one counts the nodes that it hides.
func draw_handles() -> void:
	if _zoom < SMALLEST_READABLE_ZOOM:
		return
	var radius := HANDLE_RADIUS * _style.scale
	var box := _style.box(_style.surface, _style.line, 1.0, HANDLE_RADIUS, HANDLE_RADIUS)
	for index in _in_view:
		if not _model.can_fold(index):
			continue
		var centre := _model.outlet(index)
		if _model.folded.has(index):
			var count := "+%d" % (_model.ends[index] - index - 1 - _model.rows[index].size())
			var start := centre - Vector2(radius, 0.0)
			_draw_pill(
				count,
				_style.muted,
				centre if _model.top_down else start,
				0.5 * int(_model.top_down)
			)
		else:
			_canvas.draw_style_box(box, Rect2(centre, Vector2.ZERO).grow(radius))
			var dash := Vector2(radius * 0.45, 0.7 * _style.scale)
			_canvas.draw_rect(Rect2(centre - dash, dash * 2.0), _style.muted)


func draw_marks(badges: Dictionary, dots: Dictionary) -> void:
	for index in _in_view:
		var rect := _model.rects[index]
		if badges.has(index) and _zoom >= SMALLEST_READABLE_ZOOM:
			var corner := Vector2(rect.end.x + 5.0 * _style.scale, rect.position.y)
			var badge: Dictionary = badges[index]
			var anchor := 1.0
			if _model.is_row(index):
				corner += Vector2(-9.0 * _style.scale, rect.size.y / 2.0)
				anchor = 0.0
			_draw_pill(badge.get("text", ""), badge.get("colour", _style.muted), corner, anchor)
		if dots.has(index):
			_canvas.draw_circle(rect.position, 5.5 * _style.scale, dots[index], true, -1.0, true)


## Adds the segments of the line into a node, if it has one in view.
func _trace_line(index: int, segments: PackedVector2Array) -> void:
	var parent := _model.parents[index]
	if parent < 0 or _model.stacks(parent) or _model.is_row(index) or _model.is_state(index):
		return
	var from := _model.outlet(parent)
	var to := _model.inlet(index)
	if not _view.intersects(Rect2(from, to - from).abs(), true):
		return
	var along := Vector2.DOWN if _model.top_down else Vector2.RIGHT
	var first := from + (to - from) * along * 0.5
	var second := to - (to - from) * along * 0.5
	var radius := minf(BEND_RADIUS * _style.scale, first.distance_to(second))
	var before := second - first.direction_to(second) * radius
	var after := second + along * radius
	var bend := (before + after) * 0.29 + second * 0.42
	segments.append_array([from, first, first, before, before, bend, bend, after, after, to])


func _tint(index: int) -> Color:
	var node: Dictionary = _model.nodes[index]
	var state := _model.target_of(index) if _model.is_row(index) else index
	if (
		_model.is_state(state)
		and not node.get("disabled")
		and not _model.nodes[state].get("disabled")
	):
		return _style.colour_for_state(_model.states_for(state).bsearch(state))
	return _style.line if node.get("disabled") else _style.colour_for(node.get("category", ""))


func _draw_box(index: int, is_hovered: bool) -> void:
	var tint := _tint(index)
	var strength := (0.15 if _style.is_dark else 0.09) + 0.1 * int(is_hovered)
	var fill := _style.surface.lerp(tint, strength)
	if _model.nodes[index].get("disabled"):
		fill = fill.lerp(_style.background, 0.7)
	var top := 0.0 if _model.stacks(_model.parents[index]) else ProwlStyle.CORNER
	var bottom := 0.0 if _model.stacks(index) else ProwlStyle.CORNER
	var box := _style.box(fill, _style.surface.lerp(tint, 0.5), 1.0, top, bottom)
	_canvas.draw_style_box(box, _model.rects[index])


func _draw_icon(index: int) -> void:
	var node: Dictionary = _model.nodes[index]
	var rect: Rect2 = _model.heads.get(index, _model.rects[index])
	var side := ProwlStyle.ICON_SIZE * _style.scale
	var corner := (
		rect.position + Vector2(ProwlStyle.PADDING * _style.scale, (rect.size.y - side) / 2.0)
	)
	var icon := _style.icon_for(node.get("kind", ""), node.get("category", ""), _zoom)
	_canvas.draw_texture_rect(icon, Rect2(corner.round(), Vector2(side, side)), false, _tint(index))


func _draw_words(index: int) -> void:
	var node: Dictionary = _model.nodes[index]
	var rect: Rect2 = _model.heads.get(index, _model.rects[index])
	var left := (
		rect.position.x + (ProwlStyle.ICON_SIZE + ProwlStyle.PADDING * 2.0 - 1.0) * _style.scale
	)
	var fade := 0.45 if node.get("disabled") else 1.0
	var title := _style.title_of(node)
	var label := _style.label_of(node)
	var middle := Vector2(left, rect.get_center().y)
	if title.is_empty():
		var face := _style.bold_font if node.get("kind") == "State" else _style.font
		_write(label, middle, face, _style.font_size, Color(_style.text, fade))
		return
	var above := Vector2(0.0, _style.font.get_height(_style.small_font_size) / 2.0 - _style.scale)
	var below := Vector2(0.0, _style.bold_font.get_height(_style.font_size) / 2.0 - _style.scale)
	_write(title, middle - above, _style.bold_font, _style.font_size, Color(_style.text, fade))
	_write(label, middle + below, _style.font, _style.small_font_size, Color(_style.muted, fade))


func _draw_rows(holder: int, hovered: int) -> void:
	var head := _model.heads[holder]
	var is_any := _model.machines.has(holder)
	if head.size.y < _model.rects[holder].size.y:
		var rule := Rect2(head.position.x, head.end.y - 1.0, head.size.x, 1.0)
		_canvas.draw_rect(rule, Color(_tint(holder), 0.35))
	for row in _model.rows[holder]:
		if _model.rects.has(row):
			if row == hovered:
				_canvas.draw_rect(_model.rects[row], Color(_tint(row), 0.15))
			_draw_row(
				_model.rects[row],
				"arrow",
				_style.words_of_row(_model.nodes[row], is_any),
				_tint(row)
			)
	if _model.adders.has(holder):
		_draw_row(_model.adders[holder], "plus", _style.words_of_row({}, is_any), _style.muted)
	if _model.is_state(holder) and _model.machines[_model.parents[holder]].first == holder:
		var right := Vector2(head.end.x - 9.0 * _style.scale, head.get_center().y)
		_draw_pill("start", _tint(holder), right, 1.0)


func _draw_row(rect: Rect2, glyph: String, words: PackedStringArray, tint: Color) -> void:
	var side := Vector2.ONE * 12.0 * _style.scale
	var at := Vector2(
		rect.position.x + (ProwlStyle.PADDING + 2.0) * _style.scale, rect.get_center().y
	)
	var icon := _style.icon_for("", glyph, _zoom * 0.75)
	_canvas.draw_texture_rect(
		icon, Rect2((at - Vector2(0.0, side.y / 2.0)).round(), side), false, tint
	)
	at.x += (ProwlStyle.ICON_SIZE + 3.0) * _style.scale
	var pixels := _style.small_font_size
	if words[0]:
		_write(words[0], at, _style.font, pixels, tint)
		var target := _style.shorten(words[0], _style.font, pixels) + " "
		at.x += _style.font.get_string_size(target, HORIZONTAL_ALIGNMENT_LEFT, -1, pixels).x
	_write(words[1], at, _style.font, pixels, _style.text if words[0] else _style.muted)


## [param anchor] is how much of the pill lies to the left of [param at].
func _draw_pill(words: String, colour: Color, at: Vector2, anchor: float) -> void:
	var pixels := _style.small_font_size - 1
	var width := _style.bold_font.get_string_size(words, HORIZONTAL_ALIGNMENT_LEFT, -1, pixels).x
	var size := Vector2(maxf(width + 9.0 * _style.scale, 15.0 * _style.scale), 15.0 * _style.scale)
	var rect := Rect2(at - size * Vector2(anchor, 0.5), size)
	_canvas.draw_style_box(_style.box(colour, colour, 0.0, 7.0, 7.0), rect)
	var ink := Color.BLACK if colour.get_luminance() > 0.55 else Color.WHITE
	_write(words, rect.get_center() - Vector2(width / 2.0, 0.0), _style.bold_font, pixels, ink)


## Writes one line, starting at [param at] and centred on its height.
func _write(words: String, at: Vector2, font: Font, pixels: int, colour: Color) -> void:
	at.y += font.get_ascent(pixels) - font.get_height(pixels) / 2.0
	_canvas.draw_string(
		font,
		at.round(),
		_style.shorten(words, font, pixels),
		HORIZONTAL_ALIGNMENT_LEFT,
		-1,
		pixels,
		colour,
		TextServer.JUSTIFICATION_NONE,
		TextServer.DIRECTION_AUTO,
		TextServer.ORIENTATION_HORIZONTAL,
		_zoom * _canvas.get_viewport().get_oversampling()
	)
