extends EngineTest
## A floor in the dark, an NPC at the origin who faces -Z, and a player behind him.

const Dummy = preload("../senses/dummy.gd")

var night := WorldEnvironment.new()
var npc := CharacterBody3D.new()
var sight := SightSensor3D.new()
var hearing := HearingSensor3D.new()
var tree := BehaviourTree.new()
var player := Dummy.new()


func before_each():
	night.environment = Environment.new()
	night.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	night.environment.ambient_light_color = Color.WHITE
	night.environment.ambient_light_energy = 0.025
	add_child(night)
	add_box(Vector3(0, -0.5, 0), Vector3(100, 1, 100))
	tree.behaviour = BehaviourTreeResource.from_text("Tree(root: Idle())")
	sight.position.y = 1.7
	hearing.position.y = 1.7
	for part in [tree, sight, hearing]:
		npc.add_child(part)
	add_child(npc)
	player.position.z = 10
	add_child(player)


func add_box(at: Vector3, size: Vector3, body: PhysicsBody3D = StaticBody3D.new()) -> PhysicsBody3D:
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	body.add_child(shape)
	body.position = at
	add_child(body)
	return body


func add_lamp(at: Vector3, lamp: Light3D = OmniLight3D.new(), parent: Node = self) -> Light3D:
	lamp.position = at
	lamp.shadow_enabled = true
	lamp.light_energy = 2
	parent.add_child(lamp)
	return lamp


func add_to(parent: Node, child: Node) -> Node:
	parent.add_child(child)
	return child


func key(key_name: String):
	return tree.blackboard.get_value(key_name)
