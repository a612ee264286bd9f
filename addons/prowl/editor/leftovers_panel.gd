@tool
extends VBoxContainer
## After a key is renamed, lists the scenes and scripts that still have its old name.

## The user wants to see a line of a tree.
signal tree_chosen(path: String, line: int)

const ProwlCatalogue := preload("catalogue.gd")
const ProwlOpenTree := preload("open_tree.gd")
const Widgets := preload("widgets.gd")

var list := Widgets.short_list()

var _heading := Label.new()
var _tree: ProwlOpenTree
var _old := ""
var _new := ""


func _init() -> void:
	var row := HBoxContainer.new()
	add_child(row)
	_heading.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	_heading.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	_heading.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	row.add_child(_heading)
	Widgets.tool_button(row, &"Close", "Dismiss this list", follow.bind(null, "", ""))
	list.item_clicked.connect(_open.unbind(2))
	add_child(list)
	hide()


func follow(tree: ProwlOpenTree, old: String, new: String) -> void:
	_tree = tree
	_old = old
	_new = new
	refresh()


## A place leaves the list once it is mended and saved, and all do if the renaming is undone.
func refresh() -> void:
	list.clear()
	if _tree and _tree.find_key(_new) and not _tree.find_key(_old):
		for left in _tree.project.get_leftovers(_tree.path, _old, _new):
			var text := "%s, line %d: %s" % [left.path.trim_prefix("res://"), left.line, left.what]
			list.set_item_metadata(list.add_item(text, Widgets.severity_icon("warning")), left)
	_heading.text = 'The trees now say "%s". These still say "%s":' % [_new, _old]
	Widgets.fit_rows(list)
	visible = list.item_count > 0


func _open(row: int) -> void:
	var left: Dictionary = list.get_item_metadata(row)
	if ProwlCatalogue.is_tree(left.path):
		tree_chosen.emit(left.path, left.line)
	elif left.path.get_extension() == "tscn":
		EditorInterface.open_scene_from_path(left.path)
	elif ResourceLoader.exists(left.path, "Script"):
		EditorInterface.edit_script(load(left.path) as Script, left.line)
		EditorInterface.set_main_screen_editor("Script")
	else:
		EditorInterface.select_file(left.path)
