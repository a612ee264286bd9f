extends "res://contender.gd"
## The stock way to move a crowd: a CharacterBody3D and a NavigationAgent3D each. Agents wander and
## cast one sight ray at 5 Hz. They have no tree and no separation.

var _bodies: Array[CharacterBody3D] = []
var _agents: Array[NavigationAgent3D] = []
var _frame := 0
var _rays := 0


func _physics_process(_delta: float) -> void:
	for i in _bodies.size():
		if (i + _frame) % 12 == 0:
			_think(_bodies[i], _agents[i])
		var way := _agents[i].get_next_path_position() - _bodies[i].position
		_bodies[i].velocity = Vector3(way.x, 0, way.z).normalized() * 3.0 + Vector3.DOWN
		_bodies[i].move_and_slide()
	_frame += 1


func spawn(agents: int, map: RID) -> void:
	for _i in agents:
		_add(NavigationServer3D.map_get_random_point(map, 1, true))


func positions() -> PackedVector3Array:
	var all := PackedVector3Array()
	for body in _bodies:
		all.append(body.position)
	return all


func work() -> Dictionary:
	return {sight_answers = _rays}


func _think(body: CharacterBody3D, agent: NavigationAgent3D) -> void:
	var player := Vector3(side / 2, 1, side / 2)
	var ray := PhysicsRayQueryParameters3D.create(body.position + Vector3.UP, player, 1)
	body.get_world_3d().direct_space_state.intersect_ray(ray)
	_rays += 1
	if agent.is_navigation_finished():
		var goal := body.position + Vector3(randf_range(-15, 15), 0, randf_range(-15, 15))
		agent.target_position = goal.clamp(Vector3(2, 0, 2), Vector3(side - 2, 0, side - 2))


func _add(on_navmesh: Vector3) -> void:
	var collider := CollisionShape3D.new()
	collider.shape = CapsuleShape3D.new()
	collider.position.y = 1.0
	var agent := NavigationAgent3D.new()
	agent.path_height_offset = 0.5
	var body := CharacterBody3D.new()
	body.collision_layer = 2
	body.position = on_navmesh + Vector3.DOWN * 0.45
	body.add_child(collider)
	body.add_child(agent)
	add_child(body)
	_bodies.append(body)
	_agents.append(agent)
