@tool
extends HBoxContainer
## Says when a tree's file cannot be read, or has changed under unsaved edits, and offers a way out.

const ProwlOpenTree := preload("open_tree.gd")
const Widgets := preload("widgets.gd")

var _tree: ProwlOpenTree
var _message := Label.new()
var _keep: Button
var _reload: Button
var _as_text: Button


func _init(open_as_text: Callable) -> void:
	_message.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	_message.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_message.custom_minimum_size.x = Widgets.scaled(200.0)
	add_child(_message)
	_keep = Widgets.button(self, "Keep Mine", _keep_mine)
	_reload = Widgets.button(self, "Load Theirs", func() -> void: _tree.reload(false))
	_as_text = Widgets.button(self, "Open as Text", open_as_text)
	hide()


func show_tree(tree: ProwlOpenTree) -> void:
	_tree = tree
	var problem := tree.document.get_problem() if tree else ""
	visible = tree != null and (tree.has_conflict or not problem.is_empty())
	if not visible:
		return
	var exists := FileAccess.file_exists(tree.path)
	_keep.visible = tree.has_conflict
	_reload.visible = tree.has_conflict and exists
	_as_text.visible = exists
	if not tree.has_conflict:
		_message.text = problem + " It is left as it is."
	elif exists:
		_message.text = "Another program changed this file, and you have unsaved edits."
	else:
		_message.text = "This file has been deleted. Keep your version to write it again."
	var colour := Widgets.severity_colour("warning" if tree.has_conflict else "error")
	_message.add_theme_color_override(&"font_color", colour)


func _keep_mine() -> void:
	_tree.reload(true)
	_tree.save_or_warn()
