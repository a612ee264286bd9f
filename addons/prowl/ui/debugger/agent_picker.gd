@tool
extends Button
## Names the watched agent, and opens a search for another. The game searches, and sends only the
## nearest few, so the number of agents does not matter.

const ProwlClient := preload("client.gd")

## Pixels, before scaling.
const POPUP_SIZE := Vector2(560.0, 320.0)
const TITLES: Array[String] = ["Agent", "Doing", "From the camera"]

var _client: ProwlClient
var _popup := PopupPanel.new()
var _query := LineEdit.new()
var _list := Tree.new()
var _count := Label.new()


func _init(client: ProwlClient) -> void:
	_client = client
	alignment = HORIZONTAL_ALIGNMENT_LEFT
	icon_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	tooltip_text = "Choose the agent to watch."
	_query.placeholder_text = "Search by name, or by a running node"
	_query.clear_button_enabled = true
	_query.text_changed.connect(client.search)
	_query.text_submitted.connect(_on_submitted)
	_list.columns = TITLES.size()
	_list.hide_root = true
	_list.hide_folding = true
	_list.column_titles_visible = true
	_list.select_mode = Tree.SELECT_ROW
	_list.size_flags_vertical = SIZE_EXPAND_FILL
	for column in TITLES.size():
		_list.set_column_title(column, TITLES[column])
		_list.set_column_title_alignment(column, HORIZONTAL_ALIGNMENT_LEFT)
		_list.set_column_expand(column, column < 2)
		_list.set_column_clip_content(column, column < 2)
	_list.item_mouse_selected.connect(_choose.unbind(2))
	_list.item_activated.connect(_choose)
	var box := VBoxContainer.new()
	for part: Control in [_query, _list, _count]:
		box.add_child(part)
	_popup.add_child(box)
	add_child(_popup)
	client.agents_found.connect(_on_found)


func _pressed() -> void:
	_client.search(_query.text)
	var corner := get_screen_transform() * Vector2(0.0, size.y)
	_popup.popup(Rect2i(corner, POPUP_SIZE * get_theme_default_base_scale()))
	_query.grab_focus()
	_query.select_all()


func refresh() -> void:
	text = _client.moment["agent"] if _client.moment["agent"] else "No agent"
	disabled = not _client.has_game


func _on_found(agents: Dictionary) -> void:
	_list.clear()
	var root := _list.create_item()
	var listed: Array = agents["listed"]
	for agent: Dictionary in listed:
		var row := _list.create_item(root)
		row.set_text(0, agent["name"])
		row.set_tooltip_text(0, agent["path"])
		row.set_metadata(0, agent["id"])
		row.set_text(1, agent["doing"])
		row.set_text(2, "%.1f m" % agent["distance"] if is_finite(agent["distance"]) else "")
	_count.text = "%d of %d agents" % [agents["matching"], agents["total"]]
	if listed.size() < agents["matching"]:
		_count.text += ". The nearest %d are listed." % listed.size()


func _on_submitted(_text: String) -> void:
	if _list.get_root() and _list.get_root().get_child_count() > 0:
		_list.get_root().get_first_child().select(0)
		_choose()


func _choose() -> void:
	if _list.get_selected():
		_client.watch(_list.get_selected().get_metadata(0))
		_popup.hide()
