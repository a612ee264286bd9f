@tool
extends RefCounted
## Making and moving the arrows of state machines. An arrow is a dictionary of the
## [code]holder[/code] that it leaves, and its [code]transition[/code], which is -1 for a new one.

const ProwlModel := preload("../ui/graph_model.gd")
const ProwlOpenTree := preload("open_tree.gd")

const TYPE := "prowl_arrow"


## The arrow that a drag from a node, or from the row that adds a transition to it, takes along.
static func take(model: ProwlModel, index: int, is_adder: bool) -> Dictionary:
	if is_adder:
		return {"type": TYPE, "holder": index, "transition": -1}
	if model.is_row(index):
		return {"type": TYPE, "holder": model.parents[index], "transition": index}
	return {}


## Where an arrow that is dropped at a node would go: [code]into[/code] the state that holds the
## node or, on another row of its own card, [code]before[/code] or [code]after[/code] that.
static func aim(model: ProwlModel, arrow: Dictionary, index: int) -> Dictionary:
	if arrow.transition >= 0 and model.rows[arrow.holder].has(index):
		var place := "before" if index < arrow.transition else "after"
		return {} if index == arrow.transition else {"node": index, "place": place}
	var states := model.states_for(arrow.holder)
	while index >= 0 and not states.has(index):
		index = model.parents[index]
	return {"node": index, "place": "into"} if index >= 0 else {}


static func drop(tree: ProwlOpenTree, arrow: Dictionary, at: Dictionary) -> void:
	var state := ProwlTreeDocument.to_ron(tree.nodes[at.node].name)
	if at.place != "into":
		tree.edit("Move Transition", [at.merged({"do": "move", "nodes": [arrow.transition]})])
	elif arrow.transition >= 0:
		var edit := {"do": "set_field", "node": arrow.transition, "name": "state", "value": state}
		tree.edit("Redirect Transition", [edit])
	else:
		var edit := {"do": "insert", "node": arrow.holder, "value": "To(state: %s)" % state}
		tree.edit("Add Transition", [edit])


## Fills [param menu] with the states that a new transition of [param holder] may lead to.
static func offer(menu: PopupMenu, model: ProwlModel, holder: int) -> void:
	menu.clear()
	menu.add_separator("Go to")
	for state in model.states_for(holder):
		menu.add_item(model.nodes[state].name, state)
		menu.set_item_metadata(-1, take(model, holder, true))
	menu.reset_size()
