@tool
extends VBoxContainer
## Prowl's tab in the editor: the palette and the blackboard beside the graph of the current tree.

const BlackboardPanel := preload("blackboard_panel.gd")
const ProwlCommandMenu := preload("command_menu.gd")
const ProwlEditableGraph := preload("editable_graph.gd")
const ProwlFileCommands := preload("file_commands.gd")
const FindingsPanel := preload("findings_panel.gd")
const ProwlInspected := preload("inspector/inspected.gd")
const InspectedKey := preload("inspector/inspected_key.gd")
const ProwlInspectedNode := preload("inspector/inspected_node.gd")
const LeftoversPanel := preload("leftovers_panel.gd")
const ProwlNodeCommands := preload("node_commands.gd")
const ProwlNoticeBar := preload("notice_bar.gd")
const ProwlOpenTree := preload("open_tree.gd")
const ProwlPalette := preload("palette.gd")
const ProwlViewBar := preload("view_bar.gd")
const Widgets := preload("widgets.gd")
const ProwlWorkspace := preload("workspace.gd")

var workspace: ProwlWorkspace
var files: ProwlFileCommands
var graph: ProwlEditableGraph
var palette: ProwlPalette
var blackboard := BlackboardPanel.new()
var leftovers := LeftoversPanel.new()

var _commands: ProwlNodeCommands
var _view_bar: ProwlViewBar
var _notice: ProwlNoticeBar
var _back: Button
var _findings := FindingsPanel.new()
var _tabs := TabBar.new()
var _body := HSplitContainer.new()
var _sidebar := VSplitContainer.new()
var _welcome := VBoxContainer.new()
var _context_menu := PopupMenu.new()
var _tree: ProwlOpenTree:
	get:
		return graph.tree


func _init(open_trees: ProwlWorkspace) -> void:
	name = "ProwlEditor"
	size_flags_vertical = Control.SIZE_EXPAND_FILL
	workspace = open_trees
	graph = ProwlEditableGraph.new(workspace.catalogue)
	palette = ProwlPalette.new(workspace.catalogue, 64.0)
	files = ProwlFileCommands.new(workspace)
	_commands = ProwlNodeCommands.new(graph, files, workspace.catalogue)
	_view_bar = ProwlViewBar.new(graph)
	_notice = ProwlNoticeBar.new(files.open_as_text)
	for helper: Node in [files, _commands, _context_menu]:
		add_child(helper)
	files.menu.add_separator()
	files.menu.add(
		"Find in Tree", &"Search", KEY_MASK_CTRL | KEY_F, _view_bar.start_search, _body.is_visible
	)
	_commands.menu.fill_on_popup(_context_menu)
	_build_toolbar()
	_build_body()
	_build_welcome()

	workspace.current_changed.connect(_show_current)
	workspace.tabs_changed.connect(_show_status)
	workspace.key_renamed.connect(leftovers.follow)
	leftovers.tree_chosen.connect(_show_place)
	graph.gui_input.connect(_on_graph_input)
	graph.menu_requested.connect(_open_context_menu)
	palette.picked.connect(_commands.add_entry)
	files.script_made.connect(_commands.add_entry)
	blackboard.key_selected.connect(_inspect_key)
	_findings.finding_chosen.connect(_go_to_finding)
	_show_current()


func _notification(what: int) -> void:
	var has_appeared := what == NOTIFICATION_VISIBILITY_CHANGED and is_visible_in_tree()
	if has_appeared or what == NOTIFICATION_APPLICATION_FOCUS_IN:
		workspace.check_disk()


## Selects the first node on a line of the current tree, or else the last one before it.
func show_line(line: int) -> void:
	var found := -1
	for index: int in _tree.nodes.size() if _tree else 0:
		if _tree.nodes[index].line <= line and (found < 0 or _tree.nodes[found].line < line):
			found = index
	if found >= 0:
		_tree.select([found])


func focus_graph() -> void:
	if graph.is_visible_in_tree():
		graph.grab_focus()


func _build_toolbar() -> void:
	var toolbar := HBoxContainer.new()
	add_child(toolbar)
	Widgets.tool_button(toolbar, &"Panels2Alt", "Show or hide the side panel", _toggle_sidebar)
	_add_menu(toolbar, "Tree", files.menu)
	_add_menu(toolbar, "Node", _commands.menu)
	toolbar.add_child(VSeparator.new())
	Widgets.tool_button(toolbar, &"Add", "Add a node", _commands.ask_to_add.bind("into"))
	_back = Widgets.tool_button(toolbar, &"Back", "Back to the calling tree", files.go_back)
	toolbar.add_child(_view_bar)


func _add_menu(toolbar: Control, text: String, commands: ProwlCommandMenu) -> void:
	var button := MenuButton.new()
	button.text = text
	button.flat = false
	button.switch_on_hover = true
	button.theme_type_variation = &"FlatMenuButton"
	# Its shortcuts are the graph's, or they would fire from anywhere in the editor.
	button.set_disable_shortcuts(true)
	commands.fill_on_popup(button.get_popup())
	toolbar.add_child(button)


func _build_body() -> void:
	_body.size_flags_vertical = Control.SIZE_EXPAND_FILL
	add_child(_body)
	_sidebar.custom_minimum_size.x = Widgets.scaled(205.0)
	palette.size_flags_stretch_ratio = 1.7
	_sidebar.add_child(palette)
	_sidebar.add_child(blackboard)
	_body.add_child(_sidebar)
	var column := VBoxContainer.new()
	column.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	column.add_theme_constant_override(&"separation", 0)
	_body.add_child(column)
	_tabs.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	_tabs.focus_mode = Control.FOCUS_ACCESSIBILITY
	_tabs.tab_close_display_policy = TabBar.CLOSE_BUTTON_SHOW_ACTIVE_ONLY
	_tabs.tab_clicked.connect(func(tab: int) -> void: workspace.open(workspace.tabs[tab].path))
	_tabs.tab_close_pressed.connect(func(tab: int) -> void: files.close(workspace.tabs[tab]))
	for part: Control in [_tabs, _notice, graph, leftovers, _findings]:
		column.add_child(part)


func _build_welcome() -> void:
	_welcome.size_flags_vertical = Control.SIZE_EXPAND_FILL
	_welcome.alignment = BoxContainer.ALIGNMENT_CENTER
	add_child(_welcome)
	var words := Label.new()
	words.text = "Make a behaviour tree, or double-click one in the FileSystem dock."
	words.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	words.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_welcome.add_child(words)
	var row := HBoxContainer.new()
	row.alignment = BoxContainer.ALIGNMENT_CENTER
	_welcome.add_child(row)
	Widgets.set_themed_icon(Widgets.button(row, "New Tree...", files.ask_for_tree), &"New")
	Widgets.set_themed_icon(Widgets.button(row, "Open Tree...", files.ask_to_open), &"Load")


func _toggle_sidebar() -> void:
	_sidebar.visible = not _sidebar.visible


func _show_current() -> void:
	if _tree:
		_tree.selection_changed.disconnect(_inspect_selection)
	_body.visible = workspace.current != null
	_view_bar.visible = _body.visible
	_welcome.visible = not _body.visible
	graph.show_tree(workspace.current)
	blackboard.show_tree(_tree)
	if _tree:
		_tree.selection_changed.connect(_inspect_selection)
	_show_status()
	if is_visible_in_tree():
		_inspect_selection()
		focus_graph()


func _show_status() -> void:
	_tabs.tab_count = workspace.tabs.size()
	for tab in workspace.tabs.size():
		var tree := workspace.tabs[tab]
		_tabs.set_tab_title(tab, tree.title + ("(*)" if tree.document.is_modified() else ""))
		_tabs.set_tab_tooltip(tab, tree.path)
		_tabs.set_tab_icon(tab, Widgets.severity_icon("warning") if tree.has_conflict else null)
	if workspace.tabs.has(_tree):
		_tabs.current_tab = workspace.tabs.find(_tree)
	_back.disabled = not files.can_go_back()
	_notice.show_tree(_tree)
	_findings.show_tree(_tree)
	leftovers.refresh()
	_view_bar.mark_matches()


func _inspect_selection() -> void:
	var shown := EditorInterface.get_inspector().get_edited_object() as ProwlInspected
	var node := _tree.selection[-1] if _tree and _tree.selection else -1
	var shown_node := shown as ProwlInspectedNode
	if node < 0:
		if shown and (shown_node or shown.tree != _tree):
			EditorInterface.inspect_object(null)
	elif not (shown_node and shown_node.tree == _tree and shown_node.node == node):
		blackboard.deselect()
		_view_bar.mark_matches()
		var inspected := ProwlInspectedNode.new(_tree, node, workspace.catalogue)
		EditorInterface.inspect_object(inspected, "", true)


## Also outlines the nodes that use the key.
func _inspect_key(key_name: String) -> void:
	graph.select([])
	EditorInterface.inspect_object(InspectedKey.new(_tree, key_name), "", true)
	var uses := func(index: int) -> bool: return _tree.nodes[index]["keys"].has(key_name)
	graph.highlight(range(_tree.nodes.size()).filter(uses))


func _go_to_finding(finding: Dictionary) -> void:
	if finding.path != _tree.path:
		_show_place(finding.path, finding.line)
	elif finding.key:
		blackboard.select(finding.key)
	elif finding.node >= 0:
		_tree.select([finding.node])
		focus_graph()


func _show_place(path: String, line: int) -> void:
	if path != _tree.path:
		files.enter(path)
	show_line(line)


func _on_graph_input(event: InputEvent) -> void:
	if _commands.menu.run_shortcut(event) or files.menu.run_shortcut(event):
		graph.accept_event()


func _open_context_menu(_node: int, at: Vector2) -> void:
	_context_menu.position = graph.get_screen_position() + at
	_context_menu.popup()
