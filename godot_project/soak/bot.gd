extends CharacterBody3D
## A player who hides, roams, or slams and locks doors. It takes no turns at doors, and never dies.

enum Style { HIDES, ROAMS, SLAMS }

const LAYER := 1 << 2
## In metres a second.
const WALK := 2.5
const SPRINT := 5.0
## Frames for which it pushes against something before it goes elsewhere.
const PATIENCE := 120

var style := Style.HIDES
var graph: RoomGraph
var hunter: CharacterBody3D
var places: Dictionary[Room3D, PackedVector3Array]
var random := RandomNumberGenerator.new()

var _route: Array[Door] = []
var _goal: Vector3
var _waypoints: Array[Vector3] = []
## The door that it is passing through.
var _door: Door
var _speed := WALK
var _frame := 0
var _rests_until := 0
var _blocked_frames := 0
## The frame on which it unlocks each door that it has locked.
var _locks: Dictionary[Door, int] = {}


func _init() -> void:
	var capsule := CapsuleShape3D.new()
	capsule.radius = 0.3
	capsule.height = 1.75
	var collider := CollisionShape3D.new()
	collider.shape = capsule
	collider.position.y = capsule.height / 2.0
	add_child(collider)
	collision_layer = LAYER
	add_to_group(&"player")


func _ready() -> void:
	set_physics_process(hunter != null)


func _physics_process(_delta: float) -> void:
	_frame += 1
	if _frame % 30 == 0:
		_make_trouble()
	if _frame < _rests_until:
		return
	if _waypoints.is_empty():
		_plan()
		return
	var way := (_waypoints[0] - global_position) * Vector3(1, 0, 1)
	if way.length() < 0.15:
		_waypoints.pop_front()
		return
	velocity = way.normalized() * _speed + Vector3.DOWN * (0.0 if is_on_floor() else 4.0)
	move_and_slide()
	_blocked_frames = _blocked_frames + 1 if get_real_velocity().length() < 0.5 else 0
	if _blocked_frames > PATIENCE:
		_choose_goal()


## A blow sends it running, as a rule.
func take_damage(_amount: float) -> void:
	if random.randf() < 0.7:
		_rests_until = 0
		_speed = SPRINT


func _plan() -> void:
	if _door:
		_leave_door()
	elif _route.is_empty():
		if global_position.distance_to(_goal) < 1.0:
			_rest(random.randf_range(20, 60) if style == Style.HIDES else random.randf_range(0, 3))
		_choose_goal()
	elif global_position.distance_to(_route[0].get_entry_point(global_position)) > 1.0:
		_walk_to(_route[0].get_entry_point(global_position))
	else:
		_enter_door(_route.pop_front())


func _choose_goal() -> void:
	var room: Room3D = places.keys()[random.randi() % places.size()]
	for safe: Room3D in places.keys().filter(func(other: Room3D) -> bool: return other.safe):
		room = safe if random.randf() < 0.15 else room
	var here := graph.get_room_at(global_position)
	_goal = places[room][random.randi() % places[room].size()]
	_route = graph.find_route(here, room)
	_speed = SPRINT if style != Style.HIDES and random.randf() < 0.5 else WALK
	_door = null
	_blocked_frames = 0
	_waypoints.clear()
	if here == room:
		_walk_to(_goal)
	elif _route.is_empty():
		_rest(0.5)


func _walk_to(point: Vector3) -> void:
	var map := get_world_3d().navigation_map
	_waypoints.assign(NavigationServer3D.map_get_path(map, global_position, point, true))
	_waypoints.append(point)


func _enter_door(door: Door) -> void:
	if not door.open(self):
		_choose_goal()
		return
	_door = door
	_waypoints = [door.global_position]
	if style == Style.SLAMS and random.randf() < 0.15:
		# It stops in the doorway, and holds the door with its body.
		return
	_waypoints.append(door.get_entry_point(2.0 * door.global_position - global_position))


func _leave_door() -> void:
	var door := _door
	_door = null
	if global_position.distance_to(door.global_position) < 0.5:
		_rest(random.randf_range(2, 20))
		_route.clear()
		_waypoints = [door.get_entry_point(door.global_position + door.global_basis.z)]
		return
	if style == Style.SLAMS:
		_slam(door)
	if _route.is_empty():
		_walk_to(_goal)


func _slam(door: Door) -> void:
	door.close()
	if not door.locked and door.kind != Door.KIND_ARCHWAY and random.randf() < 0.5:
		door.locked = true
		_locks[door] = _frame + random.randi_range(180, 1200)


func _make_trouble() -> void:
	for door: Door in _locks.keys():
		if _frame >= _locks[door]:
			door.locked = false
			_locks.erase(door)
	if _frame >= _rests_until:
		HearingSensor3D.make_noise(self, 10.0 if _speed == SPRINT else 3.0)
	var is_near := global_position.distance_to(hunter.global_position) < 8.0
	if style == Style.ROAMS and is_near and random.randf() < 0.1:
		HearingSensor3D.make_noise(self, 25.0)
		NpcVitals.deal_damage(hunter, 50.0)
	var room := graph.get_room_at(hunter.global_position)
	if style == Style.SLAMS and room and random.randf() < 0.15:
		# As if an accomplice shut it in his face.
		for door in room.get_doors():
			if door.global_position.distance_to(hunter.global_position) < 2.0:
				_slam(door)


func _rest(seconds: float) -> void:
	_rests_until = _frame + int(seconds * 60.0)
