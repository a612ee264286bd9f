@tool
extends RefCounted
## Controls that offer to declare a key: one that a sensor writes, or one that is used already.

const ProwlOpenTree := preload("open_tree.gd")
const Widgets := preload("widgets.gd")

const MOST_BUTTONS := 3


## Adds a submenu of the sensors' keys whose type [param fits]. It gives [param choose] a name.
static func add_sensor_menu(
	parent: PopupMenu, tree: ProwlOpenTree, choose: Callable, fits := Callable()
) -> void:
	var menu := PopupMenu.new()
	menu.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	var sensor := ""
	for key in tree.get_sensor_keys():
		var type: String = key.declaration.get_slice("(", 0)
		if fits.is_null() or fits.call(type):
			if key["class"] != sensor:
				sensor = key["class"]
				menu.add_separator(sensor)
			menu.add_icon_item(Widgets.type_icon(type), key.name)
	if menu.item_count == 0:
		menu.free()
		return
	menu.index_pressed.connect(func(index: int) -> void: choose.call(menu.get_item_text(index)))
	parent.add_submenu_node_item("From a Sensor", menu)


## Fills [param row] with a button for each key that [param findings] say is undeclared.
static func show_fixes(row: Container, tree: ProwlOpenTree, findings: Array) -> void:
	var names := {}
	for found: Dictionary in findings:
		if found.undeclared and names.size() < MOST_BUTTONS:
			names[found.undeclared] = true
	for old: Control in row.get_children():
		old.hide()
		old.queue_free()
	for key_name: String in names:
		var declare := func() -> void: tree.edit("Add Key", [tree.declaring(key_name)])
		var button := Widgets.button(row, "Declare " + key_name.left(32), declare)
		button.icon = Widgets.icon(&"Add")
		button.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
