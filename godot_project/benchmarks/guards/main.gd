extends Node
## Times the parts of a frame of guards who patrol in squads, among boxes and noisy players.
## Run with "--headless --fixed-fps 60 -- guards|far|battle|bare|clutter COUNT".

const Arena := preload("res://arena.gd")

const WARM_UP := 120
const FRAMES := 360
## Of each physics frame, in this order: the trees, the other parts, and the bodies. Then come the
## deferred calls, in which Prowl steps the senses.
const PARTS := 10
const BODIES := 30

var _arena: Arena
var _frame := 0
## The microsecond at which the present part of the frame began.
var _began := 0
var _totals := {"trees_ms": 0.0, "senses_ms": 0.0, "bodies_ms": 0.0, "engine_ms": 0.0}
var _frame_ms: Array[float] = []
var _frame_began := 0
var _speeds := 0.0


## Ends a part of the frame.
class Lap:
	extends Node

	var ended: Callable

	func _init(priority: int, on_ended: Callable) -> void:
		process_physics_priority = priority
		ended = on_ended

	func _physics_process(_delta: float) -> void:
		ended.call()


func _ready() -> void:
	set_physics_process(false)
	seed(1)
	var arguments := OS.get_cmdline_user_args()
	var has_guards := arguments[0] != "clutter"
	_arena = Arena.new(int(arguments[1]) if has_guards else Arena.LOOKOUTS)
	add_child(_arena)
	for _i in 5:
		await get_tree().physics_frame
	if has_guards:
		_arena.populate(arguments[0])
	else:
		_arena.post_lookouts(int(arguments[1]))
	_arena.process_physics_priority = BODIES
	for node in _arena.find_children("*", "", true, false):
		node.process_physics_priority = BODIES if node is NavigationMover3D else PARTS
	add_child(Lap.new(PARTS + 1, _end_part.bind("senses_ms")))
	add_child(Lap.new(BODIES + 1, _end_nodes))
	BehaviourServer.manual = true
	set_physics_process(true)


func _physics_process(delta: float) -> void:
	_end_part("engine_ms")
	if _frame > WARM_UP:
		_frame_ms.append((_began - _frame_began) / 1000.0)
		_speeds += _arena.mean_speed() if _frame % 30 == 0 else 0.0
	if _frame == WARM_UP + FRAMES:
		print(JSON.stringify(_results()))
		get_tree().quit()
	_frame += 1
	_began = Time.get_ticks_usec()
	_frame_began = _began
	BehaviourServer.step(delta)
	_end_part("trees_ms")
	_arena.make_footsteps(_frame)


func _end_nodes() -> void:
	_end_part("bodies_ms")
	_end_part.call_deferred("senses_ms")


func _end_part(part: String) -> void:
	var now := Time.get_ticks_usec()
	if _frame > WARM_UP:
		_totals[part] += (now - _began) / 1000.0 / FRAMES
	_began = now


func _results() -> Dictionary:
	_frame_ms.sort()
	var results := {
		p99_ms = _frame_ms[ceili(FRAMES * 0.99) - 1],
		mean_speed = _speeds / (FRAMES / 30.0),
	}
	return results.merged(_totals).merged(_arena.evidence())
