extends EngineTest
## An NPC at the origin who faces +X, and a player before him. A metre is 32 pixels.

var npc := add_npc(Vector2.ZERO)
var sight: SightSensor2D = npc.get_node("Sight")
var player := add_body(Vector2(200, 0))


func before_each():
	player.add_to_group("player")


func add_body(at: Vector2, parent: Node = self) -> CharacterBody2D:
	var body := CharacterBody2D.new()
	var collider := CollisionShape2D.new()
	collider.shape = CircleShape2D.new()
	body.add_child(collider)
	body.position = at
	parent.add_child(body)
	return body


func add_npc(at: Vector2, faction := "", parent: Node = self) -> CharacterBody2D:
	var body := add_body(at, parent)
	var parts := {
		Tree = BehaviourTree.new(),
		Sight = SightSensor2D.new(),
		Hearing = HearingSensor2D.new(),
		Memory = NpcMemory.new(),
		Faction = NpcFaction.new(),
	}
	parts.Tree.behaviour = BehaviourTreeResource.from_text("Tree(root: Idle())")
	parts.Faction.faction = faction
	for title in parts:
		parts[title].name = title
		body.add_child(parts[title])
	return body


func add_wall(at: Vector2, size: Vector2) -> StaticBody2D:
	var wall := StaticBody2D.new()
	var collider := CollisionShape2D.new()
	collider.shape = RectangleShape2D.new()
	collider.shape.size = size
	wall.add_child(collider)
	wall.position = at
	add_child(wall)
	return wall


func key(name: String, of := npc):
	return of.get_node("Tree").blackboard.get_value(name)


func sees() -> bool:
	await seconds(2)
	return sight.can_see(player)
