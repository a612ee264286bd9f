class_name EscapeBot
extends SneakBot
## Plays to win: it sneaks, and meets each of his set pieces with its ruse. Denied that, it fights.

## For each winch that needs a bottle: where to throw from, what to aim at, and where to wait.
const LURES: Dictionary[StringName, Array] = {
	&"DiningRoomWinch": [Vector3(16, 0, 6.6), Vector3(16, 0.6, 0.2), Vector3(24, 0, 10)],
	&"Bar": [Vector3(16, 0, 9.4), Vector3(26, 2.6, 9.5), Vector3(17.6, 0, 7)],
}
## Frames after which a bottle that he has not gone to has failed.
const LURE_TIME := 20 * 60
## Metres from a winch within which he is at his post.
const POST := 5.0
## Behind the boiler, for want of a locker.
const COVER := Vector3(9.7, 0.0, 2.2)

var _thrown_on := -LURE_TIME

@onready var _his_tree: BehaviourTree = game.get_node("MrX/BehaviourTree")


func _sneak() -> void:
	var winch := game.way_out.guarded_winch()
	if game.lock_in.is_active:
		_sit_it_out()
	elif not game.front_door.locked and _come_out():
		hold(&"sprint")
		_run_errand()
	elif winch == null:
		super()
	elif ("dark" if winch.light_switch else "bottles") in does_without:
		_use(winch)
	elif winch.light_switch:
		_wind_in_the_dark(winch)
	else:
		_lure_him_from(winch)


## It puts a winch's lights out before it rings the bell.
func _next_errand() -> Usable:
	var errand := super()
	var switch := (errand as Winch).light_switch if errand is Winch else null
	return switch if switch and switch.is_on and "dark" not in does_without else errand


func _sit_it_out() -> void:
	if "lockers" in does_without:
		_set_crouch(travel_to(COVER))
	else:
		_get_into(game.get_node("Things/BoilerLocker"))


func _wind_in_the_dark(winch: Winch) -> void:
	if _is_seen() and not winch.light_switch.is_on:
		_flee()
	elif not _come_out():
		return
	elif winch.light_switch.is_on:
		hold(&"sprint")
		_use(winch.light_switch)
	else:
		_set_crouch(true)
		_use(winch)
		# When the bolt crashes back, it lies low where it is.
		_hide_at(player.position)


func _lure_him_from(winch: Winch) -> void:
	var lure := LURES[winch.name]
	var is_he_at_his_post := game.mr_x.position.distance_to(winch.position) < POST
	if winch.progress > 0.0 or "Pore over it" in _his_tree.get_running_nodes():
		if _come_out():
			hold(&"sprint")
			_use(winch)
	elif _frame - _thrown_on < LURE_TIME:
		travel_to(lure[2])
	elif _is_seen() or not winch.is_ready or not is_he_at_his_post:
		_wait_in_the_kitchen()
	elif not _come_out():
		return
	elif not player.inventory.has(Inventory.Item.BOTTLE):
		_use(game.get_node("Things/KitchenBottles"))
	elif travel_to(lure[0]) and aim_at(lure[1]):
		hold(&"throw")
		_thrown_on = _frame


func _wait_in_the_kitchen() -> void:
	var locker: Locker = game.get_node("Things/KitchenLocker")
	hold(&"sprint")
	if _is_seen() or "lockers" in does_without:
		travel_to(locker.to_global(Vector3.BACK * Hideouts.LOCKER_STEP))
	else:
		_get_into(locker)
