@tool
extends "inspected.gd"
## A blackboard key in the inspector.

const TYPES: PackedStringArray = [
	"Bool",
	"Int",
	"Float",
	"String",
	"Position",
	"Vector2",
	"Vector3",
	"Vector2i",
	"Vector3i",
	"Color",
	"Node",
	"Array",
	"Dictionary",
	"Any"
]
const DEFAULTS: Dictionary[String, String] = {"Bool": "false", "Int": "0", "Float": "0.0"}

var _name: String


func _init(of: ProwlOpenTree, key_name: String) -> void:
	super(of)
	_name = key_name


## The declaration of a new key of that type.
static func new_declaration(type: String, default := "") -> String:
	return _declare(type, default if default else DEFAULTS.get(type, ""))


func describe() -> Dictionary:
	if tree.find_key(_name).is_empty():
		return {}
	var help := "A blackboard key. Renaming it renames it in every tree that shares it."
	return {"title": _name, "help": help, "findings": tree.findings_about("key", _name)}


func read(parameter: String) -> String:
	var key := tree.find_key(_name)
	match parameter:
		"name":
			return ProwlTreeDocument.to_ron(_name)
		"private":
			return "true" if key.get("private") else ""
	return key.get(parameter, "")


func write(parameter: String, value: String, _first: Array[Dictionary] = []) -> void:
	var key := tree.find_key(_name)
	var edit := {"do": "declare_key", "name": _name, "flag": key.private}
	edit.value = _declare(key.type, value if parameter == "default" else key.default)
	match parameter:
		"name":
			_name = str(ProwlTreeDocument.from_ron(value)) if value else ""
			if not tree.rename_key(key.name, _name):
				_name = key.name
			return
		"type":
			var keeps_default: bool = value == "Any" or [key.type, value] == ["Int", "Float"]
			edit.value = _declare(value, key.default) if keeps_default else new_declaration(value)
		"private":
			edit.flag = value == "true"
	tree.edit("Set %s of %s" % [parameter, key.name], [edit], parameter == "default")


static func _declare(type: String, default: String) -> String:
	if default.is_empty():
		return type
	return default if default.begins_with(type + "(") else "%s(%s)" % [type, default]


func _list_parameters() -> Array[Dictionary]:
	var type: String = tree.find_key(_name).type
	var listed: Array[Dictionary] = [
		{"name": "name", "required": true, "is_deferred": true},
		{"name": "type", "form": "choice", "options": TYPES, "required": true},
	]
	if type != "Node":
		var help := "Its value until something writes one."
		var types: Array = ["Vector3", "Vector2"] if type == "Position" else [type]
		listed.append({"name": "default", "options": types, "placeholder": "Unset", "help": help})
	var about_private := "Only this file sees it, and each use of the file as a subtree has its own."
	listed.append(
		{"name": "private", "options": ["Bool"], "default": "false", "help": about_private}
	)
	return listed
