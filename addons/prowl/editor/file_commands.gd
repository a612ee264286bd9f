@tool
extends Node
## Making, opening, closing and attaching trees, and making scripts for them.

## A new script is ready to be added to the tree.
signal script_made(entry: Dictionary)

const Attaching := preload("attaching.gd")
const ProwlCatalogue := preload("catalogue.gd")
const ProwlCommandMenu := preload("command_menu.gd")
const NewFileDialog := preload("new_file_dialog.gd")
const ProwlOpenTree := preload("open_tree.gd")
const Widgets := preload("widgets.gd")
const ProwlWorkspace := preload("workspace.gd")

var menu := ProwlCommandMenu.new()

var _workspace: ProwlWorkspace
var _new_file := NewFileDialog.new()
var _save_prompt := ConfirmationDialog.new()
var _to_close: ProwlOpenTree
## The trees that subtrees were entered from, the latest last.
var _callers: Array[ProwlOpenTree] = []


func _init(workspace: ProwlWorkspace) -> void:
	_workspace = workspace
	add_child(_new_file)
	_save_prompt.title = "Unsaved Tree"
	_save_prompt.ok_button_text = "Save"
	_save_prompt.add_button("Discard", true, "discard")
	_save_prompt.confirmed.connect(_save_and_close)
	_save_prompt.custom_action.connect(_discard.unbind(1))
	add_child(_save_prompt)

	var always := func() -> bool: return true
	menu.add("New Tree...", &"New", KEY_MASK_CTRL | KEY_N, ask_for_tree, always)
	menu.add("Open Tree...", &"Load", KEY_MASK_CTRL | KEY_O, ask_to_open, always)
	menu.add("Save Tree", &"Save", KEY_MASK_CTRL | KEY_MASK_ALT | KEY_S, _save, _has_tree)
	menu.add("Close Tree", &"Close", KEY_MASK_CTRL | KEY_W, _close_current, _has_tree)
	menu.add("Back to Caller", &"Back", KEY_MASK_ALT | KEY_LEFT, go_back, can_go_back)
	menu.add_separator()
	menu.add("Attach to Selected Node", &"Instance", 0, _attach_to_selection, _can_attach)
	menu.add("Show in FileSystem", &"Filesystem", 0, _show_file, _has_tree)
	menu.add("Open as Text", &"ExternalLink", 0, open_as_text, _has_tree)
	menu.add_separator()
	for base in ProwlCatalogue.SCRIPT_KINDS:
		var text := "New %s Script..." % ProwlCatalogue.SCRIPT_KINDS[base]
		menu.add(text, &"ScriptCreate", 0, _ask_for_script.bind(base), _has_tree)


## Makes a tree from a template and opens it. It is given to [param owner_node], if there is one.
func ask_for_tree(owner_node: Node = null) -> void:
	var path := _folder().path_join("new_tree" + ProwlCatalogue.TREE_SUFFIX)
	var present := Attaching.tree_of(owner_node) if owner_node else null
	var embedded := present.text if present else ""
	_new_file.ask_with_templates(path, embedded, _create_tree.bind(owner_node))


func ask_for_new_path(heading: String, suggestion: String, then: Callable) -> void:
	_new_file.ask(heading, suggestion, then)


func ask_to_open() -> void:
	EditorInterface.popup_quick_open(_open, [&"BehaviourTreeResource"])


func enter(path: String) -> void:
	if not FileAccess.file_exists(path):
		Widgets.warn("There is no file at %s." % path)
		return
	_callers.append(_workspace.current)
	_workspace.open(path)


func can_go_back() -> bool:
	return not _callers.is_empty()


func go_back() -> void:
	if _callers:
		_workspace.open(_callers.pop_back().path)


func close(tree: ProwlOpenTree) -> void:
	_to_close = tree
	if tree.document.is_modified():
		_save_prompt.dialog_text = "Save the changes to %s?" % tree.path
		_save_prompt.popup_centered()
	else:
		_workspace.close(tree)


func open_as_text() -> void:
	OS.shell_open(ProjectSettings.globalize_path(_workspace.current.path))


func _has_tree() -> bool:
	return _workspace.current != null


func _folder() -> String:
	var folder := EditorInterface.get_current_directory()
	folder = _workspace.current.path.get_base_dir() if _has_tree() else folder
	return "res://" if folder.begins_with("res://addons") else folder


func _open(path: String) -> void:
	if path:
		_workspace.open(path)


func _create_tree(path: String, owner_node: Node) -> void:
	var refusal := ProwlTreeDocument.create(path, _new_file.get_template())
	if refusal:
		Widgets.warn(refusal)
		return
	ProwlOpenTree.announce_write(path)
	if is_instance_valid(owner_node):
		Attaching.attach(owner_node, path)
	EditorInterface.edit_resource(load(path))


func _save() -> void:
	_workspace.current.save_or_warn()


func _close_current() -> void:
	close(_workspace.current)


func _save_and_close() -> void:
	if _to_close.save_or_warn():
		_workspace.close(_to_close)


func _discard() -> void:
	_save_prompt.hide()
	_workspace.close(_to_close)


func _show_file() -> void:
	EditorInterface.get_file_system_dock().navigate_to_path(_workspace.current.path)


func _can_attach() -> bool:
	return _has_tree() and EditorInterface.get_selection().get_selected_nodes().size() == 1


func _attach_to_selection() -> void:
	var node := EditorInterface.get_selection().get_selected_nodes()[0]
	Attaching.attach(node, _workspace.current.path)


func _ask_for_script(base: String) -> void:
	var kind := ProwlCatalogue.SCRIPT_KINDS[base]
	var suggestion := _folder().path_join("new_%s.gd" % kind.to_lower())
	_new_file.ask("New %s Script" % kind, suggestion, _create_script.bind(kind))


func _create_script(path: String, kind: String) -> void:
	var template := NewFileDialog.read_template(kind.to_lower() + ".gd")
	var refusal := ProwlTreeDocument.create(path, template)
	if refusal:
		Widgets.warn(refusal)
		return
	EditorInterface.get_resource_filesystem().update_file(path)
	script_made.emit(_workspace.catalogue.entry_for(path))
	EditorInterface.edit_resource(load(path))
