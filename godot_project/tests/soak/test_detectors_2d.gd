extends "res://tests/2d/three_rooms.gd"
## Plants a fault for each detector in a 2D level.

const Bot := preload("res://addons/prowl/playtest/bot.gd")
const Hull := preload("res://soak/tiles/hull.gd")
const Observer := preload("res://addons/prowl/playtest/observer.gd")
const RollCall := preload("res://addons/prowl/playtest/roll_call.gd")
const Survey := preload("res://soak/tiles/survey.gd")

var observer: Observer


## He does only what the test does to him.
func watch(cell: Vector2) -> Stalker2D:
	var bot := Bot.make(true)
	bot.place = Vector3.ONE * 500
	add_child(bot)
	var hunter := add_stalker(cell)
	hunter.get_node("BehaviourTree").active = false
	hunter.get_node("Mover").process_mode = PROCESS_MODE_DISABLED
	observer = Observer.new(Hull.new(hunter), graph)
	observer.everyone = [observer.motives]
	add_child(observer)
	return hunter


func carry(body: Node2D, cells: Array):
	for cell in cells:
		while body.position != tiles.at(cell):
			body.position = body.position.move_toward(tiles.at(cell), 3 * METRE / 60)
			await frames()
	await frames(6)


func found() -> Array:
	return observer.incidents.map(func(incident): return incident.kind + ": " + incident.what)


func test_a_walk_through_an_open_door_is_only_a_crossing():
	var hunter := watch(Vector2(10, 4))
	first_door().open(hunter)
	await seconds(1.5)
	await carry(hunter, [Vector2(16, 4)])
	assert_eq([found(), observer.crossings], [[], 1])


func test_a_shut_door_and_a_safe_room():
	var hunter := watch(Vector2(10, 4))
	var room := graph.get_room_at(tiles.at(Vector2(16, 4)))
	room.safe = true
	await carry(hunter, [Vector2(16, 4)])
	assert_eq(found()[0], "clip: into the leaf of %s" % first_door().name)
	assert_eq(found()[-1], "safe_room_entry: into %s" % room.name)


func test_a_shoulder_in_a_wall_and_a_leap_through_one():
	var hunter := watch(Vector2(10, 7))
	await carry(hunter, [Vector2(12.2, 7)])
	assert_eq(found(), [])
	await carry(hunter, [Vector2(12.35, 7), Vector2(10, 7)])
	await seconds(1)
	hunter.position = tiles.at(Vector2(16, 7))
	await frames(6)
	assert_eq(found(), ["clip: into Tiles", "clip: through Tiles"])


func test_an_overlap():
	watch(Vector2(10, 7))
	add_player(Vector2(10.4, 7))
	await seconds(1)
	assert_eq(found(), ["overlap: with Player"])


func test_standing_and_pacing():
	var hunter := watch(Vector2(10, 7))
	await seconds(11)
	assert_eq(found(), ["stuck: no progress for 10 s"])
	for _lap in 14:
		await carry(hunter, [Vector2(7, 7), Vector2(10, 7)])
	assert_eq(found()[-1], "pacing: no nearer for 20 s")


func test_rooms_that_he_cannot_get_to():
	watch(START).get_node("Mover").process_mode = PROCESS_MODE_INHERIT
	var survey := Survey.new(get_viewport(), graph)
	await frames(5)
	survey.find_places(observer.motives.hull.get_feet())
	assert_eq(survey.areas.size(), 3)
	add_player(Vector2(19, 6)).remove_from_group(&"player")
	await RollCall.new(survey, observer).call_the_rest([observer.motives.hull.get_feet()])
	var missed := found().filter(func(line): return line.begins_with("unreached"))
	assert_eq(missed.size(), 1)
	assert_true(graph.get_room_at(tiles.at(FAR)).name in missed[0])
