@tool
extends Tree
## The blackboard at the moment shown. In the present, its values can be edited.

const ProwlClient := preload("client.gd")
const ProwlStyle := preload("../graph_style.gd")

## Seconds for which a changed value stands out.
const HIGHLIGHT_SECONDS := 1.0

var _client: ProwlClient
## One for each key, in the reader's order.
var _rows: Array[TreeItem] = []
var _names := []
var _private: TreeItem


func _init(client: ProwlClient) -> void:
	_client = client
	columns = 2
	hide_root = true
	column_titles_visible = true
	scroll_horizontal_enabled = false
	for column in columns:
		set_column_title(column, ["Blackboard", "Value"][column])
		set_column_title_alignment(column, HORIZONTAL_ALIGNMENT_LEFT)
		set_column_clip_content(column, true)
	item_edited.connect(_on_edited)


func refresh(style: ProwlStyle) -> void:
	var keys := _client.reader.get_keys()
	var names := keys.map(func(key: Dictionary) -> Array: return [key["name"], key["is_private"]])
	if names != _names:
		_names = names
		_make_rows(keys)
	var is_editable := _client.is_present()
	for key in keys:
		var row := _rows[key["index"]]
		var is_fresh: bool = key["age"] < HIGHLIGHT_SECONDS
		var is_unset: bool = key["value"] == "unset"
		var mode := TreeItem.CELL_MODE_STRING
		if key["value"] in ["true", "false"]:
			mode = TreeItem.CELL_MODE_CHECK
		if row.get_cell_mode(1) != mode:
			row.set_cell_mode(1, mode)
		# Each use of a subtree has private keys of its own, and most are empty.
		row.visible = not (key["is_private"] and is_unset)
		row.set_metadata(0, key)
		row.set_checked(1, key["value"] == "true")
		row.set_text(1, key["value"])
		row.set_editable(1, is_editable)
		var usual := style.muted if is_unset else style.text
		row.set_custom_color(1, style.running if is_fresh else usual)
	if _private:
		_private.set_custom_color(0, style.muted)


func _make_rows(keys: Array[Dictionary]) -> void:
	clear()
	_rows.clear()
	var root := create_item()
	_private = null
	if keys.any(func(key: Dictionary) -> bool: return key["is_private"]):
		_private = create_item(root)
		_private.set_text(0, "Private")
		_private.set_tooltip_text(0, "Keys that belong to the tree or to one use of a subtree.")
	for key in keys:
		var row := create_item(_private if key["is_private"] else root)
		var type: String = key["type"] if key["type"] else "not declared by the tree"
		row.set_text(0, key["name"])
		row.set_tooltip_text(0, "%s (%s)" % [key["name"], type])
		if _private and not key["is_private"]:
			row.move_before(_private)
		_rows.append(row)


func _on_edited() -> void:
	var row := get_edited()
	var key: Dictionary = row.get_metadata(0)
	var is_check := row.get_cell_mode(1) == TreeItem.CELL_MODE_CHECK
	var text := str(row.is_checked(1)) if is_check else row.get_text(1)
	# Values are shown rounded, so one that was left alone must not be written back.
	if text != key["value"]:
		_client.edit(key, text)
