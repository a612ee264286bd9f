extends Node3D
## Furniture, rugs and loose things. There is always a way round what is fixed.

const Bot := preload("res://addons/prowl/playtest/bot.gd")
const Masonry := preload("masonry.gd")
## A bed, a sofa, two tables, a wardrobe, a bookcase, a crate and a counter, in metres.
const FURNITURE: Array[Vector3] = [
	Vector3(1.5, 0.6, 2.0),
	Vector3(0.9, 0.8, 2.0),
	Vector3(1.0, 0.75, 1.6),
	Vector3(1.8, 0.75, 1.8),
	Vector3(0.6, 2.0, 1.2),
	Vector3(0.35, 1.9, 1.4),
	Vector3(0.8, 0.8, 0.8),
	Vector3(0.6, 0.9, 2.2),
]
const CHAIR := Vector3(0.45, 0.9, 0.45)

var _random: RandomNumberGenerator
var _masonry: Masonry
## The least gap between two fixed things, in metres.
var _gap: float


func _init(random: RandomNumberGenerator, masonry: Masonry, gap: float) -> void:
	_random = random
	_masonry = masonry
	_gap = gap


## Nothing fixed goes in [param kept_clear].
func furnish(room: Rect2, height: float, kept_clear: Array[Rect2]) -> void:
	var placed: Array[Rect2] = []
	for _attempt in 10:
		var is_chair := _random.randf() < 0.1
		var size := CHAIR if is_chair else FURNITURE[_random.randi() % FURNITURE.size()]
		var plan := _somewhere(room, Vector2(size.x, size.z))
		var is_crowded := func(other: Rect2) -> bool: return plan.grow(_gap).intersects(other)
		if not plan.has_area() or placed.any(is_crowded) or kept_clear.any(plan.intersects):
			continue
		placed.append(plan)
		if is_chair:
			# It was put there after the bake.
			_add(StaticBody3D.new(), "Chair", size, Masonry.lifted(plan.get_center(), height))
		else:
			_masonry.block(plan, height, height + size.y)
		if size.y <= 0.8:
			var perch := Marker3D.new()
			perch.position = Masonry.lifted(plan.get_center(), height + size.y)
			perch.add_to_group(Bot.PERCHES)
			add_child(perch)
	if _random.randf() < 0.3:
		_masonry.block(room.grow(-1.0), height, height + _random.randf_range(0.01, 0.05))
	var point := room.position + room.size * Vector2(_random.randf(), _random.randf())
	var is_under := func(plan: Rect2) -> bool: return plan.grow(0.4).has_point(point)
	if room.grow(-0.4).has_point(point) and not (placed + kept_clear).any(is_under):
		drop_box(Masonry.lifted(point, height))


func drop_box(at: Vector3) -> void:
	var box := RigidBody3D.new()
	var side := _random.randf_range(0.2, 0.45)
	box.mass = _random.randf_range(0.5, 12.0)
	box.rotation.y = _random.randf() * TAU
	_add(box, "Box", Vector3.ONE * side, at + Vector3.UP * 0.06)


## Along each axis it stands against a wall, or leaves a way by on both sides. It may be empty.
func _somewhere(room: Rect2, size: Vector2) -> Rect2:
	var plan := Rect2(room.position, size if _random.randf() < 0.5 else Vector2(size.y, size.x))
	for axis in 2:
		var spare := room.size[axis] - plan.size[axis]
		if spare < _gap:
			return Rect2()
		if spare > 2.0 * _gap and _random.randf() < 0.6:
			plan.position[axis] += _random.randf_range(_gap, spare - _gap)
		elif _random.randf() < 0.5:
			plan.position[axis] += spare
	return plan


func _add(body: PhysicsBody3D, title: String, size: Vector3, at: Vector3) -> void:
	body.name = "%s%d" % [title, get_child_count()]
	body.position = at + Vector3.UP * size.y / 2.0
	body.add_child(Masonry.box_collider(size))
	add_child(body)
