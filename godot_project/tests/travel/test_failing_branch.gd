extends "res://tests/crowd/yard_test.gd"
## A higher branch that cannot move must leave the body to the lower one.

const MOVES := [
	'MoveTo(target: Var("goal"))', 'Pursue(target: Var("goal"))', 'Flee(from: Var("goal"))'
]


func add_walker(at: Vector3, higher: String) -> BehaviourTree:
	var body := CharacterBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = CapsuleShape3D.new()
	collider.position.y = 1
	body.add_child(collider)
	body.position = at
	var lower := 'Sequence(children: [MoveTo(target: (%f, 0, 20)), Idle(name: "There")])' % at.x
	var brain := BehaviourTree.new()
	brain.behaviour = tree('"goal": Node', "ReactiveSelector(children: [%s, %s])" % [higher, lower])
	body.add_child(brain)
	add_child(body)
	return brain


func test_the_lower_branch_walks_at_full_speed_and_the_higher_takes_over():
	await bake()
	for higher in MOVES:
		var plain := add_walker(Vector3(-10, 0, 0), "Fail()")
		var brain := add_walker(Vector3(10, 0, 0), higher)
		await seconds(2)
		var body: Node3D = brain.agent
		assert_true(plain.agent.position.z > 3)
		assert_near(body.position.z, plain.agent.position.z, 0.05, higher)
		var start := body.position
		player.position = start + Vector3(3 if "Flee" in higher else -9, 0, 0)
		brain.blackboard.set_value(&"goal", player)
		await seconds(1.5)
		assert_true(body.position.x < start.x - 2, "%s: %s" % [higher, body.position])
		body.free()
		plain.agent.free()


func test_the_lower_branch_gets_on_under_one_that_fails_a_moment_after_it_starts():
	await bake()
	var brain := add_walker(Vector3(-28, 0, 0), "Sequence(children: [Wait(seconds: 0.05), Fail()])")
	assert_true(await until(func(): return "There" in brain.get_running_nodes(), 8))
