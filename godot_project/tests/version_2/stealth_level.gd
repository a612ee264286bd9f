extends "../travel/floor_plan.gd"
## The level whose saved memory, factions, squad, clues and places are kept in the folder "stored".

const Dummy = preload("../senses/dummy.gd")
const STALKER = preload("res://addons/prowl/stalker/stalker.tscn")
const USE_SWITCH := """Tree(root: Sequence(children: [
	Subtree(tree: "res://addons/prowl/trees/use_place.bt.ron", with: {"place": "../Switch"}),
	Idle(),
]))"""
## What [method observe] gives for each class, once [method play] has run.
const CLASSES := {
	"NpcMemory": ["alert", [["Clue", "clue", false, false], ["Player", "radar", true, false]]],
	"NpcFaction": ["rebels", NpcFaction.NEUTRAL],
	"NpcFactionTable": [NpcFaction.FRIEND],
	"NpcSquad": ["alert", true],
	"ClueSensor": [true, "thing", Vector3(0, 0, -3)],
	"NpcClue3D": [true],
	"UsablePlace3D": [true, false],
	"HidingPlace3D": ["Player", 0],
}

var guards: Array[Stalker3D] = []
var player := Dummy.new()


## Three rooms in a row, with a guard in each of the outer two. Call it in the scene tree.
func set_up():
	grid(3, 1, [[0, 1], [1, 2]])
	region.name = "Region"
	graph.name = "RoomGraph"
	bake(true)
	await synced()
	_put(player, "Player", Vector3(8, 0, -2))
	for x in [0, 16]:
		var guard: Stalker3D = STALKER.instantiate()
		guard.hunt_behaviour = BehaviourTreeResource.from_text("Tree(root: Idle())")
		guard.add_to_group("squad")
		guards.append(_put(guard, "Guard%d" % x, Vector3(x, 0, 0)))
		_put(NpcFaction.new(), "Faction", null, guard)
	_put(NpcFactionTable.new(), "Table")
	_put(NpcSquad.new(), "Squad")
	_put(NpcClue3D.new(), "Clue", null, _put(Node3D.new(), "Purse", Vector3(0, 0, -3)))
	node_of("NpcClue3D").enabled = false
	_put(UsablePlace3D.new(), "Switch", Vector3(16, 0, 2)).rest_time = 60
	_put(HidingPlace3D.new(), "Locker", Vector3(8, 0, -3)).noise_radius = 0
	await _wait(3)


func play():
	node_of("NpcClue3D").enabled = true
	var tree: BehaviourTree = guards[1].get_node("BehaviourTree")
	tree.behaviour = BehaviourTreeResource.from_text(USE_SWITCH)
	await _wait(360)
	tree.behaviour = BehaviourTreeResource.from_text("Tree(root: Idle())")
	node_of("UsablePlace3D").enabled = false
	node_of("HidingPlace3D").enter(player)
	node_of("NpcFactionTable").set_attitude("rebels", "dogs", NpcFaction.FRIEND)
	node_of("NpcMemory").notice(player, player.position, 1, "radar")
	await _wait(60)
	node_of("NpcFaction").faction = "rebels"
	node_of("NpcFaction").set_attitude_to(guards[1], NpcFaction.NEUTRAL)


func node_of(type: String) -> Node:
	return find_children("*", type, true, false)[0]


## What a game can see of a node's state.
func observe(type: String) -> Array:
	var node := node_of(type)
	var clue := ["has_clue", "clue_kind", "clue_position"].map(_key.bind(guards[0]))
	var has_post := guards.any(func(guard): return _key("has_post", guard))
	var brief := func(one): return [_name_of(one.source), one.sense, one.foe, one.told]
	var observers := {
		"NpcMemory": func(): return [node.get_alert_level(), node.get_records().map(brief)],
		"NpcFaction": func(): return [str(node.faction), node.get_attitude_to(guards[1])],
		"NpcFactionTable": func(): return [node.get_attitude("dogs", "rebels")],
		"NpcSquad": func(): return [node.get_alert_level(), has_post],
		"ClueSensor": func(): return clue,
		"NpcClue3D": func(): return [node.is_active()],
		"UsablePlace3D": func(): return [node.is_resting(), node.enabled],
		"HidingPlace3D": func(): return [_name_of(node.get_occupant()), player.collision_layer],
	}
	return observers[type].call()


func _key(title: String, guard: Node):
	return guard.get_node("BehaviourTree").blackboard.get_value(title)


func _name_of(node: Node) -> String:
	return str(node.name) if node else ""


func _put(node: Node, title: String, at = null, parent: Node = self) -> Node:
	node.name = title
	if at != null:
		node.position = at
	parent.add_child(node)
	return node


func _wait(frames: int):
	for _frame in frames:
		await get_tree().physics_frame
