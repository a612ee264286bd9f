@tool
extends VBoxContainer
## The tree with its running path, latest results and breakpoints, and why a node did not run.

## The user wants to see a node in its file.
signal source_requested(path: String, line: int)

enum Item { ON_ENTRY = 1, ON_EXIT = 2, CLEAR, OPEN }
## What a look at a node found, and whether the node itself or one below it decided that.
enum Outlook { NONE, BLOCKED_BELOW, BLOCKED, HOLDS_BELOW, HOLDS }

const Captions := preload("captions.gd")
const ProwlClient := preload("client.gd")
const TreeGraph := preload("../tree_graph.gd")

## Seconds for which a result stays marked.
const HIGHLIGHT_SECONDS := 2.0
## A subtree with more nodes of its own than this starts folded.
const LARGEST_UNFOLDED := 14
const LEAST_FIRST_ZOOM := 0.7
const RESULTS: Array[String] = ["", "", "succeeded", "failed", "aborted"]
const HINT := "Select a node to see why it ran or did not. Right-click it for breakpoints."

var graph := TreeGraph.new()
## Pressed while the view keeps the running node in sight.
var tracking := Button.new()
var nodes: Array = []
## How many nodes were unfolded when results were last marked.
var marked := 0

var _client: ProwlClient
var _why := RichTextLabel.new()
var _menu := PopupMenu.new()
## The reader and the revision that the nodes came from.
var _source := []
var _action := -1


func _init(client: ProwlClient) -> void:
	_client = client
	graph.size_flags_vertical = SIZE_EXPAND_FILL
	graph.add_to_group(&"prowl_debugger_graph")
	graph.selection_changed.connect(_explain)
	graph.node_activated.connect(_open)
	graph.menu_requested.connect(_show_menu)
	graph.gui_input.connect(_on_graph_input)
	graph.resized.connect(_refit)
	add_child(graph)
	_why.bbcode_enabled = true
	_why.selection_enabled = true
	add_child(_why)
	_menu.id_pressed.connect(_on_menu)
	add_child(_menu)
	tracking.toggle_mode = true
	tracking.button_pressed = true
	tracking.pressed.connect(func() -> void: _action = -1)
	client.node_focused.connect(focus_node)
	client.breakpoints_changed.connect(_mark_breakpoints)


func _notification(what: int) -> void:
	if what == NOTIFICATION_THEME_CHANGED:
		var line := get_theme_default_font().get_height(get_theme_default_font_size())
		var frame := get_theme_stylebox(&"normal", &"RichTextLabel").get_minimum_size().y
		_why.custom_minimum_size.y = line * 2.0 + frame + 2.0


func refresh() -> void:
	if _source != [_client.reader, _client.moment["revision"]]:
		_source = [_client.reader, _client.moment["revision"]]
		_load_nodes()
	_mark_results()
	_explain()
	var action: int = graph.model.shown_for(_client.moment["action"])
	if action != _action and tracking.button_pressed and graph.size.y > 0.0:
		_action = action
		_bring_into_view(action)


func focus_node(index: int) -> void:
	if index >= 0:
		refresh()
		_bring_into_view(index)
		graph.select([index])


## A node at the top or bottom edge goes to the middle, where its neighbours show too.
func _bring_into_view(index: int) -> void:
	graph.reveal(index)
	var offset := graph.size.y / 2.0 - graph.get_node_rect(index).get_center().y
	var is_all_shown := graph.model.bounds.size.y * graph.zoom <= graph.size.y
	if index >= 0 and absf(offset) > graph.size.y * 0.3 and not is_all_shown:
		graph.pan.y += offset


func _load_nodes() -> void:
	nodes = _client.reader.get_nodes()
	var owners := PackedInt32Array()
	for node: Dictionary in nodes:
		var parent: int = node["parent"]
		var is_top: bool = parent < 0 or nodes[parent]["kind"] == "Subtree"
		owners.append(parent if is_top else owners[parent])
		node["tooltip"] = (
			"%s\n%s:%d"
			% [node["title" if node.has("state") else "label"], node["path"], node["line"]]
		)
	for index in nodes.size():
		if nodes[index]["kind"] == "Subtree":
			nodes[index]["folded"] = owners.count(index) > LARGEST_UNFOLDED
	graph.set_nodes(nodes)
	graph.fit(LEAST_FIRST_ZOOM)
	_action = -1
	_mark_breakpoints()


## The graph stops fitting itself once it is panned, and tracking pans it.
func _refit() -> void:
	if tracking.button_pressed and graph.last_fit > 0.0:
		graph.fit(graph.last_fit)
		_bring_into_view(_action)


func _mark_results() -> void:
	var phases: PackedByteArray = _client.moment["phases"]
	var ages: PackedFloat64Array = _client.moment["ages"]
	var outlooks: PackedByteArray = _client.moment["findings"]
	var states := {}
	var badges := {}
	for index: int in graph.model.rects:
		var phase := phases[index]
		var outlook := outlooks[index]
		var colour := graph.style.colour_for_phase(phase)
		var is_end := graph.is_folded(index) or graph.model.children[index].is_empty()
		if phase == ProwlClient.Phase.RUNNING:
			states[index] = colour
			if is_end:
				badges[index] = {"text": "%.1f s" % ages[index], "colour": colour}
		elif outlook == Outlook.BLOCKED or (outlook == Outlook.BLOCKED_BELOW and is_end):
			badges[index] = {"text": "blocked", "colour": graph.style.muted}
		elif outlook == Outlook.HOLDS:
			badges[index] = {"text": "holds", "colour": graph.style.success}
		elif phase != ProwlClient.Phase.UNVISITED and ages[index] < HIGHLIGHT_SECONDS:
			var opacity := 1.0 - 0.8 * ages[index] / HIGHLIGHT_SECONDS
			states[index] = Color(colour, snappedf(opacity, 0.1))
			if is_end:
				var word := "fired" if graph.model.is_row(index) else RESULTS[phase]
				badges[index] = {"text": word, "colour": colour}
	for index: int in _client.moment["ways_in"]:
		states[index] = graph.style.running
		badges[index] = {"text": "fired", "colour": graph.style.running}
	for index: int in badges:
		badges[index]["tooltip"] = _client.reader.explain(index)
	marked = graph.model.rects.size()
	graph.set_states(states)
	graph.set_badges(badges)


func _mark_breakpoints() -> void:
	var dots := {}
	for index in nodes.size():
		if _client.breakpoints.has(nodes[index]["place"]):
			dots[index] = graph.style.failure
	graph.set_dots(dots)


func _explain() -> void:
	var index := graph.get_selected()
	if index < 0 and _client.moment["ways_in"]:
		index = _client.moment["ways_in"][-1]
	var text := Captions.paint(HINT if nodes else "", graph.style.muted)
	if index >= 0:
		var title := Captions.paint(nodes[index]["title"], graph.style.accent)
		text = "%s  %s" % [title, Captions.escape(_client.reader.explain(index))]
	if _why.text != text:
		_why.text = text


func _on_graph_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	var key := event as InputEventKey
	if (
		(motion and motion.button_mask and motion.relative.length() > 2.0)
		or event is InputEventPanGesture
	):
		tracking.button_pressed = false
	elif key and key.pressed and not key.echo and key.keycode == KEY_F9:
		_on_menu(Item.ON_EXIT if key.shift_pressed else Item.ON_ENTRY)
		graph.accept_event()


func _show_menu(index: int, at: Vector2) -> void:
	_menu.clear()
	if index >= 0:
		var kinds: int = _client.breakpoints.get(nodes[index]["place"], 0)
		var is_row := graph.model.is_row(index)
		_menu.add_check_item(
			"Break When It Fires" if is_row else "Break on Entry", Item.ON_ENTRY, KEY_F9
		)
		_menu.set_item_checked(0, kinds & ProwlClient.ON_ENTRY != 0)
		if not is_row or kinds & ProwlClient.ON_EXIT:
			_menu.add_check_item("Break on Exit", Item.ON_EXIT, (KEY_MASK_SHIFT | KEY_F9) as Key)
			_menu.set_item_checked(1, kinds & ProwlClient.ON_EXIT != 0)
		if source_requested.has_connections():
			_menu.add_item("Open in the Tree Editor", Item.OPEN)
	_menu.add_item("Clear All Breakpoints", Item.CLEAR)
	_menu.set_item_disabled(-1, _client.breakpoints.is_empty())
	_menu.popup(Rect2i(graph.get_screen_transform() * at, Vector2i.ZERO))


func _on_menu(item: int) -> void:
	var index := graph.get_selected()
	if item == Item.CLEAR:
		_client.breakpoints = {}
	elif item == Item.OPEN:
		_open(index)
	elif index >= 0:
		_client.toggle_breakpoint(nodes[index]["place"], item)


func _open(index: int) -> void:
	if index >= 0:
		source_requested.emit(nodes[index]["path"], nodes[index]["line"])
