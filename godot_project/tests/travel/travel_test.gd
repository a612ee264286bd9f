extends EngineTest
## What the tests of the travel tree share.

const FloorPlan := preload("floor_plan.gd")
const TRAVEL := FloorPlan.TRAVEL
const LOOP := [[0, 1], [0, 2], [2, 3], [1, 3]]

var plan: FloorPlan
var doors: Array[Door]
var crossed := []
var results := {}


func before_each():
	plan = FloorPlan.new()
	add_child(plan)


func build(columns: int, rows: int, joins: Array, fine := false, scene := "hinged_door"):
	doors = plan.grid(columns, rows, joins, scene)
	for index in doors.size():
		doors[index].crossed.connect(func(_by): crossed.append(index))
	plan.bake(fine)
	await plan.synced()


## An agent that runs its tree once.
func send(from: Vector3, goal, root := TRAVEL) -> BehaviourTree:
	var tree := plan.agent(from, root, goal)
	tree.finished.connect(
		func(succeeded):
			results[tree] = succeeded
			tree.active = false
	)
	return tree


func result_of(tree: BehaviourTree, limit: float):
	await until(func(): return results.has(tree), limit)
	return results.get(tree, "still at %s" % tree.get_parent().position)


func reaches(tree: BehaviourTree, x: float):
	assert_true(await until(func(): return tree.get_parent().position.x > x, 10))
