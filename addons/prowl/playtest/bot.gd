extends Node
## A player who hides, roams, or slams and locks doors. It takes no turns at doors. When it is
## cornered and beaten, it starts again somewhere else. Get one from [method make].

enum Style { HIDES, ROAMS, SLAMS }

const ProwlBot := preload("bot.gd")
const ProwlHull := preload("hull.gd")
const ProwlLegs := preload("legs.gd")
const ProwlSpace := preload("space.gd")
const ProwlSurvey := preload("survey.gd")
const LAYER := 1 << 2
## The group of markers on things that a player might climb.
const PERCHES := &"soak_perch"
## In metres a second.
const WALK := 2.5
const SPRINT := 5.0
## Seconds for which it pushes against a hunter before it goes elsewhere.
const PATIENCE := 1.5
## It bears so many for each hunter, and so many more.
const BLOWS_BORNE := 2
## In metres.
const CROUCHING_HEIGHT := 1.1

var style := Style.HIDES
var random := RandomNumberGenerator.new()
## Whether it is off the floor that a hunter can walk on.
var is_aloft := false
var blows_taken := 0
## The game's own player, whose variables the game's scripts may look for on the bot.
var stands_in_for: Node
## Where it is, in metres.
var place: Vector3:
	get:
		return ProwlSpace.place_of(self)
	set(value):
		ProwlSpace.put(self, value)

var _survey: ProwlSurvey
var _hunters: Array[ProwlHull]
var _legs: ProwlLegs
## Where it last stood on walkable floor, while it is bound for a perch or on one.
var _foothold := Vector3.INF
var _speed := WALK
var _has_rested := true
## The side of the next door that it comes from, or 0 until it is near.
var _side := 0.0
## The door that it has just passed.
var _behind: Node
var _blows_in_this_life := 0
## These are in seconds.
var _now := 0.0
var _rests_until := 0.0
var _troubles_at := 0.0
var _blocked_for := 0.0
## When it unlocks each door that it has locked.
var _locks: Dictionary[Node, float] = {}


## One whose node is a character body of that kind.
static func make(is_2d := false) -> ProwlBot:
	var body: Node
	var collider: Node
	if is_2d:
		body = CharacterBody2D.new()
		collider = CollisionShape2D.new()
		collider.shape = CircleShape2D.new()
		collider.shape.radius = ProwlLegs.RADIUS * ProwlSpace.pixels_per_metre()
	else:
		body = CharacterBody3D.new()
		collider = CollisionShape3D.new()
		collider.shape = CapsuleShape3D.new()
		collider.shape.radius = ProwlLegs.RADIUS
		collider.shape.height = ProwlLegs.HEIGHT
		collider.position.y = ProwlLegs.HEIGHT / 2.0
	body.set_script(ProwlBot)
	body.add_child(collider)
	body.name = "Bot"
	body.collision_layer = LAYER
	body.add_to_group(&"player")
	return body


func _ready() -> void:
	set_physics_process(_legs != null)


func _get(property: StringName) -> Variant:
	var is_for_sensors := property in [&"visibility", &"sight_points"]
	if is_for_sensors or not is_instance_valid(stands_in_for):
		return null
	return null if _is_native(property) else stands_in_for.get(property)


## Without this it stands still, and silent.
func play_against(hunters: Array[ProwlHull], survey: ProwlSurvey) -> void:
	_hunters = hunters
	_survey = survey
	_legs = ProwlLegs.new(self, survey, hunters)


func _physics_process(delta: float) -> void:
	_now += delta
	if _now >= _troubles_at:
		_troubles_at += 0.5
		_make_trouble()
	if _blows_in_this_life >= BLOWS_BORNE * (_hunters.size() + 1):
		_start_again()
	elif _now < _rests_until:
		return
	elif _legs.has_arrived():
		_plan()
	elif _may_pass_door():
		_walk(delta)


## A blow sends it running, as a rule.
func take_damage(_amount: float) -> void:
	blows_taken += 1
	_blows_in_this_life += 1
	if random.randf() < 0.7:
		_rests_until = 0.0
		_speed = SPRINT


## It stops playing, and crouches there in silence.
func hide_at(spot: Vector3) -> void:
	set_physics_process(false)
	for door in _locks:
		door.locked = false
	_locks.clear()
	var collider: CollisionShape3D = get_child(0)
	(collider.shape as CapsuleShape3D).height = CROUCHING_HEIGHT
	collider.position.y = CROUCHING_HEIGHT / 2.0
	place = spot
	is_aloft = false


func _is_native(property: StringName) -> bool:
	var is_a_setting := not ClassDB.class_get_property_getter(get_class(), property).is_empty()
	var is_a_signal := ClassDB.class_has_signal(get_class(), property)
	return is_a_setting or is_a_signal or ClassDB.class_has_method(get_class(), property)


func _walk(delta: float) -> void:
	is_aloft = _legs.is_airborne()
	if not is_aloft and _foothold.is_finite():
		_foothold = place
	_blocked_for = 0.0 if _legs.step(_speed * delta) else _blocked_for + delta
	if _blocked_for > PATIENCE and is_aloft:
		_start_again()
	elif _blocked_for > PATIENCE:
		_choose_goal()


func _plan() -> void:
	if not _has_rested and not _is_in_a_loose_body():
		_has_rested = true
		var stays := style == Style.HIDES or is_aloft
		_rest(random.randf_range(20, 60) if stays else random.randf_range(0, 3))
	elif is_aloft and _foothold.is_finite():
		_legs.climb_to(_foothold)
		_foothold = Vector3.INF
	else:
		_choose_goal()


## It walks through them, as a player would kick them aside, but no player could hide in one.
func _is_in_a_loose_body() -> bool:
	if not is_class("Node3D"):
		return false
	var intruders := ProwlHull.new(self).find_intruders(0xFFFF_FFFF)
	return intruders.any(func(intruder: Node) -> bool: return intruder is RigidBody3D)


func _choose_goal() -> void:
	var perches := get_tree().get_nodes_in_group(PERCHES)
	var climbs := not perches.is_empty() and random.randf() < 0.08
	_legs.set_out(ProwlSpace.place_of(_any(perches)) if climbs else _any_place(), climbs)
	_foothold = place if climbs else Vector3.INF
	_speed = SPRINT if style != Style.HIDES and random.randf() < 0.5 else WALK
	_side = 0.0
	_blocked_for = 0.0
	is_aloft = false
	_has_rested = _legs.doors.any(func(door: Node) -> bool: return door.locked)
	if _has_rested:
		_legs.stop()
		_rest(0.25)


## Rooms come before open ground, and a safe room before others.
func _any_place() -> Vector3:
	var seeks_safety := random.randf() < 0.15
	var spot: Vector3
	for _attempt in 20 if seeks_safety else 2:
		spot = _any(_any(_survey.areas.values()))
		var room := _survey.room_at(spot)
		if room and (room.safe or not seeks_safety):
			break
	return spot


## Opens the door ahead, and deals with the one behind. Returns whether the way is clear.
func _may_pass_door() -> bool:
	if _behind and place.distance_to(ProwlSpace.place_of(_behind)) > 1.0:
		if style == Style.SLAMS:
			_slam(_behind)
		_behind = null
	if _legs.doors.is_empty():
		return true
	var door := _legs.doors[0]
	var local := ProwlSpace.by_door(door, place)
	if absf(local.x) > door.width / 2.0 + 0.5 or absf(local.z) > 1.1 or absf(local.y) > 1.0:
		return true
	if _side * local.z < 0.0:
		_side = 0.0
		_behind = _legs.doors.pop_front()
		if style == Style.SLAMS and random.randf() < 0.15:
			# It stops in the doorway, and holds the door with its body.
			_rest(random.randf_range(2, 20))
		return true
	_side = signf(local.z)
	if door.get_openness() < 0.7 and not door.open(self):
		_choose_goal()
		return false
	return door.get_openness() >= 0.7 or absf(local.z) < 0.3


func _slam(door: Node) -> void:
	door.close()
	if not door.locked and door.kind != Door.KIND_ARCHWAY and random.randf() < 0.5:
		door.locked = true
		_locks[door] = _now + random.randf_range(3, 20)


func _make_trouble() -> void:
	for door: Node in _locks.keys():
		if _now >= _locks[door]:
			door.locked = false
			_locks.erase(door)
	if _now >= _rests_until:
		ProwlSpace.make_noise(self, 10.0 if _speed == SPRINT else 3.0)
	var hunter: ProwlHull = _any(_hunters)
	var feet := hunter.get_feet()
	if style == Style.ROAMS and place.distance_to(feet) < 8.0 and random.randf() < 0.1:
		ProwlSpace.make_noise(self, 25.0)
		NpcVitals.deal_damage(hunter.body, 50.0)
	var room := _survey.room_at(feet)
	if style == Style.SLAMS and room and random.randf() < 0.15:
		# As if an accomplice shut it in his face.
		for door in ProwlSpace.doors_of(room):
			if ProwlSpace.place_of(door).distance_to(feet) < 2.0:
				_slam(door)


func _start_again() -> void:
	var spot := _any_place()
	if _hunters.all(
		func(hunter: ProwlHull) -> bool: return hunter.get_feet().distance_to(spot) > 3.0
	):
		place = spot
		_blows_in_this_life = 0
		_behind = null
		_choose_goal()


func _rest(seconds: float) -> void:
	_rests_until = _now + seconds


func _any(options: Variant) -> Variant:
	return options[random.randi() % len(options)]
