extends "res://addons/prowl/playtest/hull.gd"
## A round 2D body, and what is sunk into it.

const Legs := preload("res://addons/prowl/playtest/legs.gd")
const Space := preload("res://addons/prowl/playtest/space.gd")

var _disc := PhysicsShapeQueryParameters2D.new()
var _line := PhysicsRayQueryParameters2D.new()


func _measure() -> void:
	var circle: CircleShape2D = Space.part_of(body, "CollisionShape2D").shape
	radius = circle.radius / Space.pixels_per_metre()
	height = Legs.HEIGHT
	_disc.shape = CircleShape2D.new()
	_disc.shape.radius = (radius - TOLERANCE) * Space.pixels_per_metre()
	_disc.exclude = [body.get_rid()]


func get_feet() -> Vector3:
	return Space.place_of(body)


func stand_at(place: Vector3) -> void:
	Space.put(body, place)


func find_intruders(mask: int) -> Array[Node]:
	var found: Array[Node] = []
	_disc.collision_mask = mask
	_disc.transform = body.global_transform
	for hit in _plane().intersect_shape(_disc, 8):
		found.append(hit["collider"])
	return found


func find_between(from: Vector3, to: Vector3, mask: int) -> Node:
	_line.collision_mask = mask
	_line.from = Space.to_pixels(from)
	_line.to = Space.to_pixels(to)
	var hit := _plane().intersect_ray(_line)
	while hit.get("collider") is CharacterBody2D:
		_line.exclude += [hit["rid"]]
		hit = _plane().intersect_ray(_line)
	return hit.get("collider")


func _plane() -> PhysicsDirectSpaceState2D:
	return (body as Node2D).get_world_2d().direct_space_state
