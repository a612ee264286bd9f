@tool
extends VBoxContainer
## A searchable list of what can be added to a tree, with the description of the selected entry.

signal picked(entry: Dictionary)

const ProwlCatalogue := preload("catalogue.gd")
const ProwlStyle := preload("../ui/graph_style.gd")
const Widgets := preload("widgets.gd")

## The categories that are offered. All are, if it is empty.
var categories := PackedStringArray()
var search: LineEdit
var list: Tree

var _catalogue: ProwlCatalogue
var _description := Widgets.rich_label()
var _collapsed: Dictionary[String, bool] = {}
var _is_stale := true


func _init(catalogue: ProwlCatalogue, description_height: float) -> void:
	_catalogue = catalogue
	_catalogue.changed.connect(refresh)
	size_flags_vertical = Control.SIZE_EXPAND_FILL
	search = Widgets.search_box(self, "Search nodes")
	search.text_changed.connect(refresh.unbind(1))
	search.text_submitted.connect(pick.unbind(1))
	search.gui_input.connect(_on_search_input)
	list = Widgets.list(self)
	list.item_selected.connect(_describe)
	list.item_activated.connect(pick)
	list.item_collapsed.connect(_on_collapsed)
	list.set_drag_forwarding(_drag_entry, Callable(), Callable())
	_description.fit_content = false
	_description.custom_minimum_size.y = Widgets.scaled(description_height)
	add_child(_description)


func _notification(what: int) -> void:
	var is_due := what == NOTIFICATION_VISIBILITY_CHANGED and _is_stale
	if is_due or what == NOTIFICATION_THEME_CHANGED:
		refresh()


## Lists the entries in groups or, during a search, with the best match first.
func refresh() -> void:
	_is_stale = not is_visible_in_tree()
	if _is_stale:
		return
	list.clear()
	var root := list.create_item()
	var style := ProwlStyle.new(self)
	var query := search.text.to_lower().replace("_", " ").strip_edges()
	var entries := _catalogue.get_entries().filter(_is_offered)
	list.hide_folding = not query.is_empty()
	if query:
		for rank in 5:
			for entry: Dictionary in entries:
				if _rank(entry, query) == rank:
					_add_entry(root, entry, style)
		if root.get_first_child():
			root.get_first_child().select(0)
	else:
		for group in ProwlCatalogue.GROUPS:
			_add_group(group, entries, style)
	_describe()


func pick() -> void:
	var entry := _entry_of(list.get_selected())
	if entry:
		picked.emit(entry)


func _is_offered(entry: Dictionary) -> bool:
	return categories.is_empty() or categories.has(entry.category)


## Lower is better, and -1 is no match.
func _rank(entry: Dictionary, query: String) -> int:
	var title: String = entry.title.to_lower().replace("_", "")
	var joined := query.replace(" ", "")
	var matches: Array[bool] = [
		title == joined,
		title.begins_with(joined),
		title.contains(joined),
		entry.help.containsn(query),
		joined.length() > 2 and joined.is_subsequence_of(title),
	]
	return matches.find(true)


func _add_group(group: String, entries: Array, style: ProwlStyle) -> void:
	var heading: TreeItem
	for entry: Dictionary in entries:
		if entry.group != group:
			continue
		if heading == null:
			heading = list.create_item()
			heading.set_text(0, group)
			heading.set_selectable(0, false)
			heading.set_custom_font(0, style.bold_font)
			heading.collapsed = _collapsed.get(group, false)
		_add_entry(heading, entry, style)


func _add_entry(parent: TreeItem, entry: Dictionary, style: ProwlStyle) -> void:
	var item := list.create_item(parent)
	item.set_text(0, entry.title)
	item.set_icon(0, style.icon_for(entry.kind, entry.category))
	item.set_icon_modulate(0, style.colour_for(entry.category))
	item.set_tooltip_text(0, Widgets.wrapped(entry.help))
	item.set_metadata(0, entry)


func _entry_of(item: TreeItem) -> Dictionary:
	return item.get_metadata(0) if item and item.get_metadata(0) else {}


func _describe() -> void:
	var entry := _entry_of(list.get_selected())
	var hint := (
		"Nothing matches." if search.text else "Drag a node onto the tree, or double-click it."
	)
	_description.text = Widgets.to_bbcode(entry.get("help", hint), Widgets.muted_colour())


func _on_collapsed(heading: TreeItem) -> void:
	_collapsed[heading.get_text(0)] = heading.collapsed


func _on_search_input(event: InputEvent) -> void:
	var is_down := event.is_action_pressed(&"ui_down", true)
	if not is_down and not event.is_action_pressed(&"ui_up", true):
		return
	search.accept_event()
	var item := list.get_selected() if list.get_selected() else list.get_root()
	while item:
		item = item.get_next_visible() if is_down else item.get_prev_visible()
		if _entry_of(item):
			item.select(0)
			list.scroll_to_item(item)
			return


func _drag_entry(at: Vector2) -> Variant:
	var item := list.get_item_at_position(at)
	if _entry_of(item).is_empty():
		return null
	var preview := Label.new()
	preview.text = "    " + item.get_text(0)
	list.set_drag_preview(preview)
	return {"type": "prowl_entry", "entry": _entry_of(item)}
