extends Node3D
## An untidy house of a real one's sizes, in a garden, from a seed. It is built, marked and baked in
## one of the ways that a designer might choose.

## How the stair hall is marked: as one tall room, a room for each storey, those with one more for
## the stairs, or each storey's pieces of floor.
enum Marking { TALL_HALL, HALL_AND_LANDINGS, STAIR_ROOM, FLOOR_PIECES }

const Bakery := preload("bakery.gd")
const Clutter := preload("clutter.gd")
const Masonry := preload("masonry.gd")
const Plan := preload("plan.gd")
const Survey := preload("res://addons/prowl/playtest/survey.gd")
## In metres.
const WALL := 0.15
const DOOR_HEIGHT := 2.1
const GARDEN := 6.0
const BALCONY := 2.5

var plan: Plan

var _random := RandomNumberGenerator.new()
var _masonry: Masonry
var _bakery: Bakery
var _clutter: Clutter
var _marking: Marking
## The garden's height.
var _ground: float
## The floors that must all be joined, each as a flat box.
var _floors: Array[AABB] = []


func _init(house_seed: int) -> void:
	_random.seed = hash(house_seed)
	name = "House"
	var kind := _random.randi() % Masonry.Kind.size() as Masonry.Kind
	_marking = _random.randi() % Marking.size() as Marking
	if _marking == Marking.FLOOR_PIECES and kind == Masonry.Kind.CSG:
		_marking = Marking.TALL_HALL
	_bakery = Bakery.new(_random)
	var width := _bakery.get_least_width()
	plan = Plan.new(_random, width, Masonry.TILE if kind == Masonry.Kind.GRID_MAP else 0.05)
	_masonry = Masonry.new(kind, plan.storey_height)
	_clutter = Clutter.new(_random, _masonry, width)
	_ground = -0.6 if _random.randf() < 0.4 else 0.0
	for part: Node in [RoomGraph.new(), _masonry, _bakery, _clutter]:
		add_child(part)
	_place_in_the_world()
	_build_garden()
	plan.stairs.build(_masonry, plan.storeys)
	for storey in plan.storeys:
		_build_hall(storey)
		_build_walls(storey)
	for room in plan.rooms:
		_build_room(room)
	for doorway in plan.doorways:
		_hang_door(doorway)
	var roof := _height_of(plan.storeys)
	_masonry.block(plan.outline, roof - Masonry.SLAB, roof)
	if plan.hatch.has_area():
		_build_ladder()
	if plan.has_balcony:
		_build_balconies()


## Bakes it, and more finely if that leaves a room cut off.
func bake() -> void:
	await _frames(2)
	var seam := to_global(Masonry.lifted(plan.hall.position, 0.0))
	while not (_bakery.bake(_masonry, seam) and await _is_whole()):
		if not _bakery.refine():
			push_error("The house's navmesh is in pieces: %s." % describe())
			return


## Whether Mr. X can stand on its stairs.
func is_lofty() -> bool:
	return plan.storey_height > 3.3


func describe() -> String:
	var words: Array[String] = [
		"a house of %d storeys" % plan.storeys,
		"made of %s" % ["boxes", "CSG", "a GridMap and boxes"][_masonry.kind],
		plan.stairs.describe(),
		"marked with %s" % ["a tall hall", "landings", "a stair room", "pieces of floor"][_marking],
		_bakery.describe(),
	]
	if plan.hatch.has_area():
		words.append("a ladder")
	if plan.has_balcony:
		words.append("balconies")
	return ", ".join(words)


func _place_in_the_world() -> void:
	if _random.randf() < 0.7:
		rotation.y = _random.randf() * TAU
		position = Vector3(_random.randfn(0, 60), _random.randfn(0, 8), _random.randfn(0, 60))
	if _random.randf() < 0.5:
		# The bake's cells then lie askew to the walls.
		_bakery.transform = transform.affine_inverse()


func _build_garden() -> void:
	var garden := plan.outline.grow(GARDEN)
	# A GridMap's or a room's own floor must not lie in the same plane.
	_masonry.block(garden, _ground - 0.5, _ground - 0.01)
	_each_side(garden, _masonry.wall.bind(WALL, _ground, _ground + 1.8))
	var porch := Rect2(plan.passage - 1.25, plan.outline.end.y, 2.5, 2.0)
	if _ground < 0.0:
		_masonry.block(plan.outline, _ground, -Masonry.SLAB)
		_masonry.block(porch, _ground, 0.0)
		var top := Vector3(plan.passage, 0.0, porch.end.y)
		_masonry.ramp(top, top + Vector3(0.0, _ground, 2.0), porch.size.x, _ground)
	_floors.append(AABB(Masonry.lifted(garden.position, _ground), Vector3(GARDEN, 0, GARDEN)))
	for room: Plan.Room in [plan.rooms[0], plan.rooms[-1]]:
		var retreat := Marker3D.new()
		var doorway := room.doorways[0]
		var inwards := doorway.along.orthogonal()
		inwards *= signf(inwards.dot(room.area.get_center() - doorway.at))
		retreat.position = Masonry.lifted(doorway.at + inwards * 1.1, _height_of(room.storey))
		retreat.add_to_group(&"retreat_point")
		add_child(retreat)


func _build_hall(storey: int) -> void:
	var height := _height_of(storey)
	var pieces := _masonry.lay_floor(plan.hall, height, plan.stairs.well if storey else Rect2())
	var tall := _height_of(plan.storeys) - Masonry.SLAB
	if _marking != Marking.TALL_HALL:
		_mark("Landing%d" % storey if storey else "Hall", plan.hall, height, pieces)
	elif storey == 0:
		_mark("Hall", plan.hall, 0.0).size.y = tall
	if _marking == Marking.STAIR_ROOM and storey == 0:
		_mark("Stairs", plan.stairs.well, 0.0).size.y = tall
	if _random.randf() < 0.3:
		_clutter.drop_box(Vector3(plan.passage, height, plan.stairs.well.get_center().y))


func _build_room(room: Plan.Room) -> void:
	var height := _height_of(room.storey)
	var hole := plan.hatch if room.storey == plan.storeys - 1 else Rect2()
	var pieces := _masonry.lay_floor(room.area, height, hole)
	_mark(room.title, room.area, height, pieces).safe = room.is_safe
	var kept_clear: Array[Rect2] = []
	for doorway in room.doorways:
		kept_clear.append(doorway.get_approach())
	if plan.hatch.has_area() and room.storey >= plan.storeys - 2:
		kept_clear.append(plan.hatch.grow(_bakery.get_least_width() + 0.3))
	_clutter.furnish(room.area.grow(-WALL / 2.0), height, kept_clear)


func _build_walls(storey: int) -> void:
	_each_side(plan.outline, _build_wall.bind(storey))
	for x: float in [plan.hall.position.x, plan.hall.end.x]:
		_build_wall(Vector2(x, 0.0), Vector2(x, plan.hall.end.y), storey)
	for room in plan.rooms:
		var corner := room.area.position
		if room.storey == storey and corner.y > 0.0:
			_build_wall(corner, Vector2(room.area.end.x, corner.y), storey)


func _build_wall(from: Vector2, to: Vector2, storey: int) -> void:
	var height := _height_of(storey)
	var top := height + plan.storey_height - Masonry.SLAB
	var is_in_it := func(doorway: Plan.Doorway) -> bool:
		var nearest := Geometry2D.get_closest_point_to_segment(doorway.at, from, to)
		return doorway.storey == storey and nearest.distance_to(doorway.at) < 0.01
	var doorways := plan.doorways.filter(is_in_it)
	doorways.sort_custom(
		func(one: Plan.Doorway, other: Plan.Doorway) -> bool: return one.at < other.at
	)
	var start := from
	for doorway: Plan.Doorway in doorways:
		var half := doorway.along * doorway.width / 2.0
		_masonry.wall(start, doorway.at - half, WALL, height - Masonry.SLAB, top)
		start = doorway.at + half
		_masonry.wall(doorway.at - half, start, WALL, height + DOOR_HEIGHT, top)
	_masonry.wall(start, to, WALL, height - Masonry.SLAB, top)


func _hang_door(doorway: Plan.Doorway) -> void:
	var scene: PackedScene = load("res://addons/prowl/doors/%s.tscn" % doorway.scene)
	var door: Door = scene.instantiate()
	var facing := doorway.along.orthogonal() * (1.0 if _random.randf() < 0.5 else -1.0)
	door.name = "Door%d" % plan.doorways.find(doorway)
	door.width = doorway.width
	door.basis = Basis.looking_at(Masonry.lifted(facing, 0.0))
	door.position = Masonry.lifted(doorway.at, _height_of(doorway.storey))
	if doorway.is_extra and doorway.scene != "archway":
		door.locked = _random.randf() < 0.2
		door.one_way = _random.randf() < 0.2
	if not door.locked and _random.randf() < 0.2:
		door.close_after = 0.0
	add_child(door)
	if _random.randf() < 0.15:
		_clutter.drop_box(door.transform * Vector3(_random.randf_range(-0.2, 0.2), 0.0, 0.7))


func _build_ladder() -> void:
	var height := _height_of(plan.storeys - 1)
	var hatch := plan.hatch
	_masonry.rail(Vector2(hatch.position.x, hatch.end.y), hatch.end, height)
	var foot := Masonry.lifted(hatch.get_center() + Vector2(0.1, 0.1), height - plan.storey_height)
	_link("Ladder", foot, Vector3(hatch.end.x + 0.7, height, foot.z))


## One is off the landing, with a ladder or a drop to the garden. The other is a jump away.
func _build_balconies() -> void:
	var height := plan.storey_height
	var near := Rect2(plan.passage - 1.5, -BALCONY, 3.0, BALCONY)
	var far := near
	far.position.x -= near.size.x + _random.randf_range(1.0, 2.2)
	for balcony: Rect2 in [near, far]:
		_masonry.block(balcony, height - Masonry.SLAB, height)
		_mark("Balcony" if balcony == near else "FarBalcony", balcony, height)
	_masonry.rail(Vector2(near.end.x, near.position.y), near.end, height)
	_masonry.rail(far.position, Vector2(far.position.x, far.end.y), height)
	_masonry.rail(far.position, Vector2(far.end.x, far.position.y), height)
	var edge := Vector3(plan.passage, height, -BALCONY)
	var foot := Vector3(edge.x, _ground, edge.z - 0.7)
	_link("WayDown", edge + Vector3.BACK * 0.7, foot).bidirectional = _random.randf() < 0.5
	var middle := Vector3(0.0, height, -BALCONY / 2.0)
	var start := middle + Vector3.RIGHT * (near.position.x + 0.7)
	_link("Jump", start, middle + Vector3.RIGHT * (far.end.x - 0.7))


func _link(title: String, start: Vector3, end: Vector3) -> NavigationLink3D:
	var link := NavigationLink3D.new()
	link.name = title
	link.start_position = start
	link.end_position = end
	add_child(link)
	return link


## With [param pieces] it is marked by its floor, if the house's rooms are. A GridMap has none.
func _mark(title: String, area: Rect2, height: float, pieces: Variant = null) -> Room3D:
	var room := Room3D.new()
	room.name = title
	if _marking != Marking.FLOOR_PIECES or pieces == null:
		room.position = Masonry.lifted(area.get_center(), height)
		room.size = Masonry.lifted(area.size, plan.storey_height - Masonry.SLAB)
	elif _masonry.grid:
		room.floors = [_masonry.grid] as Array[Node3D]
		room.grid_cells = _masonry.cells_of(area, height)
	else:
		room.floors = pieces
	add_child(room)
	if title != "Stairs":
		_floors.append(AABB(Masonry.lifted(area.position, height), Masonry.lifted(area.size, 0.0)))
	return room


## Whether each floor, and each side of each door, can be walked to from the hall and back.
func _is_whole() -> bool:
	await _frames(2)
	var survey := Survey.new(get_viewport(), null)
	await _frames(3)
	var hall := to_global(Vector3(plan.passage, 0.0, plan.hall.get_center().y))
	for door in survey.doors:
		for side: float in [-Survey.DOORSTEP, Survey.DOORSTEP]:
			if not survey.are_joined(hall, door.to_global(Vector3(0.0, 0.2, side))):
				return false
	for bounds in _floors:
		var is_reached := func(share: Vector3) -> bool:
			return survey.are_joined(hall, to_global(bounds.position + bounds.size * share))
		var shares := [Vector3(0.5, 0, 0.5), Vector3(0.25, 0, 0.5), Vector3(0.75, 0, 0.5)]
		if not (shares + [Vector3(0.5, 0, 0.25), Vector3(0.5, 0, 0.75)]).any(is_reached):
			return false
	return true


## Calls [param build] with the two ends of each side, the lesser first.
func _each_side(area: Rect2, build: Callable) -> void:
	for corner: Vector2 in [
		Vector2(area.end.x, area.position.y), Vector2(area.position.x, area.end.y)
	]:
		build.call(area.position, corner)
		build.call(corner, area.end)


func _height_of(storey: int) -> float:
	return storey * plan.storey_height


func _frames(count: int) -> void:
	for _frame in count:
		await get_tree().physics_frame
