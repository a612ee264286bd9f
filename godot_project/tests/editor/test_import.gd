extends "res://tests/trees/tree_test.gd"

const NPC := preload("../trees/fixtures/npc.gd")
const FOLDER := "user://imported/"

const LIMBO := """[gd_resource type="BehaviorTree" format=3]
[sub_resource type="BlackboardPlan" id="plan"]
var/bits/type = 2
var/bits/value = 3
var/area/type = 7
var/area/value = Rect2(0, 0, 2, 3)
var/me/type = 22
var/me/value = NodePath(".")
[sub_resource type="BBVariant" id="one"]
saved_value = 1
type = 2
[sub_resource type="BTSetVar" id="shift"]
variable = &"bits"
value = SubResource("one")
operation = 7
[sub_resource type="BBNode" id="me"]
value_source = 1
variable = &"me"
[sub_resource type="BBVariant" id="bits"]
value_source = 1
variable = &"bits"
[sub_resource type="BTCallMethod" id="call"]
node = SubResource("me")
method = &"note"
args = Array[BBVariant]([SubResource("bits")])
[sub_resource type="BTWaitTicks" id="wait"]
num_ticks = 2
[sub_resource type="BTDynamicSequence" id="root"]
children = [SubResource("shift"), SubResource("call"), SubResource("wait")]
[resource]
blackboard_plan = SubResource("plan")
root_task = SubResource("root")
"""

const BEEHAVE := """[gd_scene format=3]
[ext_resource type="Script" path="res://addons/beehave/nodes/beehave_tree.gd" id="1"]
[ext_resource type="Script" path="res://addons/beehave/nodes/leaves/blackboard_set.gd" id="2"]
[node name="Tree" type="Node"]
script = ExtResource("1")
[node name="Count" type="Node" parent="."]
script = ExtResource("2")
key = "'laps'"
value = "get_value('laps', 10) + 1"
"""


func before_each():
	super()
	DirAccess.make_dir_absolute(FOLDER)
	for file in DirAccess.get_files_at(FOLDER):
		DirAccess.remove_absolute(FOLDER + file)


func imported(file: String, text: String) -> BehaviourTree:
	write_file(FOLDER + file, text)
	var made := ProwlImporter.import(FOLDER + file, [])
	var tree_text := FileAccess.get_file_as_string(made.trees[0])
	return attach(BehaviourTreeResource.from_text(tree_text), NPC.new())


func test_a_limboai_tree_runs_as_it_did():
	var tree := imported("imp.tres", LIMBO)
	step(3)
	assert_eq(tree.agent.heard, [6, 12, 24])
	assert_eq(tree.blackboard.get_value(&"area"), Rect2(0, 0, 2, 3))


func test_a_beehave_tree_runs_as_it_did():
	var tree := imported("rat.tscn", BEEHAVE)
	step(2)
	assert_eq(tree.blackboard.get_value(&"laps"), 12)


func test_a_file_in_the_way_is_kept():
	write_file(FOLDER + "imp.tres", LIMBO)
	write_file(FOLDER + "imp.bt.ron", "mine")
	var made := ProwlImporter.import(FOLDER + "imp.tres", [])
	assert_true(made.trees.is_empty() and "different file" in made.notes[0].message)
	assert_eq(FileAccess.get_file_as_string(FOLDER + "imp.bt.ron"), "mine")
