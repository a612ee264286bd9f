@tool
extends Node
## What can be done to the selected nodes.

const ProwlCatalogue := preload("catalogue.gd")
const ProwlCommandMenu := preload("command_menu.gd")
const ProwlEditableGraph := preload("editable_graph.gd")
const ProwlFileCommands := preload("file_commands.gd")
const ProwlOpenTree := preload("open_tree.gd")
const ProwlPaletteDialog := preload("palette_dialog.gd")
const Widgets := preload("widgets.gd")

const CTRL := KEY_MASK_CTRL
const SHIFT := KEY_MASK_SHIFT

var menu := ProwlCommandMenu.new()

var _graph: ProwlEditableGraph
var _files: ProwlFileCommands
var _palette: ProwlPaletteDialog
var _name_box := LineEdit.new()
## What was last copied, and the file that it came from.
var _last_copy := {}
var _tree: ProwlOpenTree:
	get:
		return _graph.tree
var _node: int:
	get:
		return _graph.get_selected()


func _init(graph: ProwlEditableGraph, files: ProwlFileCommands, catalogue: ProwlCatalogue) -> void:
	_graph = graph
	_files = files
	_palette = ProwlPaletteDialog.new(catalogue)
	add_child(_palette)
	_graph.entries_dropped.connect(add_entries)
	_graph.node_activated.connect(_activate.unbind(1))
	_name_box.placeholder_text = "Name"
	_name_box.hide()
	_name_box.text_submitted.connect(_finish_renaming.bind(true).unbind(1))
	_name_box.focus_exited.connect(_finish_renaming.bind(true))
	_name_box.gui_input.connect(_on_name_input)
	_graph.add_child(_name_box)

	menu.add("Add Child...", &"Add", CTRL | KEY_A, ask_to_add.bind("into"), _is_editable)
	menu.add(
		"Add After...", &"InsertAfter", CTRL | SHIFT | KEY_A, ask_to_add.bind("after"), _is_single
	)
	menu.add("Add Transition...", &"ArrowRight", CTRL | KEY_T, _ask_for_transition, _is_in_machine)
	menu.add("Wrap In...", &"Group", CTRL | KEY_G, _ask_to_wrap, _has_selection)
	menu.add("Change Kind...", &"RotateLeft", CTRL | KEY_R, _ask_to_change, _is_card)
	menu.add("Rename", &"Rename", KEY_F2, _start_renaming, _is_card)
	menu.add("Disable or Enable", &"GuiVisibilityHidden", CTRL | KEY_K, _toggle, _has_selection)
	menu.add_separator()
	menu.add("Cut", &"ActionCut", CTRL | KEY_X, _cut, _has_selection)
	menu.add("Copy", &"ActionCopy", CTRL | KEY_C, _copy, _has_selection)
	menu.add("Paste", &"ActionPaste", CTRL | KEY_V, _paste.bind("into"), _is_editable)
	menu.add("Paste After", &"ActionPaste", CTRL | SHIFT | KEY_V, _paste.bind("after"), _is_single)
	menu.add("Duplicate", &"Duplicate", CTRL | KEY_D, _duplicate, _has_selection)
	menu.add_separator()
	menu.add("Move Earlier", &"MoveUp", CTRL | KEY_UP, _shift.bind(-1), _can_shift.bind(-1))
	menu.add("Move Later", &"MoveDown", CTRL | KEY_DOWN, _shift.bind(1), _can_shift.bind(1))
	menu.add("Extract to Subtree...", &"CreateNewSceneFrom", CTRL | KEY_E, _extract, _is_card)
	menu.add("Open Subtree or Script", &"Load", 0, _activate, _has_file)
	menu.add_separator()
	menu.add("Delete, Keep Children", &"Ungroup", SHIFT | KEY_DELETE, _unwrap, _has_children)
	menu.add("Delete", &"Remove", KEY_DELETE, _delete, _has_selection)


func ask_to_add(place: String) -> void:
	if _is_editable():
		_palette.ask("Add a Node", [], add_entry.bind(place))


## Adds at the selected node or, with none, at the root.
func add_entry(entry: Dictionary, place := "into") -> void:
	add_entries([entry], maxi(_node, 0), place)


func add_entries(entries: Array[Dictionary], node: int, place: String) -> void:
	if not _is_editable():
		return
	var text := ",".join(entries.map(ProwlCatalogue.template_of.bind(_tree.document)))
	var action := "wrap" if place == "around" else "insert"
	var edit := {"do": action, "node": node, "nodes": [node], "place": place, "value": text}
	_tree.edit("Add " + entries[0].title, [edit])
	_graph.grab_focus()


func _is_editable() -> bool:
	return _tree != null and _tree.document.get_problem().is_empty()


func _has_selection() -> bool:
	return _node >= 0


func _is_single() -> bool:
	return _graph.selection.size() == 1


func _is_card() -> bool:
	return _is_single() and not _graph.model.is_row(_node)


func _is_in_machine() -> bool:
	return _find_holder() >= 0


## The nearest state or machine at or above the selected node, or -1.
func _find_holder() -> int:
	var index := _node
	while index >= 0 and _graph.model.states_for(index).is_empty():
		index = _graph.model.parents[index]
	return index


func _ask_for_transition() -> void:
	_graph.ask_for_transition(_find_holder())


func _has_children() -> bool:
	return _is_single() and not _graph.model.children[_node].is_empty()


func _has_file() -> bool:
	return _is_single() and (_tree.nodes[_node].subtree or _tree.nodes[_node]["script"])


func _activate() -> void:
	var node := _tree.nodes[_node]
	var script := ProwlCatalogue.load_script(node["script"])
	if node.subtree:
		_files.enter(node.subtree)
	elif script:
		EditorInterface.edit_resource(script)
	elif _is_card():
		_start_renaming()


func _ask_to_wrap() -> void:
	_palette.ask("Wrap In", ["composite", "decorator"], _reshape.bind("Wrap in ", "wrap"))


func _ask_to_change() -> void:
	var categories: PackedStringArray = ["composite", "decorator"] if _has_children() else []
	_palette.ask("Change Kind", categories, _reshape.bind("Change to ", "change_kind"))


func _reshape(entry: Dictionary, action: String, how: String) -> void:
	var template := ProwlCatalogue.template_of(entry, _tree.document)
	var nodes := _graph.selection if _is_single() else _graph.get_selected_stacks()
	_tree.edit(
		action + entry.title, [{"do": how, "node": _node, "nodes": nodes, "value": template}]
	)


func _toggle() -> void:
	var disables: bool = _tree.document.get_fields(_node).get("disabled") != "true"
	var edit := {"do": "set_disabled", "nodes": _graph.selection, "flag": disables}
	_tree.edit("Disable Nodes" if disables else "Enable Nodes", [edit])


func _copy() -> void:
	var text := _tree.document.copy(_graph.selection)
	_last_copy = {"value": text, "from_path": _tree.path, "from_text": _tree.document.get_text()}
	DisplayServer.clipboard_set(text)


func _cut() -> void:
	_copy()
	_remove("Cut Nodes", "cut")


func _delete() -> void:
	_remove("Delete Nodes", "delete")


## Selects a neighbour afterwards, so that the keyboard can carry on.
func _remove(action: String, how: String) -> void:
	var first: int = Array(_graph.selection).min()
	var parent := _graph.model.parents[first]
	var place := _graph.model.children[parent].find(first) if parent >= 0 else 0
	if _tree.edit(action, [{"do": how, "nodes": _graph.selection}]) and parent >= 0:
		var siblings := _graph.model.children[parent]
		_tree.select(
			[siblings[mini(place, siblings.size() - 1)] if siblings and place >= 0 else parent]
		)


func _paste(place: String) -> void:
	var edit := {"do": "insert", "node": maxi(_node, 0), "place": place}
	edit.value = DisplayServer.clipboard_get().replace("\r\n", "\n")
	_tree.edit(
		"Paste Nodes", [edit.merged(_last_copy) if edit.value == _last_copy.get("value") else edit]
	)


func _duplicate() -> void:
	_tree.edit("Duplicate Nodes", [{"do": "duplicate", "nodes": _graph.get_selected_stacks()}])


func _unwrap() -> void:
	_tree.edit("Delete Node", [{"do": "unwrap", "node": _node}])


## The sibling that the selection would pass, or -1.
func _sibling(step: int) -> int:
	var stacks := Array(_graph.get_selected_stacks())
	var edge: int = 0 if stacks.is_empty() else (stacks.min() if step < 0 else stacks.max())
	if edge == 0 or _tree.nodes[edge].field not in ["children", "transitions"]:
		return -1
	var lists := _graph.model.rows if _graph.model.is_row(edge) else _graph.model.children
	var siblings := lists[_graph.model.parents[edge]]
	var at := siblings.find(edge) + step
	return siblings[at] if at >= 0 and at < siblings.size() else -1


func _can_shift(step: int) -> bool:
	return _sibling(step) >= 0


func _shift(step: int) -> void:
	var edit := {"do": "move", "nodes": _graph.get_selected_stacks(), "node": _sibling(step)}
	edit.place = "before" if step < 0 else "after"
	_tree.edit("Move Nodes", [edit])


func _extract() -> void:
	var node := _tree.nodes[_node]
	var stem: String = (node.name if node.name else node.kind).to_snake_case().validate_filename()
	var suggestion := _tree.path.get_base_dir().path_join(stem + ProwlCatalogue.TREE_SUFFIX)
	_files.ask_for_new_path("Extract to Subtree", suggestion, _extract_to)


func _extract_to(path: String) -> void:
	if _tree.edit("Extract to Subtree", [{"do": "extract", "node": _node, "value": path}]):
		ProwlOpenTree.announce_write(path)


func _start_renaming() -> void:
	_graph.reveal(_node)
	var rect := _graph.get_node_rect(_node)
	_name_box.set_meta(&"target", [_tree, _node])
	_name_box.text = _tree.nodes[_node].name
	_name_box.position = rect.position
	_name_box.size = Vector2(maxf(rect.size.x, Widgets.scaled(160.0)), rect.size.y)
	_name_box.show()
	_name_box.grab_focus()
	_name_box.select_all()


func _on_name_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel"):
		_name_box.accept_event()
		_finish_renaming(false)


func _finish_renaming(is_wanted: bool) -> void:
	if not _name_box.has_meta(&"target"):
		return
	var target: Array = _name_box.get_meta(&"target")
	_name_box.remove_meta(&"target")
	if _name_box.has_focus():
		_graph.grab_focus()
	_name_box.hide()
	var text := _name_box.text.strip_edges()
	var value := ProwlTreeDocument.to_ron(text) if text else ""
	if is_wanted:
		var edit := {"do": "set_field", "node": target[1], "name": "name", "value": value}
		(target[0] as ProwlOpenTree).edit("Rename Node", [edit])
