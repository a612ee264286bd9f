@tool
extends EditorInspectorPlugin
## Shows nodes and keys in the inspector, and gives whatever holds a tree a way into the editor.

const Attaching := preload("../attaching.gd")
const ProwlCatalogue := preload("../catalogue.gd")
const Description := preload("description.gd")
const ProwlFileCommands := preload("../file_commands.gd")
const ProwlInspected := preload("inspected.gd")
const ProwlInspectedNode := preload("inspected_node.gd")
const ParameterEditor := preload("parameter_editor.gd")
const TransitionList := preload("transition_list.gd")
const Widgets := preload("../widgets.gd")

var _files: ProwlFileCommands


func _init(files: ProwlFileCommands) -> void:
	_files = files


func _can_handle(object: Object) -> bool:
	return object is ProwlInspected or object is BehaviourTree or Attaching.is_stalker(object)


func _parse_begin(object: Object) -> void:
	if object is ProwlInspected:
		add_custom_control(Description.new(object as ProwlInspected, false))
		return
	var button := Button.new()
	button.text = "Edit Tree"
	button.tooltip_text = "Opens this node's tree, or makes one for it."
	button.pressed.connect(_edit.bind(object))
	Widgets.set_themed_icon(button, &"Edit")
	add_custom_control(button)


func _parse_end(object: Object) -> void:
	if object is ProwlInspected:
		add_custom_control(Description.new(object as ProwlInspected, true))
	if object is ProwlInspectedNode:
		add_custom_control(TransitionList.new(object as ProwlInspectedNode))


func _parse_property(
	object: Object,
	_type: Variant.Type,
	property: String,
	_hint: PropertyHint,
	_hint_text: String,
	_usage: int,
	_is_wide: bool
) -> bool:
	if Attaching.is_stalker(object) and property == "mover_speed":
		_add_help(property, _describe_parts(object as Node))
	var inspected := object as ProwlInspected
	if inspected == null or not inspected.parameters.has(ProwlInspected.parameter_of(property)):
		return false
	var parameter := inspected.parameters[ProwlInspected.parameter_of(property)]
	var label: String = parameter.name.get_file().capitalize()
	add_property_editor(property, ParameterEditor.new(inspected, parameter), false, label)
	if parameter.help:
		_add_help(property, parameter.help)
	return true


func _add_help(property: String, text: String) -> void:
	var help := Widgets.rich_label()
	var pixels := roundi(EditorInterface.get_editor_theme().default_font_size * 0.9)
	help.modulate.a = 0.72
	help.text = "[font_size=%d]%s[/font_size]" % [pixels, Widgets.to_bbcode(text)]
	add_property_editor(property, help, true)


## What a stalker does while the settings on his root are empty, since his parts may be hidden.
func _describe_parts(stalker: Node) -> String:
	var own := PackedStringArray()
	for part in stalker.get_children():
		var runner := part as BehaviourTree
		if runner and runner.behaviour:
			own.insert(0, "`%s`" % runner.behaviour.resource_path.get_file())
		elif part is NavigationMover3D:
			own.append("%s m/s" % snappedf((part as NavigationMover3D).speed, 0.01))
		elif part is NavigationMover2D:
			own.append("%s px/s" % snappedf((part as NavigationMover2D).speed, 0.1))
	return "Left empty or at 0, these are his parts' own: %s." % " and ".join(own) if own else ""


func _edit(node: Node) -> void:
	var tree := Attaching.tree_of(node)
	if tree and ProwlCatalogue.is_tree(tree.resource_path):
		EditorInterface.edit_resource(tree)
	else:
		_files.ask_for_tree(node)
