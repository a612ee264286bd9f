@tool
extends ConfirmationDialog
## Asks for the path of a new file and, for a new tree, the template to start it from.

const Widgets := preload("widgets.gd")

## The files in the templates folder that a tree can start from.
const TEMPLATES: PackedStringArray = ["empty", "priorities", "chaser", "patrol", "state_machine"]

var _path := LineEdit.new()
var _status := Label.new()
var _chooser := HBoxContainer.new()
var _templates := ItemList.new()
var _about := Widgets.rich_label()
var _browser := EditorFileDialog.new()
var _suffix := ""
var _then: Callable


func _init() -> void:
	ok_button_text = "Create"
	confirmed.connect(_on_confirmed)
	var column := VBoxContainer.new()
	add_child(column)
	column.add_child(_chooser)
	_chooser.size_flags_vertical = Control.SIZE_EXPAND_FILL
	_templates.custom_minimum_size = Vector2(150.0, 170.0) * Widgets.scaled(1.0)
	_templates.theme_type_variation = &"ItemListSecondary"
	_templates.item_selected.connect(_describe.unbind(1))
	_chooser.add_child(_templates)
	_about.fit_content = false
	_about.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	_chooser.add_child(_about)

	var row := HBoxContainer.new()
	column.add_child(row)
	_path.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	_path.accessibility_name = "Path"
	_path.text_changed.connect(_validate.unbind(1))
	row.add_child(_path)
	register_text_enter(_path)
	Widgets.tool_button(row, &"Folder", "Choose a folder", _browser.popup_file_dialog)
	_status.clip_text = true
	column.add_child(_status)
	_browser.file_mode = EditorFileDialog.FILE_MODE_OPEN_DIR
	_browser.dir_selected.connect(_on_folder_chosen)
	add_child(_browser)


## Templates have an ending of their own, so that Godot does not take them for the project's files.
static func read_template(file: String) -> String:
	var folder := (Widgets as Script).resource_path.get_base_dir().path_join("templates")
	return FileAccess.get_file_as_string(folder.path_join(file + ".template"))


## Calls [param then] with a path that is free, and ends as [param suggestion] does.
func ask(heading: String, suggestion: String, then: Callable, has_templates := false) -> void:
	title = heading
	_then = then
	_chooser.visible = has_templates
	var stem := suggestion.get_file().get_slice(".", 0)
	_suffix = suggestion.get_file().trim_prefix(stem)
	_path.text = suggestion
	_validate()
	popup_centered(Vector2i(roundi(Widgets.scaled(520.0)), 0))
	_path.grab_focus()
	_path.caret_column = suggestion.length() - _suffix.length()
	_path.select(_path.caret_column - stem.length(), _path.caret_column)


## [param own_text] is offered too, unless it is empty.
func ask_with_templates(suggestion: String, own_text: String, then: Callable) -> void:
	_templates.clear()
	if own_text:
		_templates.set_item_metadata(_templates.add_item("The scene's tree"), own_text)
	for template in TEMPLATES:
		var text := read_template(template + ".bt.ron")
		_templates.set_item_metadata(_templates.add_item(template.capitalize()), text)
	_templates.select(0)
	_describe()
	ask("New Tree", suggestion, then, true)


func get_template() -> String:
	return _templates.get_item_metadata(_templates.get_selected_items()[0])


func _describe() -> void:
	var heading := get_template().get_slice("Tree(", 0).replace("// ", "").replace("\n", " ")
	_about.text = Widgets.to_bbcode(heading if heading else "A tree with no nodes yet.")


func _get_path() -> String:
	var path := _path.text.strip_edges()
	path = path if path.begins_with("res://") else "res://".path_join(path)
	return (path.trim_suffix(_suffix) + _suffix).simplify_path()


func _validate() -> void:
	var path := _get_path()
	var problem := ""
	if path.get_file().begins_with(".") or not path.get_file().is_valid_filename():
		problem = "Give the file a name, without special characters."
	elif path.contains("/../"):
		problem = "The file must be inside the project."
	elif FileAccess.file_exists(path):
		problem = "There is already a file of that name."
	_status.text = problem if problem else "Makes " + path
	var colour := Widgets.severity_colour("error") if problem else Widgets.muted_colour()
	_status.add_theme_color_override(&"font_color", colour)
	get_ok_button().disabled = not problem.is_empty()


func _on_folder_chosen(folder: String) -> void:
	_path.text = folder.path_join(_path.text.get_file())
	_validate()


func _on_confirmed() -> void:
	var is_new_folder := not DirAccess.dir_exists_absolute(_get_path().get_base_dir())
	DirAccess.make_dir_recursive_absolute(_get_path().get_base_dir())
	_then.call(_get_path())
	if is_new_folder:
		EditorInterface.get_resource_filesystem().scan()
