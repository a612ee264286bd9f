@tool
extends VBoxContainer
## The transitions of a state or a machine in the inspector, to choose, reorder and delete.

const ProwlInspectedNode := preload("inspected_node.gd")
const ProwlOpenTree := preload("../open_tree.gd")
const Widgets := preload("../widgets.gd")

var _inspected: ProwlInspectedNode


func _init(inspected: ProwlInspectedNode) -> void:
	_inspected = inspected
	auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	add_theme_constant_override(&"separation", 0)
	_inspected.tree.changed.connect(_refresh.unbind(1), CONNECT_DEFERRED)
	_refresh()


func _refresh() -> void:
	for old: Control in get_children():
		old.hide()
		old.queue_free()
	var nodes := _inspected.tree.nodes
	var holder := _inspected.node
	if holder >= 0 and nodes[holder].category == "transition":
		holder = nodes[holder].parent
	var is_own := func(index: int) -> bool:
		return nodes[index].parent == holder and nodes[index].field == "transitions"
	var own := range(nodes.size()).filter(is_own)
	if own.is_empty():
		return
	var heading := Label.new()
	heading.text = (
		"From Any State" if nodes[holder].kind == "StateMachine" else "From " + nodes[holder].name
	)
	heading.theme_type_variation = &"HeaderSmall"
	heading.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	add_child(heading)
	for place in own.size():
		_add_row(own, place)
	var hint := Widgets.rich_label()
	hint.text = Widgets.to_bbcode("The first that holds fires.", Widgets.muted_colour())
	add_child(hint)


func _add_row(own: Array, place: int) -> void:
	var tree := _inspected.tree
	var index: int = own[place]
	var row := HBoxContainer.new()
	row.add_theme_constant_override(&"separation", 0)
	add_child(row)
	var words := "To %s %s" % [tree.nodes[index].state, tree.nodes[index].conditions]
	var choose := _add_button(row, &"", words, tree.select.bind([index]))
	choose.text = words
	choose.toggle_mode = index == _inspected.node
	choose.set_pressed_no_signal(choose.toggle_mode)
	choose.alignment = HORIZONTAL_ALIGNMENT_LEFT
	choose.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	choose.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	for step: int in [-1, 1]:
		var move := _move.bind(tree, own, place, step)
		var tip := "Try it earlier" if step < 0 else "Try it later"
		var button := _add_button(row, &"MoveUp" if step < 0 else &"MoveDown", tip, move)
		button.disabled = place + step < 0 or place + step >= own.size()
	_add_button(row, &"Remove", "Delete this transition", _delete.bind(tree, index))


## It acts after its signal, since a new selection frees the whole list at once.
func _add_button(row: Control, icon: StringName, tip: String, act: Callable) -> Button:
	return Widgets.tool_button(row, icon, tip, func() -> void: act.call_deferred())


static func _move(tree: ProwlOpenTree, own: Array, place: int, step: int) -> void:
	var edit := {"do": "move", "nodes": [own[place]], "node": own[place + step]}
	edit.place = "before" if step < 0 else "after"
	tree.edit("Move Transition", [edit])


static func _delete(tree: ProwlOpenTree, index: int) -> void:
	var holder: int = tree.nodes[index].parent
	if tree.edit("Delete Transition", [{"do": "delete", "nodes": [index]}]):
		tree.select([holder])
