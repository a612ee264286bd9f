extends "yard.gd"
## A room that the navmesh leads to, and that he never gets into.

const RollCall := preload("res://addons/prowl/playtest/roll_call.gd")
const Survey := preload("res://addons/prowl/playtest/survey.gd")


func call_the_roll(is_walled_off: bool) -> Array:
	for side in [-1, 1]:
		var room := Room3D.new()
		room.name = "East" if side > 0 else "West"
		room.size = Vector3(12, 3, 24)
		room.position.x = side * 6
		level.add_child(room)
	level.add_child(load("res://addons/prowl/doors/archway.tscn").instantiate())
	level.get_child(-1).rotation.y = PI / 2
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.geometry_parsed_geometry_type = (
		NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	)
	region.bake_navigation_mesh(false)
	if is_walled_off:
		box(StaticBody3D.new(), Vector3(1.8, 1.5, 0), Vector3(0.2, 3, 24), level)
	var survey := Survey.new(arena, arena.graph)
	await frames(5)
	var start := Vector3(-6, 0, 0)
	survey.find_places(start)
	assert_eq(survey.areas.size(), 2)
	hunter(start, true).suspend()
	await RollCall.new(survey, observers[0]).call_the_rest([start])
	return found().filter(func(line): return line.begins_with("unreached"))


func test_a_hunter_who_gets_there_is_let_off():
	assert_eq(await call_the_roll(false), [])


func test_a_wall_that_the_navmesh_lacks_leaves_a_room_unreached():
	var lines := await call_the_roll(true)
	assert_eq(lines.map(func(line): return line.left(20)), ["unreached: Yard/East"])
