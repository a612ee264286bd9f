extends EngineTest
## Agents criss-cross a building while its doors are slammed and locked at random.

const FloorPlan := preload("floor_plan.gd")
const TRAVEL := FloorPlan.TRAVEL
const SEEDS := 2
const SECONDS := 40

var random := RandomNumberGenerator.new()
var trips := 0


func test_nobody_is_stuck_or_passes_a_shut_door():
	time_limit = SEEDS * (SECONDS + 30)
	for index in SEEDS:
		random.seed = index
		await play("seed %d" % index)


func play(note: String):
	var plan := FloorPlan.new()
	add_child(plan)
	var joins := [[0, 1], [1, 2], [0, 3], [1, 4], [2, 5], [3, 4], [4, 5]]
	var doors := plan.grid(3, 2, joins)
	plan.rooms[5].safe = true
	plan.bake(random.seed % 2 == 0)
	await plan.synced()
	var bodies := []
	for index in 6:
		var tree := plan.agent(Vector3(index - 3, 0, -2), TRAVEL, somewhere(plan))
		tree.get_parent().add_child(NavigationMover3D.new(), true)
		tree.finished.connect(send_on.bind(tree, plan))
		bodies.append(tree.get_parent())
	var anchors := bodies.map(func(body): return [body.position, 0])
	var faults := {}
	trips = 0
	for frame in SECONDS * 60:
		var door := doors[random.randi() % doors.size()]
		door.close()
		if frame % 60 == 0:
			door.locked = random.randf() < 0.3
		for index in bodies.size():
			var at: Vector3 = bodies[index].position
			if at.distance_to(anchors[index][0]) > 1:
				anchors[index] = [at, 0]
			anchors[index][1] += int(bodies[index].get_node("NavigationMover3D").is_moving())
			if anchors[index][1] > 300:
				faults["stuck"] = at
			if plan.graph.get_room_at(at) in [null, plan.rooms[5]]:
				faults["out of bounds"] = at
			for each in doors:
				if each.get_openness() < 0.5 and each.position.distance_to(at) < 0.35:
					faults["through a door"] = at
		await frames(1)
	assert_eq(faults, {}, note)
	assert_true(trips >= SECONDS / 4.0, "%s: %d trips" % [note, trips])
	plan.free()


func somewhere(plan: FloorPlan) -> Vector3:
	var offset := Vector3(random.randf_range(-3, 3), 0, random.randf_range(-3, 3))
	return plan.rooms[random.randi() % plan.rooms.size()].position + offset


func send_on(has_arrived: bool, tree: BehaviourTree, plan: FloorPlan):
	trips += int(has_arrived)
	tree.blackboard.set_value("goal", somewhere(plan))
