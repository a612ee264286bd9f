extends "../hardening/full_level.gd"
## The level in which the stored states of the ready-made trees were saved.

const FOLDER := "res://tests/version_1/stored/hunts/"
const READY_MADE := ["stalker", "stalker_honest"]
## Trees of a user's, in [constant FOLDER], that have those as subtrees.
const OWN := ["wrapping", "choosing"]
## For each moment, the node that runs in it.
const MOMENTS := {
	"chase": "Close in",
	"door": "Crossing",
	"swing": "Strike",
	"search": "Search",
}


static func file_of(tree_name: String, moment: String) -> String:
	return FOLDER + "%s_%s.state" % [tree_name, moment]


func set_up(tree_name: String):
	await build(false)
	stalker.get_node("Director").free()
	var folder := FOLDER if tree_name in OWN else "res://addons/prowl/trees/"
	tree().behaviour = load(folder + tree_name + ".bt.ron")
	await get_tree().physics_frame


## Puts the player where he is in [param moment].
func place_player(moment: String):
	var is_next_door := moment in ["door", "search"]
	player.position = Vector3(11, 0, 3) if is_next_door else Vector3(0, 0, -3.5)


## The titles of the nodes that each member of the crowd runs.
func crowds_nodes() -> Array:
	return Array(crowd.get_members()).map(func(member): return crowd.get_running_nodes(member))
