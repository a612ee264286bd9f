extends "../trees/tree_test.gd"

const Dummy = preload("../senses/dummy.gd")
const PATH := "user://patched.gd"
const SCRIPT := """extends BehaviourAction
@export var pace := 0
@export var aim := 0
var limit := %d
var count := %d
var luck := randi()
var route: Array[Node] = []
var notes := {}
var friend: Node = agent
func _enter():
	count = 7
	route.append(agent.get_parent())
	notes[&"seen"] = [1, {"at": Vector3.UP}]
	friend = null
func _tick(_delta):
	blackboard.set_value(&"now", [pace, limit, aim, count, luck, route, notes, friend])
	return RUNNING
"""


func scripted(version: int) -> BehaviourTree:
	write_file(PATH, SCRIPT % [version, version])
	var script: GDScript = load(PATH)
	script.source_code = FileAccess.get_file_as_string(PATH)
	script.reload()
	var action := 'Action(name: "Work", script: "%s", properties: {"pace": 3, "aim": Var("aim")})'
	return spawn('"aim": Int(5)', action % PATH)


func test_a_script_keeps_what_it_changed_and_takes_new_defaults():
	var old := scripted(1)
	step()
	old.blackboard.set_value(&"aim", 6)
	var before: Array = old.blackboard.get_value(&"now")
	old.blackboard.erase_value(&"now")
	var saved := old.save_state()
	old.free()
	var patched := scripted(2)
	patched.load_state(saved)
	step()
	assert_eq(patched.blackboard.get_value(&"now"), [3, 2] + before.slice(2))


func test_typed_collections_come_back_typed():
	var dummy := Dummy.new()
	add_child(dummy)
	var nodes: Array[Node3D] = [dummy, null]
	var dummies: Array[Dummy] = [dummy]
	var none: Array[Dummy] = []
	var doors: Array[Door] = []
	var scores: Dictionary[Node, int] = {dummy: 3}
	var names: Dictionary[StringName, Dummy] = {&"first": dummy}
	var values := [nodes, dummies, none, doors, scores, names]
	var board := spawn("", "Idle").blackboard
	board.set_value(&"all", values)
	board.set_value(&"one", nodes)
	var loaded := spawn("", "Idle").blackboard
	loaded.load_state(board.save_state())
	assert_eq(loaded.get_value(&"all"), values)
	for index in values.size():
		assert_true(loaded.get_value(&"all")[index].is_same_typed(values[index]), str(index))
	assert_true(loaded.get_value(&"one").is_same_typed(nodes))
