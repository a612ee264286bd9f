@tool
extends VBoxContainer
## The checker's findings for the tree that is shown. Clicking one goes to it.

signal finding_chosen(finding: Dictionary)

const OpenTree := preload("open_tree.gd")
const Widgets := preload("widgets.gd")

const MOST_ROWS := 4

var _summary: Button
var _list := ItemList.new()
var _tree: OpenTree


func _init() -> void:
	_list.theme_type_variation = &"ItemListSecondary"
	_list.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	_list.focus_mode = Control.FOCUS_ACCESSIBILITY
	_list.item_clicked.connect(_on_clicked.unbind(2))
	add_child(_list)
	_summary = Widgets.tool_button(self, &"", "Show or hide the findings", refresh)
	_summary.toggle_mode = true
	_summary.button_pressed = true
	for state: StringName in [&"icon_pressed_color", &"icon_hover_pressed_color"]:
		_summary.add_theme_color_override(state, Color.WHITE)
	_summary.size_flags_horizontal = Control.SIZE_SHRINK_BEGIN


func _notification(what: int) -> void:
	if what == NOTIFICATION_THEME_CHANGED:
		refresh.call_deferred()


func show_tree(tree: OpenTree) -> void:
	_tree = tree
	refresh()


func refresh() -> void:
	if _tree == null:
		return
	_list.clear()
	var counts: Dictionary[String, int] = {"error": 0, "warning": 0}
	for found in _tree.findings:
		counts[found.severity] += 1
		var text := "%s: %s" % [_describe_place(found), found.message]
		var row := _list.add_item(text, Widgets.severity_icon(found.severity))
		_list.set_item_tooltip(row, Widgets.wrapped(text))
	var row_height := get_theme_default_font().get_height(get_theme_default_font_size())
	row_height += _list.get_theme_constant(&"v_separation")
	var frame := _list.get_theme_stylebox(&"panel").get_minimum_size().y + Widgets.scaled(2.0)
	_list.custom_minimum_size.y = row_height * mini(_list.item_count, MOST_ROWS) + frame
	_list.visible = _list.item_count > 0 and _summary.button_pressed

	var parts := PackedStringArray([_count(_tree.nodes.size(), "node")])
	_summary.icon = Widgets.icon(&"StatusSuccess")
	for severity: String in ["warning", "error"]:
		if counts[severity] > 0:
			parts.insert(1, _count(counts[severity], severity))
			_summary.icon = Widgets.severity_icon(severity)
	_summary.text = ", ".join(parts) + (", no problems" if _tree.findings.is_empty() else "")


func _count(number: int, noun: String) -> String:
	return "%d %s%s" % [number, noun, "" if number == 1 else "s"]


func _describe_place(found: Dictionary) -> String:
	if found.path != _tree.path:
		return "%s, line %d" % [found.path.get_file(), found.line]
	if found.node >= 0:
		var node := _tree.nodes[found.node]
		return node.name if node.name else node.kind
	return "Blackboard" if found.key else "Line %d" % found.line


func _on_clicked(row: int) -> void:
	finding_chosen.emit(_tree.findings[row])
