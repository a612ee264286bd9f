extends EngineTest
## The base of these tests: a row of three rooms, which is built afresh to stand for a patched game.

const FloorPlan = preload("../travel/floor_plan.gd")
const Dummy = preload("../senses/dummy.gd")
const STALKER = preload("res://addons/prowl/stalker/stalker.tscn")

var level: FloorPlan
var doors: Array[Door]
var player: Dummy


func build():
	if level:
		level.free()
	level = FloorPlan.new()
	level.name = "Level"
	add_child(level)
	doors = level.grid(3, 1, [[0, 1], [1, 2]])
	level.graph.name = "Graph"
	player = Dummy.new()
	player.name = "Player"
	player.position = Vector3(17, 0, 2)
	level.add_child(player)
	level.bake(true)
	await level.synced()
	await frames(2)


## [param prepare] is given him before he enters the scene tree.
func stalker(at := Vector3.ZERO, prepare := func(_him): pass) -> Stalker3D:
	var made: Stalker3D = STALKER.instantiate()
	made.position = at
	made.get_node("Vitals").max_health = 100
	prepare.call(made)
	level.add_child(made)
	return made


func locks() -> Array:
	return doors.map(func(door): return door.locked)
