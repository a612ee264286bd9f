extends Node
## Times whole frames of a crowd in an arena of boxes, and gathers evidence that the work was done.
## Run with "--headless --fixed-fps 60 -- stock|prowl AGENTS SIDE [THREADS [arena|building]]".

const Contender := preload("res://contender.gd")
const Evidence := preload("res://evidence.gd")

const WARM_UP := 30
const FRAMES := 240
## Frames between the positions that speed is measured from.
const SAMPLE := 12

var _contender: Contender
var _region: NavigationRegion3D
var _frame := 0
var _frame_began := 0
var _frame_ms: Array[float] = []
var _samples: Array[PackedVector3Array] = []
## What the agents added to the process, by the end of the warm-up.
var _bytes := 0
var _work_before := {}


func _ready() -> void:
	set_physics_process(false)
	seed(1)
	var arguments := OS.get_cmdline_user_args()
	var script: GDScript = load("res://%s.gd" % arguments[0])
	_contender = script.new()
	_contender.side = float(arguments[2])
	_contender.threads = int(arguments[3]) if arguments.size() > 3 else 0
	_region = _build_level(_contender.side, "building" in arguments)
	for _i in 5:
		await get_tree().physics_frame
	_bytes = -Evidence.resident_bytes()
	add_child(_contender)
	_contender.spawn(int(arguments[1]), _region.get_navigation_map())
	set_physics_process(true)


func _physics_process(_delta: float) -> void:
	if _frame > WARM_UP:
		_frame_ms.append((Time.get_ticks_usec() - _frame_began) / 1000.0)
	if _frame == WARM_UP:
		_work_before = _contender.work()
		_bytes += Evidence.resident_bytes()
	if _frame >= WARM_UP and (_frame - WARM_UP) % SAMPLE == 0:
		_samples.append(_contender.positions())
	if _frame == WARM_UP + FRAMES:
		print(JSON.stringify(_results()))
		get_tree().quit()
	_frame += 1
	_frame_began = Time.get_ticks_usec()


func _results() -> Dictionary:
	var agents := _samples[-1].size()
	var seconds := FRAMES / 60.0
	var total := 0.0
	for milliseconds in _frame_ms:
		total += milliseconds
	_frame_ms.sort()
	var results := {
		agents = agents,
		frame_ms = total / FRAMES,
		p99_ms = _frame_ms[ceili(FRAMES * 0.99) - 1],
		bytes = _bytes,
		mean_speed = Evidence.metres_walked(_samples) / agents / seconds,
		off_navmesh = Evidence.count_off_navmesh(_samples[-1], _region),
	}
	var work := _contender.work()
	for figure: String in work:
		results[figure + "_per_second"] = (work[figure] - _work_before[figure]) / seconds
	return results.merged(_contender.measure_saving())


## The arena has one box for each 100 square metres.
func _build_level(side: float, is_building: bool) -> NavigationRegion3D:
	var region := NavigationRegion3D.new()
	add_child(region)
	var add_box := func(centre: Vector3, size: Vector3): region.add_child(_box(centre, size))
	var mesh := NavigationMesh.new()
	mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	if is_building:
		var building: Node3D = load("res://building.gd").new()
		add_child(building)
		# The player stands in the middle of a room.
		building.build(Vector3(side / 2 + 3.5, 0, side / 2 + 3.5), add_box)
		mesh.agent_radius = 0.25
	else:
		add_box.call(Vector3(side / 2, -0.5, side / 2), Vector3(side, 1, side))
		for _i in roundi(side * side / 100):
			var centre := Vector3(randf() * side, 1.5, randf() * side)
			add_box.call(centre, Vector3(1 + randf() * 5, 3, 1 + randf() * 5))
	region.navigation_mesh = mesh
	region.bake_navigation_mesh(false)
	return region


func _box(centre: Vector3, size: Vector3) -> StaticBody3D:
	var shape := BoxShape3D.new()
	shape.size = size
	var collider := CollisionShape3D.new()
	collider.shape = shape
	var body := StaticBody3D.new()
	body.position = centre
	body.add_child(collider)
	return body
