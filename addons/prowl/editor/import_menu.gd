@tool
extends EditorContextMenuPlugin
## The FileSystem dock's command that imports LimboAI's and Beehave's trees, and its report.

const Widgets := preload("widgets.gd")

## A file that has one of these may hold a tree.
const MARKS: Array[String] = ['type="BehaviorTree"', 'type="BTPlayer"', "/beehave/"]


func _popup_menu(paths: PackedStringArray) -> void:
	if Array(paths).any(_may_hold_a_tree):
		add_context_menu_item("Import as Prowl Tree", _import, Widgets.icon(&"Load"))


func _may_hold_a_tree(path: String) -> bool:
	if EditorInterface.get_resource_filesystem().get_file_type(path) == "BehaviorTree":
		return true
	if path.get_extension() not in ["tres", "tscn"]:
		return false
	var text := FileAccess.get_file_as_string(path)
	if MARKS.any(text.contains):
		return true
	# A scene may reach Beehave only through its own scripts and instances.
	var classes := ProjectSettings.get_global_class_list()
	return path.ends_with(".tscn") and classes.any(_is_beehave)


func _is_beehave(global_class: Dictionary) -> bool:
	return global_class["class"] == &"BeehaveTree"


func _import(sources: Array) -> void:
	var files := EditorInterface.get_resource_filesystem()
	var paths := _paths_in(files.get_filesystem())
	var summary := PackedStringArray()
	var notes: Dictionary[String, Dictionary] = {}
	var last_tree := ""
	for source: String in sources.filter(_may_hold_a_tree):
		var made := ProwlImporter.import(source, paths)
		var trees: PackedStringArray = made.trees
		for written: String in made.written:
			files.update_file(written)
		for note: Dictionary in made.notes:
			notes["%s:%d: %s" % [note.path, note.line, note.message]] = note
		if trees.is_empty():
			summary.append("%s was not imported." % source.get_file())
		else:
			summary.append("%s is now %s." % [source.get_file(), ", ".join(trees)])
			last_tree = trees[0]
	print("\n".join(summary + PackedStringArray(notes.keys())))
	if not last_tree.is_empty():
		EditorInterface.edit_resource(load(last_tree))
	_report(summary, notes.values())


func _paths_in(folder: EditorFileSystemDirectory) -> PackedStringArray:
	var paths := PackedStringArray()
	for index in folder.get_file_count():
		paths.append(folder.get_file_path(index))
	for index in folder.get_subdir_count():
		paths.append_array(_paths_in(folder.get_subdir(index)))
	return paths


## It stays open beside the editor, as a list to work through.
func _report(summary: PackedStringArray, notes: Array) -> void:
	var dialog := AcceptDialog.new()
	dialog.title = "Import as Prowl Tree"
	dialog.ok_button_text = "Close"
	dialog.exclusive = false
	dialog.confirmed.connect(dialog.queue_free)
	dialog.canceled.connect(dialog.queue_free)
	var text := Widgets.rich_label()
	text.fit_content = false
	text.selection_enabled = true
	text.meta_clicked.connect(_show)
	text.add_text("\n".join(summary) + "\n")
	if not notes.is_empty():
		text.add_text("This is left to do. The Output panel has the same list.\n")
	var last_path := ""
	for note: Dictionary in notes:
		if note.path != last_path:
			last_path = note.path
			text.push_bold()
			text.add_text("\n%s\n" % last_path)
			text.pop()
		text.push_meta(note)
		text.add_text("Line %d" % note.line)
		text.pop()
		text.append_text(": %s\n" % Widgets.to_bbcode(note.message as String))
	dialog.add_child(text)
	EditorInterface.get_base_control().add_child(dialog)
	dialog.popup_centered_clamped(Vector2(Widgets.scaled(860.0), Widgets.scaled(480.0)))


func _show(note: Dictionary) -> void:
	var path: String = note.path
	if path.ends_with(".gd") and ResourceLoader.exists(path):
		EditorInterface.set_main_screen_editor("Script")
		EditorInterface.edit_script(load(path) as Script, note.line as int)
	else:
		EditorInterface.select_file(path)
