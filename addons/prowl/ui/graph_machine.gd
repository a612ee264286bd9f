@tool
extends RefCounted
## Where the arrows of one state machine run. Each transition is a row on its owner's card. Its
## arrow leaves that row for a lane between the machine and its states: one lane for each target.

## Pixels, before scaling.
const LANE_GAP := 11.0
const FIRST_LANE := 20.0
## Between the arrows that run beside a card, when the tree grows downwards.
const SIDE_GAP := 5.0
const BEND := 6.0
const BEND_SEGMENTS := 4

var index: int
var states := PackedInt32Array()
## The state that it starts in.
var first := -1
## For each transition, its state, unless there is none of that name.
var targets: Dictionary[int, int] = {}
## For each transition with a target, the points of its arrow. The machine's own is the start.
var arrows: Dictionary[int, PackedVector2Array] = {}
## Around the states and the lanes.
var area := Rect2()

var _rows: Array[PackedInt32Array]
## The targets, from the nearest lane to the farthest.
var _lanes: Array[int] = []


## [param rows] has the transitions of each node.
func _init(
	machine: int, nodes: Array, children: PackedInt32Array, rows: Array[PackedInt32Array]
) -> void:
	index = machine
	_rows = rows
	var by_name := {}
	for child in children:
		if nodes[child].get("kind") == "State":
			states.append(child)
			by_name.get_or_add(nodes[child].get("name", ""), child)
	var enabled := Array(states).filter(
		func(state: int) -> bool: return not nodes[state].get("disabled")
	)
	first = enabled[0] if enabled else (states[0] if states else -1)
	# The longest arrows go outermost, so that few cross.
	var reaches: Dictionary[int, int] = {}
	for holder: int in [machine] + Array(states):
		for row in rows[holder]:
			if by_name.has(nodes[row].get("state")):
				var target: int = by_name[nodes[row].get("state")]
				var reach := absi(states.bsearch(target) - states.bsearch(holder))
				targets[row] = target
				reaches[target] = maxi(
					reaches.get(target, 0), states.size() if holder == machine else reach
				)
	_lanes.assign(reaches.keys())
	_lanes.sort_custom(func(a: int, b: int) -> bool: return [reaches[a], a] < [reaches[b], b])


## The room that a state needs around its card for arrows, at its left, top and right.
func get_margins(state: int, top_down: bool, scale: float) -> Vector3:
	var lanes := (FIRST_LANE + LANE_GAP * _lanes.size() - 8.0) * scale
	var side := SIDE_GAP * (_rows[state].size() + 1) * scale
	return (Vector3(side, lanes, side) if top_down else Vector3(lanes, 0.0, 0.0)).round()


## [param heads] are the parts of the cards above their rows.
func route(rects: Dictionary, heads: Dictionary, top_down: bool, scale: float) -> void:
	arrows.clear()
	if states.is_empty() or not rects.has(states[0]):
		return
	var depth := Vector2.AXIS_Y if top_down else Vector2.AXIS_X
	area = rects[states[0]]
	var front := area.position[depth]
	for holder: int in [index] + Array(states):
		if holder != index:
			area = area.merge(rects[holder])
		var rows := _rows[holder]
		for place in rows.size():
			if not targets.has(rows[place]):
				continue
			var row: Rect2 = rects[rows[place]]
			var is_any := holder == index
			var points := [Vector2(row.end.x if is_any else row.position.x, row.get_center().y)]
			if top_down:
				var aside := (rows.size() - place + 1) if is_any else -(place + 2)
				points.append(points[0] + Vector2(aside * SIDE_GAP * scale, 0.0))
			var target := targets[rows[place]]
			var lane := front - (FIRST_LANE + LANE_GAP * _lanes.find(target)) * scale
			var tip := _tip(heads[target], 0.7 if target == first else 0.5, top_down)
			arrows[rows[place]] = _through_lane(points, lane, tip, depth, scale)
	var outermost := front - (FIRST_LANE + LANE_GAP * _lanes.size()) * scale
	var card: Rect2 = rects[index] if top_down else heads[index]
	var start := card.position + card.size * (Vector2(0.5, 1.0) if top_down else Vector2(1.0, 0.5))
	arrows[index] = _through_lane(
		[start], outermost, _tip(heads[first], 0.3, top_down), depth, scale
	)
	var corner := area.position
	corner[depth] = outermost
	area = area.expand(corner).grow(6.0 * scale)
	if top_down:
		area = area.grow_side(SIDE_LEFT, get_margins(states[0], true, scale).x)


## The transition whose arrow passes within [param reach] of a point, or -1. Of several that share
## the line there, it is one of [param preferred].
func arrow_at(point: Vector2, reach: float, preferred: PackedInt32Array) -> int:
	var found := -1
	for row: int in targets if arrows and area.grow(60.0 + reach).has_point(point) else {}:
		var points := arrows[row]
		for at in points.size() - 1:
			var nearest := Geometry2D.get_closest_point_to_segment(
				point, points[at], points[at + 1]
			)
			if nearest.distance_to(point) <= reach and (found < 0 or preferred.has(row)):
				found = row
	return found


func _tip(head: Rect2, share: float, top_down: bool) -> Vector2:
	var offset := Vector2(share, 0.0) if top_down else Vector2(0.0, share)
	return (head.position + head.size * offset).round()


func _through_lane(
	corners: Array, lane: float, tip: Vector2, depth: int, scale: float
) -> PackedVector2Array:
	for end: Vector2 in [corners[-1], tip]:
		end[depth] = lane
		corners.append(end)
	corners.append(tip)
	var points := PackedVector2Array([corners[0]])
	for at in range(1, corners.size() - 1):
		var corner: Vector2 = corners[at]
		var room := minf(corner.distance_to(corners[at - 1]), corner.distance_to(corners[at + 1]))
		var radius := minf(BEND * scale, room / 2.0)
		var from := corner.move_toward(corners[at - 1], radius)
		var to := corner.move_toward(corners[at + 1], radius)
		for step in BEND_SEGMENTS + 1 if radius > 0.0 else 0:
			var share := float(step) / BEND_SEGMENTS
			points.append(from.lerp(corner, share).lerp(corner.lerp(to, share), share))
	points.append(tip)
	return points
