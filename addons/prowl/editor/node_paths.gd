@tool
extends RefCounted
## Turns a node of the edited scene into a path for a tree, which starts from the agent.

const Attaching := preload("attaching.gd")
const ProwlOpenTree := preload("open_tree.gd")
const Widgets := preload("widgets.gd")

const NO_AGENT := (
	"A path starts from the NPC, and none in this scene runs %s. Open a scene with one, "
	+ "or select it and choose Tree > Attach to Selected Node."
)


## Asks for a node, and gives [param then] the RON of its path.
static func pick(tree: ProwlOpenTree, then: Callable) -> void:
	var on_picked := func(path: NodePath) -> void:
		if path and then.is_valid():
			give(tree, EditorInterface.get_edited_scene_root().get_node(path), then)
	if _find_agent(tree):
		EditorInterface.popup_node_selector(on_picked)


## The one node that is being dragged from the Scene dock, or null.
static func dragged(data: Variant) -> Node:
	if data is not Dictionary or data.get("type") != "nodes" or data.nodes.size() != 1:
		return null
	return EditorInterface.get_base_control().get_node_or_null(data.nodes[0])


static func give(tree: ProwlOpenTree, node: Node, then: Callable) -> void:
	var agent := _find_agent(tree)
	if agent:
		then.call(ProwlTreeDocument.to_ron(String(agent.get_path_to(node))))


## An NPC that runs the tree or a caller of it, and by choice a selected one. It warns if none does.
static func _find_agent(tree: ProwlOpenTree) -> Node:
	var users := tree.project.get_users_of(tree.path)
	var places: Array[Node] = EditorInterface.get_selection().get_selected_nodes()
	if EditorInterface.get_edited_scene_root():
		places.append(EditorInterface.get_edited_scene_root())
	for place in places:
		for node: Node in [place] + place.find_children("*", "BehaviourTree", true, false):
			var runner := node as BehaviourTree
			var resource := Attaching.tree_of(runner) if runner else null
			if resource and users.has(resource.resource_path):
				return runner.agent if runner.agent else runner.get_parent()
	Widgets.warn(NO_AGENT % tree.path.get_file())
	return null
