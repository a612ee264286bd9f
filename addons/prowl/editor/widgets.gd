@tool
extends RefCounted
## Small controls and text in the editor's style.

const MOST_ROWS := 4


static func scaled(pixels: float) -> float:
	return pixels * EditorInterface.get_editor_scale()


static func icon(icon_name: StringName) -> Texture2D:
	return EditorInterface.get_editor_theme().get_icon(icon_name, &"EditorIcons")


static func severity_icon(severity: String) -> Texture2D:
	return icon(&"StatusError" if severity == "error" else &"StatusWarning")


static func severity_colour(severity: String) -> Color:
	return EditorInterface.get_editor_theme().get_color(severity + "_color", &"Editor")


static func muted_colour() -> Color:
	return Color(EditorInterface.get_editor_theme().get_color(&"font_color", &"Label"), 0.62)


static func type_icon(type: String) -> Texture2D:
	var renamed := {"Bool": "bool", "Int": "int", "Float": "float", "Any": "Variant"}
	var icon_name: String = renamed.get(type, type)
	var is_known := EditorInterface.get_editor_theme().has_icon(icon_name, &"EditorIcons")
	return icon(icon_name if is_known else "Variant")


## Gives a control an icon that follows the theme.
static func set_themed_icon(control: Control, icon_name: StringName, property := &"icon") -> void:
	control.set(property, icon(icon_name))
	control.theme_changed.connect(func() -> void: control.set(property, icon(icon_name)))


static func tool_button(parent: Node, icon_name: StringName, tip: String, act: Callable) -> Button:
	var made := button(parent, "", act)
	made.theme_type_variation = &"FlatButton"
	made.focus_mode = Control.FOCUS_ACCESSIBILITY
	made.tooltip_text = tip
	made.accessibility_name = tip
	if icon_name:
		set_themed_icon(made, icon_name)
	return made


static func button(parent: Node, text: String, act: Callable) -> Button:
	var made := Button.new()
	made.text = text
	made.pressed.connect(act)
	parent.add_child(made)
	return made


static func search_box(parent: Node, placeholder: String) -> LineEdit:
	var made := LineEdit.new()
	made.placeholder_text = placeholder
	made.clear_button_enabled = true
	made.keep_editing_on_text_submit = true
	made.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	set_themed_icon(made, &"Search", &"right_icon")
	parent.add_child(made)
	return made


## A list that shows users' words as they are.
static func list(parent: Node) -> Tree:
	var made := Tree.new()
	made.hide_root = true
	made.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	made.scroll_horizontal_enabled = false
	made.size_flags_vertical = Control.SIZE_EXPAND_FILL
	made.theme_type_variation = &"TreeSecondary"
	parent.add_child(made)
	return made


## A list of messages, for [method fit_rows] to size.
static func short_list() -> ItemList:
	var made := ItemList.new()
	made.theme_type_variation = &"ItemListSecondary"
	made.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	made.focus_mode = Control.FOCUS_ACCESSIBILITY
	return made


static func fit_rows(rows: ItemList) -> void:
	var height := rows.get_theme_default_font().get_height(rows.get_theme_default_font_size())
	height += rows.get_theme_constant(&"v_separation")
	var frame := rows.get_theme_stylebox(&"panel").get_minimum_size().y + scaled(2.0)
	rows.custom_minimum_size.y = height * mini(rows.item_count, MOST_ROWS) + frame


## Wrapped BBCode with no frame.
static func rich_label() -> RichTextLabel:
	var made := RichTextLabel.new()
	made.bbcode_enabled = true
	made.fit_content = true
	made.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	var margins := StyleBoxEmpty.new()
	margins.set_content_margin_all(scaled(4.0))
	made.add_theme_stylebox_override(&"normal", margins)
	return made


## BBCode for text whose only markup is [code]`code`[/code].
static func to_bbcode(text: String, colour := Color.TRANSPARENT) -> String:
	var pieces := text.replace("[", "[lb]").split("`")
	for index in range(1, pieces.size(), 2):
		pieces[index] = "[b]%s[/b]" % pieces[index]
	var joined := "".join(pieces)
	return "[color=#%s]%s[/color]" % [colour.to_html(), joined] if colour.a > 0.0 else joined


## Breaks long lines, which tooltips do not.
static func wrapped(text: String) -> String:
	var server := TextServerManager.get_primary_interface()
	var lines := PackedStringArray()
	for paragraph in text.split("\n"):
		var breaks := server.string_get_word_breaks(paragraph, "", 72)
		for index in range(0, breaks.size(), 2):
			lines.append(paragraph.substr(breaks[index], breaks[index + 1] - breaks[index]))
		if breaks.is_empty():
			lines.append("")
	return "\n".join(lines)


static func warn(message: String) -> void:
	EditorInterface.get_editor_toaster().push_toast(message, EditorToaster.SEVERITY_WARNING)
