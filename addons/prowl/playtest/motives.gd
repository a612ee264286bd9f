extends RefCounted
## What a hunter can be seen to be about: whether he has a reason to wait, and when he has a new
## errand. He is never asked how he is getting on.

const ProwlBot := preload("bot.gd")
const ProwlHeadway := preload("headway.gd")
const ProwlHull := preload("hull.gd")
const ProwlSpace := preload("space.gd")
## Seconds for which each reason excuses him, until he next makes headway.
const BANGING := 10.0
const SWINGING := 5.0
const MENACING := 15.0
const QUEUEING_FOR_EACH := 8.0
## Seconds for which an event still explains a wait.
const AFTER_A_BANG := 6.5
const AFTER_A_SWING := 1.5
const AFTER_A_BLOW := 4.0
const AFTER_A_STEP := 5.0
## Metres between two who stand in one queue or crowd.
const QUEUE_GAP := 3.0

var hull: ProwlHull
var headway: ProwlHeadway
var player: ProwlBot
var tree: BehaviourTree
## These are in seconds.
var _now := 0.0
var _banged_at := -INF
var _swung_at := -INF
var _struck_at := -INF
var _listed_at := -INF

var _graph: Node
var _vitals: NpcVitals
var _sight: Node
var _beliefs: HuntBeliefs
var _has_failed := false
## Where the player was when he last sensed it somewhere new, and the spot that he last chose.
var _lead := Vector3.INF
var _spot := Vector3.INF


func _init(watched: ProwlHull, graph: Node) -> void:
	hull = watched
	headway = ProwlHeadway.new(hull.get_feet())
	_graph = graph
	tree = _part("BehaviourTree")
	_vitals = _part("NpcVitals")
	_sight = _part("SightSensor3D")
	_beliefs = _part("HuntBeliefs")
	if _vitals:
		_vitals.blow_started.connect(_on_swing)
		_vitals.blow_landed.connect(_on_blow)
	var mover := _part("NavigationMover3D")
	if mover:
		mover.arrived.connect(_on_move_ended.bind(false))
		mover.failed.connect(_on_move_ended.bind(true))
	if graph:
		for door in ProwlSpace.doors_of(graph):
			door.banged.connect(_on_bang.bind(door))


## [param everyone] has the motives of all the hunters, his own among them.
func advance(delta: float, everyone: Array) -> void:
	_now += delta
	var here := hull.get_feet()
	var doing := tree.get_running_nodes() if tree else PackedStringArray()
	var crowd := _crowd_round_him(everyone) if headway.idle_for > 1.0 else [self]
	if is_stunned() or _is_told_to_wait(doing) or _waits_for_his_blow(crowd):
		headway.rest(here)
		return
	if "LookAround" in doing and "Thwarted" not in doing and not _has_failed:
		headway.end_errand()
		if _is_locked_in():
			headway.rest(here)
	elif _has_a_new_goal(doing):
		headway.change_errand()
	headway.advance(here, delta, _excuses(crowd))


func is_stunned() -> bool:
	return _vitals != null and _vitals.is_stunned()


## Whether those behind him can expect to move up.
func is_getting_on() -> bool:
	return headway.idle_for < AFTER_A_STEP or is_stunned() or _now - _banged_at < AFTER_A_BANG


func is_striking() -> bool:
	return _now - _struck_at < AFTER_A_BLOW


func _excuses(crowd: Array) -> Dictionary[String, float]:
	var excuses: Dictionary[String, float] = {}
	if _now - _banged_at < AFTER_A_BANG:
		excuses["banging"] = BANGING
	if _now - _swung_at < AFTER_A_SWING:
		excuses["swinging"] = SWINGING
	if _sees_the_player() and _is_the_player_out_of_reach():
		excuses["menacing"] = MENACING
	for other: RefCounted in crowd.slice(1):
		if other.call(&"is_getting_on"):
			excuses["queueing"] = QUEUEING_FOR_EACH * crowd.size()
	return excuses


## He, those who stand by him, those who stand by them, and so on.
func _crowd_round_him(everyone: Array) -> Array:
	var crowd := [self]
	var index := 0
	while index < crowd.size():
		var feet: Vector3 = crowd[index].hull.get_feet()
		for other: RefCounted in everyone:
			var offset: Vector3 = other.get(&"hull").get_feet() - feet
			if offset.length() < QUEUE_GAP and absf(offset.y) < 2.0 and other not in crowd:
				crowd.append(other)
		index += 1
	return crowd


func _waits_for_his_blow(crowd: Array) -> bool:
	return crowd.any(func(other: RefCounted) -> bool: return other.call(&"is_striking"))


## By the game, the director or his squad. He may still be stuck on his way to where he should wait.
func _is_told_to_wait(doing: PackedStringArray) -> bool:
	if not tree or "Travel" in doing:
		return false
	if "Watch the exit" in doing:
		return true
	var board := tree.blackboard
	return board.get_value(&"retreat", false) or not board.get_value(&"hunting", true)


## In a small room he can then do no more than look round it.
func _is_locked_in() -> bool:
	var room := ProwlSpace.room_at(_graph, hull.get_feet())
	if not room or room.get_neighbours().size() > ProwlSpace.doors_of(room).size():
		return false
	var is_barred := func(door: Node) -> bool:
		var is_behind: bool = door.get_back_room() == room
		var beyond: Node = door.get_front_room() if is_behind else door.get_back_room()
		return door.locked or door.one_way and is_behind or beyond != null and beyond.safe
	return not ProwlSpace.doors_of(room).is_empty() and ProwlSpace.doors_of(room).all(is_barred)


func _has_a_new_goal(doing: PackedStringArray) -> bool:
	if is_instance_valid(player) and player.place.distance_to(_lead) > 2.0:
		if "Attack" in doing or "Investigate" in doing:
			_lead = player.place
			return true
	# The spots are costly to list, and matter only once he has been on old ground for a while.
	if "Try the likeliest spot" in doing and headway.idle_for > 8.0 and _now > _listed_at + 2.0:
		_listed_at = _now
		for spot in _beliefs.get_spots():
			if (
				spot["chosen"]
				and ProwlSpace.to_metres(spot["position"]) != _spot
				and not _has_failed
			):
				_spot = ProwlSpace.to_metres(spot["position"])
				return true
	return false


func _sees_the_player() -> bool:
	return _sight != null and is_instance_valid(player) and _sight.can_see(player)


func _is_the_player_out_of_reach() -> bool:
	if player.is_aloft or not _graph:
		return player.is_aloft
	var his := ProwlSpace.room_at(_graph, hull.get_feet())
	var theirs := ProwlSpace.room_at(_graph, player.place)
	if theirs and theirs.safe:
		return true
	var is_barred := func(door: Node) -> bool: return door.locked or door.one_way
	return (
		his != theirs
		and ProwlSpace.doors_of(_graph).any(is_barred)
		and _graph.find_route(his, theirs, hull.body).is_empty()
	)


func _on_swing(_target: Node) -> void:
	_swung_at = _now


func _on_blow(_target: Node, _damage: float) -> void:
	_struck_at = _now


func _on_move_ended(has_failed: bool) -> void:
	_has_failed = has_failed


func _on_bang(door: Node) -> void:
	if ProwlSpace.place_of(door).distance_to(hull.get_feet()) < QUEUE_GAP:
		_banged_at = _now


func _part(type: String) -> Node:
	return ProwlSpace.part_of(hull.body, type)
