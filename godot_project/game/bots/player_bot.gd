@abstract class_name PlayerBot
extends Node
## The base of the bots. A bot may read the whole game, but acts only by pressing the
## input map's actions, as a player with a gamepad would.

const ACTIONS: Array[StringName] = [
	&"move_forward",
	&"move_back",
	&"move_left",
	&"move_right",
	&"look_up",
	&"look_down",
	&"look_left",
	&"look_right",
	&"sprint",
	&"use",
	&"fire",
	&"reload",
	&"heal",
	&"crouch",
	&"flashlight",
	&"throw",
]
## Physics frames between decisions.
const THINK_FRAMES := 2
## Physics frames between presses of one button.
const TAP_FRAMES := 8
## Metres from a door's middle at which the bot reaches for it.
const DOOR_REACH := 2.1
## Radians from the heading, tried in turn when stuck. The last two back out of a corner.
const SIDESTEPS: Array[float] = [1.4, -1.4, 2.4, -2.4]
const DOOR_HANDLE := Vector3.UP * 1.3

## Action strengths for this frame.
var _held: Dictionary[StringName, float] = {}
var _frame := 0
var _blocked_frames := 0
var _sidestep_until := 0
var _sidesteps := 0

@onready var game: Game = get_parent()
@onready var player: Player = game.get_node("Player")
@onready var _doors := game.get_node("HarrowHouse/Doors").get_children()

## Chooses this frame's inputs.
@abstract func _play() -> void


func _physics_process(_delta: float) -> void:
	_frame += 1
	if _frame % THINK_FRAMES != 0:
		return
	_held.clear()
	_play()
	for action in ACTIONS:
		if _held.get(action, 0.0) > 0.0:
			Input.action_press(action, _held[action])
		else:
			Input.action_release(action)


func _exit_tree() -> void:
	for action in ACTIONS:
		Input.action_release(action)


func hold(action: StringName) -> void:
	_held[action] = 1.0


func tap(action: StringName) -> void:
	if _frame % TAP_FRAMES == 0:
		hold(action)


## Turns towards a point. Returns whether it is in the sights.
func aim_at(point: Vector3) -> bool:
	var to_point := player.to_local(point) - player.head.position
	var yaw := atan2(to_point.x, -to_point.z)
	var pitch := (
		player.head.rotation.x - atan2(to_point.y, Vector2(to_point.x, to_point.z).length())
	)
	var gain := 4.0 / player.head.sensitivity
	_push(&"look_left", &"look_right", yaw * gain)
	_push(&"look_up", &"look_down", pitch * gain)
	return Vector2(yaw, pitch).length() * to_point.length() < 0.2


func walk(direction: Vector3) -> void:
	var stick := direction.normalized() * player.basis
	_push(&"move_left", &"move_right", stick.x)
	_push(&"move_forward", &"move_back", stick.z)


## Follows the navmesh towards a place, opening doors. Returns whether it is there.
func travel_to(place: Vector3, within := 0.4) -> bool:
	var map := player.get_world_3d().navigation_map
	if NavigationServer3D.map_get_iteration_id(map) == 0:
		return false
	var path := NavigationServer3D.map_get_path(map, player.global_position, place, true)
	if path.is_empty():
		return false
	if path[0].distance_to(path[-1]) < within:
		return true
	var heading := (_along(path, 0.5) - player.global_position).slide(Vector3.UP)
	walk(_round_obstacles(heading))
	var door := _shut_door_on(path)
	if door == null:
		var gaze := (_along(path, 2.0) - path[0]).slide(Vector3.UP).normalized()
		aim_at(player.head.global_position + gaze * 4.0)
	else:
		aim_at(door.global_position + DOOR_HANDLE)
		if player.hand.target == door:
			tap(&"use")
	return false


func has_clear_shot(body: Node3D) -> bool:
	var chest := body.global_position + Vector3.UP
	var ray := PhysicsRayQueryParameters3D.create(player.head.global_position, chest)
	ray.collision_mask = player.pistol.collision_mask
	return player.get_world_3d().direct_space_state.intersect_ray(ray).get("collider") == body


func _push(negative: StringName, positive: StringName, amount: float) -> void:
	_held[negative] = clampf(-amount, 0.0, 1.0)
	_held[positive] = clampf(amount, 0.0, 1.0)


## The navmesh knows nothing of bodies, so step aside when one is in the way.
func _round_obstacles(heading: Vector3) -> Vector3:
	var is_blocked := player.get_real_velocity().length() < 0.8
	_blocked_frames = _blocked_frames + THINK_FRAMES if is_blocked else 0
	if _blocked_frames > 30:
		_blocked_frames = 0
		_sidestep_until = _frame + 30
		_sidesteps += 1
	if _frame >= _sidestep_until:
		return heading
	return heading.rotated(Vector3.UP, SIDESTEPS[_sidesteps % SIDESTEPS.size()])


func _shut_door_on(path: PackedVector3Array) -> Door:
	for door: Door in _doors:
		if door.global_position.distance_to(path[0]) > DOOR_REACH or door.is_open():
			continue
		if door.to_local(path[0]).z * door.to_local(_along(path, DOOR_REACH)).z < 0.0:
			return door
	return null


static func _along(path: PackedVector3Array, metres: float) -> Vector3:
	var point := path[0]
	for corner in path:
		if point.distance_to(corner) > metres:
			return point.move_toward(corner, metres)
		metres -= point.distance_to(corner)
		point = corner
	return point
