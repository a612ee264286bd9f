extends NavigationRegion3D
## Ground, boxes, guards and players, all in proportion to the number of guards.

const GUARD := "res://addons/prowl/stalker/stalker.tscn"
const TREE := "res://addons/prowl/trees/guard.bt.ron"
## Square metres for each guard, and for each box.
const ROOM := 100.0
const GUARDS_IN_A_SQUAD := 4
const GUARDS_TO_A_PLAYER := 50
## The targets of the workload "far", which are all out of range.
const FAR_TARGETS := 1000
## The sensors of the workload "clutter", and the targets that walk among them.
const LOOKOUTS := 100
const NEAR_TARGETS := 4

var _count: int
var _side: float
var _bodies: Array[CharacterBody3D] = []
var _players: Array[Node3D] = []
var _is_bare := false
var _sightings := 0
var _noises_heard := 0


func _init(count: int) -> void:
	_count = count
	_side = sqrt(count * ROOM)
	_add_box(Vector3(_side / 2, -0.5, _side / 2), Vector3(_side, 1, _side))
	for _i in count:
		var centre := Vector3(randf() * _side, 1.5, randf() * _side)
		_add_box(centre, Vector3(1 + randf() * 5, 3, 1 + randf() * 5))


func _ready() -> void:
	navigation_mesh = NavigationMesh.new()
	navigation_mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	# Nobody starts on top of a box.
	navigation_mesh.filter_baking_aabb = AABB(Vector3.DOWN, Vector3(_side, 3.5, _side))
	bake_navigation_mesh(false)


func _physics_process(delta: float) -> void:
	for player in _players:
		player.rotate_y(0.3 * delta)
		player.translate(Vector3.FORWARD * 2.0 * delta)
	if _is_bare:
		for body in _bodies:
			body.velocity = body.velocity.rotated(Vector3.UP, 0.01).slide(Vector3.UP).normalized()
			body.velocity = (body.velocity if body.velocity else Vector3.RIGHT) * 2 + Vector3.DOWN
			body.move_and_slide()


## In "battle" the guards are of two factions, and in "bare" they are bodies and no more.
func populate(workload: String) -> void:
	_is_bare = workload == "bare"
	for index in ceili(float(_count) / GUARDS_TO_A_PLAYER):
		_players.append(_add_target(_anywhere()))
	for index in FAR_TARGETS if workload == "far" else 0:
		_add_target(Vector3(-100 - index, 0, index % 32 * 30))
	var post := Vector3.ZERO
	for index in _count:
		var squad := floori(float(index) / GUARDS_IN_A_SQUAD)
		if index % GUARDS_IN_A_SQUAD == 0 and not _is_bare:
			post = _anywhere()
			var node := NpcSquad.new()
			node.member_group = "squad_%d" % squad
			add_child(node)
		var body: CharacterBody3D = load(GUARD).instantiate()
		body.position = _anywhere() if _is_bare else _near(post)
		_bodies.append(body)
		if _is_bare:
			for part in body.get_children():
				if part is not CollisionShape3D:
					part.free()
			add_child(body)
		else:
			_add_guard(body, squad, workload == "battle")


## Sensors with no bodies. The level also has `count` idle nodes.
func post_lookouts(count: int) -> void:
	for _i in NEAR_TARGETS:
		_players.append(_add_target(_anywhere()))
	for _i in LOOKOUTS:
		var lookout := Node3D.new()
		var sensor := SightSensor3D.new()
		sensor.target_seen.connect(func(_target): _sightings += 1)
		lookout.position = _anywhere() + Vector3.UP
		lookout.add_child(sensor)
		add_child(lookout)
	for _i in count:
		add_child(Node3D.new())


## Each player takes two steps a second.
func make_footsteps(frame: int) -> void:
	for index in _players.size():
		if (frame + index) % 30 == 0:
			HearingSensor3D.make_noise(_players[index], 8.0)


func mean_speed() -> float:
	var sum := 0.0
	for body in _bodies:
		sum += body.get_real_velocity().length()
	return sum / _count


## That the work was done.
func evidence() -> Dictionary:
	var is_roused := func(memory: NpcMemory) -> bool: return memory.get_alert_level() != "calm"
	var roused := find_children("*", "NpcMemory", true, false).filter(is_roused).size()
	return {guards = _count, roused = roused, sightings = _sightings, noises_heard = _noises_heard}


func _add_guard(body: Stalker3D, squad: int, has_faction: bool) -> void:
	body.get_node("Beliefs").free()
	body.hunt_behaviour = load(TREE)
	body.add_to_group("squad_%d" % squad)
	if has_faction:
		var side := NpcFaction.new()
		side.faction = ["red", "blue"][squad % 2]
		body.add_child(side)
	body.get_node("Sight").target_seen.connect(func(_target): _sightings += 1)
	body.get_node("Hearing").noise_heard.connect(func(_a, _b, _c, _d): _noises_heard += 1)
	var route := Node3D.new()
	for _i in 4:
		var marker := Marker3D.new()
		marker.position = _near(body.position)
		route.add_child(marker)
	add_child(route)
	add_child(body)
	body.get_node("BehaviourTree").blackboard.set_value("route", route)


func _add_target(at: Vector3) -> Node3D:
	var target := Node3D.new()
	target.position = at
	target.add_to_group("player")
	add_child(target)
	return target


func _anywhere() -> Vector3:
	return _on_ground(Vector3(randf() * _side, 0, randf() * _side))


func _near(point: Vector3) -> Vector3:
	return _on_ground(point + Vector3(randf_range(-12, 12), 0, randf_range(-12, 12)))


func _on_ground(point: Vector3) -> Vector3:
	return NavigationServer3D.map_get_closest_point(get_navigation_map(), point).slide(Vector3.UP)


func _add_box(centre: Vector3, size: Vector3) -> void:
	var shape := BoxShape3D.new()
	shape.size = size
	var collider := CollisionShape3D.new()
	collider.shape = shape
	var body := StaticBody3D.new()
	body.position = centre
	body.add_child(collider)
	add_child(body)
