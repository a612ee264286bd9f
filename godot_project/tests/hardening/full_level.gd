extends "../travel/floor_plan.gd"
## A small level that uses every Prowl node: two rooms, a door, a player, Mr. X, a pack and a crowd.

const MR_X = preload("res://game/mr_x/mr_x.tscn")
const Dummy = preload("../senses/dummy.gd")

var player: Dummy
var stalker: Stalker3D
var crowd: NpcCrowd3D
var pack: NpcPack3D
var doors: Array[Door]


## The classes of the addon, whichever they are by now.
static func classes() -> Array:
	var is_ours := func(type): return ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION
	return Array(ClassDB.get_class_list()).filter(is_ours)


## Call it in the scene tree. Mr. X is in the first room, the player in the second.
func build(has_hordes := true):
	doors = grid(2, 1, [[0, 1]])
	region.name = "Region"
	graph.name = "RoomGraph"
	bake(true)
	await synced()
	player = Dummy.new()
	player.name = "Player"
	player.collision_layer = 4
	player.position = Vector3(10, 0, 2)
	add_child(player)
	stalker = MR_X.instantiate()
	stalker.name = "Stalker"
	add_child(stalker)
	crowd = NpcCrowd3D.new()
	crowd.name = "Crowd"
	pack = NpcPack3D.new()
	pack.name = "Pack"
	for horde in [crowd, pack]:
		horde.position = Vector3(-2, 0, -2)
		horde.spawn_radius = 1
		add_child(horde)
	if has_hordes:
		crowd.count = 3
		body(Vector3(-2, 0, 2)).reparent(pack)
	for _frame in 3:
		await get_tree().physics_frame


## The first node of a class. One that the level lacks is added.
func node_of(type: String) -> Node:
	var found := find_children("*", type, true, false)
	if not found.is_empty():
		return found[0]
	var node: Node = ClassDB.instantiate(type)
	var parent: Node = self
	if type.ends_with("2D"):
		parent = CharacterBody2D.new()
		add_child(parent)
		if type == "NpcClue2D":
			parent.add_child(ClueSensor.new())
	parent.add_child(node)
	return node


func tree() -> BehaviourTree:
	return stalker.get_node("BehaviourTree")


## The paths of the nodes whose place, speed or pose is no longer a number.
func broken_nodes() -> Array:
	var is_broken := func(node: Node) -> bool:
		if node is Skeleton3D:
			return range(node.get_bone_count()).any(
				func(bone): return not node.get_bone_pose(bone).is_finite()
			)
		if node is NpcCrowd3D:
			return Array(node.get_positions()).any(func(at): return not at.is_finite())
		if (node is CharacterBody3D or node is CharacterBody2D) and not node.velocity.is_finite():
			return true
		return (node is Node3D or node is Node2D) and not node.transform.is_finite()
	return find_children("*", "", true, false).filter(is_broken).map(get_path_to)
