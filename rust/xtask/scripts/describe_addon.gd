extends SceneTree
## Prints what the addon makes public in Godot, for docs/public-surface.txt.

const Public := preload("public_classes.gd")
const ADDON := "res://addons/prowl/"
## The folders whose files only the addon itself uses.
const INTERNAL_FOLDERS: Array[String] = ["bin", "editor", "icons", "playtest", "ui"]


func _initialize() -> void:
	print("surface: begin")
	for type in Public.classes():
		_print_class(type)
	_print_list("Global GDScript classes", _script_classes())
	_print_list("Project settings", _settings())
	_print_folder(ADDON)
	print("surface: end")
	quit()


func _print_class(type: String) -> void:
	var kind := "singleton" if Engine.has_singleton(type) else "class"
	print("\n%s %s extends %s" % [kind, type, ClassDB.get_parent_class(type)])
	for constant in ClassDB.class_get_integer_constant_list(type, true):
		print("  const %s = %d" % [constant, ClassDB.class_get_integer_constant(type, constant)])
	for property in Public.properties(type):
		# Godot knows no default for a property that is neither stored nor exported.
		var default: Variant = _default(type, property.name)
		print("  var ", _typed(property), "" if default == null else " = " + _literal(default))
	for member in Public.signals(type):
		print("  signal %s(%s)" % [member.name, _arguments(member)])
	for method in Public.methods(type):
		var word := "static func" if method.flags & METHOD_FLAG_STATIC else "func"
		print("  %s %s(%s) -> %s" % [word, method.name, _arguments(method), _type(method.return)])


func _default(type: String, property: String) -> Variant:
	if Engine.has_singleton(type):
		return Engine.get_singleton(type).get(property)
	return ClassDB.class_get_property_default_value(type, property)


func _arguments(method: Dictionary) -> String:
	var texts := PackedStringArray(method.args.map(_typed))
	for from_end: int in range(1, method.default_args.size() + 1):
		texts[-from_end] += " = " + _literal(method.default_args[-from_end])
	return ", ".join(texts)


func _typed(info: Dictionary) -> String:
	return "%s: %s" % [info.name, _type(info)]


func _type(info: Dictionary) -> String:
	if info.class_name:
		return info.class_name
	if info.type == TYPE_NIL:
		return "Variant" if info.usage & PROPERTY_USAGE_NIL_IS_VARIANT else "void"
	if info.hint == PROPERTY_HINT_ARRAY_TYPE:
		return "Array[%s]" % info.hint_string
	return type_string(info.type)


func _literal(value: Variant) -> String:
	# Most are 32-bit, which would show as 0.30000001192092896.
	return String.num(value, 5) if value is float else var_to_str(value).replace("\n", " ")


func _script_classes() -> PackedStringArray:
	var names := PackedStringArray()
	for script in ProjectSettings.get_global_class_list():
		if script.path.begins_with(ADDON):
			names.append("%s extends %s" % [script.class, script.base])
	names.sort()
	return names


func _settings() -> PackedStringArray:
	var names := PackedStringArray()
	for setting in ProjectSettings.get_property_list():
		if "prowl" in setting.name:
			names.append(_typed(setting))
	names.sort()
	return names


func _print_folder(folder: String) -> void:
	for file in DirAccess.get_files_at(folder):
		var path := folder.path_join(file)
		if file.ends_with(".tscn"):
			_print_list("scene " + path, _nodes_of(load(path)))
		elif file.ends_with(".bt.ron"):
			_print_list("tree " + path, _keys_of(FileAccess.get_file_as_string(path)))
	for child in DirAccess.get_directories_at(folder):
		if child not in INTERNAL_FOLDERS:
			_print_folder(folder.path_join(child))


func _nodes_of(scene: PackedScene) -> PackedStringArray:
	var nodes := PackedStringArray()
	var state := scene.get_state()
	for index in state.get_node_count():
		nodes.append("%s: %s" % [state.get_node_path(index), state.get_node_type(index)])
	return nodes


func _keys_of(tree: String) -> PackedStringArray:
	var keys := PackedStringArray()
	var declared := RegEx.create_from_string("\\bblackboard: \\{[^}]*").search(tree)
	if declared:
		var entry := RegEx.create_from_string('"(\\w+)": (\\w+(\\([^)]*\\))?)')
		for found in entry.search_all(declared.get_string()):
			keys.append("%s: %s" % [found.get_string(1), found.get_string(2)])
	keys.sort()
	return keys


func _print_list(title: String, lines: PackedStringArray) -> void:
	print("\n", title)
	for line in lines if lines else PackedStringArray(["none"]):
		print("  ", line)
