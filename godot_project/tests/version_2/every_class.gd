extends RefCounted
## Makes the stored scene.

const SavedLevel = preload("../version_1/saved_level.gd")


## A node of each class, with no property left as it was.
static func store(path: String):
	var scene := Node3D.new()
	scene.name = "EveryClass"
	var types := SavedLevel.classes().filter(
		func(type): return ClassDB.is_parent_class(type, "Node") and ClassDB.can_instantiate(type)
	)
	for type in types + ["AnimationPlayer"]:
		var node: Node = ClassDB.instantiate(type)
		node.name = type
		scene.add_child(node)
		node.owner = scene
	for type in types:
		var node := scene.get_node(type)
		for property in ClassDB.class_get_property_list(type, true):
			if property.usage & PROPERTY_USAGE_STORAGE:
				var usual = node.get(property.name)
				node.set(property.name, _unusual(usual, property, node))
				if is_same(node.get(property.name), usual):
					push_error("%s.%s needs a value." % [type, property.name])
	var tree: BehaviourTree = scene.get_node("BehaviourTree")
	tree.set("keys/laps", 5)
	tree.set("signals/name/node", ^"../Door")
	tree.set("signals/name/method", "close")
	var packed := PackedScene.new()
	packed.pack(scene)
	ResourceSaver.save(packed, path)
	scene.free()


static func _unusual(usual, property: Dictionary, node: Node):
	var scene := node.get_parent()
	if usual is Dictionary:
		var entries: Dictionary = usual.duplicate()
		entries[&"name"] = "..:name"
		return entries
	if usual is Array:
		var items: Array = usual.duplicate()
		if usual.get_typed_builtin() == TYPE_PACKED_VECTOR2_ARRAY:
			items.append(PackedVector2Array([Vector2.ZERO, Vector2.UP, Vector2.ONE]))
		elif usual.get_typed_builtin() == TYPE_PACKED_VECTOR3_ARRAY:
			items.append(PackedVector3Array([Vector3.ZERO, Vector3.BACK, Vector3.RIGHT]))
		else:
			var type: String = usual.get_typed_class_name()
			items.append(_object_of(type, node) if type else scene.get_node("Door"))
		return items
	if property.name == "bake_door_scene":
		return load(
			"res://addons/prowl/doors/hinged_door%s.tscn" % ("_2d" if node is Node2D else "")
		)
	if property.type == TYPE_OBJECT:
		return _object_of(property.class_name, node)
	if property.name == "bake_collision_mask":
		return 3
	if usual is bool:
		return not usual
	if usual is int or usual is float:
		return usual + (1 if usual is int else -0.125 if usual > 0.125 else 0.125)
	var others := {
		TYPE_COLOR: Color.TEAL,
		TYPE_VECTOR2: Vector2(1, 2),
		TYPE_RECT2I: Rect2i(1, 2, 3, 4),
		TYPE_PACKED_VECTOR2_ARRAY: PackedVector2Array([Vector2.UP]),
		TYPE_VECTOR3: Vector3(1, 2, 3),
		TYPE_AABB: AABB(Vector3.ONE, Vector3.ONE),
		TYPE_NODE_PATH: ^"../AnimationPlayer",
		TYPE_PACKED_STRING_ARRAY: PackedStringArray(["other"]),
		TYPE_PACKED_INT32_ARRAY: PackedInt32Array([1]),
		TYPE_PACKED_VECTOR3_ARRAY: PackedVector3Array([Vector3.UP]),
	}
	return others.get(property.type, "other_" + property.name)


static func _object_of(type: String, node: Node) -> Object:
	if type == "PackedScene":
		return load("res://addons/prowl/stalker/stalker.tscn")
	if type == "BehaviourTreeResource" and node is NpcPack3D:
		return BehaviourTreeResource.from_text("Tree(root: Idle())")
	if type == "BehaviourTreeResource":
		return load(SavedLevel.FOLDER + "member.bt.ron")
	if type == "Texture2D":
		return PlaceholderTexture2D.new()
	if type == "DoorControls":
		var controls := DoorControls.new()
		controls.scene = load("res://addons/prowl/doors/archway.tscn")
		for title in ["open_method", "close_method", "animation", "locked_property"]:
			controls.set(title, "other_" + title)
		return controls
	if ClassDB.is_parent_class(type, "Resource"):
		return ClassDB.instantiate(type)
	var scene := node.get_parent()
	for other in scene.get_children():
		if other.is_class(type) and other != node:
			return other
	var another: Node = ClassDB.instantiate(type)
	scene.add_child(another, true)
	another.owner = scene
	return another
