@tool
extends EditorInspectorPlugin
## Shows nodes and keys in the inspector, and gives whatever holds a tree a way into the editor.

const Attaching := preload("../attaching.gd")
const Catalogue := preload("../catalogue.gd")
const FileCommands := preload("../file_commands.gd")
const Heading := preload("heading.gd")
const ParameterEditor := preload("parameter_editor.gd")
const Subject := preload("subject.gd")
const Widgets := preload("../widgets.gd")

var _files: FileCommands


func _init(files: FileCommands) -> void:
	_files = files


func _can_handle(object: Object) -> bool:
	return object is Subject or object is BehaviourTree or object is Stalker3D


func _parse_begin(object: Object) -> void:
	if object is Subject:
		add_custom_control(Heading.new(object as Subject, false))
		return
	var button := Button.new()
	button.text = "Edit Tree"
	button.tooltip_text = "Opens this node's tree, or makes one for it."
	button.pressed.connect(_edit.bind(object))
	Widgets.keep_icon(button, &"Edit")
	add_custom_control(button)


func _parse_end(object: Object) -> void:
	if object is Subject:
		add_custom_control(Heading.new(object as Subject, true))


func _parse_property(
	object: Object,
	_type: Variant.Type,
	property: String,
	_hint: PropertyHint,
	_hint_text: String,
	_usage: int,
	_is_wide: bool
) -> bool:
	var subject := object as Subject
	if subject == null or not subject.parameters.has(Subject.parameter_of(property)):
		return false
	var parameter := subject.parameters[Subject.parameter_of(property)]
	var label: String = parameter.name.get_file().capitalize()
	add_property_editor(property, ParameterEditor.new(subject, parameter), false, label)
	if parameter.help:
		var help := Widgets.prose()
		var pixels := roundi(EditorInterface.get_editor_theme().default_font_size * 0.9)
		help.modulate.a = 0.72
		help.text = "[font_size=%d]%s[/font_size]" % [pixels, Widgets.rich(parameter.help)]
		add_property_editor(property, help, true)
	return true


func _edit(node: Node) -> void:
	var tree := Attaching.tree_of(node)
	if tree and Catalogue.is_tree(tree.resource_path):
		EditorInterface.edit_resource(tree)
	else:
		_files.ask_for_tree(node)
