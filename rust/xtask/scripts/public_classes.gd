@tool
extends RefCounted
## Which of the addon's classes and members are public.

## Classes that start with this serve the addon's own scripts.
const INTERNAL_PREFIX := "Prowl"
## But for these, which the prefixed zip has in place of Blackboard and Door.
const PREFIXED: Array[String] = ["ProwlBlackboard", "ProwlDoor"]
const NOT_A_PROPERTY := PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP | PROPERTY_USAGE_CATEGORY


static func classes() -> PackedStringArray:
	var found := PackedStringArray()
	for name in ClassDB.get_class_list():
		var is_ours := ClassDB.class_get_api_type(name) == ClassDB.API_EXTENSION
		if is_ours and (name in PREFIXED or not name.begins_with(INTERNAL_PREFIX)):
			found.append(name)
	found.sort()
	return found


static func properties(type: String) -> Array[Dictionary]:
	var is_public := func(property: Dictionary) -> bool:
		return not property.usage & (NOT_A_PROPERTY | PROPERTY_USAGE_INTERNAL)
	return _sorted(ClassDB.class_get_property_list(type, true).filter(is_public))


## Its methods, but for those that only get or set a property.
static func methods(type: String) -> Array[Dictionary]:
	var accessors: Array[StringName] = []
	for property in ClassDB.class_get_property_list(type, true):
		accessors.append(ClassDB.class_get_property_getter(type, property.name))
		accessors.append(ClassDB.class_get_property_setter(type, property.name))
	var is_public := func(method: Dictionary) -> bool:
		return not method.name.begins_with("_") and StringName(method.name) not in accessors
	return _sorted(ClassDB.class_get_method_list(type, true).filter(is_public))


static func signals(type: String) -> Array[Dictionary]:
	return _sorted(ClassDB.class_get_signal_list(type, true))


static func _sorted(members: Array[Dictionary]) -> Array[Dictionary]:
	members.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return a.name < b.name)
	return members
