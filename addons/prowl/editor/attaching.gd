@tool
extends RefCounted
## Gives a tree to a node of the edited scene, in a way that the scene saves.


## The tree that a BehaviourTree, or an NPC that has one, will run.
static func tree_of(node: Node) -> BehaviourTreeResource:
	var runner := _runner_of(node)
	if runner == null:
		return null
	var stalker := stalker_above(runner)
	return stalker.hunt_behaviour if stalker and stalker.hunt_behaviour else runner.behaviour


## Gives the tree to a BehaviourTree or to the one under an NPC, which gets one if it has none.
static func attach(node: Node, path: String) -> void:
	var scene := EditorInterface.get_edited_scene_root()
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Attach " + path.get_file(), UndoRedo.MERGE_DISABLE, node)
	var holder: Node = _runner_of(node)
	var property := &"behaviour"
	if holder == null:
		holder = BehaviourTree.new()
		holder.set(property, load(path))
		history.add_do_method(node, &"add_child", holder, true)
		history.add_do_property(holder, &"owner", scene)
		history.add_do_reference(holder)
		history.add_undo_method(node, &"remove_child", holder)
	else:
		var stalker := stalker_above(holder)
		if stalker and (stalker.hunt_behaviour or uneditable_instances(holder, scene)):
			holder = stalker
			property = &"hunt_behaviour"
		for instance in uneditable_instances(holder, scene):
			history.add_do_method(scene, &"set_editable_instance", instance, true)
			history.add_undo_method(scene, &"set_editable_instance", instance, false)
		history.add_do_property(holder, property, load(path))
		history.add_undo_property(holder, property, holder.get(property))
	history.commit_action()


static func _runner_of(node: Node) -> BehaviourTree:
	if node is BehaviourTree:
		return node as BehaviourTree
	var children := node.find_children("*", "BehaviourTree", false)
	return children[0] as BehaviourTree if children else null


## The instances around [param node] that lack Editable Children, and so would not save it.
static func uneditable_instances(node: Node, scene: Node) -> Array[Node]:
	var uneditable: Array[Node] = []
	var instance := node.owner
	while instance and instance != scene:
		if not scene.is_editable_instance(instance):
			uneditable.append(instance)
		instance = instance.owner
	return uneditable


static func is_stalker(object: Object) -> bool:
	return object is Stalker3D or object is Stalker2D


static func stalker_above(part: Node) -> Node:
	return part.get_parent() if is_stalker(part.get_parent()) else null
