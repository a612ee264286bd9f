extends EngineTest
## A script may write anything into a key, and trees hand keys on to bodies.

const FullLevel = preload("full_level.gd")
const TREE := """Tree(blackboard: {"number": Float(1), "place": Vector3(3, 0, 3), "target": Node},
	root: Parallel(policy: Finish, children: [%s]))"""
const WALKS := [
	'MoveTo(target: Var("place"), within: Var("number"), pace: Var("number"))',
	'MoveTo(target: Vector3(3, 0, 3), pace: Var("number"))',
	'Flee(from: Var("place"), distance: Var("number"), pace: Var("number"))',
	'Wander(near: Var("place"), radius: Var("number"), pace: Var("number"), pause: Var("number"))',
	'Pursue(target: Var("target"), pace: Var("number"), spread: Var("number"), reach: Var("number"))',
	'Face(target: Var("place"))',
	'LookAround(seconds: Var("number"))',
	'Attack(target: Var("target"), damage: Var("number"), lunge: Var("number"), wind_up: 0.1)',
]

var level := FullLevel.new()


# A node may complain of such a value, as long as it does no harm.
func _judge_report(is_warning, text):
	if not ("<text>" in text):
		super(is_warning, text)


func test_no_number_in_a_key_breaks_a_body_or_its_target():
	add_child(level)
	await level.build(false)
	level.player.position = Vector3(1, 0, 1)
	level.crowd.count = 2
	level.crowd.blackboard = level.tree().blackboard
	var board := level.tree().blackboard
	for walk in WALKS:
		level.tree().behaviour = BehaviourTreeResource.from_text(TREE % walk)
		level.crowd.behaviour = level.tree().behaviour
		assert_eq(level.tree().behaviour.get_diagnostics().filter(is_error), [])
		for number in [NAN, INF, -INF, -1.0, 1e300]:
			level.stalker.teleport(Vector3.ZERO)
			board.set_value("target", level.player)
			board.set_value("number", number)
			board.set_value("place", Vector3(number, 0, number))
			await frames(15)
			assert_eq(level.broken_nodes(), [], "%s with %s" % [walk, number])
			assert_false(is_nan(level.player.damage_taken), "%s with %s" % [walk, number])
			level.player.damage_taken = 0.0


func is_error(found: Dictionary) -> bool:
	return found.severity == "error"
