@tool
extends EditorProperty
## One parameter: a control for its value, and a menu of the keys and other values it can take.

const ProwlCatalogue := preload("../catalogue.gd")
const Controls := preload("value_controls.gd")
const ProwlInspected := preload("inspected.gd")
const InspectedKey := preload("inspected_key.gd")
const KeyOffers := preload("../key_offers.gd")
const NodePaths := preload("../node_paths.gd")
const Widgets := preload("../widgets.gd")

## The forms that name a file.
const FILES: PackedStringArray = ["script", "tree"]
## The value that each type starts from.
const BLANKS: Dictionary[String, String] = {
	"Bool": "false",
	"Int": "0",
	"Float": "0.0",
	"String": '""',
	"Vector2": "Vector2(0, 0)",
	"Vector3": "Vector3(0, 0, 0)",
	"Vector2i": "Vector2i(0, 0)",
	"Vector3i": "Vector3i(0, 0, 0)",
	"Color": "Color(1, 1, 1, 1)",
	"Array": "[]",
	"Dictionary": "{}",
}

var _inspected: ProwlInspected
var _parameter: Dictionary
var _types: PackedStringArray
var _row := HBoxContainer.new()
var _menu := MenuButton.new()
var _picker: Button
var _control: Control
var _control_form := "none"
var _menu_actions: Array[Callable] = []


func _init(inspected: ProwlInspected, parameter: Dictionary) -> void:
	_inspected = inspected
	_parameter = parameter
	_types = PackedStringArray(parameter.options)
	_inspected.tree.status_changed.connect(_update_property)
	theme_changed.connect(_update_property, CONNECT_DEFERRED)
	_row.add_theme_constant_override(&"separation", 0)
	_row.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	_picker = Widgets.tool_button(_row, &"ListSelect", "Pick a node, or drop one here", _pick_node)
	_row.add_child(_menu)
	for part: Control in [self, _picker, _menu]:
		_accept_nodes(part)
	add_child(_row)
	_menu.flat = false
	_menu.theme_type_variation = &"FlatMenuButton"
	_menu.alignment = HORIZONTAL_ALIGNMENT_LEFT
	_menu.about_to_popup.connect(_fill_menu)
	_menu.get_popup().id_pressed.connect(func(id: int) -> void: _menu_actions[id].call())
	# These need more room than half a row has.
	if parameter.form in ["expression", "script", "tree"] or _is_path():
		set_bottom_editor(_row)


func _update_property() -> void:
	if not _inspected.parameters.has(_parameter.name):
		return
	var written := _inspected.read(_parameter.name)
	var value: String = written if written else _parameter.default
	var form := _form_of(value)
	if form != _control_form:
		_replace_control(form)
	if _control:
		_control.get_meta(&"show").call(written if form == "String" else value)
	_show_menu_button(value)
	_picker.visible = _is_path()


func _is_path() -> bool:
	return _parameter.get("is_path", _parameter.form == "value" and _types.has("Node"))


## A path in an `Any` key does for a place too.
func _takes_nodes() -> bool:
	return _is_path() or _parameter.form == "value" and _types.has("Any")


func _accept_nodes(control: Control) -> void:
	var can_drop := func(_at: Vector2, data: Variant) -> bool:
		return NodePaths.dragged(data) != null
	var drop := func(_at: Vector2, data: Variant) -> void:
		NodePaths.give(_inspected.tree, NodePaths.dragged(data), _commit)
	if _takes_nodes():
		control.set_drag_forwarding(Callable(), can_drop, drop)


func _pick_node() -> void:
	NodePaths.pick(_inspected.tree, _commit)


## Which control suits a value. It is empty where the menu alone does.
func _form_of(value: String) -> String:
	var parsed: Variant = ProwlTreeDocument.from_ron(value)
	if _parameter.form == "key" or parsed is StringName:
		return ""
	if _parameter.form == "choice" or _parameter.has("choices"):
		return "choice"
	if _parameter.form in ["expression", "script", "tree"]:
		return "String" if parsed is String or value.is_empty() else "source"
	if value.is_empty():
		var is_being_typed := _control is LineEdit and _control.has_focus()
		return "String" if _types == PackedStringArray(["String"]) or is_being_typed else ""
	var is_whole := parsed is int and not _types.has("Float")
	var forms := {TYPE_BOOL: "Bool", TYPE_INT: "Int" if is_whole else "Float", TYPE_FLOAT: "Float"}
	return forms.get(typeof(parsed), "source" if parsed == null else type_string(typeof(parsed)))


func _replace_control(form: String) -> void:
	if _control:
		_control.hide()
		_control.queue_free()
	_control_form = form
	_control = _make_control(form)
	if _control:
		_control.size_flags_horizontal = Control.SIZE_EXPAND_FILL
		_row.add_child(_control)
		_row.move_child(_control, 0)
		_accept_nodes(_control)


func _make_control(form: String) -> Control:
	var made: Control
	match form:
		"Bool":
			made = Controls.check_box(_commit)
		"Int", "Float":
			made = Controls.number(_parameter, form == "Int", _commit)
		"Vector2", "Vector3", "Vector2i", "Vector3i":
			made = Controls.vector(_parameter, ProwlTreeDocument.from_ron(BLANKS[form]), _commit)
		"Color":
			made = Controls.colour(_commit)
		"String":
			var default: Variant = ProwlTreeDocument.from_ron(_parameter.default)
			var hint: String = default if default is String else _parameter.get("placeholder", "")
			var is_deferred: bool = _parameter.get("is_deferred", _parameter.form in FILES)
			made = Controls.text(hint, is_deferred, _commit)
		"choice":
			var choices: Dictionary = _parameter.get("choices", {}).duplicate()
			for word: String in _types if _parameter.form == "choice" else PackedStringArray():
				choices[word] = word
			made = Controls.choice(choices, _commit)
		"source":
			made = Controls.source(_commit)
	return made


func _show_menu_button(value: String) -> void:
	var is_alone := _control == null
	var is_typed: bool = _parameter.form == "constant" and not _types.has("Any")
	var has_one_form: bool = is_typed or _parameter.form == "choice"
	_menu.visible = is_alone or not has_one_form
	_menu.size_flags_horizontal = Control.SIZE_EXPAND_FILL if is_alone else Control.SIZE_FILL
	_menu.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_menu.tooltip_text = "Choose a key, or another kind of value"
	_menu.icon = Widgets.icon(&"GuiDropdown")
	_menu.text = ""
	if is_alone and value:
		_menu.text = str(ProwlTreeDocument.from_ron(value))
		_menu.icon = Widgets.type_icon(_inspected.tree.find_key(_menu.text).get("type", ""))
	elif is_alone:
		_menu.text = _parameter.get("placeholder", "Choose..." if _parameter.required else "None")


func _commit(value: String) -> void:
	emit_changed(get_edited_property(), value, &"", true)
	_update_property()


func _fill_menu() -> void:
	_menu.get_popup().clear(true)
	_menu_actions.clear()
	if _parameter.form in FILES:
		_offer("Choose a File...", Widgets.icon(&"Load"), _browse)
	elif _parameter.form in ["value", "constant"]:
		if _takes_nodes():
			_offer("Pick a Node...", Widgets.icon(&"ListSelect"), _pick_node)
		if _is_path() and _types.has("Node"):
			_offer("Type a Path", Widgets.type_icon("String"), _commit.bind('""'))
		for type in BLANKS:
			if _types.has(type) or _types.has("Any"):
				_offer(type + " value", Widgets.type_icon(type), _commit.bind(_blank(type)))
	if _parameter.form in ["constant", "script"]:
		return
	_menu.get_popup().add_separator("Insert a key" if _parameter.form == "expression" else "Keys")
	for key in _inspected.tree.keys:
		if _fits(key.type):
			_offer(key.name, Widgets.type_icon(key.type), _use_key.bind(key.name))
	if _parameter.form != "expression":
		_offer("New Key", Widgets.icon(&"Add"), _use_new_key)
	if _parameter.form != "tree":
		KeyOffers.add_sensor_menu(_menu.get_popup(), _inspected.tree, _use_sensor_key, _fits)


func _offer(text: String, icon: Texture2D, action: Callable) -> void:
	_menu.get_popup().add_icon_item(icon, text, _menu_actions.size())
	_menu_actions.append(action)


func _blank(type: String) -> String:
	var least := clampf(0.0, _parameter.min, _parameter.max)
	return str(ceili(least)) if type in ["Int", "Float"] and least != 0.0 else BLANKS[type]


func _fits(type: String) -> bool:
	var widens := ["Float", "Int"] if _parameter.form == "key" else ["Int", "Float"]
	var is_widened: bool = type == widens[0] and _types.has(widens[1])
	var is_a_place := type == "Position" and (_types.has("Vector3") or _types.has("Vector2"))
	return type == "Any" or _types.has("Any") or _types.has(type) or is_widened or is_a_place


func _reference_to(key_name: String) -> String:
	if _parameter.form == "key":
		return ProwlTreeDocument.to_ron(key_name)
	return ProwlTreeDocument.to_ron(StringName(key_name))


func _use_key(key_name: String) -> void:
	_commit(_value_with(key_name))


func _use_sensor_key(key_name: String) -> void:
	_inspected.write(_parameter.name, _value_with(key_name), [_inspected.tree.declaring(key_name)])


## The parameter's value once it uses the key. An expression gets it at the caret.
func _value_with(key_name: String) -> String:
	var line := _control as LineEdit
	if _parameter.form != "expression" or line == null:
		return _reference_to(key_name)
	var word := key_name if key_name.is_valid_unicode_identifier() else "`%s`" % key_name
	# A new guard's "true" is only there to be replaced.
	if line.text == "true":
		line.text = ""
	line.insert_text_at_caret(word)
	line.grab_focus()
	return ProwlTreeDocument.to_ron(line.text)


func _use_new_key() -> void:
	var key_name := _inspected.tree.unused_key_name(_parameter.name.get_file())
	var written := _inspected.read(_parameter.name)
	var value: String = written if written else _parameter.default
	var default := value if _control_form == _types[0] else ""
	var declare := {"do": "declare_key", "name": key_name}
	declare.value = InspectedKey.new_declaration(_types[0], default)
	_inspected.write(_parameter.name, _reference_to(key_name), [declare])


func _browse() -> void:
	var type := &"Script" if _parameter.form == "script" else &"BehaviourTreeResource"
	EditorInterface.popup_quick_open(_on_file_chosen, [type])


func _on_file_chosen(path: String) -> void:
	if path:
		_commit(ProwlCatalogue.path_as_ron(path, _inspected.tree.document))
