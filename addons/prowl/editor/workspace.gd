@tool
extends RefCounted
## The open trees, kept in step with the project's files.

signal tabs_changed
signal current_changed
signal key_renamed(tree: ProwlOpenTree, old: String, new: String)

const ProwlCatalogue := preload("catalogue.gd")
const ProwlOpenTree := preload("open_tree.gd")
const Widgets := preload("widgets.gd")

## Where edits go that could not be saved, in case the editor is closing.
const RESCUE_FOLDER := "prowl_unsaved"

var catalogue := ProwlCatalogue.new()
var project := ProwlProject.new()
var tabs: Array[ProwlOpenTree] = []
var current: ProwlOpenTree

## Closed trees stay, because the undo history refers to them.
var _known: Array[ProwlOpenTree] = []
var _moves := {}


func watch_files() -> void:
	EditorInterface.get_file_system_dock().files_moved.connect(_on_file_moved)
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(check_disk)
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(catalogue.forget)


func open(path: String) -> void:
	project.forget()
	_make_current(_load(path))
	tabs_changed.emit()


## Renames a key in every tree that shares it, as one action. Those that change are opened.
func rename_key(tree: ProwlOpenTree, old: String, new: String) -> bool:
	check_disk()
	var renaming := project.rename_key(tree.path, old, new)
	if renaming.refusal:
		Widgets.warn(renaming.refusal)
		return false
	var texts: Dictionary[ProwlOpenTree, String] = {}
	for path: String in renaming.texts:
		var changed := _known[_load(path)]
		texts[changed] = renaming.texts[path]
		if not tabs.has(changed):
			tabs.append(changed)
	if texts:
		tree.replace_texts("Rename Key", texts)
		key_renamed.emit(tree, old, new)
	return true


## Unsaved edits are dropped, though undo brings them back.
func close(tree: ProwlOpenTree) -> void:
	if tree.document.is_modified():
		tree.reload(false)
	var at := tabs.find(tree)
	tabs.erase(tree)
	if current == tree:
		current = tabs[mini(at, tabs.size() - 1)] if tabs else null
		current_changed.emit()
	tabs_changed.emit()


func get_open_paths() -> PackedStringArray:
	return PackedStringArray(tabs.map(func(tree: ProwlOpenTree) -> String: return tree.path))


func describe_unsaved() -> String:
	var paths := _get_modified().map(func(tree: ProwlOpenTree) -> String: return tree.path)
	return "Save these behaviour trees before closing?\n" + "\n".join(paths) if paths else ""


func save_all() -> void:
	for tree in _get_modified():
		var refusal := tree.save()
		if refusal:
			push_warning("%s was not saved. %s %s" % [tree.path, refusal, _rescue(tree)])


func check_disk() -> void:
	project.forget()
	if _moves.is_empty():
		for tree in tabs:
			tree.check_disk()


## Gives the tree's index among the known ones.
func _load(path: String) -> int:
	var at := _known.find_custom(func(tree: ProwlOpenTree) -> bool: return tree.path == path)
	if at < 0:
		at = _known.size()
		_known.append(ProwlOpenTree.new(path, project, rename_key))
		_known[at].status_changed.connect(tabs_changed.emit)
		_known[at].about_to_restore.connect(_make_current.bind(at))
	_known[at].check_disk()
	return at


func _get_modified() -> Array[ProwlOpenTree]:
	return tabs.filter(func(tree: ProwlOpenTree) -> bool: return tree.document.is_modified())


func _rescue(tree: ProwlOpenTree) -> String:
	var folder := EditorInterface.get_editor_paths().get_project_settings_dir()
	var copy := folder.path_join(RESCUE_FOLDER).path_join(tree.path.trim_prefix("res://"))
	DirAccess.make_dir_recursive_absolute(copy.get_base_dir())
	var file := FileAccess.open(copy, FileAccess.WRITE)
	var is_written := file and file.store_string(tree.document.get_text())
	return "A copy of your edits is at %s." % copy if is_written else ""


## It takes an index, because a tree bound to its own signal would never be freed.
func _make_current(known_index: int) -> void:
	var tree := _known[known_index]
	if not tabs.has(tree):
		tabs.append(tree)
	if current != tree:
		current = tree
		current_changed.emit()


## Godot reports the files of a folder one by one, and a path may lead from one of them to another.
func _on_file_moved(from: String, to: String) -> void:
	if _moves.is_empty():
		_follow_moves.call_deferred()
	_moves[from] = to


func _follow_moves() -> void:
	var remaining := {}
	for path in ProwlProject.find_trees():
		remaining[path] = true
	for tree in _known:
		tree.follow_moves(_moves)
		if remaining.erase(tree.path):
			ProwlOpenTree.announce_write(tree.path)
	for path: String in remaining:
		var document := ProwlTreeDocument.open(path)
		var refusal := document.follow_moves(_moves)
		if refusal:
			push_warning("The paths in %s were not updated. %s" % [path, refusal])
		elif document.get_revision() > 0:
			ProwlOpenTree.announce_write(path)
	_moves = {}
	check_disk()
