extends CharacterBody3D
## A guard as one is usually written, with a NavigationAgent3D and rays.
## His numbers are Prowl's defaults.

signal target_seen
signal noise_heard

enum State { PATROL, INVESTIGATE, CHASE }

const SPEED := 3.5
const SIGHT_RANGE := 20.0
const EYES := Vector3.UP * 1.6
## Seconds between looks, and between paths to a target.
const LOOK_INTERVAL := 0.1
const PATH_INTERVAL := 0.25

var route: Array[Vector3] = []

var _state := State.PATROL
var _waypoint := -1
var _target: Node3D
var _until_look := randf() * LOOK_INTERVAL
var _until_path := 0.0
var _pause := 0.0
var _agent := NavigationAgent3D.new()


func _ready() -> void:
	add_child(_agent)
	add_to_group(&"listeners")
	_next_waypoint()


func _physics_process(delta: float) -> void:
	_until_look -= delta
	if _until_look <= 0:
		_until_look += LOOK_INTERVAL
		_look()
	_until_path -= delta
	if _state == State.CHASE and _until_path <= 0:
		_until_path = PATH_INTERVAL
		_agent.target_position = _target.global_position
	var way := Vector3.ZERO
	if not _agent.is_navigation_finished():
		way = (_agent.get_next_path_position() - global_position).slide(Vector3.UP).normalized()
		rotation.y = rotate_toward(rotation.y, atan2(-way.x, -way.z), 3 * PI * delta)
	elif _state != State.CHASE:
		_pause += delta
		if _pause > (1.0 if _state == State.PATROL else 3.0):
			_next_waypoint()
	velocity = way * SPEED + Vector3.UP * velocity.y + get_gravity() * delta
	move_and_slide()


func hear(at: Vector3, radius: float) -> void:
	if global_position.distance_to(at) < radius:
		noise_heard.emit()
		if _state != State.CHASE:
			_state = State.INVESTIGATE
			_agent.target_position = at


func _next_waypoint() -> void:
	_state = State.PATROL
	_pause = 0
	_waypoint = (_waypoint + 1) % route.size()
	_agent.target_position = route[_waypoint]


func _look() -> void:
	for player: Node3D in get_tree().get_nodes_in_group(&"player"):
		if _sees(player):
			if _state != State.CHASE:
				target_seen.emit()
			_state = State.CHASE
			_target = player
			return
	if _state == State.CHASE:
		_state = State.INVESTIGATE


func _sees(player: Node3D) -> bool:
	var way := player.global_position - global_position
	if way.length() > SIGHT_RANGE or way.dot(global_basis.z) > 0:
		return false
	var from := global_position + EYES
	var ray := PhysicsRayQueryParameters3D.create(from, from + way, 1, [get_rid()])
	return get_world_3d().direct_space_state.intersect_ray(ray).is_empty()
