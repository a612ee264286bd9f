@tool
extends Control
## Draws a behaviour tree from plain data, and lets the user pan, zoom, fold and select.
##
## The editor, the debugger and the in-game view all use it. Nodes are addressed by index.

signal selection_changed
## A node was double-clicked, or Enter was pressed on it.
signal node_activated(index: int)
## A right click, on a node or, with -1, on the background.
signal menu_requested(index: int, at: Vector2)
signal zoom_changed

const ProwlModel := preload("graph_model.gd")
const Painter := preload("graph_painter.gd")
const ProwlStyle := preload("graph_style.gd")

## Zooms are whole powers of this, so that fonts are rasterised at only a few sizes.
const ZOOM_STEP := 1.122462048309373
const LEAST_ZOOM := 0.02
const GREATEST_ZOOM := 2.0
## Pixels kept clear at the edge of the view, before scaling.
const MARGIN := 24.0
## Pixels from an arrow at which a click still hits it.
const ARROW_REACH := 4.5
const ARROWS: Dictionary[Key, Vector2i] = {
	KEY_LEFT: Vector2i.LEFT,
	KEY_RIGHT: Vector2i.RIGHT,
	KEY_UP: Vector2i.UP,
	KEY_DOWN: Vector2i.DOWN,
}

var style := ProwlStyle.new(self)
var model := ProwlModel.new()
var states := {}
var badges := {}
var dots := {}
## The last one is the one that the keyboard moves from.
var selection := PackedInt32Array()
var background_alpha := 1.0:
	set(value):
		background_alpha = value
		queue_redraw()
## Where the graph's origin is in this control.
var pan := Vector2.ZERO:
	set(value):
		pan = value
		_pending_fit = 0.0
		queue_redraw()
var zoom := 1.0:
	set(value):
		var steps := roundf(log(clampf(value, LEAST_ZOOM, GREATEST_ZOOM)) / log(ZOOM_STEP))
		zoom = pow(ZOOM_STEP, steps)
		last_fit = 0.0
		queue_redraw()
		zoom_changed.emit()
## The least zoom that [method fit] was last given, or 0 once anything else has zoomed.
var last_fit := 0.0
var top_down := false:
	set(value):
		top_down = value
		rearrange()

var _hovered := -1
var _is_panning := false
## While above 0, the least zoom of a fit that is repeated whenever the control is resized.
var _pending_fit := 0.0
var _pinch := 1.0
## A click on one of several selected nodes selects it alone, unless it becomes a drag of them all.
var _pressed_in_selection := -1


func _init() -> void:
	clip_contents = true
	focus_mode = Control.FOCUS_ALL
	tooltip_auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_THEME_CHANGED:
			style = ProwlStyle.new(self)
			rearrange()
		NOTIFICATION_RESIZED when _pending_fit > 0.0:
			fit(_pending_fit)
		NOTIFICATION_MOUSE_EXIT:
			_hover(-1)
		NOTIFICATION_DRAG_BEGIN:
			_pressed_in_selection = -1


func _draw() -> void:
	draw_rect(Rect2(Vector2.ZERO, size), Color(style.background, background_alpha))
	var painter := Painter.new(self, style, model, pan, zoom)
	var stressed := states.duplicate()
	for index: int in [_hovered] + Array(selection):
		stressed[index] = style.accent
	painter.draw_machines(stressed)
	painter.draw_lines(states)
	painter.draw_cards(_hovered)
	for index: int in states:
		painter.draw_outline(index, states[index])
	for index in selection:
		painter.draw_outline(index, style.accent, 2.0)
	painter.draw_handles()
	painter.draw_marks(badges, dots)
	draw_set_transform(Vector2.ZERO)


func _gui_input(event: InputEvent) -> void:
	if event is InputEventMouseButton:
		_on_button(event as InputEventMouseButton)
	elif event is InputEventMouseMotion:
		var motion := event as InputEventMouseMotion
		if _is_panning and motion.button_mask:
			pan += motion.relative
		else:
			_hover(node_at(motion.position))
	elif event is InputEventPanGesture:
		pan -= (event as InputEventPanGesture).delta * 20.0 * style.scale
	elif event is InputEventMagnifyGesture:
		var gesture := event as InputEventMagnifyGesture
		var before := zoom
		_pinch = clampf(_pinch * gesture.factor, 0.5, 2.0)
		zoom_by(_pinch, gesture.position)
		_pinch *= before / zoom
	elif not (event is InputEventKey and event.is_pressed() and _on_key(event as InputEventKey)):
		return
	accept_event()


func _get_tooltip(at: Vector2) -> String:
	var index := node_at(at)
	if index < 0:
		return ""
	var node: Dictionary = model.nodes[index]
	var badge: Dictionary = badges.get(index, {})
	var parts := [node.get("tooltip", node.get("label", "")), badge.get("tooltip", "")]
	return "\n\n".join(parts).strip_edges()


## Shows a tree: dictionaries of [code]parent[/code] (an index, or -1), [code]label[/code],
## [code]kind[/code] and [code]category[/code], with each node's descendants right after it.
## They may also have [code]name[/code], [code]tooltip[/code], [code]disabled[/code] and
## [code]folded[/code]. A transition has that category, a [code]state[/code] and
## [code]conditions[/code]. Marks and the selection are cleared.
func set_nodes(nodes: Array) -> void:
	model = ProwlModel.new(nodes)
	states = {}
	badges = {}
	dots = {}
	selection = PackedInt32Array()
	rearrange()


## Outlines nodes, and the lines into them: a colour for each index.
func set_states(colours: Dictionary) -> void:
	states = colours
	queue_redraw()


## For each index, a dictionary of [code]text[/code], [code]colour[/code] and [code]tooltip[/code].
func set_badges(pills: Dictionary) -> void:
	badges = pills
	queue_redraw()


## Puts a dot on the corner of nodes: a colour for each index.
func set_dots(colours: Dictionary) -> void:
	dots = colours
	queue_redraw()


func select(indices: PackedInt32Array) -> void:
	selection = PackedInt32Array(Array(indices).filter(model.has))
	queue_redraw()
	selection_changed.emit()


## The node that was selected last, or -1.
func get_selected() -> int:
	return selection[-1] if selection else -1


func is_folded(index: int) -> bool:
	return model.folded.has(index)


## Hides or shows what is under a node. Its card stays where it is on the screen.
func set_folded(index: int, is_hidden: bool) -> void:
	if not model.has(index):
		return
	index = model.bottom_of(index)
	var before := get_node_rect(index).position
	if is_hidden and model.can_fold(index):
		model.folded[index] = true
	else:
		model.folded.erase(index)
	rearrange()
	pan += before - get_node_rect(index).position
	if selection and not model.rects.has(get_selected()):
		select([model.shown_for(get_selected())])


## Unfolds whatever hides a node, and pans as little as will show it.
func reveal(index: int) -> void:
	if not model.has(index):
		return
	while not model.rects.has(index):
		set_folded(model.shown_for(index), false)
	var rect := get_node_rect(index).grow(MARGIN * style.scale)
	var shift := (size - rect.end).min(Vector2.ZERO).max(-rect.position)
	if shift != Vector2.ZERO:
		pan += shift


## Shows the whole tree or, if that needs less than [param least_zoom], the part at its root.
func fit(least_zoom := LEAST_ZOOM) -> void:
	var margin := Vector2.ONE * MARGIN * style.scale
	var room := (size - margin * 2.0).max(Vector2.ONE) / model.bounds.size.max(Vector2.ONE)
	zoom = clampf(minf(room.x, room.y) / sqrt(ZOOM_STEP), minf(least_zoom, 1.0), 1.0)
	var centred := size / 2.0 - model.bounds.get_center() * zoom
	if model.rects.has(0):
		var root := model.rects[0]
		centred = centred.min(size - margin - root.end * zoom).max(margin - root.position * zoom)
	pan = centred
	_pending_fit = least_zoom
	last_fit = least_zoom


## Zooms about a point in this control, by default its centre.
func zoom_by(factor: float, about := Vector2.INF) -> void:
	about = about if about.is_finite() else size / 2.0
	var fixed := (about - pan) / zoom
	zoom *= factor
	pan = about - fixed * zoom


## The node, or the transition's row or arrow, under a point in this control. Otherwise -1.
func node_at(at: Vector2) -> int:
	var point := (at - pan) / zoom
	var found := -1
	# A row comes after the card that it is on.
	for index in model.rects:
		if model.rects[index].has_point(point):
			found = index
	for index in model.machines:
		if found < 0:
			found = model.machines[index].arrow_at(point, ARROW_REACH * style.scale, selection)
	return found


## A node's card in this control. For one that is folded away, it is the folded ancestor's.
func get_node_rect(index: int) -> Rect2:
	var rect: Rect2 = model.rects.get(model.shown_for(index), Rect2())
	return Rect2(rect.position * zoom + pan, rect.size * zoom)


## Lays the tree out again, after a change to [member model].
func rearrange() -> void:
	model.top_down = top_down
	model.arrange(style)
	queue_redraw()


func _hover(index: int) -> void:
	if index != _hovered:
		_hovered = index
		queue_redraw()


func _handle_at(at: Vector2) -> int:
	var point := (at - pan) / zoom
	for index in model.rects:
		var reach := Painter.HANDLE_RADIUS * style.scale * (2.0 if is_folded(index) else 1.3)
		if model.can_fold(index) and model.outlet(index).distance_to(point) <= reach:
			return index
	return -1


func _on_button(event: InputEventMouseButton) -> void:
	if not event.pressed:
		if _pressed_in_selection >= 0:
			select([_pressed_in_selection])
		_pressed_in_selection = -1
		_is_panning = false
		return
	var index := node_at(event.position)
	match event.button_index:
		MOUSE_BUTTON_WHEEL_UP, MOUSE_BUTTON_WHEEL_DOWN:
			var is_up := event.button_index == MOUSE_BUTTON_WHEEL_UP
			zoom_by(ZOOM_STEP if is_up else 1.0 / ZOOM_STEP, event.position)
		MOUSE_BUTTON_WHEEL_LEFT, MOUSE_BUTTON_WHEEL_RIGHT:
			var is_left := event.button_index == MOUSE_BUTTON_WHEEL_LEFT
			pan.x += (40.0 if is_left else -40.0) * style.scale
		MOUSE_BUTTON_MIDDLE:
			_is_panning = true
		MOUSE_BUTTON_RIGHT:
			if not selection.has(index):
				select([index])
			menu_requested.emit(index, event.position)
		MOUSE_BUTTON_LEFT:
			_on_click(event, index)


func _on_click(event: InputEventMouseButton, index: int) -> void:
	var handle := _handle_at(event.position)
	if handle >= 0:
		set_folded(handle, not is_folded(handle))
	elif index < 0:
		_is_panning = true
	elif event.shift_pressed or event.is_command_or_control_pressed():
		var toggled := selection.duplicate()
		if not toggled.erase(index):
			toggled.append(index)
		select(toggled)
	elif event.double_click:
		select([index])
		node_activated.emit(index)
	elif selection.size() < 2 or not selection.has(index):
		select([index])
	else:
		_pressed_in_selection = index


func _on_key(event: InputEventKey) -> bool:
	var index := get_selected()
	if event.get_modifiers_mask() != 0 or model.nodes.is_empty():
		return false
	if ARROWS.has(event.keycode):
		index = 0 if index < 0 else model.neighbour(index, ARROWS[event.keycode])
		reveal(index)
		select([index])
	elif event.keycode == KEY_SPACE and index >= 0:
		set_folded(index, not is_folded(model.bottom_of(index)))
	elif event.keycode in [KEY_ENTER, KEY_KP_ENTER] and index >= 0:
		node_activated.emit(index)
	elif event.keycode == KEY_HOME:
		fit()
	elif event.keycode == KEY_ESCAPE and selection:
		select([])
	else:
		return false
	return true
