@tool
extends RefCounted
## A tree that is being edited. Every change to it goes through Godot's undo and redo.

## Its text changed. [param successors] has the new index of each earlier node, or -1.
signal changed(successors: PackedInt32Array)
## It was saved, or its findings or its standing with the file on disk changed.
signal status_changed
signal selection_changed
## An undo or a redo is about to change it.
signal about_to_restore

const ProwlOpenTree := preload("open_tree.gd")
const Widgets := preload("widgets.gd")

var document: ProwlTreeDocument
var project: ProwlProject
var nodes: Array[Dictionary] = []
var keys: Array[Dictionary] = []
var findings: Array[Dictionary] = []
var selection := PackedInt32Array()
## The file changed on disk while there were unsaved edits, and the user has yet to choose.
var has_conflict := false
## The graph's pan, zoom and folds, while another tree is shown.
var view := {}
var path: String:
	get:
		return document.get_path()
var title: String:
	get:
		return path.get_file().trim_suffix(".bt.ron")

var _rename_everywhere: Callable


func _init(file: String, around: ProwlProject, rename_everywhere: Callable) -> void:
	project = around
	_rename_everywhere = rename_everywhere
	document = ProwlTreeDocument.open(file)
	_read()


## Makes [param edits] as one action, or none of them. With [param merges], a quick repeat joins it.
func edit(action: String, edits: Array[Dictionary], merges := false) -> bool:
	var before := document.get_revision()
	for step in edits:
		var refusal := document.apply(step)
		if refusal:
			document.go_to(before)
			Widgets.warn(refusal)
			return false
	_record(action, before, document.get_affected(), merges)
	return true


## Renames a key here and in the trees that share it. Gives whether it could.
func rename_key(old: String, new: String) -> bool:
	return _rename_everywhere.call(self, old, new)


## Gives this tree and others new texts, as one action.
func replace_texts(action: String, texts: Dictionary) -> void:
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("%s (%s)" % [action, title], UndoRedo.MERGE_DISABLE, self, false, false)
	# This one is last, so that an undo or a redo ends on it.
	var trees := (
		texts.keys().filter(func(tree: ProwlOpenTree) -> bool: return tree != self) + [self]
	)
	for tree: ProwlOpenTree in trees:
		history.add_undo_method(tree, &"_restore", tree.document.get_revision(), tree.selection)
		tree.document.set_text(texts[tree])
		history.add_do_method(tree, &"_restore", tree.document.get_revision(), tree.selection)
		project.check(tree.document)
	for tree: ProwlOpenTree in trees:
		tree._refresh(tree.selection)
	history.commit_action(false)


## The edit that declares a key as its sensor writes it or, failing that, as this tree uses it.
func declaring(key_name: String) -> Dictionary:
	var declaration := project.get_declaration(document, key_name)
	return {"do": "declare_key", "name": key_name, "value": declaration}


## The keys that sensors write, and that this tree has yet to declare.
func get_sensor_keys() -> Array[Dictionary]:
	var is_new := func(key: Dictionary) -> bool: return find_key(key.name).is_empty()
	return project.get_sensor_keys(path).filter(is_new)


func select(indices: PackedInt32Array) -> void:
	selection = indices
	selection_changed.emit()


func find_key(key_name: String) -> Dictionary:
	var at := keys.find_custom(func(key: Dictionary) -> bool: return key.name == key_name)
	return keys[at] if at >= 0 else {}


## [param wanted] or, if a key has that name, the same with a number.
func unused_key_name(wanted: String) -> String:
	var candidate := wanted
	var number := 1
	while find_key(candidate):
		number += 1
		candidate = "%s_%d" % [wanted, number]
	return candidate


## The findings whose [param subject], "node" or "key", is [param which].
func findings_about(subject: String, which: Variant) -> Array[Dictionary]:
	return findings.filter(func(found: Dictionary) -> bool: return found[subject] == which)


## Gives why it could not, or nothing.
func save() -> String:
	check_disk()
	var refusal := document.save()
	if refusal.is_empty():
		has_conflict = false
		announce_write(path)
	status_changed.emit()
	return refusal


## Gives whether it was saved. If not, the user is told why.
func save_or_warn() -> bool:
	var refusal := save()
	if refusal:
		Widgets.warn("%s was not saved. %s" % [path, refusal])
	return refusal.is_empty()


## Tells the editor, and the scenes that use it, that a tree's file was written.
static func announce_write(file: String) -> void:
	EditorInterface.get_resource_filesystem().update_file(file)
	if ResourceLoader.has_cached(file):
		ResourceLoader.load(file, "", ResourceLoader.CACHE_MODE_REPLACE)


## Takes up outside edits, unless there are unsaved ones here. Subtrees may have changed too.
func check_disk() -> void:
	var is_stale := document.is_stale()
	has_conflict = is_stale and (document.is_modified() or not FileAccess.file_exists(path))
	if is_stale and not has_conflict:
		reload(false)
	else:
		findings = project.check(document)
		status_changed.emit()


## Reading the file again can be undone too, so it loses nothing.
func reload(keep_edits: bool) -> void:
	var before := document.get_revision()
	document.reload(keep_edits)
	has_conflict = false
	_record("Reload", before)


func follow_moves(moves: Dictionary) -> void:
	var before := document.get_revision()
	var refusal := document.follow_moves(moves)
	if refusal:
		Widgets.warn("The paths in %s were not updated. %s" % [path, refusal])
	_record("Follow Moved Files", before)


func _record(action: String, before: int, affected := PackedInt32Array(), merges := false) -> void:
	if document.get_revision() == before:
		findings = project.check(document)
		status_changed.emit()
		return
	var selected_before := selection
	_refresh(affected)
	var history := EditorInterface.get_editor_undo_redo()
	var mode := UndoRedo.MERGE_ENDS if merges else UndoRedo.MERGE_DISABLE
	history.create_action("%s (%s)" % [action, title], mode, self, false, false)
	history.add_do_method(self, &"_restore", document.get_revision(), selection)
	history.add_undo_method(self, &"_restore", before, selected_before)
	history.commit_action(false)


func _restore(revision: int, selected: PackedInt32Array) -> void:
	about_to_restore.emit()
	document.go_to(revision)
	_refresh(selected)


func _refresh(selected: PackedInt32Array) -> void:
	var successors := document.take_successors()
	var earlier := selection
	selection = selected.duplicate()
	if selection.is_empty():
		for index in earlier:
			if index < successors.size() and successors[index] >= 0:
				selection.append(successors[index])
	_read()
	changed.emit(successors)
	status_changed.emit()
	if selection != earlier or selected:
		selection_changed.emit()


func _read() -> void:
	nodes = document.get_nodes()
	keys = document.get_keys()
	findings = project.check(document)
