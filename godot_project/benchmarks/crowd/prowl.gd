extends "res://contender.gd"
## One NpcCrowd3D, with nobody far or asleep, and sight that spans the arena so that no answer is
## had by distance alone.

var _crowd := NpcCrowd3D.new()
var _blows := 0


func spawn(agents: int, _map: RID) -> void:
	var player := Node3D.new()
	player.position = _open_ground_near(Vector3(side / 2, 0, side / 2))
	player.add_to_group(&"player")
	add_child(player)
	_crowd.position = player.position
	_crowd.behaviour = load("res://crowd.bt.ron")
	_crowd.speed = 3.0
	_crowd.sight_range = side
	_crowd.slow_distance = 0.0
	_crowd.spawn_radius = side
	_crowd.threads = threads
	_crowd.count = agents
	_crowd.blow_landed.connect(_count_blow.unbind(3))
	add_child(_crowd)


func positions() -> PackedVector3Array:
	return _crowd.get_positions()


func work() -> Dictionary:
	var totals := _crowd.get_statistics()
	totals.erase("step_ms")
	totals["blows"] = _blows
	return totals


func measure_saving() -> Dictionary:
	var began := Time.get_ticks_usec()
	var state := _crowd.save_state()
	var saved := Time.get_ticks_usec()
	if _crowd.load_state(state) != OK:
		return {}
	return {
		save_bytes = state.size(),
		save_ms = (saved - began) / 1000.0,
		load_ms = (Time.get_ticks_usec() - saved) / 1000.0,
	}


func _count_blow() -> void:
	_blows += 1


func _open_ground_near(point: Vector3) -> Vector3:
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = SphereShape3D.new()
	query.transform.origin = point + Vector3.UP
	while get_world_3d().direct_space_state.intersect_shape(query, 1):
		query.transform.origin.x += 1.0
	return query.transform.origin - Vector3.UP
