@tool
extends RefCounted
## The nodes of a tree graph: how they are related, which are folded away, and where each one is.

const ProwlMachine := preload("graph_machine.gd")
const ProwlStyle := preload("graph_style.gd")

## Pixels between levels, and between siblings, before scaling.
const GAPS := Vector2(38.0, 14.0)

var nodes: Array = []
var parents := PackedInt32Array()
var children: Array[PackedInt32Array] = []
## For each node, its transitions. They are rows of its card, and not its children.
var rows: Array[PackedInt32Array] = []
var machines: Dictionary[int, ProwlMachine] = {}
## For each node, one past its last descendant.
var ends := PackedInt32Array()
var folded: Dictionary[int, bool] = {}
var top_down := false
## Whether states and machines end in a row that adds a transition.
var has_adders := false
## The nodes that are not folded away, with their cards.
var rects: Dictionary[int, Rect2] = {}
## Of the cards that have rows, the part above those, and the last row if that adds one.
var heads: Dictionary[int, Rect2] = {}
var adders: Dictionary[int, Rect2] = {}
var bounds := Rect2()


func _init(from: Array = []) -> void:
	nodes = from
	for index in nodes.size():
		var parent: int = nodes[index].get("parent", -1)
		parents.append(parent if parent >= 0 and parent < index else -1)
		children.append(PackedInt32Array())
		rows.append(PackedInt32Array())
		ends.append(index + 1)
		if (
			parents[index] >= 0
			and nodes[index].get("category") == "transition"
			and _has_rows(parent)
		):
			rows[parent].append(index)
		elif parents[index] >= 0:
			children[parent].append(index)
	for index in range(nodes.size() - 1, -1, -1):
		if parents[index] >= 0:
			ends[parents[index]] = maxi(ends[parents[index]], ends[index])
		if nodes[index].get("folded", false) and can_fold(index):
			folded[index] = true
		if nodes[index].get("kind") == "StateMachine":
			machines[index] = ProwlMachine.new(index, nodes, children[index], rows)


func has(index: int) -> bool:
	return index >= 0 and index < nodes.size()


func is_row(index: int) -> bool:
	return has(index) and parents[index] >= 0 and rows[parents[index]].has(index)


func is_state(index: int) -> bool:
	return has(index) and nodes[index].get("kind") == "State" and machines.has(parents[index])


## The states that the transitions of a state or a machine may lead to.
func states_for(holder: int) -> PackedInt32Array:
	var machine: ProwlMachine = machines.get(parents[holder] if is_state(holder) else holder)
	return machine.states if machine else PackedInt32Array()


## The state that a transition leads to, or -1.
func target_of(row: int) -> int:
	var holder := parents[row]
	var machine: ProwlMachine = machines.get(parents[holder] if is_state(holder) else holder)
	return machine.targets.get(row, -1) if machine else -1


## Whether a node sits directly on top of its child.
func stacks(index: int) -> bool:
	var is_single := has(index) and children[index].size() == 1 and not _has_rows(index)
	return is_single and nodes[index].get("category") == "decorator"


## The top card of the stack that holds a node.
func top_of(index: int) -> int:
	while stacks(parents[index]):
		index = parents[index]
	return index


## The bottom card of the stack that holds a node.
func bottom_of(index: int) -> int:
	while stacks(index):
		index = children[index][0]
	return index


func can_fold(index: int) -> bool:
	return has(index) and not children[index].is_empty() and not stacks(index)


## The node itself or, if it is folded away, the ancestor that stands for it.
func shown_for(index: int) -> int:
	while has(index) and not rects.has(index):
		index = parents[index]
	return index


func arrange(style: ProwlStyle) -> void:
	var slots: Dictionary[int, int] = {}
	var shown_parents := PackedInt32Array()
	var sizes := PackedVector2Array()
	var stacking := PackedByteArray()
	var state_widths := _measure_states(style)
	var next := 0
	while next < nodes.size():
		if not is_row(next):
			slots[next] = slots.size()
			shown_parents.append(slots.get(parents[next], -1))
			var size := _measure(next, style)
			if is_state(next):
				var margins := machines[parents[next]].get_margins(next, top_down, style.scale)
				size.x = size.x if top_down else state_widths[parents[next]]
				size += Vector2(margins.x + margins.z, margins.y)
			sizes.append(size)
			stacking.append(int(stacks(next)))
		next = ends[next] if folded.has(next) else next + 1
	var gaps := GAPS * style.scale
	var placed := ProwlGraphLayout.arrange(shown_parents, sizes, stacking, gaps, top_down)
	rects.clear()
	heads.clear()
	adders.clear()
	bounds = placed[0] if placed else Rect2()
	for index in slots:
		var rect := placed[slots[index]]
		rects[index] = Rect2(rect.position.round(), rect.size)
		bounds = bounds.merge(rect)
		if _has_rows(index):
			_place_rows(index, style)
	for machine: ProwlMachine in machines.values():
		machine.route(rects, heads, top_down, style.scale)


## Where the lines to a node's children leave it.
func outlet(index: int) -> Vector2:
	var rect := heads[index] if machines.has(index) and not top_down else rects[index]
	return rect.position + rect.size * (Vector2(0.5, 1.0) if top_down else Vector2(1.0, 0.5))


## Where the line from a node's parent meets its stack.
func inlet(index: int) -> Vector2:
	var rect := rects[index if top_down else bottom_of(index)]
	return rect.position + rect.size * (Vector2(0.5, 0.0) if top_down else Vector2(0.0, 0.5))


## The card beside a node's in a direction on the screen, or the node itself if there is none.
func neighbour(index: int, direction: Vector2i) -> int:
	var holder := parents[index] if is_row(index) else index
	var place := rows[holder].find(index) + direction.y
	if (
		direction.y != 0
		and place >= 0
		and place < rows[holder].size()
		and rects.has(rows[holder][0])
	):
		return rows[holder][place]
	return holder if holder != index and direction.y < 0 else _card_beside(holder, direction)


func _card_beside(index: int, direction: Vector2i) -> int:
	var top := top_of(index)
	var bottom := bottom_of(index)
	if direction.y < 0 and index != top:
		return parents[index]
	if direction.y > 0 and index != bottom:
		return children[index][0]
	var deeper := direction.y if top_down else direction.x
	if deeper > 0:
		return index if children[bottom].is_empty() else children[bottom][0]
	if deeper < 0:
		return index if parents[top] < 0 else parents[top]
	var step := direction.x + direction.y
	while parents[top] >= 0:
		var siblings := children[parents[top]]
		var at := siblings.find(top) + step
		if at >= 0 and at < siblings.size():
			return bottom_of(siblings[at]) if direction.y < 0 else siblings[at]
		top = top_of(parents[top])
	return index


func _has_rows(index: int) -> bool:
	return nodes[index].get("kind") in ["State", "StateMachine"]


## Its transitions, and then -1 for the row that adds one. A folded machine has none.
func _shown_rows(index: int) -> PackedInt32Array:
	if not _has_rows(index) or machines.has(index) and folded.has(index):
		return PackedInt32Array()
	return rows[index] + PackedInt32Array([-1] if has_adders and states_for(index) else [])


func _measure(index: int, style: ProwlStyle) -> Vector2:
	var size := style.measure(nodes[index])
	for row in _shown_rows(index):
		var own := style.measure_row(nodes[row] if row >= 0 else {}, machines.has(index))
		size = Vector2(maxf(size.x, own.x), size.y + own.y)
	return size


## For each machine, the width of its widest state.
func _measure_states(style: ProwlStyle) -> Dictionary[int, float]:
	var widths: Dictionary[int, float] = {}
	for index in machines:
		for state in machines[index].states:
			widths[index] = maxf(widths.get(index, 0.0), _measure(state, style).x)
	return widths


func _place_rows(index: int, style: ProwlStyle) -> void:
	if is_state(index):
		var margins := machines[parents[index]].get_margins(index, top_down, style.scale)
		rects[index] = rects[index].grow_individual(-margins.x, -margins.y, -margins.z, 0.0)
	var rect := Rect2(
		rects[index].position, Vector2(rects[index].size.x, style.measure(nodes[index]).y)
	)
	heads[index] = rect
	for row in _shown_rows(index):
		rect = Rect2(rect.position.x, rect.end.y, rect.size.x, style.measure_row({}, false).y)
		if row >= 0:
			rects[row] = rect
		else:
			adders[index] = rect
