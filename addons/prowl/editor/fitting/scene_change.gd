@tool
extends RefCounted
## One undo step in the edited scene. Each change is made at once, so that the next can measure it.

const Attaching := preload("../attaching.gd")

const METADATA := "metadata/"

var scene := EditorInterface.get_edited_scene_root()

var _history := EditorInterface.get_editor_undo_redo()


func _init(title: String) -> void:
	_history.create_action(title, UndoRedo.MERGE_DISABLE, scene, true)


func commit() -> void:
	_history.commit_action(false)


func set_property(node: Node, property: String, value: Variant) -> void:
	if not node.is_inside_tree():
		# It has yet to be added, and undoing takes it away whole.
		node.set(property, value)
		return
	_open_up(node)
	_history.add_do_property(node, property, value)
	if property.begins_with(METADATA) and node.get(property) == null:
		_history.add_undo_method(node, &"remove_meta", property.trim_prefix(METADATA))
	else:
		_history.add_undo_property(node, property, node.get(property))
	node.set(property, value)


func add(parent: Node, node: Node, index := -1) -> void:
	_open_up(parent)
	_history.add_do_reference(node)
	_history.add_undo_method(parent, &"remove_child", node)
	_do(parent, &"add_child", [node, true])
	_do(parent, &"move_child", [node, index])
	_do(node, &"set_owner", [scene])


func add_to_group(node: Node, group: StringName) -> void:
	if not node.is_in_group(group):
		_history.add_undo_method(node, &"remove_from_group", group)
		_do(node, &"add_to_group", [group, true])


func reparent(node: Node, parent: Node) -> void:
	_history.add_undo_method(node.get_parent(), &"move_child", node, node.get_index())
	_history.add_undo_method(node, &"reparent", node.get_parent(), false)
	_do(node, &"reparent", [parent, false])


func _do(node: Node, method: StringName, arguments: Array) -> void:
	_history.callv(&"add_do_method", [node, method] + arguments)
	node.callv(method, arguments)


## A change inside an instance is saved only with Editable Children on.
func _open_up(node: Node) -> void:
	for instance in Attaching.uneditable_instances(node, scene):
		_history.add_undo_method(scene, &"set_editable_instance", instance, false)
		_do(scene, &"set_editable_instance", [instance, true])
		# A model's insides would fill the scene dock.
		instance.set_display_folded(instance is not CharacterBody3D)
