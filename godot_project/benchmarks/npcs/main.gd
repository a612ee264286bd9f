extends NavigationRegion3D
## Times whole frames of bodies that patrol, see, hear and chase, among boxes and noisy players.
## Run with "--headless --fixed-fps 60 -- prowl|stock COUNT".

const StockNpc := preload("res://stock_npc.gd")
const TREE := "res://addons/prowl/trees/guard.bt.ron"

const WARM_UP := 180
const FRAMES := 600
## Square metres for each NPC, and for each box.
const ROOM := 100.0
const NPCS_TO_A_PLAYER := 50
const FOOTSTEP_RADIUS := 8.0

## Its own, so that both contenders get the same level.
var _random := RandomNumberGenerator.new()
var _is_stock: bool
var _side: float
var _bodies: Array[CharacterBody3D] = []
var _players: Array[Node3D] = []
var _frame := 0
var _frame_began := 0
var _frame_ms: Array[float] = []
var _evidence := {sightings = 0, noises_heard = 0, mean_speed = 0.0}


func _ready() -> void:
	set_physics_process(false)
	seed(1)
	_random.seed = 1
	var arguments := OS.get_cmdline_user_args()
	var count := int(arguments[1])
	_is_stock = arguments[0] == "stock"
	_build_level(count)
	for _i in 5:
		await get_tree().physics_frame
	for _i in ceili(float(count) / NPCS_TO_A_PLAYER):
		var player := Node3D.new()
		player.position = _on_ground(_anywhere())
		player.add_to_group(&"player")
		add_child(player)
		_players.append(player)
	for _i in count:
		_add_npc(_on_ground(_anywhere()))
	set_physics_process(true)


func _physics_process(delta: float) -> void:
	if _frame > WARM_UP:
		_frame_ms.append((Time.get_ticks_usec() - _frame_began) / 1000.0)
		for body in _bodies if _frame % 30 == 0 else []:
			_evidence.mean_speed += body.get_real_velocity().length() * 30 / FRAMES / _bodies.size()
	if _frame == WARM_UP + FRAMES:
		print(JSON.stringify(_results()))
		get_tree().quit()
	_frame += 1
	_frame_began = Time.get_ticks_usec()
	for index in _players.size():
		_walk(_players[index], delta, (_frame + index) % 30 == 0)


func _walk(player: Node3D, delta: float, takes_step: bool) -> void:
	player.rotate_y(0.3 * delta)
	player.translate(Vector3.FORWARD * 2.0 * delta)
	if takes_step and _is_stock:
		get_tree().call_group(&"listeners", &"hear", player.position, FOOTSTEP_RADIUS)
	elif takes_step:
		HearingSensor3D.make_noise(player, FOOTSTEP_RADIUS)


func _results() -> Dictionary:
	_frame_ms.sort()
	var total: float = _frame_ms.reduce(func(sum, ms): return sum + ms)
	var times := {frame_ms = total / FRAMES, p99_ms = _frame_ms[ceili(FRAMES * 0.99) - 1]}
	return times.merged(_evidence)


func _build_level(count: int) -> void:
	_side = sqrt(count * ROOM)
	_add_box(Vector3(_side / 2, -0.5, _side / 2), Vector3(_side, 1, _side))
	for _i in count:
		var size := Vector3(_random.randf_range(1, 6), 3, _random.randf_range(1, 6))
		_add_box(_anywhere() + Vector3.UP * 1.5, size)
	navigation_mesh = NavigationMesh.new()
	navigation_mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	# Nobody starts on top of a box.
	navigation_mesh.filter_baking_aabb = AABB(Vector3.DOWN, Vector3(_side, 3.5, _side))
	bake_navigation_mesh(false)


func _add_npc(at: Vector3) -> void:
	var body: CharacterBody3D = StockNpc.new() if _is_stock else CharacterBody3D.new()
	var collider := CollisionShape3D.new()
	collider.shape = CapsuleShape3D.new()
	collider.shape.radius = 0.35
	collider.position.y = 1
	body.add_child(collider)
	body.position = at
	var route: Array[Vector3] = []
	for _i in 4:
		var offset := Vector3(_random.randf_range(-12, 12), 0, _random.randf_range(-12, 12))
		route.append(_on_ground(at + offset))
	if _is_stock:
		body.route = route
		body.target_seen.connect(_count.bind(&"sightings"))
		body.noise_heard.connect(_count.bind(&"noises_heard"))
		add_child(body)
	else:
		_add_with_prowl(body, route)
	_bodies.append(body)


func _add_with_prowl(body: CharacterBody3D, points: Array[Vector3]) -> void:
	var route := Node3D.new()
	for point in points:
		route.add_child(Marker3D.new())
		route.get_child(-1).position = point
	add_child(route)
	var eyes := SightSensor3D.new()
	var ears := HearingSensor3D.new()
	var tree := BehaviourTree.new()
	eyes.position = StockNpc.EYES
	eyes.target_seen.connect(_count.bind(&"sightings").unbind(1))
	ears.noise_heard.connect(_count.bind(&"noises_heard").unbind(4))
	tree.behaviour = load(TREE)
	for part in [eyes, ears, tree]:
		body.add_child(part)
	add_child(body)
	tree.blackboard.set_value("route", route)


func _count(what: StringName) -> void:
	_evidence[what] += 1


func _anywhere() -> Vector3:
	return Vector3(_random.randf(), 0, _random.randf()) * _side


func _on_ground(point: Vector3) -> Vector3:
	return NavigationServer3D.map_get_closest_point(get_navigation_map(), point).slide(Vector3.UP)


func _add_box(centre: Vector3, size: Vector3) -> void:
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = size
	var body := StaticBody3D.new()
	body.position = centre
	body.add_child(collider)
	add_child(body)
