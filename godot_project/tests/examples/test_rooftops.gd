extends EngineTest
## Example 13, played through the input map.

const TILE := 32.0

var scene: Node
var thief: CharacterBody2D
var sentry: CharacterBody2D
var watchman: CharacterBody2D


func before_each():
	seed(1)
	scene = load("res://examples/13_rooftops/rooftops.tscn").instantiate()
	add_child(scene)
	thief = scene.get_node("Thief")
	sentry = scene.get_node("Sentry")
	watchman = scene.get_node("Watchman")
	await seconds(0.5)


func after_each():
	push(0)


func push(way: float):
	Input.action_release(&"ui_left")
	Input.action_release(&"ui_right")
	if way:
		Input.action_press(&"ui_right" if way > 0 else &"ui_left", absf(way))


func run_to(column: float):
	var is_there := func():
		var ahead := column * TILE - thief.position.x
		push(signf(ahead) if absf(ahead) > 3 else 0.0)
		return absf(ahead) <= 3 and thief.is_on_floor()
	assert_true(await until(is_there, 10), "to %s, at %s" % [column, thief.position / TILE])


func jump_to(column: float):
	Input.action_press(&"ui_accept")
	await frames(3)
	Input.action_release(&"ui_accept")
	await run_to(column)


func is_at(guard: Node2D, marker: String) -> bool:
	var place: Vector2 = scene.get_node("%sRoute/%s" % [guard.name, marker]).position
	return guard.position.distance_to(place) < TILE


func test_each_guard_walks_and_jumps_his_whole_round():
	for marker in ["Roof", "Arcade"]:
		assert_true(await until(is_at.bind(sentry, marker), 20), marker)
	for marker in ["Tower", "Roof"]:
		assert_true(await until(is_at.bind(watchman, marker), 30), marker)
	assert_eq(thief.blows, 0)


func test_a_bot_who_bides_his_time_takes_the_jewel():
	assert_true(await until(func(): return sentry.position.y < 15.1 * TILE, 20))
	await jump_to(5.5)
	await run_to(25)
	await jump_to(25)
	await jump_to(25.3)
	var is_leaving := func(): return watchman.position.x < 22 * TILE and watchman.velocity.x < 0
	assert_true(await until(func(): return watchman.position.x > 27 * TILE, 30))
	assert_true(await until(is_leaving, 30))
	for column in [27, 29, 31.5, 34]:
		await jump_to(column)
	await run_to(38)
	assert_eq([scene.get_node("Caption").text, thief.blows], ["It is yours", 0])


func test_one_who_is_seen_is_followed_up_the_planks_and_caught():
	thief.position = Vector2(23, 21) * TILE
	var eyes: SightSensor2D = sentry.get_node("Sight")
	watchman.free()
	assert_true(await until(eyes.can_see.bind(thief), 40))
	await run_to(25)
	await jump_to(25)
	assert_true(await until(func(): return thief.blows > 0, 20))
