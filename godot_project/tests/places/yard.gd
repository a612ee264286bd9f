extends "../travel/bake_test.gd"
## Three rooms in a row, from x = 0 to 15, with what a test adds before [method start].

const STALKER = preload("res://addons/prowl/stalker/stalker.tscn")
const Dummy = preload("../senses/dummy.gd")
const TREES = "res://addons/prowl/trees/"

## The signals of whatever is [method watched], in order.
var events := []


func start():
	build()
	await bake()
	var map := level.get_world_3d().navigation_map
	var is_mapped := func():
		OS.delay_msec(1)
		return NavigationServer3D.map_get_closest_point(map, Vector3(13, 0, 2)).x > 10
	await until(is_mapped, 100)


func watched(node: Node, signals: Array) -> Node:
	for signal_name in signals:
		node.connect(signal_name, func(_one, _other = null): events.append(signal_name))
	return node


func add_player(at: Vector3) -> Dummy:
	var player := Dummy.new()
	player.name = "Player"
	player.position = at
	level.add_child(player)
	return player


## [param behaviour] is the name of a ready-made tree, or the text of one.
func add_npc(at: Vector3, facing: Vector3, behaviour: String) -> Stalker3D:
	var npc: Stalker3D = STALKER.instantiate()
	npc.transform = Transform3D(Basis.looking_at(facing), at)
	var is_text := behaviour.begins_with("Tree")
	tree_of(npc).behaviour = (
		BehaviourTreeResource.from_text(behaviour.replace('tree: "', 'tree: "' + TREES))
		if is_text
		else load(TREES + behaviour + ".bt.ron")
	)
	tree_of(npc).random_seed = 1 + level.get_child_count()
	level.add_child(npc, true)
	return npc


func tree_of(npc: Node) -> BehaviourTree:
	return npc.get_node("BehaviourTree")


func key_of(npc: Node, key: String):
	return tree_of(npc).blackboard.get_value(key)


func runs(npc: Node, node_name: String) -> bool:
	return node_name in tree_of(npc).get_running_nodes()
