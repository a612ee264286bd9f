extends EngineTest
## In the sample's level, the soak's detectors fire on planted faults, and not on a sound hunter.

const Arena := preload("res://addons/prowl/playtest/arena.gd")
const Bot := preload("res://addons/prowl/playtest/bot.gd")
const Hull := preload("res://addons/prowl/playtest/hull.gd")
const Observer := preload("res://addons/prowl/playtest/observer.gd")
const MR_X := preload("res://game/mr_x/mr_x.tscn")

var arena: Arena
var hunter: CharacterBody3D
var observer: Observer


func before_each():
	arena = Arena.new()
	add_child(arena)
	arena.start_from(1)
	await arena.open(load("res://game/level/harrow_house.tscn").instantiate())


func part(unique_name: String) -> Node3D:
	return arena.level.get_node("%" + unique_name)


func watch(at: Vector3, has_a_mind := false):
	var player := Bot.make()
	player.position = part("BoilerRoom").get_node("Spot").global_position
	arena.add_child(player)
	hunter = MR_X.instantiate()
	hunter.position = at
	hunter.get_node("BehaviourTree").active = has_a_mind
	hunter.get_node("Mover").process_mode = (
		PROCESS_MODE_INHERIT if has_a_mind else PROCESS_MODE_DISABLED
	)
	hunter.find_child("DoorBend").active = has_a_mind
	if not has_a_mind:
		# So that his head alone meets a lintel.
		hunter.get_node("Collider").shape = CapsuleShape3D.new()
		hunter.get_node("Collider").shape.radius = 0.4
		hunter.get_node("Collider").position.y = 1.0
	arena.add_child(hunter)
	observer = Observer.new(Hull.new(hunter), arena.graph)
	arena.add_child(observer)


func drag_through(door: Door, from_side: Vector3, sideways := 0.0):
	var start := door.get_entry_point(from_side) + door.global_basis.x * sideways
	var way := 2.0 * (door.global_position - door.get_entry_point(from_side))
	watch(start)
	for frame in 60:
		hunter.global_position = start + way * frame / 60.0
		await frames()


func prop_open(door_name: String) -> Door:
	var door: Door = part(door_name)
	door.close_after = 0
	door.open()
	await seconds(1)
	return door


func found() -> Array:
	return observer.incidents.map(func(incident): return incident.kind + ": " + incident.what)


func test_a_sound_hunter_causes_no_incident():
	watch(part("Hall").get_node("Spot").global_position, true)
	await seconds(40)
	assert_eq(found(), [])
	assert_true(observer.crossings >= 3)


func test_a_hunter_who_cannot_get_on_is_stuck():
	watch(part("Hall").get_node("Spot").global_position, true)
	hunter.axis_lock_linear_x = true
	hunter.axis_lock_linear_z = true
	await seconds(9.5)
	assert_eq(found(), [])
	await seconds(5)
	assert_eq(found(), ["stuck: no progress for 10 s"])


func test_a_body_through_a_wall_is_a_clip():
	await drag_through(part("ParlourDoor"), part("Hall").get_node("Spot").global_position, 1.5)
	assert_eq(found().size(), 1)
	assert_true(found()[0].begins_with("clip: into"))


func test_a_body_through_a_shut_door_is_a_clip_even_if_the_leaf_is_not_solid():
	var door: Door = part("ParlourDoor")
	door.height = 3.0
	for shape in door.find_children("*", "CollisionShape3D", true, false):
		shape.disabled = true
	await drag_through(door, part("Hall").get_node("Spot").global_position)
	assert_eq(found(), ["clip: through ParlourDoor while it is shut"])


func test_a_head_through_a_lintel_is_a_clip():
	await drag_through(
		await prop_open("ParlourDoor"), part("Hall").get_node("Spot").global_position
	)
	assert_eq(found(), ["clip: head through the lintel of ParlourDoor"])
	assert_eq(observer.crossings, 1)


func test_a_step_into_the_safe_room_is_seen():
	await drag_through(await prop_open("OfficeDoor"), part("Hall").get_node("Spot").global_position)
	assert_true("safe_room_entry: into Office" in found(), str(found()))
