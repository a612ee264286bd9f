@tool
extends VBoxContainer
## The checker's findings for the tree that is shown. Clicking one goes to it.

signal finding_chosen(finding: Dictionary)

const KeyOffers := preload("key_offers.gd")
const ProwlOpenTree := preload("open_tree.gd")
const Widgets := preload("widgets.gd")

var _summary: Button
var _fixes := HBoxContainer.new()
var _list := Widgets.short_list()
var _tree: ProwlOpenTree


func _init() -> void:
	_list.item_clicked.connect(_on_clicked.unbind(2))
	add_child(_list)
	var row := HBoxContainer.new()
	add_child(row)
	_summary = Widgets.tool_button(row, &"", "Show or hide the findings", refresh)
	_summary.toggle_mode = true
	_summary.button_pressed = true
	for state: StringName in [&"icon_pressed_color", &"icon_hover_pressed_color"]:
		_summary.add_theme_color_override(state, Color.WHITE)
	row.add_child(_fixes)


func _notification(what: int) -> void:
	if what == NOTIFICATION_THEME_CHANGED:
		refresh.call_deferred()


func show_tree(tree: ProwlOpenTree) -> void:
	_tree = tree
	refresh()


func refresh() -> void:
	if _tree == null:
		return
	_list.clear()
	KeyOffers.show_fixes(_fixes, _tree, _tree.findings)
	var counts: Dictionary[String, int] = {"error": 0, "warning": 0}
	for found in _tree.findings:
		counts[found.severity] += 1
		var text := "%s: %s" % [_describe_place(found), found.message]
		var row := _list.add_item(text, Widgets.severity_icon(found.severity))
		_list.set_item_tooltip(row, Widgets.wrapped(text))
	Widgets.fit_rows(_list)
	_list.visible = _list.item_count > 0 and _summary.button_pressed

	var is_node := func(node: Dictionary) -> bool: return node.category != "transition"
	var parts := PackedStringArray([_count(_tree.nodes.filter(is_node).size(), "node")])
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
		if node.state:
			return "To " + node.state
		return node.name if node.name else node.kind
	return "Blackboard" if found.key else "Line %d" % found.line


func _on_clicked(row: int) -> void:
	finding_chosen.emit(_tree.findings[row])
