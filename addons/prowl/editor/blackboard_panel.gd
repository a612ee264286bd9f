@tool
extends VBoxContainer
## The keys of the tree that is shown. Renaming one renames its uses.

signal key_selected(key_name: String)

const InspectedKey := preload("inspector/inspected_key.gd")
const KeyOffers := preload("key_offers.gd")
const ProwlOpenTree := preload("open_tree.gd")
const Widgets := preload("widgets.gd")

var list: Tree

var _tree: ProwlOpenTree
var _add := MenuButton.new()
var _metres := CheckBox.new()
var _is_filling := false


func _init() -> void:
	size_flags_vertical = Control.SIZE_EXPAND_FILL
	var heading := HBoxContainer.new()
	add_child(heading)
	var title := Label.new()
	title.text = "Blackboard"
	title.theme_type_variation = &"HeaderSmall"
	title.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	heading.add_child(title)
	_add.tooltip_text = "Add a key"
	_add.flat = false
	_add.theme_type_variation = &"FlatMenuButton"
	Widgets.set_themed_icon(_add, &"Add")
	_add.about_to_popup.connect(_offer_types)
	_add.get_popup().index_pressed.connect(_add_key)
	heading.add_child(_add)
	Widgets.tool_button(heading, &"Remove", "Remove the selected key", _remove)

	list = Widgets.list(self)
	list.columns = 2
	list.hide_folding = true
	list.allow_reselect = true
	list.select_mode = Tree.SELECT_ROW
	list.set_column_expand_ratio(0, 7)
	list.set_column_expand_ratio(1, 4)
	list.set_column_clip_content(0, true)
	list.set_column_clip_content(1, true)
	list.item_selected.connect(_on_selected)
	list.item_activated.connect(_start_renaming)
	list.item_edited.connect(_on_renamed)
	list.gui_input.connect(_on_list_input)

	_metres.text = "Metres in 2D"
	_metres.clip_text = true
	_metres.tooltip_text = Widgets.wrapped(
		"Whether this file's lengths are metres for a 2D agent too, or pixels. Defaults are metres."
	)
	_metres.toggled.connect(_set_units)
	add_child(_metres)


func _notification(what: int) -> void:
	if what == NOTIFICATION_THEME_CHANGED:
		_fill.call_deferred()


func show_tree(tree: ProwlOpenTree) -> void:
	if _tree:
		_tree.status_changed.disconnect(_queue_fill)
	_tree = tree
	if _tree:
		_tree.status_changed.connect(_queue_fill)
	deselect()
	_fill()


func select(key_name: String) -> void:
	for item in list.get_root().get_children():
		if item.get_metadata(0) == key_name:
			item.select(0)
			list.scroll_to_item(item)


## Not by deselect_all: after a rename, Godot would crash on the list's next resize.
func deselect() -> void:
	if list.get_selected():
		list.clear()
		_fill()


func _get_selected_name() -> String:
	return list.get_selected().get_metadata(0) if list.get_selected() else ""


## A list cannot be cleared from inside its own signals.
func _queue_fill() -> void:
	_fill.call_deferred()


## Rows are reused, so that a rename in progress and the selection are not disturbed.
func _fill() -> void:
	var keys: Array[Dictionary] = _tree.keys if _tree else ([] as Array[Dictionary])
	var root := list.get_root() if list.get_root() else list.create_item()
	var selected := _get_selected_name()
	while root.get_child_count() > keys.size():
		root.get_child(-1).free()
	for index in keys.size():
		var item := root.get_child(index) if index < root.get_child_count() else root.create_child()
		_show_key(item, keys[index])
	_is_filling = true
	select(selected)
	_is_filling = false
	# An undo has renamed the selected key.
	if _get_selected_name() not in ["", selected] and is_visible_in_tree():
		_on_selected()
	_add.disabled = _tree == null or not _tree.document.get_problem().is_empty()
	_metres.disabled = _add.disabled
	_metres.set_pressed_no_signal(_tree != null and _tree.document.is_in_metres())


func _show_key(item: TreeItem, key: Dictionary) -> void:
	var findings := _tree.findings_about("key", key.name)
	var about := "%s: %s%s" % [key.name, key.type, ", private" if key.private else ""]
	item.set_metadata(0, key.name)
	item.set_text(0, key.name)
	item.set_icon(0, Widgets.type_icon(key.type))
	item.set_text(1, "private" if key.private else key.default.trim_prefix(key.type))
	item.set_text_overrun_behavior(1, TextServer.OVERRUN_TRIM_ELLIPSIS)
	item.set_text_alignment(1, HORIZONTAL_ALIGNMENT_RIGHT)
	item.set_custom_color(1, Widgets.muted_colour())
	item.clear_custom_color(0)
	for found in findings:
		about += "\n" + found.message
		item.set_custom_color(0, Widgets.severity_colour(found.severity))
	item.set_tooltip_text(0, Widgets.wrapped(about))
	item.set_tooltip_text(1, Widgets.wrapped(about))


func _set_units(are_metres: bool) -> void:
	_tree.edit("Set Units", [{"do": "set_units", "flag": are_metres}])
	_queue_fill()


func _offer_types() -> void:
	_add.get_popup().clear(true)
	for type in InspectedKey.TYPES:
		_add.get_popup().add_icon_item(Widgets.type_icon(type), type)
	_add.get_popup().add_separator()
	KeyOffers.add_sensor_menu(_add.get_popup(), _tree, _add_sensor_key)


func _add_sensor_key(key_name: String) -> void:
	_tree.edit("Add Key", [_tree.declaring(key_name)])


func _add_key(type_index: int) -> void:
	var key_name := _tree.unused_key_name("new_key")
	var declaration := InspectedKey.new_declaration(InspectedKey.TYPES[type_index])
	if _tree.edit("Add Key", [{"do": "declare_key", "name": key_name, "value": declaration}]):
		_fill()
		select(key_name)
		list.grab_focus()
		# The row has no place on the screen until the list is drawn.
		await get_tree().process_frame
		await get_tree().process_frame
		_start_renaming()


func _remove() -> void:
	if _get_selected_name():
		_tree.edit("Remove Key", [{"do": "remove_key", "name": _get_selected_name()}])
		deselect()


func _on_selected() -> void:
	if not _is_filling:
		key_selected.emit(_get_selected_name())


func _start_renaming() -> void:
	if list.get_selected():
		list.set_selected(list.get_selected(), 0)
		list.edit_selected(true)


func _on_renamed() -> void:
	var item := list.get_edited()
	var new_name := item.get_text(0).strip_edges()
	if _tree.rename_key(item.get_metadata(0), new_name):
		item.set_metadata(0, new_name)
		key_selected.emit(new_name)
	_queue_fill()


func _on_list_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if key and key.pressed and key.keycode in [KEY_F2, KEY_DELETE]:
		list.accept_event()
		(_start_renaming if key.keycode == KEY_F2 else _remove).call()
