extends RefCounted
## Lets the bots and the detectors work in metres in a level of either kind. A 2D point lies on the
## ground, at (x, 0, y).

const SCALE_SETTING := "prowl/2d/pixels_per_metre"


static func pixels_per_metre() -> float:
	return ProjectSettings.get_setting(SCALE_SETTING)


## A Vector3 as it is, or a Vector2 in metres.
static func to_metres(point: Variant) -> Vector3:
	return Vector3(point.x, 0.0, point.y) / pixels_per_metre() if point is Vector2 else point


static func to_pixels(point: Vector3) -> Vector2:
	return Vector2(point.x, point.z) * pixels_per_metre()


## [param point] as the methods of [param node] take it.
static func for_node(node: Node, point: Vector3) -> Variant:
	return to_pixels(point) as Variant if node is Node2D else point


static func place_of(node: Node) -> Vector3:
	return to_metres(node.get(&"global_position"))


static func put(node: Node, place: Vector3) -> void:
	node.set(&"global_position" if node.is_inside_tree() else &"position", for_node(node, place))


## The first node under [param body] of that class, or of its 2D twin.
static func part_of(body: Node, type: String) -> Node:
	var own := type.replace("3D", "2D") if body is Node2D else type
	return body.find_children("*", own, true, false).pop_front()


## Null where there is none, or no [param graph].
static func room_at(graph: Node, point: Vector3) -> Node:
	return graph.call(&"get_room_at", for_node(graph, point)) if graph else null


## Those of a room, or of a graph.
static func doors_of(holder: Node) -> Array[Node]:
	return Array(holder.call(&"get_doors"), TYPE_OBJECT, &"Node", null)


## The door that [param part] is a leaf or a link of, if any.
static func door_above(part: Node) -> Node:
	var parent := part.get_parent()
	return parent if parent is Door or parent is Door2D else null


## A door's own space, with x along its threshold and z through it.
static func frame_of(door: Node) -> Transform3D:
	if door is Node3D:
		return (door as Node3D).global_transform
	var through := to_metres((door as Node2D).global_transform.x).normalized()
	return Transform3D(Vector3.UP.cross(through), Vector3.UP, through, place_of(door))


## [param point] in that space.
static func by_door(door: Node, point: Vector3) -> Vector3:
	return frame_of(door).affine_inverse() * point


static func make_noise(source: Node, metres: float) -> void:
	if source is Node2D:
		HearingSensor2D.make_noise(source, metres)
	else:
		HearingSensor3D.make_noise(source, metres)
