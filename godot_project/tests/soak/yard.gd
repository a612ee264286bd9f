extends EngineTest
## A floor, on which the tests move watched hunters by hand.

const Arena := preload("res://addons/prowl/playtest/arena.gd")
const Bot := preload("res://addons/prowl/playtest/bot.gd")
const Hull := preload("res://addons/prowl/playtest/hull.gd")
const Observer := preload("res://addons/prowl/playtest/observer.gd")

var arena: Arena
var level: Node3D
var region: NavigationRegion3D
var observers := []
var everyone := []


func before_each():
	arena = Arena.new()
	add_child(arena)
	arena.start_from(1)
	level = Node3D.new()
	level.name = "Yard"
	region = NavigationRegion3D.new()
	level.add_child(region)
	level.add_child(RoomGraph.new())
	box(StaticBody3D.new(), Vector3(0, -0.5, 0), Vector3(24, 1, 24)).name = "Ground"
	var player := Bot.make()
	player.position = Vector3.BACK * 500
	level.add_child(player)
	await arena.open(level)


func box(body: PhysicsBody3D, centre: Vector3, size: Vector3, parent: Node = region) -> Node3D:
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = size
	body.add_child(collider)
	body.name = "Thing"
	body.position = centre
	parent.add_child(body)
	return body


## Unless he [param has_a_mind], he does only what the test does to him.
func hunter(at: Vector3, has_a_mind := false) -> Stalker3D:
	var body: Stalker3D = load(Arena.ADDON_HUNTER).instantiate()
	body.name = "Hunter%d" % observers.size()
	body.position = at
	body.get_node("Collider").shape = CapsuleShape3D.new()
	body.get_node("Collider").shape.radius = 0.4
	body.get_node("Collider").position.y = 1.0
	if not has_a_mind:
		body.get_node("BehaviourTree").active = false
		body.get_node("Mover").process_mode = PROCESS_MODE_DISABLED
	arena.add_child(body)
	var observer := Observer.new(Hull.new(body), arena.graph)
	observer.everyone = everyone
	everyone.append(observer.motives)
	observers.append(observer)
	arena.add_child(observer)
	return body


## Carries him through [param points] at 3 m/s, [param times] over.
func walk(body: Node3D, points: Array, times := 1):
	for _lap in times:
		for point in points:
			while body.position != point:
				body.position = body.position.move_toward(point, 3.0 / 60)
				await frames()


func found() -> Array:
	var lines := []
	for observer in observers:
		lines += observer.incidents.map(func(incident): return incident.kind + ": " + incident.what)
	return lines
