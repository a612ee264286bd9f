@tool
extends RefCounted
## What can be added to a tree: every kind of node, and the project's own scripts and trees.
##
## An entry has a [code]title[/code], [code]kind[/code], [code]category[/code], [code]group[/code]
## and [code]help[/code]. One for a file has its [code]path[/code] too.

signal changed

const TREE_SUFFIX := ".bt.ron"
## The kind of node that runs a script of each base class.
const SCRIPT_KINDS: Dictionary[String, String] = {
	"BehaviourAction": "Action",
	"BehaviourCondition": "Condition",
	"BehaviourDecorator": "Decorator",
	"BehaviourComposite": "Composite",
}
const GROUPS: PackedStringArray = [
	"Composites", "State Machines", "Decorators", "Conditions", "Actions", "Scripts", "Subtrees"
]

var kinds: Dictionary[String, Dictionary] = {}

var _entries: Array[Dictionary] = []


func _init() -> void:
	for kind in ProwlTreeDocument.get_kinds():
		kind.title = kind.kind
		kind.group = kind.category.capitalize() + "s"
		if kind.kind in ["State", "StateMachine"]:
			kind.group = "State Machines"
		kinds[kind.kind] = kind


static func is_tree(path: String) -> bool:
	return path.to_lower().ends_with(TREE_SUFFIX)


## The script at a path, or of a global class, or null.
static func load_script(path_or_class: String) -> Script:
	var path: String = _find_class(path_or_class).get("path", path_or_class)
	return load(path) as Script if path.contains("/") and ResourceLoader.exists(path) else null


## The text of a new node for [param entry], in that document.
static func template_of(entry: Dictionary, document: ProwlTreeDocument) -> String:
	if not entry.has("path"):
		return entry.template
	var field := "tree" if is_tree(entry.path) else "script"
	return "%s(%s: %s)" % [entry.kind, field, path_as_ron(entry.path, document)]


## How that document should name a tree or a script.
static func path_as_ron(path: String, document: ProwlTreeDocument) -> String:
	return ProwlTreeDocument.to_ron(document.get_way_to(path) if is_tree(path) else path)


func get_entries() -> Array[Dictionary]:
	if _entries.is_empty():
		_entries.assign(
			kinds.values().filter(func(kind: Dictionary) -> bool: return kind.group in GROUPS)
		)
		_add_files(EditorInterface.get_resource_filesystem().get_filesystem())
	return _entries


func forget() -> void:
	_entries = []
	changed.emit()


## The entry for a tree or a script node's file. It is empty for any other file.
func entry_for(path: String) -> Dictionary:
	if is_tree(path):
		return _make_entry(path, "Subtree", "Subtrees", "//")
	var is_script := ClassDB.is_parent_class(_type_of(path), &"Script")
	var script := load_script(path) if is_script else null
	var base := String(script.get_instance_base_type()) if script else ""
	return _make_entry(path, SCRIPT_KINDS[base], "Scripts", "##") if base in SCRIPT_KINDS else {}


static func _find_class(global_name: String) -> Dictionary:
	for found in ProjectSettings.get_global_class_list():
		if found["class"] == global_name:
			return found
	return {}


func _type_of(path: String) -> String:
	return EditorInterface.get_resource_filesystem().get_file_type(path)


## Scripts are told by the base class that the editor has noted, so that none has to be loaded.
func _add_files(folder: EditorFileSystemDirectory) -> void:
	for index in folder.get_file_count():
		var path := folder.get_file_path(index)
		var base := folder.get_file_script_class_extends(index)
		var seen := {}
		while base and not ClassDB.class_exists(base) and not seen.has(base):
			seen[base] = true
			base = _find_class(base).get("base", "")
		if base in SCRIPT_KINDS:
			_entries.append(_make_entry(path, SCRIPT_KINDS[base], "Scripts", "##"))
		elif is_tree(path):
			_entries.append(entry_for(path))
	for index in folder.get_subdir_count():
		_add_files(folder.get_subdir(index))


func _make_entry(path: String, kind: String, group: String, comment_mark: String) -> Dictionary:
	return {
		"title": path.get_file().get_slice(".", 0),
		"kind": kind,
		"category": kinds[kind].category,
		"group": group,
		"help": (_read_heading(path, comment_mark) + "\n\n" + path).strip_edges(),
		"path": path,
	}


## The first run of comments in a file, if it comes before any member.
func _read_heading(path: String, comment_mark: String) -> String:
	var words := PackedStringArray()
	var text := ProwlTreeDocument.read_text(path)
	for line in text.left(4000).split("\n"):
		var first_word := line.get_slice(" ", 0).strip_edges()
		if line.begins_with(comment_mark):
			words.append(line.trim_prefix(comment_mark).strip_edges())
		elif words or first_word not in ["", "@tool", "extends", "class_name"]:
			break
	return " ".join(words)
