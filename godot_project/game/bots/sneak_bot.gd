class_name SneakBot
extends RushBot
## Runs the errands at a walk with its torch off, and hides in a locker or in the dark while Mr. X
## is near.

## Metres of walking from him within which it hides, and beyond which it comes out.
const HIDES_WITHIN := 14.0
const COMES_OUT_BEYOND := 20.0
## Frames of hiding after which it comes out with less of a lead.
const PATIENCE := 15 * 60
## Frames for which it keeps running once he has lost sight of it.
const FLEES_FOR := 60

## Any of "lockers", "dark" and "bottles", to see how it fares without them.
var does_without: PackedStringArray = []

var _hideouts: Hideouts
## Where it is hiding or going to hide, or null.
var _hideout: Variant = null
## Metres of walking from him.
var _gap := INF
var _seen_on := -FLEES_FOR
var _hid_on := 0
## A random delay, so that no try goes as the last one did.
var _starts_on := randi_range(0, 180)

@onready var _his_sight: SightSensor3D = game.get_node("MrX/Sight")


func _play() -> void:
	if _frame < _starts_on or not _has_a_map():
		return
	if player.flashlight.visible:
		tap(&"flashlight")
	if not player.locker and _fight():
		return
	if game.entrance.phase != Entrance.Phase.LOOSE:
		_run_errand()
		return
	if _hideouts == null:
		_hideouts = Hideouts.new(game, "lockers" not in does_without, "dark" not in does_without)
	if _frame % 10 == 0:
		_gap = _hideouts.walk_between(game.mr_x.global_position, player.global_position)
	if _his_sight.can_see(player) and not player.locker:
		_seen_on = _frame
	_sneak()


func _sneak() -> void:
	if _is_seen():
		_flee()
	elif _hideout != null or _gap < HIDES_WITHIN:
		_hide()
	elif _come_out():
		_set_crouch(false)
		_run_errand()


func _is_seen() -> bool:
	return _frame - _seen_on < FLEES_FOR


## A shot would give it away, so it fires only once he has seen it.
func _dares_shoot_him() -> bool:
	return _his_sight.can_see(player)


func _flee() -> void:
	if _hideout == null or player.position.distance_to(_hideout) < 4.0 or _frame % 180 == 0:
		_hide_at(_hideouts.choose(14.0, 1.4, 15.0))
	hold(&"sprint")
	travel_to(_hideout)


func _hide_at(place: Vector3) -> void:
	_hideout = place
	_hid_on = _frame


func _hide() -> void:
	if _hideout == null:
		_hide_at(_hideouts.choose(8.0, 0.7, 0.0))
	var place: Vector3 = _hideout
	var locker: Locker = _hideouts.places.get(place)
	_set_crouch(_gap < 6.0 or locker == null and player.position.distance_to(place) < 0.8)
	if locker:
		_get_into(locker)
	else:
		travel_to(place)
	if _gap > (HIDES_WITHIN + 2.0 if _frame - _hid_on > PATIENCE else COMES_OUT_BEYOND):
		_come_out()


func _get_into(locker: Locker) -> void:
	if player.locker:
		return
	var step := locker.to_global(Vector3.BACK * Hideouts.LOCKER_STEP)
	if player.position.distance_to(step) > 0.8:
		travel_to(step)
		return
	aim_at(locker.global_position + Vector3.UP * 1.4)
	if player.hand.target == locker:
		tap(&"use")


## Returns whether it is out.
func _come_out() -> bool:
	if player.locker:
		tap(&"use")
		return false
	_hideout = null
	return true


func _has_a_map() -> bool:
	var map := player.get_world_3d().navigation_map
	return (
		_hideouts != null
		or (
			NavigationServer3D.map_get_iteration_id(map) > 0
			and NavigationServer3D.map_get_closest_point_owner(map, player.position).is_valid()
		)
	)


func _set_crouch(is_wanted: bool) -> void:
	if player.crouching != is_wanted and not player.locker:
		tap(&"crouch")
