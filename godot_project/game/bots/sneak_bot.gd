class_name SneakBot
extends RushBot
## Plays to win. It runs the errands with its torch off, hides in a locker or in the dark while
## Mr. X is near, and draws him from the front door with a bottle.

## Metres of walking from him within which it hides, and beyond which it comes out.
const HIDES_WITHIN := 16.0
const HIDES_FROM_A_NOISE_WITHIN := 21.0
const COMES_OUT_BEYOND := 26.0
## Frames of hiding after which it comes out with less of a lead.
const PATIENCE := 30 * 60
## Frames for which it keeps running once he has lost sight of it.
const FLEES_FOR := 60
## It throws east along the corridor from the kitchen door, and waits behind that.
const THROWS_FROM := Vector3(16.0, 0.0, 9.4)
const THROWS_AT := Vector3(26.0, 2.6, 9.5)
const WAITS_AT := Vector3(17.6, 0.0, 7.0)

## Any of "lockers", "dark" and "bottles", to see how it fares without them.
var does_without: PackedStringArray = []
## How often each of those three has fooled him.
var ruses: Dictionary[String, int] = {"lockers": 0, "dark": 0, "bottles": 0}

var _hideouts: Hideouts
## Where it is hiding or going to hide, or null.
var _hideout: Variant = null
var _was_passed := false
var _gap := INF
var _seen_on := -FLEES_FOR
var _thrown_on := 0
var _hid_on := 0
var _is_dashing := false

@onready var _his_sight: SightSensor3D = game.get_node("MrX/Sight")
@onready var _his_tree: BehaviourTree = game.get_node("MrX/BehaviourTree")
@onready var _hall: Room3D = game.get_node("HarrowHouse/%Hall")


func _play() -> void:
	if game.entrance.phase != Entrance.Phase.LOOSE or not _has_a_map():
		super()
		return
	if _hideouts == null:
		_hideouts = Hideouts.new(game, "lockers" not in does_without, "dark" not in does_without)
	if _frame % 10 == 0:
		_gap = _hideouts.walk_between(game.mr_x.global_position, player.global_position)
	if player.flashlight.visible:
		tap(&"flashlight")
	if not player.locker and _fight():
		return
	if _his_sight.can_see(player) and not player.locker:
		_seen_on = _frame
	if _is_dashing and (_frame - _seen_on >= FLEES_FOR or game.way_out.bar.progress > 0.7):
		_run_errand()
	elif _frame - _seen_on < FLEES_FOR:
		_flee()
	elif game.way_out.is_guarded() and (_thrown_on > 0 or _is_he_at_his_post()):
		_lure()
	elif _hideout != null or _gap < _wary_distance() or game.way_out.is_guarded():
		_hide()
	else:
		_set_crouch(false)
		_run_errand()


## A shot would give it away, so it fires only once he has seen it.
func _dares_shoot_him() -> bool:
	return _his_sight.can_see(player)


func _wary_distance() -> float:
	return HIDES_FROM_A_NOISE_WITHIN if player.hand.target is Crank else HIDES_WITHIN


func _is_he_at_his_post() -> bool:
	return (
		game.rooms.get_room_at(game.mr_x.global_position) == _hall
		and "Patrol" in _his_tree.get_running_nodes()
		and game.mr_x.global_position.distance_to(game.front_door.global_position) < 5.0
	)


func _flee() -> void:
	_is_dashing = false
	_thrown_on = 0
	_was_passed = false
	if _hideout == null or player.position.distance_to(_hideout) < 4.0 or _frame % 180 == 0:
		_hideout = _hideouts.choose(14.0, 1.4, 15.0)
	hold(&"sprint")
	travel_to(_hideout)


func _hide() -> void:
	if _hideout == null:
		_hideout = _hideouts.choose(8.0, 0.7, 0.0)
		_hid_on = _frame
	var place: Vector3 = _hideout
	var locker: Locker = _hideouts.places.get(place)
	var is_hidden := player.locker != null
	if not is_hidden:
		_set_crouch(_gap < 6.0 or locker == null and player.position.distance_to(place) < 0.8)
		is_hidden = travel_to(place) and locker == null
		if locker and player.position.distance_to(place) < 0.8:
			aim_at(locker.global_position + Vector3.UP * 1.4)
			if player.hand.target == locker:
				tap(&"use")
	if is_hidden and game.rooms.get_room_at(game.mr_x.position) == game.rooms.get_room_at(place):
		_was_passed = true
	var is_impatient := _frame - _hid_on > PATIENCE
	if (
		_gap > (HIDES_FROM_A_NOISE_WITHIN if is_impatient else COMES_OUT_BEYOND)
		and not game.way_out.is_guarded()
	):
		_come_out()


## Returns whether it is out.
func _come_out() -> bool:
	if _was_passed:
		ruses["lockers" if player.locker else "dark"] += 1
		_was_passed = false
	if player.locker:
		tap(&"use")
		return false
	_hideout = null
	return true


func _lure() -> void:
	if not _come_out():
		return
	_set_crouch(false)
	if "bottles" in does_without or _thrown_on == 0 and not _has_bottle():
		_is_dashing = true
	elif _thrown_on == 0:
		if travel_to(THROWS_FROM) and aim_at(THROWS_AT):
			hold(&"throw")
			_thrown_on = _frame
	elif game.mr_x.position.x > THROWS_AT.x - 3.0:
		ruses["bottles"] += 1
		_is_dashing = true
	elif _frame - _thrown_on > 60 * 20:
		_thrown_on = 0
	else:
		travel_to(WAITS_AT)


func _has_bottle() -> bool:
	return player.inventory.has(Inventory.Item.BOTTLE)


func _has_a_map() -> bool:
	var map := player.get_world_3d().navigation_map
	return (
		NavigationServer3D.map_get_iteration_id(map) > 0
		and NavigationServer3D.map_get_closest_point_owner(map, player.position).is_valid()
	)


func _set_crouch(is_wanted: bool) -> void:
	if player.crouching != is_wanted:
		tap(&"crouch")
