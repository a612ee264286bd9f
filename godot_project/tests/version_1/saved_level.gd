extends "../hardening/full_level.gd"
## The level whose saved states are kept in [constant FOLDER]. Its trees are kept there too.

const FOLDER := "res://tests/version_1/stored/"
const CLASSES := [
	"RoomGraph",
	"Blackboard",
	"BehaviourTree",
	"SightSensor3D",
	"HearingSensor3D",
	"NpcVitals",
	"HuntBeliefs",
	"HuntDirector",
	"Stalker3D",
	"NpcCrowd3D",
]


static func observe_trace(reader: ProwlTraceReader) -> Array:
	var end := reader.get_end()
	var switches := reader.get_switches(end, 100, 0).map(func(one): return [one.what, one.why])
	return [end, reader.get_end_time(), switches]


func set_up():
	await build(false)
	tree().behaviour = load(FOLDER + "every_node.bt.ron")
	crowd.behaviour = load(FOLDER + "member.bt.ron")
	node_of("NpcVitals").max_health = 100
	node_of("HearingSensor3D").memory = 30
	await get_tree().physics_frame


## What a game can see of a node's state.
func observe(type: String) -> Array:
	var node := node_of(type)
	var board := tree().blackboard
	var keys := func(): return Array(board.get_keys()).map(_entry.bind(board))
	var observers := {
		"RoomGraph": func(): return [doors[0].get_openness(), doors[0].is_open(), doors[0].locked],
		"Blackboard": keys,
		"BehaviourTree": func(): return [node.get_running_nodes(), keys.call()],
		"SightSensor3D": func(): return [node.can_see(player), node.get_target_point()],
		"HearingSensor3D": func(): return [board.get_value("noise_position")],
		"NpcVitals": func(): return [node.get_health(), node.is_stunned()],
		"HuntBeliefs": func(): return node.get_room_beliefs().values().map(snappedf.bind(0.001)),
		"HuntDirector": func(): return [node.get_menace()],
		"Stalker3D":
		func(): return [node.transform, observe("BehaviourTree"), observe("NpcVitals")],
		"NpcCrowd3D": func(): return Array(node.get_members()).map(_member),
	}
	return observers[type].call()


func _entry(key: String, board: Blackboard) -> Array:
	var value = board.get_value(key)
	return [key, get_path_to(value) if value is Node else value]


func _member(member: int) -> Array:
	var place := crowd.get_member_position(member)
	return [member, place, crowd.get_member_health(member), crowd.get_running_nodes(member)]
