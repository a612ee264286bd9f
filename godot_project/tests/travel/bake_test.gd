extends EngineTest
## What the tests of baking share: a level with no marks, of three rooms of 5 m in a row along x.

const HINGED := preload("res://addons/prowl/doors/hinged_door.tscn")

var level := Node3D.new()
var graph := RoomGraph.new()
var bakes := 0


func before_each():
	add_child(level)
	graph.baked.connect(func(): bakes += 1)


func after_each():
	if not graph.is_inside_tree():
		graph.free()


func block(least: Vector3, most: Vector3, parent: Node = level) -> StaticBody3D:
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = most - least
	var body := StaticBody3D.new()
	body.position = (least + most) / 2
	body.add_child(collider)
	parent.add_child(body)
	return body


## The room from `x` on, with a doorway in its west wall unless it is the first.
func build_room(x: float, is_last: bool, parent: Node = level):
	block(Vector3(x, -0.5, 0), Vector3(x + 5, 0, 5), parent)
	for z in [0, 4.8]:
		block(Vector3(x, 0, z), Vector3(x + 5, 2.7, z + 0.2), parent)
	block(Vector3(x, 0, 0), Vector3(x + 0.2, 2.7, 2), parent)
	block(Vector3(x, 2.1 if x > 0 else 0.0, 2), Vector3(x + 0.2, 2.7, 2.9), parent)
	block(Vector3(x, 0, 2.9), Vector3(x + 0.2, 2.7, 5), parent)
	if is_last:
		block(Vector3(x + 4.8, 0, 0), Vector3(x + 5, 2.7, 5), parent)


func build():
	for x in [0, 5, 10]:
		build_room(x, x == 10)
	level.add_child(graph)


## Other threads do the work, so game time says nothing of it.
func next_bake() -> bool:
	var before := bakes
	var is_done := func():
		OS.delay_msec(5)
		return bakes > before
	return assert_true(await until(is_done, 200), "the bake ends")


func bake(part: Node = null):
	graph.bake(part)
	await next_bake()


func counts() -> Array:
	return [graph.get_rooms().size(), graph.get_doors().size()]


func room_at(x: float) -> Room3D:
	return graph.get_room_at(level.to_global(Vector3(x, 0.1, 2.5)))


func regions() -> Array:
	return level.find_children("", "NavigationRegion3D", true, false)


func is_hunted_at(x: float) -> bool:
	var player := preload("res://tests/crowd/yard_test.gd").Player3D.new()
	player.add_to_group(&"player")
	player.position = Vector3(x, 0, 1)
	level.add_child(player)
	var stalker: Node3D = load("res://addons/prowl/stalker/stalker.tscn").instantiate()
	stalker.position = Vector3(2, 0, 4)
	level.add_child(stalker)
	var is_struck := func():
		OS.delay_usec(200)
		return not player.wounds.is_empty()
	return await until(is_struck, 60)
