@tool
@abstract
extends RefCounted
## Stands for a node or a key in the inspector. Each property is a parameter's value as RON text,
## which is empty where the file leaves it out.

const ProwlOpenTree := preload("../open_tree.gd")

## What a parameter has unless it says otherwise. [code]options[/code] are its types or its words.
const PLAIN := {
	"form": "constant",
	"options": ["String"],
	"default": "",
	"required": false,
	"min": -INF,
	"max": INF,
	"unit": "",
	"help": "",
}

var tree: ProwlOpenTree
var parameters: Dictionary[String, Dictionary] = {}

var _is_stale := true


func _init(of: ProwlOpenTree) -> void:
	tree = of
	tree.changed.connect(_on_changed)


func _get_property_list() -> Array[Dictionary]:
	if _is_stale:
		_refresh()
	var properties: Array[Dictionary] = []
	for parameter in parameters:
		var property := {"name": property_of(parameter), "type": TYPE_STRING}
		properties.append(property.merged({"usage": PROPERTY_USAGE_EDITOR}))
	return properties


func _get(property: StringName) -> Variant:
	var parameter := parameter_of(property)
	return read(parameter) as Variant if parameters.has(parameter) else null


func _set(property: StringName, value: Variant) -> bool:
	if parameters.has(parameter_of(property)):
		write(parameter_of(property), str(value))
	return parameters.has(parameter_of(property))


func _property_can_revert(property: StringName) -> bool:
	return not parameters.get(parameter_of(property), {"required": true}).required


func _property_get_revert(_property: StringName) -> Variant:
	return ""


## A parameter may be called "script", as a property of every object is, and a slash would fold it.
static func property_of(parameter: String) -> String:
	return parameter.uri_encode() + " "


static func parameter_of(property: String) -> String:
	return property.left(-1).uri_decode() if property.ends_with(" ") else ""


## Its [code]title[/code], [code]help[/code] and [code]findings[/code], and maybe a
## [code]comment[/code]. It is empty once it is gone.
@abstract func describe() -> Dictionary

@abstract func read(parameter: String) -> String

## [param first] are edits that belong to the same action.
@abstract func write(parameter: String, value: String, first: Array[Dictionary] = []) -> void

@abstract func _list_parameters() -> Array[Dictionary]


## The inspector's history keeps every one, so those not on show do no work.
func _on_changed(_successors: PackedInt32Array) -> void:
	_is_stale = true
	if EditorInterface.get_inspector().get_edited_object() == self:
		var earlier := parameters
		_refresh()
		if parameters != earlier:
			# The inspector ignores it while one of its own controls is making the change.
			notify_property_list_changed.call_deferred()


func _refresh() -> void:
	_is_stale = false
	parameters = {}
	for parameter: Dictionary in _list_parameters() if describe() else []:
		parameters[parameter.name] = parameter.merged(PLAIN)


# The inspector looks for the methods below by name.


func _dont_undo_redo() -> bool:
	return true


func _hide_script_from_inspector() -> bool:
	return true


func _hide_metadata_from_inspector() -> bool:
	return true


func _get_editor_name() -> String:
	return describe().get("title", "")
