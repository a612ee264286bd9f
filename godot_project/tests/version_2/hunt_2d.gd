extends "../2d/three_rooms.gd"
## The 2D level that was saved in mid-action: a stalker, a door, a crowd, a locker and an alarm.

const MOMENTS := {"stalker": "Crossing"}

var stalker: Stalker2D
var crowd := NpcCrowd2D.new()
var locker: HidingPlace2D = load("res://addons/prowl/places/locker_2d.tscn").instantiate()
var alarm: UsablePlace2D = load("res://addons/prowl/places/alarm_2d.tscn").instantiate()


func set_up(tree_name: String):
	await before_each()
	add_player(FAR)
	stalker = add_stalker(START, tree_name)
	locker.position = tiles.at(Vector2(2, 8))
	locker.action = ""
	alarm.position = tiles.at(Vector2(4, 8))
	crowd.name = "Crowd"
	crowd.position = tiles.at(Vector2(2, 2))
	crowd.spawn_radius = 1
	crowd.random_seed = 1
	var hider := make_solid(CharacterBody2D.new(), Vector2(3, 7))
	hider.name = "Hider"
	for node in [locker, alarm, crowd, hider]:
		add_child(node)
	await frames(2)


## Changes what the hunt would not.
func play():
	crowd.count = 3
	alarm.enabled = false
	locker.enter(get_node("Hider"))


func observe() -> Array:
	return [
		tree().get_running_nodes(),
		[stalker.position, stalker.get_node("Mover").facing],
		first_door().get_openness(),
		crowd.get_positions(),
		[alarm.enabled, locker.get_occupant() != null],
	]


func is_done() -> bool:
	return player.damage > 0


func tree() -> BehaviourTree:
	return stalker.get_node("BehaviourTree")
