extends "../hardening/full_level.gd"
## The 3D level in which the ready-made trees were saved in mid-action.

## For each tree, the node that runs as it is saved.
const MOMENTS := {
	"stalker": "Crossing",
	"stalker_honest": "Travel",
	"guard": "Attack",
	"soldier": "Take cover",
	"companion": "Follow",
	"horde": "Pursue",
}


func set_up(tree_name: String):
	await build(false)
	stalker.get_node("Director").free()
	stalker.hunt_behaviour = load("res://addons/prowl/trees/%s.bt.ron" % tree_name)
	if tree_name in ["guard", "soldier", "horde"]:
		player.position = Vector3(0, 0, -3.5)
	if tree_name == "guard":
		tree().set_value("damage", 5)
		tree().set_value("route", rooms[0])
		rooms[0].add_child(Marker3D.new())
	if tree_name == "soldier":
		stalker.position.z = 3
		node_of("CharacterAnimator").clips = {shoot = "attack", reload = "search"}
	await get_tree().physics_frame


func observe() -> Array:
	return [tree().get_running_nodes(), stalker.position, doors[0].get_openness()]


## Whether he has come to the player, or shot him.
func is_done() -> bool:
	return player.damage_taken > 0 or stalker.position.distance_to(player.position) < 3
