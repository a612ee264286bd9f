extends "played_test.gd"
## Example 11, played through the input map.

const GUARDS = ["Sentry", "Walker", "Watchman", "Porter"]

var scene: Node
var thief: CharacterBody3D
var alarms := []


func before_each():
	seed(1)
	stick = [&"ui_left", &"ui_right", &"ui_up", &"ui_down"]
	scene = load("res://examples/11_heist/heist.tscn").instantiate()
	add_child(scene)
	thief = scene.get_node("Thief")
	scene.get_node("Alarm").used.connect(alarms.append)
	await seconds(1)


func walk(points: Array):
	for point in points:
		var is_there := func():
			var way: Vector2 = point - Vector2(thief.position.x, thief.position.z)
			push(way.normalized())
			return way.length() < 0.1
		assert_true(await until(is_there, 15), "on the way to %s" % point)
	push(Vector2.ZERO)


func levels() -> Array:
	return GUARDS.map(func(guard): return scene.get_node(guard + "/Memory").get_alert_level())


func test_a_bot_steals_the_gold_by_the_dark_and_a_stone():
	var sentry: Node3D = scene.get_node("Sentry")
	await walk([Vector2(1, 5), Vector2(2, 5), Vector2(3, 6)])
	await seconds(10)
	assert_true(scene.get_node("Gem").value < 0.15)
	assert_eq(levels(), ["calm", "calm", "calm", "calm"])
	await tap(&"throw")
	assert_true(await until(func(): return sentry.position.z > 12, 10), "the sentry is drawn off")
	await walk([Vector2(6, 5.9), Vector2(9.6, 5.7), Vector2(10, 2.4), Vector2(9.6, 5.7)])
	await walk([Vector2(6, 5.9), Vector2(1, 6), Vector2(1.2, 18.5)])
	assert_eq([thief.get_node("Caption").text, thief.blows, alarms], ["Got away with it", 0, []])


func test_one_who_is_seen_sets_off_the_alarm_is_searched_for_and_is_forgotten():
	await walk([Vector2(1, 9.3), Vector2(4.5, 9.3)])
	await tap(&"crouch")
	await walk([Vector2(6.8, 9.3)])
	assert_true(scene.get_node("Gem").value > 0.3)
	var is_raising := func():
		return "Alarm" in scene.get_node("Sentry/BehaviourTree").get_running_nodes()
	assert_true(await until(is_raising, 15))
	thief.position = Vector3(-5, 0, 0)
	thief.set_physics_process(false)
	assert_true(await until(func(): return alarms.size() == 1, 10))
	await seconds(8)
	assert_eq(levels(), ["searching", "searching", "searching", "searching"])
	var is_on_round := func(guard):
		return "Patrol" in scene.get_node(guard + "/BehaviourTree").get_running_nodes()
	assert_false(GUARDS.any(is_on_round))
	assert_true(await until(func(): return GUARDS.all(is_on_round), 90))


func test_one_who_stays_in_the_light_is_caught():
	await walk([Vector2(1, 9.3), Vector2(7.5, 9.3)])
	assert_true(await until(func(): return thief.blows > 0, 40))
