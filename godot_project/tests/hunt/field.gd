extends EngineTest
## Open ground or a few rooms, with ready-made stalkers on it.

const FloorPlan = preload("../travel/floor_plan.gd")
const Dummy = preload("../senses/dummy.gd")
const STALKER = preload("res://addons/prowl/stalker/stalker.tscn")
const HONEST = preload("res://addons/prowl/trees/stalker_honest.bt.ron")

var level: FloorPlan


func before_each():
	clear_level()


func clear_level():
	if level:
		level.free()
	level = FloorPlan.new()
	level.name = "Level"
	add_child(level)


func open_ground():
	level.ground(Vector3.ZERO, Vector2(60, 60))
	level.bake()
	await level.synced()


func add_player(at: Vector3) -> Dummy:
	var player := Dummy.new()
	player.name = "Player"
	player.position = at
	level.add_child(player, true)
	return player


## He faces -Z. With no [param behaviour] he only senses.
func add_npc(at: Vector3, faction := "", behaviour: Resource = null) -> Stalker3D:
	var npc: Stalker3D = STALKER.instantiate()
	npc.position = at
	npc.hunt_behaviour = behaviour
	if not behaviour:
		npc.hunt_behaviour = BehaviourTreeResource.from_text("Tree(root: Idle())")
	if faction:
		var side := NpcFaction.new()
		side.name = "Faction"
		side.faction = faction
		npc.add_child(side)
	level.add_child(npc, true)
	return npc


func key(npc: Node, key_name: String):
	return npc.get_node("BehaviourTree").blackboard.get_value(key_name)


func memory(npc: Node) -> NpcMemory:
	return npc.get_node("NpcMemory")


func health(npc: Node) -> float:
	return npc.get_node("Vitals").get_health()


func is_running(npc: Node, node_name: String) -> bool:
	return node_name in npc.get_node("BehaviourTree").get_running_nodes()


func until_key(npc: Node, key_name: String, wanted, timeout := 2.0) -> bool:
	await until(func(): return is_same(key(npc, key_name), wanted), timeout)
	return assert_eq(key(npc, key_name), wanted, key_name)
