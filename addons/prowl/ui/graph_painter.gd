@tool
extends RefCounted
## Draws one frame of a tree graph. It skips what is out of view, and text too small to read.

const Look := preload("graph_look.gd")
const Shape := preload("graph_shape.gd")

const SMALLEST_READABLE_ZOOM := 0.3
## Pixels, before scaling.
const HANDLE_RADIUS := 6.5
const BEND_RADIUS := 7.0

var _canvas: Control
var _look: Look
var _shape: Shape
var _zoom: float
var _view: Rect2
var _in_view := PackedInt32Array()


func _init(canvas: Control, look: Look, shape: Shape, pan: Vector2, zoom: float) -> void:
	_canvas = canvas
	_look = look
	_shape = shape
	_zoom = zoom
	_view = Rect2(-pan / zoom, canvas.size / zoom).grow(40.0 * look.scale)
	for index in shape.rects:
		if _view.intersects(shape.rects[index]):
			_in_view.append(index)
	canvas.draw_set_transform(pan.round(), 0.0, Vector2(zoom, zoom))


## Draws the lines from parents to children, the coloured ones last.
func draw_lines(states: Dictionary) -> void:
	var plain := PackedVector2Array()
	for index in _shape.rects:
		_trace_line(index, plain)
	if plain:
		_canvas.draw_multiline(plain, _look.line, maxf(1.5 * _look.scale, 1.0 / _zoom))
	for is_running: bool in [false, true]:
		for index: int in states:
			if _shape.rects.has(index) and (states[index] == _look.running) == is_running:
				var points := PackedVector2Array()
				_trace_line(index, points)
				if points:
					var width := (3.0 if is_running else 1.5) * _look.scale
					_canvas.draw_multiline(points, states[index], maxf(width, 1.0 / _zoom))


func draw_cards(hovered: int) -> void:
	if _zoom < SMALLEST_READABLE_ZOOM:
		for index in _in_view:
			var colour := _look.colour_for(_shape.nodes[index].get("category", ""))
			_canvas.draw_rect(_shape.rects[index], _look.surface.lerp(colour, 0.55))
		return
	# One pass for each texture, so that the renderer can batch them.
	for index in _in_view:
		_draw_box(index, index == hovered)
	for index in _in_view:
		_draw_icon(index)
	for index in _in_view:
		_draw_words(index)


func draw_outline(index: int, colour: Color, margin := 0.0) -> void:
	if _shape.rects.has(index) and _view.intersects(_shape.rects[index]):
		var width := ceilf(2.0 / minf(_zoom * 1.5, 1.0))
		var box := _look.box(Color(colour, 0.1), colour, width)
		_canvas.draw_style_box(box, _shape.rects[index].grow(margin * _look.scale))


## Draws the buttons that fold branches. A folded one counts the nodes that it hides.
func draw_handles() -> void:
	if _zoom < SMALLEST_READABLE_ZOOM:
		return
	var radius := HANDLE_RADIUS * _look.scale
	var box := _look.box(_look.surface, _look.line, 1.0, HANDLE_RADIUS, HANDLE_RADIUS)
	for index in _in_view:
		if not _shape.can_fold(index):
			continue
		var centre := _shape.outlet(index)
		if _shape.folded.has(index):
			var count := "+%d" % (_shape.ends[index] - index - 1)
			var start := centre - Vector2(radius, 0.0)
			_draw_pill(
				count, _look.muted, centre if _shape.top_down else start, 0.5 * int(_shape.top_down)
			)
		else:
			_canvas.draw_style_box(box, Rect2(centre, Vector2.ZERO).grow(radius))
			var dash := Vector2(radius * 0.45, 0.7 * _look.scale)
			_canvas.draw_rect(Rect2(centre - dash, dash * 2.0), _look.muted)


func draw_marks(badges: Dictionary, dots: Dictionary) -> void:
	for index in _in_view:
		var rect := _shape.rects[index]
		if badges.has(index) and _zoom >= SMALLEST_READABLE_ZOOM:
			var corner := Vector2(rect.end.x + 5.0 * _look.scale, rect.position.y)
			var badge: Dictionary = badges[index]
			_draw_pill(badge.get("text", ""), badge.get("colour", _look.muted), corner, 1.0)
		if dots.has(index):
			_canvas.draw_circle(rect.position, 5.5 * _look.scale, dots[index], true, -1.0, true)


## Adds the segments of the line into a node, if it has one in view.
func _trace_line(index: int, segments: PackedVector2Array) -> void:
	var parent := _shape.parents[index]
	if parent < 0 or _shape.stacks(parent):
		return
	var from := _shape.outlet(parent)
	var to := _shape.inlet(index)
	if not _view.intersects(Rect2(from, to - from).abs(), true):
		return
	var along := Vector2.DOWN if _shape.top_down else Vector2.RIGHT
	var first := from + (to - from) * along * 0.5
	var second := to - (to - from) * along * 0.5
	var radius := minf(BEND_RADIUS * _look.scale, first.distance_to(second))
	var before := second - first.direction_to(second) * radius
	var after := second + along * radius
	var bend := (before + after) * 0.29 + second * 0.42
	segments.append_array([from, first, first, before, before, bend, bend, after, after, to])


func _tint(index: int) -> Color:
	var node: Dictionary = _shape.nodes[index]
	return _look.line if node.get("disabled") else _look.colour_for(node.get("category", ""))


func _draw_box(index: int, is_hovered: bool) -> void:
	var tint := _tint(index)
	var fill := _look.surface.lerp(tint, (0.15 if _look.is_dark else 0.09) + 0.1 * int(is_hovered))
	if _shape.nodes[index].get("disabled"):
		fill = fill.lerp(_look.background, 0.7)
	var top := 0.0 if _shape.stacks(_shape.parents[index]) else Look.CORNER
	var bottom := 0.0 if _shape.stacks(index) else Look.CORNER
	var box := _look.box(fill, _look.surface.lerp(tint, 0.5), 1.0, top, bottom)
	_canvas.draw_style_box(box, _shape.rects[index])


func _draw_icon(index: int) -> void:
	var node: Dictionary = _shape.nodes[index]
	var rect := _shape.rects[index]
	var side := Look.ICON_SIZE * _look.scale
	var corner := rect.position + Vector2(Look.PADDING * _look.scale, (rect.size.y - side) / 2.0)
	var icon := _look.icon_for(node.get("kind", ""), node.get("category", ""), _zoom)
	_canvas.draw_texture_rect(icon, Rect2(corner.round(), Vector2(side, side)), false, _tint(index))


func _draw_words(index: int) -> void:
	var node: Dictionary = _shape.nodes[index]
	var rect := _shape.rects[index]
	var left := rect.position.x + (Look.ICON_SIZE + Look.PADDING * 2.0 - 1.0) * _look.scale
	var fade := 0.45 if node.get("disabled") else 1.0
	var title := _look.title_of(node)
	var label: String = node.get("label", "")
	var middle := Vector2(left, rect.get_center().y)
	if title.is_empty():
		_write(label, middle, _look.font, _look.font_size, Color(_look.text, fade))
		return
	var above := Vector2(0.0, _look.font.get_height(_look.small_font_size) / 2.0 - _look.scale)
	var below := Vector2(0.0, _look.bold_font.get_height(_look.font_size) / 2.0 - _look.scale)
	_write(title, middle - above, _look.bold_font, _look.font_size, Color(_look.text, fade))
	_write(label, middle + below, _look.font, _look.small_font_size, Color(_look.muted, fade))


## [param anchor] is how much of the pill lies to the left of [param at].
func _draw_pill(words: String, colour: Color, at: Vector2, anchor: float) -> void:
	var pixels := _look.small_font_size - 1
	var width := _look.bold_font.get_string_size(words, HORIZONTAL_ALIGNMENT_LEFT, -1, pixels).x
	var size := Vector2(maxf(width + 9.0 * _look.scale, 15.0 * _look.scale), 15.0 * _look.scale)
	var rect := Rect2(at - size * Vector2(anchor, 0.5), size)
	_canvas.draw_style_box(_look.box(colour, colour, 0.0, 7.0, 7.0), rect)
	var ink := Color.BLACK if colour.get_luminance() > 0.55 else Color.WHITE
	_write(words, rect.get_center() - Vector2(width / 2.0, 0.0), _look.bold_font, pixels, ink)


## Writes one line, starting at [param at] and centred on its height.
func _write(words: String, at: Vector2, font: Font, pixels: int, colour: Color) -> void:
	at.y += font.get_ascent(pixels) - font.get_height(pixels) / 2.0
	_canvas.draw_string(
		font,
		at.round(),
		_look.shorten(words, font, pixels),
		HORIZONTAL_ALIGNMENT_LEFT,
		-1,
		pixels,
		colour,
		TextServer.JUSTIFICATION_NONE,
		TextServer.DIRECTION_AUTO,
		TextServer.ORIENTATION_HORIZONTAL,
		_zoom * _canvas.get_viewport().get_oversampling()
	)
