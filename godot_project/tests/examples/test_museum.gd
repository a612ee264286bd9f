extends "played_test.gd"
## Example 12, played through the input map.

const GUARDS = ["Curator", "Porter", "Sentry"]

var scene: Node
var thief: CharacterBody2D


func before_each():
	seed(1)
	scene = load("res://examples/12_museum/museum.tscn").instantiate()
	add_child(scene)
	thief = scene.get_node("Thief")
	# Threads bake the rooms and the navigation, so the guards wait and start on a known frame.
	for guard in GUARDS:
		scene.get_node(guard).process_mode = PROCESS_MODE_DISABLED
	var map := thief.get_world_2d().navigation_map
	var is_ready := func():
		OS.delay_msec(5)
		return (
			not scene.get_node("Rooms").get_rooms().is_empty()
			and NavigationServer2D.map_get_iteration_id(map) > 0
			and NavigationServer2D.map_get_closest_point(map, thief.position) == thief.position
		)
	assert_true(await until(is_ready, 200))
	for guard in GUARDS:
		scene.get_node(guard).process_mode = PROCESS_MODE_INHERIT


func walk(points: Array):
	for point in points:
		var is_there := func():
			push(thief.position.direction_to(point))
			return thief.position.distance_to(point) < 3
		assert_true(await until(is_there, 25), "on the way to %s" % point)
	push(Vector2.ZERO)


func throw_at(point: Vector2):
	push(thief.position.direction_to(point))
	await frames(2)
	push(Vector2.ZERO)
	await tap(&"throw")


func test_a_bot_steals_the_jewel_by_the_dark_and_a_coin():
	var sentry: Node2D = scene.get_node("Sentry")
	var sightings := []
	for guard in GUARDS:
		scene.get_node(guard + "/Sight").target_seen.connect(func(_it): sightings.append(guard))
	await walk([Vector2(290, 624), Vector2(320, 576)])
	await tap(&"crouch")
	await walk([Vector2(400, 576), Vector2(410, 655), Vector2(1190, 655), Vector2(1200, 432)])
	assert_true(scene.get_node("Hud/Gem").value < 0.1)
	await throw_at(Vector2(944, 365))
	assert_true(await until(func(): return sentry.position.x < 940, 10), "the sentry is drawn off")
	await tap(&"crouch")
	await walk([Vector2(1120, 310), Vector2(1120, 240), Vector2(1108, 172)])
	assert_true(thief.has_jewel)
	await walk([Vector2(1120, 240), Vector2(1120, 310), Vector2(1200, 432)])
	await tap(&"crouch")
	await walk([Vector2(1190, 655), Vector2(410, 655), Vector2(400, 576), Vector2(320, 576)])
	await walk([Vector2(290, 624), Vector2(110, 624)])
	assert_eq([scene.get_node("Hud/Goal").text, sightings], ["Got away with it", []])


func test_one_who_hides_in_plain_sight_is_dragged_out_and_caught():
	var locker: HidingPlace2D = scene.get_node("OfficeLocker")
	var cone: SightCone2D = scene.get_node("Sentry/Cone")
	var found := []
	locker.found.connect(func(body, _by): found.append(body))
	thief.position = Vector2(1195, 368)
	await tap(&"flashlight")
	assert_true(await until(func(): return cone.get_color() == cone.alert_color, 15))
	var press := InputEventAction.new()
	press.action = &"use"
	press.pressed = true
	get_viewport().push_input(press)
	assert_eq(locker.get_occupant(), thief)
	assert_true(await until(func(): return thief.blows > 0, 40))
	assert_eq(found, [thief])
