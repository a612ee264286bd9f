extends Node3D
## Builds small levels for tests: square rooms on a grid, walls, doors, a navmesh and bodies.

const TRAVEL := (
	'Subtree(tree: "res://addons/prowl/trees/travel.bt.ron", '
	+ 'with: {"destination": Var("goal")})'
)
const CELL := 8.0
const DOORS := "res://addons/prowl/doors/%s.tscn"

var region := NavigationRegion3D.new()
var graph: RoomGraph
var rooms: Array[Room3D] = []


func _init():
	add_child(region)


static func collider(shape: Shape3D, at := Vector3.ZERO) -> CollisionShape3D:
	var node := CollisionShape3D.new()
	node.shape = shape
	node.position = at
	return node


static func box(size: Vector3) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


## A solid box. One that is added after the bake is unknown to the navmesh.
func block(centre: Vector3, size: Vector3) -> StaticBody3D:
	var body := StaticBody3D.new()
	body.add_child(collider(box(size)))
	body.position = centre
	region.add_child(body)
	return body


func ground(centre := Vector3.ZERO, size := Vector2(30, 30)) -> StaticBody3D:
	return block(centre + Vector3.DOWN * 0.1, Vector3(size.x, 0.2, size.y))


## Rooms numbered by row, with a door for each pair of numbers in [param joins]. A door's front is
## in the lower room. Returns the doors.
func grid(columns: int, rows: int, joins: Array, scene := "hinged_door") -> Array[Door]:
	graph = RoomGraph.new()
	add_child(graph)
	var doors: Array[Door] = []
	doors.resize(joins.size())
	for index in columns * rows:
		@warning_ignore("integer_division")
		var centre := Vector3(index % columns, 0, index / columns) * CELL
		var room := Room3D.new()
		room.name = "Room%d" % index
		room.position = centre
		room.floors = [ground(centre, Vector2(CELL, CELL))]
		graph.add_child(room)
		rooms.append(room)
		for way in [Vector3.RIGHT, Vector3.BACK]:
			var join := joins.find([index, index + (1 if way.x else columns)])
			if join < 0:
				wall(centre + way * CELL / 2, way)
			else:
				doors[join] = door(centre + way * CELL / 2, -way, scene)
				doors[join].name = "Door%d" % join
				wall(centre + way * CELL / 2, way, doors[join].width)
	return doors


func door(at: Vector3, front: Vector3, scene := "hinged_door") -> Door:
	var made: Door = load(DOORS % scene).instantiate()
	made.transform = Transform3D(Basis.looking_at(-front), at)
	add_child(made)
	return made


func wall(at: Vector3, normal: Vector3, gap := 0.0):
	var along := normal.cross(Vector3.UP).abs()
	var length := (CELL - gap) / 2
	for side in [-1, 1]:
		var centre: Vector3 = at + along * side * (gap + length) / 2 + Vector3.UP * 1.5
		block(centre, along * length + normal.abs() * 0.2 + Vector3.UP * 3)
	if gap > 0:
		block(at + Vector3.UP * 2.55, along * gap + normal.abs() * 0.2 + Vector3.UP * 0.9)


## Bakes with Godot's defaults, which seal a 1.2 m door, or finely enough to pass through one.
func bake(fine := false):
	var mesh := NavigationMesh.new()
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	if fine:
		mesh.agent_radius = 0.25
	region.navigation_mesh = mesh
	region.bake_navigation_mesh(false)


## Waits until the map, which is built on another thread, holds this level's navmesh.
func synced():
	var map := get_world_3d().navigation_map
	while (
		NavigationServer3D.map_get_iteration_id(map) == 0
		or NavigationServer3D.map_get_closest_point_owner(map, Vector3.ZERO) != region.get_rid()
	):
		OS.delay_msec(1)
		await get_tree().physics_frame


func body(at: Vector3, radius := 0.4) -> CharacterBody3D:
	var made := CharacterBody3D.new()
	var capsule := CapsuleShape3D.new()
	capsule.radius = radius
	capsule.height = 1.8
	made.add_child(collider(capsule, Vector3.UP * 0.9))
	made.position = at
	add_child(made)
	return made


func mover(at: Vector3) -> NavigationMover3D:
	var made := NavigationMover3D.new()
	body(at).add_child(made)
	return made


func marker(at: Vector3) -> Marker3D:
	var made := Marker3D.new()
	made.position = at
	add_child(made)
	return made


## A bare body that runs a tree with the given root, which may use the key "goal".
func agent(at: Vector3, root: String, goal: Variant) -> BehaviourTree:
	var tree := BehaviourTree.new()
	var text := 'Tree(blackboard: {"goal": Any}, root: %s)' % root
	tree.behaviour = BehaviourTreeResource.from_text(text)
	body(at).add_child(tree)
	tree.blackboard.set_value("goal", goal)
	return tree
