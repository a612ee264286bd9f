extends "yard.gd"
## Who counts as stuck or pacing, and who has a reason to wait.

const STUCK := "stuck: no progress for 10 s"
const PACING := "pacing: no nearer for 20 s"


func every_second(times: int, deed: Callable):
	for _second in times:
		deed.call()
		await seconds(1)


func test_to_and_fro_is_pacing_and_counts_once():
	var body := hunter(Vector3.ZERO)
	await walk(body, [Vector3(1.4, 0, 0), Vector3.ZERO], 19)
	assert_eq(found(), [])
	await walk(body, [Vector3(1.4, 0, 0), Vector3.ZERO], 30)
	assert_eq(found(), [PACING])


func test_laps_of_a_table_are_pacing():
	var corners := [Vector3(5, 0, 0), Vector3(5, 0, 4), Vector3(0, 0, 4), Vector3.ZERO]
	await walk(hunter(Vector3.ZERO), corners, 6)
	assert_eq(found(), [PACING])


func test_a_long_way_there_and_back_is_not_pacing():
	await walk(hunter(Vector3.ZERO), [Vector3(90, 0, 0), Vector3.ZERO])
	assert_eq(found(), [])


func test_banging_on_a_door_excuses_him_only_for_a_while():
	var door: Door = load("res://addons/prowl/doors/hinged_door.tscn").instantiate()
	level.add_child(door)
	await frames(2)
	hunter(Vector3(0, 0, 1.2))
	await every_second(18, door.banged.emit)
	assert_eq(found(), [])
	await every_second(4, door.banged.emit)
	assert_eq(found(), [STUCK])


func test_swinging_at_the_air_excuses_him_only_for_a_while():
	var vitals: NpcVitals = hunter(Vector3.ZERO).get_node("Vitals")
	await every_second(13, vitals.blow_started.emit.bind(self))
	assert_eq(found(), [])
	await every_second(4, vitals.blow_started.emit.bind(self))
	assert_eq(found(), [STUCK])


func test_those_behind_one_who_strikes_may_wait_but_not_one_far_off():
	var vitals: NpcVitals = hunter(Vector3.ZERO).get_node("Vitals")
	for metres in [2, 4, 10]:
		hunter(Vector3(metres, 0, 0))
	await every_second(40, vitals.blow_landed.emit.bind(self, 25.0))
	assert_eq(observers.map(func(observer): return observer.incidents.size()), [0, 0, 0, 1])


func test_two_who_wait_for_each_other_are_both_stuck():
	hunter(Vector3.ZERO)
	hunter(Vector3.RIGHT)
	await seconds(16)
	assert_eq(found(), [STUCK, STUCK])


func test_he_may_menace_for_a_while_but_only_a_player_out_of_reach():
	for is_aloft in [false, true]:
		var at := Vector3(10 if is_aloft else -10, 0, 0)
		var player := Bot.make()
		player.is_aloft = is_aloft
		player.position = at + Vector3.FORWARD * 2
		arena.add_child(player)
		hunter(at)
		observers[-1].motives.player = player
	await seconds(20)
	assert_eq(observers.map(func(observer): return observer.incidents.size()), [1, 0])
	await seconds(8)
	assert_eq(found(), [STUCK, STUCK])
