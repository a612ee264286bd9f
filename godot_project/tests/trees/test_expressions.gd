extends "res://tests/trees/tree_test.gd"


class Stats:
	extends Resource
	var armour := 3


class Foe:
	extends Node3D
	var health := 0.8
	var stats := Stats.new()
	var loot := {&"gold": 12}


var foe: Foe


func before_each():
	super()
	foe = Foe.new()
	foe.position = Vector3(1, 2, 3)
	add_child(foe)


func evaluate(expression: String):
	var tree := spawn('"foe": Node, "out": Any', 'Set(key: "out", to: "%s")' % expression)
	tree.blackboard.set_value(&"foe", foe)
	step()
	tree.active = false
	return tree.blackboard.get_value(&"out")


func test_members_of_nodes_resources_dictionaries_and_values():
	assert_eq(evaluate("foe.health"), 0.8)
	assert_eq(evaluate("foe.stats.armour ** 2 + div(foe.loot.gold, 5)"), 11)
	assert_eq(evaluate("foe.transform.origin.z - agent().position.x"), 3.0)
	assert_eq(evaluate("is_set(foe.mana)"), false)


func test_a_misspelt_member_is_named():
	expect_error("did you mean `health`?")
	assert_eq(evaluate("foe.helth"), null)
	expect_error("has no member `orign`")
	assert_eq(evaluate("foe.transform.orign"), null)


func test_a_guard_follows_a_property():
	var tree := spawn('"foe": Node', 'Guard(when: "foe.health > 0", child: Idle(name: "Fight"))')
	tree.blackboard.set_value(&"foe", foe)
	step(3)
	assert_true("Fight" in tree.get_running_nodes())
	foe.health = 0
	step()
	assert_false("Fight" in tree.get_running_nodes())


func test_cells_and_colours_are_keys_that_are_typed_and_saved():
	var keys := '"cell": Vector2i(1, 2), "block": Vector3i, "tint": Color(1, 0.5, 0)'
	var tree := spawn(keys, 'Set(key: "block", to: "Vector3i(cell.x, cell.y, 7) * 2")')
	step()
	var board := tree.blackboard
	board.set_value(&"tint", Color.AQUA)
	expect_error("holds Vector2i values")
	board.set_value(&"cell", Vector2(0.5, 0))
	var loaded := spawn(keys, "Idle()")
	assert_eq(loaded.blackboard.get_value(&"tint"), Color(1, 0.5, 0))
	assert_eq(loaded.blackboard.load_state(board.save_state()), OK)
	var values := [&"cell", &"block", &"tint"].map(loaded.blackboard.get_value)
	assert_eq(values, [Vector2i(1, 2), Vector3i(2, 4, 14), Color.AQUA])
