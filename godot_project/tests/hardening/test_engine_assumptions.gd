extends EngineTest
## Settings and limits of the engine that Prowl must allow for.

const FullLevel = preload("full_level.gd")
const OVERRIDES := """extends %s
var steps := 0
func _enter_tree(): pass
func _ready(): pass
func _physics_process(_delta): steps += 1
"""

var level := FullLevel.new()


func before_each():
	add_child(level)


func on_a_thread(work: Callable):
	var thread := Thread.new()
	thread.start(work)
	return thread.wait_to_finish()


func test_nodes_work_in_thread_groups():
	await level.build()
	var crossed := []
	level.doors[0].crossed.connect(crossed.append)
	for node in [level.stalker, level.doors[0], level.crowd, level.pack, level.graph]:
		level.remove_child(node)
		node.process_thread_group = Node.PROCESS_THREAD_GROUP_SUB_THREAD
		level.add_child(node)
	var sees := func(): return level.tree().blackboard.get_value("sees_target", false)
	assert_true(await until(func(): return level.stalker in crossed and sees.call(), 60))
	assert_true(level.crowd.get_statistics().ticks > 20)


## A script's virtual methods replace those of the class that it extends.
func test_a_script_may_extend_any_part():
	await level.build(false)
	level.remove_child(level.stalker)
	var parts := level.stalker.find_children("*").filter(
		func(part): return part.get_class() in FullLevel.classes()
	)
	for part in parts:
		var script := GDScript.new()
		script.source_code = OVERRIDES % part.get_class()
		script.reload()
		part.set_script(script)
		part.request_ready()
	level.add_child(level.stalker)
	var board := level.tree().blackboard
	var events := []
	level.node_of("CharacterAnimator").footstep.connect(events.append.bind("step"))
	level.node_of("NpcVitals").stun(0.5)
	HearingSensor3D.make_noise(level.player, 40)
	assert_true(board.get_value("heard_noise"))
	assert_true(await until(func(): return level.player.damage_taken > 0, 40))
	assert_false(board.get_value("heard_noise"))
	assert_true("step" in events)
	assert_true(level.node_of("HuntDirector").get_menace() > 0)
	assert_true(level.node_of("HuntBeliefs").get_room_beliefs()[level.rooms[1]] > 0.9)
	for part in parts:
		assert_near(part.steps, parts[0].steps, 2, part.name)


func test_a_call_from_another_thread_is_refused():
	await level.build()
	var calls := [
		func(): HearingSensor3D.make_noise(level.player, 50),
		func(): NpcVitals.deal_damage(level.stalker, 5),
		level.doors[0].open,
		level.graph.get_rooms,
		level.stalker.suspend,
		level.crowd.spawn.bind(Vector3.ZERO),
	]
	expect_error("main thread. Use call_deferred", calls.size())
	calls.map(on_a_thread)
	assert_false(level.doors[0].is_open())
	assert_true(level.stalker.is_hunting())


func test_a_stalker_may_be_made_and_freed_on_another_thread():
	await level.build(false)
	level.stalker.free()
	level.stalker = on_a_thread(FullLevel.MR_X.instantiate)
	level.add_child(level.stalker)
	assert_true(await until(func(): return level.player.damage_taken > 0, 60))
	level.remove_child(level.stalker)
	on_a_thread(func(): level.stalker.free())
	await frames(2)


## Godot's own path queries give up after 4,096 polygons.
func test_a_far_place_on_a_large_navmesh_can_be_reached():
	var mesh := NavigationMesh.new()
	var vertices := PackedVector3Array()
	for step in 5001:
		vertices.append_array([Vector3(step * 0.5 - 1, 0, -1), Vector3(step * 0.5 - 1, 0, 1)])
	mesh.vertices = vertices
	for first in range(0, 10000, 2):
		mesh.add_polygon([first, first + 2, first + 3, first + 1])
	level.region.navigation_mesh = mesh
	level.ground()
	await level.synced()
	var root := 'Sequence(children: [CanReach(target: Var("goal")), Idle()])'
	var tree := level.agent(Vector3.ZERO, root, Vector3(2490, 0, 0))
	await frames(2)
	assert_eq(tree.get_running_nodes(), ["Sequence", "Idle"])


## CSG has no collider until the end of its first frame, and a bake floats above the floor.
func test_a_crowd_stands_on_a_floor_whose_collider_comes_late():
	var ground := level.ground()
	level.bake()
	await level.synced()
	ground.free()
	var slab := CSGBox3D.new()
	slab.size = Vector3(30, 0.2, 30)
	slab.position.y = -0.1
	slab.use_collision = true
	var crowd := NpcCrowd3D.new()
	crowd.target_group = &""
	for node in [slab, crowd]:
		level.add_child(node)
	var member := crowd.spawn(Vector3.ZERO)
	await frames(5)
	assert_near(crowd.get_member_position(member).y, 0.0, 0.05)
