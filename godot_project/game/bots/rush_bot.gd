class_name RushBot
extends PlayerBot
## Runs each errand in turn, heals, and shoots what gets too close. It never hides.

const ERRANDS: Array[String] = [
	"OfficeCartridges",
	"WaitingRoomDressing",
	"StudyKey",
	"LaundryCartridges",
	"DispensaryDressing",
	"ArchiveCartridges",
	"BoilerKey",
	"Fuse",
	"TheatreDressing",
	"Paraffin",
	"ChapelDressing",
	"BoilerCartridges",
	"Generator",
	"DayRoomBottle",
	"DayRoomWinch",
	"DiningRoomBottle",
	"DiningRoomWinch",
	"WardBottle",
	"WardWinch",
	"Bar",
]
## Metres.
const ARMS_LENGTH := 1.7
const CRANKS_FROM := 1.2
const SHOOTS_GHOULS_WITHIN := 6.0
const SHOOTS_MR_X_WITHIN := 6.0
const SHOTS_TO_STUN := 5

## If set, the bot first goes and signs the ledger, as soon as Mr. X is loose.
var wants_to_save := false

var _is_firing_at_mr_x := false

@onready var _his_vitals: NpcVitals = game.get_node("MrX/Vitals")


func _play() -> void:
	if not _fight():
		hold(&"sprint")
		_run_errand()


## Returns whether it has an enemy to see to.
func _fight() -> bool:
	if player.health <= Player.MAX_HEALTH - Player.DRESSING_HEALS:
		tap(&"heal")
	var enemy := _enemy_to_shoot()
	_is_firing_at_mr_x = enemy == game.mr_x
	if enemy:
		if aim_at(enemy.global_position + Vector3.UP):
			tap(&"fire")
	elif player.pistol.rounds < SHOTS_TO_STUN:
		tap(&"reload")
	return enemy != null


func _run_errand() -> void:
	var errand := _next_errand()
	if errand:
		_use(errand)
	else:
		travel_to(game.front_door.to_global(Vector3.BACK * 6.0))


func _next_errand() -> Usable:
	if wants_to_save and game.entrance.phase == Entrance.Phase.LOOSE:
		return game.get_node("Things/Ledger")
	if not game.front_door.locked:
		return null
	for errand in ERRANDS:
		var thing: Usable = game.get_node("Things/" + errand)
		var pickup := thing as Pickup
		if pickup == null:
			if not (thing as Crank).is_done():
				return thing
		elif pickup.amount > 0 and player.inventory.has_room_for(pickup.item):
			return thing
	return null


func _use(thing: Usable) -> void:
	var room := game.rooms.get_room_at(thing.global_position)
	var gap := (thing.global_position - player.global_position).slide(Vector3.UP).length()
	var reach := CRANKS_FROM if thing is Winch else ARMS_LENGTH
	if gap > reach or room != game.rooms.get_room_at(player.global_position):
		travel_to(_floor_before(thing, room), 0.1)
		return
	aim_at(thing.global_position)
	if player.hand.target != thing:
		return
	if thing is Crank and (thing as Crank).is_ready:
		hold(&"use")
	else:
		tap(&"use")


## Things lie on furniture against walls, so aim a little towards the middle of their room.
static func _floor_before(thing: Usable, room: Room3D) -> Vector3:
	var below := Vector3(thing.global_position.x, room.global_position.y, thing.global_position.z)
	if thing is Winch or thing is LightSwitch:
		return below + thing.global_basis.z * 0.8
	return below.move_toward(room.global_position, 0.8)


func _enemy_to_shoot() -> Node3D:
	if player.pistol.rounds == 0 or player.pistol.is_reloading():
		return null
	for ghoul: Ghoul in game.get_node("Ghouls").get_children():
		if not ghoul.is_dead() and _is_in_range(ghoul, SHOOTS_GHOULS_WITHIN):
			return ghoul
	if _his_vitals.is_stunned() or not _is_in_range(game.mr_x, SHOOTS_MR_X_WITHIN):
		return null
	if not _is_firing_at_mr_x and not _dares_shoot_him():
		return null
	var is_ahead := player.to_local(game.mr_x.global_position).z < 0.0
	var is_worth_it := player.pistol.rounds >= SHOTS_TO_STUN and (is_ahead or _is_cornered())
	return game.mr_x if is_worth_it or _is_firing_at_mr_x else null


func _dares_shoot_him() -> bool:
	return true


func _is_cornered() -> bool:
	var is_in_his_reach := (
		player.global_position.distance_to(game.mr_x.global_position) < ARMS_LENGTH
	)
	return is_in_his_reach or player.hand.target is Crank


func _is_in_range(enemy: Node3D, metres: float) -> bool:
	return (
		player.global_position.distance_to(enemy.global_position) < metres and has_clear_shot(enemy)
	)
