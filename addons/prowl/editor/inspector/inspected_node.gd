@tool
extends "inspected.gd"
## A node in the inspector, with its script's exported properties or its subtree's keys.

const ProwlCatalogue := preload("../catalogue.gd")

const COMMON: Array[Dictionary] = [
	{"name": "name"},
	{"name": "disabled", "options": ["Bool"], "default": "false"},
]
## The blackboard's type for each of Godot's.
const TYPES: Dictionary[Variant.Type, String] = {
	TYPE_BOOL: "Bool",
	TYPE_INT: "Int",
	TYPE_FLOAT: "Float",
	TYPE_STRING: "String",
	TYPE_STRING_NAME: "String",
	TYPE_NODE_PATH: "String",
	TYPE_VECTOR2: "Vector2",
	TYPE_VECTOR3: "Vector3",
	TYPE_VECTOR2I: "Vector2i",
	TYPE_VECTOR3I: "Vector3i",
	TYPE_COLOR: "Color",
	TYPE_ARRAY: "Array",
	TYPE_DICTIONARY: "Dictionary",
}

## -1 once it has been deleted.
var node: int

var _catalogue: ProwlCatalogue


func _init(of: ProwlOpenTree, index: int, catalogue: ProwlCatalogue) -> void:
	super(of)
	node = index
	_catalogue = catalogue


func describe() -> Dictionary:
	if node < 0:
		return {}
	var shown := tree.nodes[node]
	var file := _catalogue.entry_for(shown.subtree if shown.subtree else shown["script"])
	var help: String = file.get("help", _catalogue.kinds.get(shown.kind, {}).get("help", ""))
	var findings := tree.findings_about("node", node)
	return shown.merged(
		{
			"title": "Transition" if shown.kind == "To" else shown.kind,
			"help": help,
			"findings": findings
		}
	)


func read(parameter: String) -> String:
	return tree.document.get_fields(node).get(parameter, "")


func write(parameter: String, value: String, first: Array[Dictionary] = []) -> void:
	var edits := first.duplicate()
	edits.append({"do": "set_field", "node": node, "name": parameter, "value": value})
	tree.edit("Set %s of node %d" % [parameter, node + 1], edits, first.is_empty())


func _on_changed(successors: PackedInt32Array) -> void:
	node = successors[node] if node >= 0 else -1
	super(successors)


func _list_parameters() -> Array[Dictionary]:
	var is_transition: bool = tree.nodes[node].category == "transition"
	var listed: Array[Dictionary] = []
	if not is_transition:
		listed = COMMON.duplicate()
	if tree.nodes[node].kind == "State":
		listed[0] = {"name": "name", "required": true, "is_deferred": true}
	var maps := PackedStringArray()
	var kind: Dictionary = _catalogue.kinds.get(tree.nodes[node].kind, {})
	for parameter: Dictionary in kind.get("parameters", []):
		if parameter.form == "map":
			maps.append(parameter.name)
			listed.append_array(_list_exports(parameter.name) + _list_subtree_keys(parameter.name))
		elif is_transition and parameter.name == "state":
			listed.append(parameter.merged({"choices": _list_states(), "help": ""}, true))
		elif parameter.unit == "m" and not tree.document.is_in_metres():
			listed.append(parameter.merged({"unit": "m (2D: px)"}, true))
		else:
			listed.append(parameter)
	# Whatever else the file says is shown too, so that a mistake can be taken out.
	var known := listed.map(func(parameter: Dictionary) -> String: return parameter.name)
	for field: String in tree.document.get_fields(node):
		if field not in known and field not in maps:
			listed.append({"name": field, "form": "value", "options": ["Any"]})
	return listed


## The RON of each state's name in a transition's machine.
func _list_states() -> Dictionary:
	var machine := node
	while machine >= 0 and tree.nodes[machine].kind != "StateMachine":
		machine = tree.nodes[machine].parent
	var names := {}
	for other in tree.nodes:
		if other.parent == machine and other.kind == "State" and other.name:
			names[other.name] = ProwlTreeDocument.to_ron(other.name)
	return names


func _list_subtree_keys(map: String) -> Array[Dictionary]:
	var listed: Array[Dictionary] = []
	var path: String = tree.nodes[node].subtree
	for key: Dictionary in tree.project.get_keys_of(path):
		if not key.private:
			var parameter := {"name": map + "/" + key.name, "form": "value", "options": [key.type]}
			if key.type == "Position":
				parameter.options = ["Vector3", "Vector2"]
			elif key.type == "Node":
				parameter.help = "A `Node` key takes no path. Pick its node under Keys on the NPC."
			listed.append(parameter.merged({"placeholder": "Shared", "is_path": false}))
	return listed


func _list_exports(map: String) -> Array[Dictionary]:
	var listed: Array[Dictionary] = []
	var script := ProwlCatalogue.load_script(tree.nodes[node]["script"])
	for property: Dictionary in script.get_script_property_list() if script else []:
		if not property.usage & PROPERTY_USAGE_EDITOR:
			continue
		var parameter := {"name": map + "/" + property.name, "form": "value"}
		parameter.options = [TYPES.get(property.type, "Any")]
		parameter.is_path = property.type == TYPE_NODE_PATH
		parameter.default = ProwlTreeDocument.to_ron(
			script.get_property_default_value(property.name)
		)
		var hints: PackedStringArray = property.hint_string.split(",")
		if property.hint == PROPERTY_HINT_RANGE and hints.size() > 1:
			parameter.min = -INF if hints.has("or_less") else hints[0].to_float()
			parameter.max = INF if hints.has("or_greater") else hints[1].to_float()
			parameter.unit = hints[-1].get_slice(":", 1) if hints[-1].begins_with("suffix:") else ""
		elif property.hint == PROPERTY_HINT_ENUM:
			parameter.choices = _read_choices(hints, property.type == TYPE_INT)
		listed.append(parameter)
	return listed


## Each choice's RON, by its name, from hints such as "Slow:1".
func _read_choices(hints: PackedStringArray, are_numbers: bool) -> Dictionary:
	var choices := {}
	var number := -1
	for hint in hints:
		number = hint.get_slice(":", 1).to_int() if hint.contains(":") else number + 1
		choices[hint.get_slice(":", 0)] = (
			str(number) if are_numbers else ProwlTreeDocument.to_ron(hint)
		)
	return choices
