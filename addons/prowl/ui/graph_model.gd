@tool
extends RefCounted
## The nodes of a tree graph: how they are related, which are folded away, and where each one is.

const Style := preload("graph_style.gd")

## Pixels between levels, and between siblings, before scaling.
const GAPS := Vector2(38.0, 14.0)

var nodes: Array = []
var parents := PackedInt32Array()
var children: Array[PackedInt32Array] = []
## For each node, one past its last descendant.
var ends := PackedInt32Array()
var folded: Dictionary[int, bool] = {}
var top_down := false
## The nodes that are not folded away, with their cards.
var rects: Dictionary[int, Rect2] = {}
var bounds := Rect2()


func _init(from: Array = []) -> void:
	nodes = from
	for index in nodes.size():
		var parent: int = nodes[index].get("parent", -1)
		parents.append(parent if parent >= 0 and parent < index else -1)
		children.append(PackedInt32Array())
		ends.append(index + 1)
		if parents[index] >= 0:
			children[parent].append(index)
	for index in range(nodes.size() - 1, -1, -1):
		if parents[index] >= 0:
			ends[parents[index]] = maxi(ends[parents[index]], ends[index])
		if nodes[index].get("folded", false) and can_fold(index):
			folded[index] = true


func has(index: int) -> bool:
	return index >= 0 and index < nodes.size()


## Whether a node sits directly on top of its child.
func stacks(index: int) -> bool:
	return (
		has(index) and children[index].size() == 1 and nodes[index].get("category") == "decorator"
	)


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


func arrange(style: Style) -> void:
	var slots: Dictionary[int, int] = {}
	var shown_parents := PackedInt32Array()
	var sizes := PackedVector2Array()
	var stacking := PackedByteArray()
	var next := 0
	while next < nodes.size():
		slots[next] = slots.size()
		shown_parents.append(slots.get(parents[next], -1))
		sizes.append(style.measure(nodes[next]))
		stacking.append(int(stacks(next)))
		next = ends[next] if folded.has(next) else next + 1
	var gaps := GAPS * style.scale
	var placed := ProwlGraphLayout.arrange(shown_parents, sizes, stacking, gaps, top_down)
	rects.clear()
	bounds = placed[0] if placed else Rect2()
	for index in slots:
		var rect := placed[slots[index]]
		rects[index] = Rect2(rect.position.round(), rect.size)
		bounds = bounds.merge(rect)


## Where the lines to a node's children leave it.
func outlet(index: int) -> Vector2:
	var rect := rects[index]
	return rect.position + rect.size * (Vector2(0.5, 1.0) if top_down else Vector2(1.0, 0.5))


## Where the line from a node's parent meets its stack.
func inlet(index: int) -> Vector2:
	var rect := rects[index if top_down else bottom_of(index)]
	return rect.position + rect.size * (Vector2(0.5, 0.0) if top_down else Vector2(0.0, 0.5))


## The card beside a node's in a direction on the screen, or the node itself if there is none.
func neighbour(index: int, direction: Vector2i) -> int:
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
