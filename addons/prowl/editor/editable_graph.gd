@tool
extends "../ui/tree_graph.gd"
## The graph of an open tree: its findings, the matches of a search, and dragging and dropping.

## Entries of the catalogue were dropped. [param place] is "into", "before", "after" or "around".
signal entries_dropped(entries: Array[Dictionary], node: int, place: String)

const ArrowDrags := preload("arrow_drags.gd")
const ProwlCatalogue := preload("catalogue.gd")
const NodePaths := preload("node_paths.gd")
const ProwlOpenTree := preload("open_tree.gd")
const Widgets := preload("widgets.gd")

## A tree opens no smaller than this, so that it can be read.
const READABLE_ZOOM := 0.7
## Pixels from a card at which a drop still counts, before scaling.
const DROP_REACH := 40.0
const USUAL_FIELDS: PackedStringArray = ["root", "child", "children", "transitions"]

var tree: ProwlOpenTree

var _catalogue: ProwlCatalogue
var _drop := {}
## The arrow that is being dragged, if one is.
var _arrow := {}
## The card whose row for adding a transition was pressed, until that becomes a drag.
var _pressed_adder := -1
var _state_menu := PopupMenu.new()


func _init(catalogue: ProwlCatalogue) -> void:
	super()
	_catalogue = catalogue
	size_flags_vertical = Control.SIZE_EXPAND_FILL
	accessibility_name = "Behaviour tree graph"
	selection_changed.connect(_on_selected)
	gui_input.connect(_on_adder_input)
	_state_menu.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	_state_menu.index_pressed.connect(_on_state_chosen)
	add_child(_state_menu)


func _notification(what: int) -> void:
	if what in [NOTIFICATION_DRAG_END, NOTIFICATION_MOUSE_EXIT]:
		_drop = {}
		_arrow = {}
		queue_redraw()
	elif what == NOTIFICATION_RESIZED and _pending_fit == 0.0:
		_keep_in_view()
	elif what == NOTIFICATION_THEME_CHANGED:
		_mark.call_deferred()


func _draw() -> void:
	super()
	if tree and model.nodes.is_empty() and tree.document.get_problem().is_empty():
		var hint := "This tree is empty. Drag a node here from the list, or right-click."
		var at := Vector2(0.0, size.y / 2.0)
		draw_string(
			style.font, at, hint, HORIZONTAL_ALIGNMENT_CENTER, size.x, style.font_size, style.muted
		)
	if _drop and model.has(_drop.node):
		_draw_drop(_drop.node, _drop.place)
	if _arrow and _drop.get("place", "into") == "into":
		_draw_dragged_arrow()


func _get_tooltip(at: Vector2) -> String:
	var index := node_at(at)
	if index < 0:
		return ""
	if adder_at(at) >= 0:
		return "Drag from here to a state, or click."
	var node := tree.nodes[index]
	var help: String = _catalogue.kinds.get(node.kind, {}).get("help", "").get_slice("\n", 0)
	var parts := [node.label, node.comment, help, badges.get(index, {}).get("tooltip", "")]
	return Widgets.wrapped("\n\n".join(parts.filter(func(part: String) -> bool: return part != "")))


func _get_drag_data(at: Vector2) -> Variant:
	_pressed_adder = -1
	var arrow := ArrowDrags.take(model, node_at(at), adder_at(at) >= 0)
	if arrow:
		return arrow
	if not selection.has(node_at(at)):
		return null
	var preview := Label.new()
	var node := tree.nodes[node_at(at)]
	var others := " and %d more" % (selection.size() - 1) if selection.size() > 1 else ""
	preview.text = "    " + (node.name if node.name else node.label) + others
	set_drag_preview(preview)
	return {"type": "prowl_nodes", "nodes": get_selected_stacks()}


func _can_drop_data(at: Vector2, data: Variant) -> bool:
	_drop = _find_drop(at, data) if tree and data is Dictionary else {}
	_arrow = (
		data.merged({"tip": at})
		if data is Dictionary and data.get("type") == ArrowDrags.TYPE
		else {}
	)
	queue_redraw()
	return not _drop.is_empty()


func _drop_data(at: Vector2, data: Variant) -> void:
	var drop := _find_drop(at, data)
	grab_focus()
	if drop and data.type == ArrowDrags.TYPE:
		ArrowDrags.drop(tree, data, drop)
	elif drop.has("name"):
		var aim := func(path: String) -> void:
			tree.edit("Set " + drop.name, [drop.merged({"do": "set_field", "value": path})])
		NodePaths.give(tree, NodePaths.dragged(data), aim)
	elif drop and data.type == "prowl_nodes":
		tree.edit("Move Nodes", [drop.merged({"do": "move", "nodes": data.nodes})])
	elif drop:
		entries_dropped.emit(_entries_in(data), drop.node, drop.place)


func show_tree(shown: ProwlOpenTree) -> void:
	if tree:
		tree.view = {"pan": pan, "zoom": zoom, "folded": model.folded}
		tree.changed.disconnect(_on_changed)
		tree.status_changed.disconnect(_mark)
		tree.selection_changed.disconnect(_follow_selection)
	tree = shown
	set_nodes(tree.nodes if tree else [])
	if tree == null:
		return
	tree.changed.connect(_on_changed)
	tree.status_changed.connect(_mark)
	tree.selection_changed.connect(_follow_selection)
	selection = tree.selection
	if tree.view and size != Vector2.ZERO:
		fold_only(tree.view.folded.keys())
		zoom = tree.view.zoom
		pan = tree.view.pan
	else:
		fit(READABLE_ZOOM)
	_mark()


## The selected nodes, each with the decorators that are stacked on it.
func get_selected_stacks() -> PackedInt32Array:
	return PackedInt32Array(Array(selection).map(model.top_of))


func fold_only(indices: Array) -> void:
	model.folded = {}
	for index: int in indices.filter(model.can_fold):
		model.folded[index] = true
	rearrange()


func highlight(indices: PackedInt32Array) -> void:
	var colours := {}
	for index in indices:
		colours[model.shown_for(index)] = style.warning
	set_states(colours)


func rearrange() -> void:
	model.has_adders = true
	super()
	_mark()


## The card whose row for adding a transition is under a point, or -1.
func adder_at(at: Vector2) -> int:
	var index := node_at(at)
	return index if model.adders.get(index, Rect2()).has_point((at - pan) / zoom) else -1


## Asks which state a new transition of a state or a machine leads to.
func ask_for_transition(holder: int) -> void:
	ArrowDrags.offer(_state_menu, model, holder)
	var card := get_node_rect(holder)
	_state_menu.position = get_screen_position() + Vector2(card.position.x, card.end.y)
	_state_menu.popup()


func _on_adder_input(event: InputEvent) -> void:
	var button := event as InputEventMouseButton
	if button and button.button_index == MOUSE_BUTTON_LEFT:
		if not button.pressed and _pressed_adder >= 0:
			ask_for_transition(_pressed_adder)
		_pressed_adder = adder_at(button.position) if button.pressed else -1


func _on_state_chosen(item: int) -> void:
	var state := {"node": _state_menu.get_item_id(item), "place": "into"}
	ArrowDrags.drop(tree, _state_menu.get_item_metadata(item), state)


func _on_selected() -> void:
	if tree:
		tree.select(selection)


func _follow_selection() -> void:
	if selection != tree.selection:
		selection = tree.selection
		reveal(get_selected())
		queue_redraw()


## Keeps the folds, and keeps a node near the edit where it was on the screen.
func _on_changed(successors: PackedInt32Array) -> void:
	var anchor := maxi(get_selected(), 0)
	while anchor > 0 and (successors[anchor] < 0 or tree.selection.has(successors[anchor])):
		anchor = model.parents[anchor]
	var before := get_node_rect(anchor).position
	var folds := model.folded.keys().map(func(index: int) -> int: return successors[index])
	model = ProwlModel.new(tree.nodes)
	states = {}
	selection = tree.selection
	fold_only(folds)
	if successors.is_empty():
		fit(READABLE_ZOOM)
	else:
		pan += before - get_node_rect(maxi(successors[anchor], 0)).position
	_keep_in_view()


## Pans as little as will show the selected node and, along an axis where it fits, the whole tree.
func _keep_in_view() -> void:
	var whole := Rect2(model.bounds.position * zoom + pan, model.bounds.size * zoom)
	whole = whole.grow(MARGIN * style.scale)
	var shift := (size - whole.end).min(Vector2.ZERO).max(-whole.position)
	shift *= Vector2(int(whole.size.x <= size.x), int(whole.size.y <= size.y))
	if shift != Vector2.ZERO:
		pan += shift
	reveal(get_selected())


## Findings under a fold show on the folded node.
func _mark() -> void:
	var pills := {}
	if tree == null:
		return
	for index in model.rects:
		if model.nodes[index].field not in USUAL_FIELDS:
			pills[index] = {"text": model.nodes[index].field, "colour": style.muted}
	for found in tree.findings:
		var index := model.shown_for(found.node)
		var earlier: Dictionary = pills.get(index, {})
		var is_error: bool = found.severity == "error" or earlier.get("text") == "error"
		pills[index] = {
			"text": "error" if is_error else "warning",
			"colour": style.failure if is_error else style.warning,
			"tooltip": (earlier.get("tooltip", "") + "\n" + found.message).strip_edges(),
		}
	set_badges(pills)


func _entries_in(data: Dictionary) -> Array[Dictionary]:
	var entries: Array[Dictionary] = []
	if data.get("type") == "prowl_entry":
		entries.append(data.entry)
	elif data.get("type") == "files":
		entries.assign(Array(data.files).map(_catalogue.entry_for))
	return entries.filter(func(entry: Dictionary) -> bool: return not entry.is_empty())


## The [code]node[/code] and [code]place[/code] that a drop would go to, or nothing.
func _find_drop(at: Vector2, data: Dictionary) -> Dictionary:
	if NodePaths.dragged(data):
		return _find_node_parameter(node_at(at))
	if data.get("type") == ArrowDrags.TYPE:
		var is_on_card := node_at(at) >= 0 and get_node_rect(node_at(at)).has_point(at)
		return ArrowDrags.aim(model, data, node_at(at) if is_on_card else _nearest(at))
	return _find_place(at, data)


func _find_place(at: Vector2, data: Dictionary) -> Dictionary:
	var moved: PackedInt32Array = data.nodes if data.get("type") == "prowl_nodes" else []
	var entries := _entries_in(data)
	if (moved.is_empty() and entries.is_empty()) or tree.document.get_problem():
		return {}
	if model.nodes.is_empty():
		return {"node": 0, "place": "into"}
	var index := _nearest(at)
	for node in moved:
		if index >= node and index < model.ends[node]:
			return {}
	if index < 0:
		return {}
	var wraps: bool = entries.size() == 1 and entries[0].category == "decorator"
	if wraps and entries[0].kind == "State":
		wraps = not model.machines.keys().any(
			func(top: int) -> bool: return index >= top and index < model.ends[top]
		)
	elif wraps and model.is_state(index):
		wraps = not model.children[index].is_empty()
	var place := _place_at(at, index, wraps)
	if place == "around" and model.is_state(index):
		index = model.children[index][0]
	return {"node": index if place == "around" else model.bottom_of(index), "place": place}


## The drop of a scene's node on a card, with the [code]name[/code] of the parameter that takes it.
func _find_node_parameter(index: int) -> Dictionary:
	var kind: Dictionary = _catalogue.kinds.get(tree.nodes[index].kind, {}) if index >= 0 else {}
	for parameter: Dictionary in kind.get("parameters", []):
		if parameter.form == "value" and parameter.options.has("Node"):
			return {"node": index, "place": "into", "name": parameter.name}
	return {}


func _nearest(at: Vector2) -> int:
	var nearest := -1
	var least := DROP_REACH * style.scale
	for index in model.rects:
		var rect := get_node_rect(index)
		var distance := at.distance_to(at.clamp(rect.position, rect.end))
		if distance < least and not model.is_row(index):
			least = distance
			nearest = index
	return nearest


## The edges of a stack mean beside it. Its middle means under it or, for a decorator, around it.
func _place_at(at: Vector2, index: int, wraps: bool) -> String:
	var rect := _stack_rect(index)
	var axis := Vector2.AXIS_X if top_down else Vector2.AXIS_Y
	var bottom := model.bottom_of(index)
	var edge: float = model.heads.get(bottom, model.rects[bottom]).size[axis] * zoom * 0.25
	var is_inside := at[axis] > rect.position[axis] + edge and at[axis] < rect.end[axis] - edge
	var is_parent: bool = tree.nodes[model.bottom_of(index)].category in ["composite", "decorator"]
	if is_inside and wraps:
		return "around"
	if is_parent and (is_inside or model.top_of(index) == 0):
		return "into"
	return "before" if at[axis] < rect.get_center()[axis] else "after"


func _stack_rect(index: int) -> Rect2:
	return get_node_rect(model.top_of(index)).merge(get_node_rect(model.bottom_of(index)))


func _draw_dragged_arrow() -> void:
	var row: Rect2 = (
		model.rects[_arrow.transition] if _arrow.transition >= 0 else model.adders[_arrow.holder]
	)
	var tip: Vector2 = (_arrow.tip - pan) / zoom
	var tail := Vector2(row.end.x if tip.x > row.end.x else row.position.x, row.get_center().y)
	if tail.distance_to(tip) > 12.0 * style.scale:
		Painter.new(self, style, model, pan, zoom).draw_arrow([tail, tip], style.accent, 3.0)
		draw_set_transform(Vector2.ZERO)


func _draw_drop(index: int, place: String) -> void:
	var rect := _stack_rect(index).grow(4.0 * style.scale)
	if place in ["into", "around"]:
		rect = get_node_rect(index).grow(3.0 * style.scale)
		draw_style_box(style.box(Color(style.accent, 0.3), style.accent, 2.0), rect)
		return
	var axis := Vector2.AXIS_X if top_down and not model.is_row(index) else Vector2.AXIS_Y
	var from := rect.position
	var to := rect.end
	from[axis] = rect.end[axis] if place == "after" else rect.position[axis]
	to[axis] = from[axis]
	draw_line(from, to, style.accent, 3.0 * style.scale)
	draw_circle(from, 4.0 * style.scale, style.accent, true, -1.0, true)
