@tool
extends HBoxContainer
## The toolbar's right-hand part: search, folding, direction and zoom.

const ProwlEditableGraph := preload("editable_graph.gd")
const Widgets := preload("widgets.gd")

var search: LineEdit

var _graph: ProwlEditableGraph
var _count := Label.new()
var _zoom: Button


func _init(graph: ProwlEditableGraph) -> void:
	_graph = graph
	_graph.zoom_changed.connect(_show_zoom)
	size_flags_horizontal = Control.SIZE_EXPAND_FILL
	alignment = BoxContainer.ALIGNMENT_END
	add_child(_count)
	search = Widgets.search_box(self, "Find in tree")
	search.size_flags_horizontal = Control.SIZE_FILL
	search.custom_minimum_size.x = Widgets.scaled(140.0)
	search.text_changed.connect(_find.bind(0).unbind(1))
	search.gui_input.connect(_on_search_input)
	Widgets.tool_button(self, &"CollapseTree", "Fold or unfold every branch", _toggle_folds)
	Widgets.tool_button(self, &"ClassList", "Lay out across or downwards", _toggle_direction)
	_zoom = Widgets.tool_button(self, &"", "Zoom to 100%", _reset_zoom)
	_zoom.custom_minimum_size.x = Widgets.scaled(52.0)
	Widgets.tool_button(self, &"CenterView", "Show the whole tree (Home)", _graph.fit)
	_graph.top_down = EditorInterface.get_editor_settings().get_project_metadata(
		"prowl", "top_down", false
	)
	_show_zoom()


func start_search() -> void:
	search.grab_focus()
	search.select_all()


## Outlines the nodes that match, and gives them.
func mark_matches() -> PackedInt32Array:
	var matches := PackedInt32Array()
	var query := search.text.strip_edges()
	for index: int in _graph.model.nodes.size() if query else 0:
		var node: Dictionary = _graph.model.nodes[index]
		var words := [node.name, node.label, node.kind, node.comment, " ".join(node["keys"])]
		if "\n".join(words).containsn(query):
			matches.append(index)
	_graph.highlight(matches)
	_count.text = "%d found" % matches.size() if query else ""
	return matches


## Goes to the next match, the previous one or, with 0, the nearest.
func _find(step: int) -> void:
	var matches := mark_matches()
	if matches.is_empty():
		return
	var at := matches.bsearch(_graph.get_selected(), step <= 0) + mini(step, 0)
	at = posmod(at, matches.size())
	_graph.reveal(matches[at])
	_graph.select([matches[at]])
	mark_matches()
	_count.text = "%d of %d" % [at + 1, matches.size()]


func _on_search_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if key == null or not key.pressed or key.keycode not in [KEY_ENTER, KEY_KP_ENTER, KEY_ESCAPE]:
		return
	search.accept_event()
	if key.keycode == KEY_ESCAPE:
		search.clear()
		_graph.grab_focus()
	else:
		_find(-1 if key.shift_pressed else 1)


func _toggle_folds() -> void:
	var branches := []
	if _graph.model.folded.is_empty() and _graph.model.has(0):
		branches = range(_graph.model.bottom_of(0) + 1, _graph.model.nodes.size())
	_graph.fold_only(branches)
	_graph.fit(ProwlEditableGraph.READABLE_ZOOM)


func _toggle_direction() -> void:
	_graph.top_down = not _graph.top_down
	_graph.fit(ProwlEditableGraph.READABLE_ZOOM)
	EditorInterface.get_editor_settings().set_project_metadata("prowl", "top_down", _graph.top_down)


func _reset_zoom() -> void:
	_graph.zoom_by(1.0 / _graph.zoom)


func _show_zoom() -> void:
	_zoom.text = "%d%%" % roundi(_graph.zoom * 100.0)
