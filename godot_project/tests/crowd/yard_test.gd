extends EngineTest
## The base of these tests: a yard 60 m square around the origin, and a player in it.

const GHOUL := "res://game/characters/ghoul.tscn"

var region: NavigationRegion3D
var player: Player3D


class Player3D:
	extends Node3D
	var wounds := []

	func take_damage(amount: float):
		wounds.append(amount)


func before_each():
	seed(1)
	region = NavigationRegion3D.new()
	region.navigation_mesh = NavigationMesh.new()
	var mesh := region.navigation_mesh
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	mesh.cell_size = 0.2
	mesh.cell_height = 0.1
	mesh.agent_radius = 0.4
	mesh.agent_max_climb = 0.2
	add_child(region)
	add_box(Vector3(0, -0.5, 0), Vector3(60, 1, 60))
	player = add_player(Vector3.ZERO)


func add_player(position: Vector3) -> Player3D:
	var added := Player3D.new()
	added.position = position
	added.add_to_group(&"player")
	add_child(added)
	return added


func add_box(centre: Vector3, size: Vector3) -> StaticBody3D:
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = size
	var body := StaticBody3D.new()
	body.position = centre
	body.add_child(collider)
	region.add_child(body)
	return body


## A wall from x = -5 to 5, at z = -3.
func add_wall(height: float):
	add_box(Vector3(0, height / 2, -3), Vector3(10, height, 0.4))


## Waits for the map, which is built on another thread.
func bake():
	var map := region.get_navigation_map()
	region.bake_navigation_mesh(false)
	# The region joins the map only on a frame. Until then the last test's ground passes for it.
	await frames(2)
	var is_synchronised := func():
		OS.delay_msec(2)
		var has_ground := NavigationServer3D.map_get_iteration_id(map) > 0
		var ends := [Vector3(1, 0, 1), Vector3(9, 0, 9)]
		return has_ground and NavigationServer3D.map_get_path(map, ends[0], ends[1], true)
	assert_true(await until(is_synchronised, 200), "the navmesh is ready")


func tree(keys: String, root: String) -> BehaviourTreeResource:
	return BehaviourTreeResource.from_text("Tree(blackboard: {%s}, root: %s)" % [keys, root])


func add_crowd(behaviour: BehaviourTreeResource = null) -> NpcCrowd3D:
	var crowd := NpcCrowd3D.new()
	crowd.behaviour = behaviour
	crowd.random_seed = 1
	add_child(crowd)
	return crowd


## A player with a capsule, in place of the bare one.
func add_solid_player(position: Vector3) -> CharacterBody3D:
	player.free()
	var body := CharacterBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = CapsuleShape3D.new()
	collider.shape.radius = 0.35
	collider.position.y = 1.01
	body.add_child(collider)
	body.position = position
	body.add_to_group(&"player")
	add_child(body)
	return body


func walk_to(goal: Vector3) -> BehaviourTreeResource:
	return tree("", "Sequence(children: [MoveTo(target: Vector3%s, within: 2), Idle()])" % goal)


func count_in(crowd: NpcCrowd3D, is_wanted: Callable) -> int:
	return Array(crowd.get_positions()).filter(is_wanted).size()
