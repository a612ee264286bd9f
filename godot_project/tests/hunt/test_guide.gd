extends EngineTest
## Follows "Add a stalker to your level", with a level and a rig that are not the sample's.

const AlienRig = preload("../rig/alien_rig.gd")
const Dummy = preload("../senses/dummy.gd")
const Figures = preload("../rig/figures.gd")
const ROOM_COUNT = 3
const STALKER_HEIGHT = 2.5

var region := NavigationRegion3D.new()
var floors: Array[Node3D] = []
var doors: Array[Door] = []


func add_box(at: Vector3, size: Vector3) -> CSGBox3D:
	var box := CSGBox3D.new()
	box.position = at
	box.size = size
	box.use_collision = true
	region.add_child(box)
	return box


## A row of rooms 8 m square along z, with an opening in each wall between two.
func build_level():
	add_child(region)
	for index in ROOM_COUNT:
		floors.append(add_box(Vector3(0, -0.1, index * 8), Vector3(8, 0.2, 8)))
	for index in ROOM_COUNT - 1:
		var wall := add_box(Vector3(0, 1.5, index * 8 + 4), Vector3(8, 3, 0.2))
		var opening := CSGBox3D.new()
		opening.operation = CSGShape3D.OPERATION_SUBTRACTION
		opening.size = Vector3(1.2, 2.1, 1)
		opening.position = Vector3(index * 4 - 2, -0.45, 0)
		wall.add_child(opening)
	await frames(2)
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.geometry_parsed_geometry_type = (
		NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	)
	expect_warning("had to parse RenderingServer meshes at runtime")
	region.bake_navigation_mesh(false)


func mark_rooms_and_doors():
	add_child(RoomGraph.new())
	for piece in floors:
		var room := Room3D.new()
		room.floors = [piece]
		add_child(room)
	for index in ROOM_COUNT - 1:
		doors.append(load("res://addons/prowl/doors/hinged_door.tscn").instantiate())
		doors[-1].position = Vector3(index * 4 - 2, 0, index * 8 + 4)
		add_child(doors[-1])


func fitted_stalker() -> Stalker3D:
	var stalker: Stalker3D = load("res://addons/prowl/stalker/stalker.tscn").instantiate()
	var model := AlienRig.build(AlienRig.KINDS.keys()[0])
	model.rotate_y(PI)
	model.scale *= STALKER_HEIGHT / AlienRig.HEIGHT
	stalker.add_child(model)
	var collider: CollisionShape3D = stalker.get_node("Collider")
	collider.shape = collider.shape.duplicate()
	collider.shape.height = STALKER_HEIGHT
	collider.position.y = STALKER_HEIGHT / 2
	stalker.get_node("Sight").position.y = STALKER_HEIGHT - 0.2
	Figures.first(model, "Skeleton3D").add_child(HeadLookModifier3D.new())
	Figures.first(model, "Skeleton3D").add_child(DoorBendModifier3D.new())
	return stalker


func test_an_honest_stalker_ducks_through_two_doors_and_strikes():
	await build_level()
	mark_rooms_and_doors()
	var player := Dummy.new()
	player.position = Vector3(-3, 0, 13)
	add_child(player)
	var stalker := fitted_stalker()
	stalker.get_node("BehaviourTree").behaviour = load(
		"res://addons/prowl/trees/stalker_honest.bt.ron"
	)
	add_child(stalker)
	for door in doors:
		assert_true(await until(func(): return stalker.position.z > door.position.z - 0.1, 30))
		assert_true(Figures.top(await Figures.skin(stalker)) < door.height)
	assert_true(await until(func(): return player.damage_taken > 0, 15))
