extends EngineTest

const FloorPlan := preload("floor_plan.gd")
const Dummy := preload("../senses/dummy.gd")
const AGENTS := 12

var plan: FloorPlan
var ends := []
var paths_by_frame := {}


func before_each():
	plan = FloorPlan.new()
	add_child(plan)
	plan.ground()


func after_each():
	BehaviourServer.path_budget = 0
	BehaviourServer.ray_budget = 0


func count_path():
	var frame := Engine.get_physics_frames()
	paths_by_frame[frame] = paths_by_frame.get(frame, 0) + 1


func add_walkers() -> Array:
	plan.bake()
	await plan.synced()
	var movers := []
	for index in AGENTS:
		var mover := plan.mover(Vector3(index * 2 - 11, 0, 0))
		var navigator := NavigationAgent3D.new()
		navigator.path_changed.connect(count_path)
		mover.get_parent().add_child(navigator)
		mover.arrived.connect(ends.append.bind("arrived"))
		mover.failed.connect(ends.append.bind("failed"))
		movers.append(mover)
	return movers


func send_all(movers: Array, z: float):
	for mover in movers:
		mover.move_to(Vector3(mover.get_parent().position.x, 0, z))


func assert_all_arrive():
	await until(func(): return ends.size() == AGENTS, 8)
	assert_eq(ends.count("arrived"), AGENTS, str(ends))


func add_watchers(points: Array) -> Array:
	var sensors := []
	for index in AGENTS:
		var npc := CharacterBody3D.new()
		var sensor := SightSensor3D.new()
		sensor.position.y = 1.7
		sensor.interval = 0
		sensor.notice_time = 1
		sensor.target_points = PackedVector3Array(points)
		npc.add_child(sensor)
		add_child(npc)
		sensors.append(sensor)
	return sensors


func add_player() -> Node3D:
	var player := Dummy.new()
	player.position.z = -6
	add_child(player)
	return player


## Waits until all see the player, and returns the most looks that there were on one frame.
func watch(sensors: Array, player: Node3D, most_frames: int) -> int:
	var most := 0
	for frame in most_frames:
		var before := sensors.map(func(sensor): return sensor.get_awareness(player))
		await frames(1)
		var looks := range(AGENTS).filter(
			func(index): return sensors[index].get_awareness(player) != before[index]
		)
		most = maxi(most, looks.size())
	assert_true(sensors.all(func(sensor): return sensor.can_see(player)), "all see")
	return most


func test_with_no_budget_all_plan_at_once():
	send_all(await add_walkers(), 3)
	await assert_all_arrive()
	assert_eq(paths_by_frame.values().max(), AGENTS)


func test_but_hunters_take_turns():
	var movers := await add_walkers()
	for mover in movers:
		mover.get_parent().add_child(HuntBeliefs.new())
	send_all(movers, 3)
	await assert_all_arrive()
	assert_eq(paths_by_frame.values().max(), ceili(AGENTS / 5.0))


func test_paths_keep_to_the_budget_and_all_arrive():
	BehaviourServer.path_budget = 2
	send_all(await add_walkers(), 3)
	await assert_all_arrive()
	assert_eq(paths_by_frame.values().max(), 2)


func test_a_walker_that_waits_follows_its_old_path():
	var movers := await add_walkers()
	send_all(movers, 8)
	await seconds(0.5)
	BehaviourServer.path_budget = 1
	paths_by_frame.clear()
	send_all(movers, -2)
	await frames(6)
	assert_true(movers[-1].get_desired_velocity().z > 3, "still on its way")
	await assert_all_arrive()
	assert_eq(paths_by_frame.values().max(), 1)


func test_waiting_at_the_end_of_an_old_path_is_not_being_stuck():
	var movers := await add_walkers()
	for mover in movers:
		mover.stuck_time = 0.1
		mover.acceleration = 100
		mover.turn_speed = 0
	send_all(movers, 1.2)
	await frames(8)
	BehaviourServer.path_budget = 1
	send_all(movers, 5)
	await assert_all_arrive()


func test_a_long_wait_is_not_a_missing_navmesh():
	var movers := await add_walkers()
	BehaviourServer.path_budget = 1
	# A frame is then a second, so the last waits for longer than a bake may take.
	Engine.time_scale = Engine.physics_ticks_per_second
	await frames(2)
	send_all(movers, 3)
	await frames(AGENTS + 4)
	Engine.time_scale = 1
	await assert_all_arrive()


func test_looks_keep_to_the_budget_and_lose_no_time():
	BehaviourServer.ray_budget = 2
	var sensors := add_watchers([Vector3.UP * 1.55])
	# At this distance noticing takes 1.3 s, and would take six times that if waiting were lost.
	assert_eq(await watch(sensors, add_player(), 95), 2)


func test_a_look_larger_than_the_budget_gets_a_frame_to_itself():
	BehaviourServer.ray_budget = 2
	var sensors := add_watchers([Vector3.UP * 1.55, Vector3.UP * 1.3, Vector3.UP])
	assert_eq(await watch(sensors, add_player(), 105), 1)


func test_looks_at_nothing_delay_nobody():
	BehaviourServer.ray_budget = 1
	var sensors := add_watchers([Vector3.UP * 1.55])
	var player := add_player()
	for sensor in sensors.slice(0, -1):
		sensor.range = 2
	await frames(3)
	for frame in 10:
		var before: float = sensors[-1].get_awareness(player)
		await frames(1)
		assert_true(sensors[-1].get_awareness(player) > before)


func test_a_negative_budget_is_refused():
	for property in ["path_budget", "ray_budget"]:
		BehaviourServer.set(property, 3)
		expect_error("BehaviourServer.%s must be 0 or more" % property)
		BehaviourServer.set(property, -1)
		assert_eq(BehaviourServer.get(property), 3)
