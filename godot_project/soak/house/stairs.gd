extends RefCounted
## A stairwell against a wall on its +x side. Every flight starts at its +z end.

const Masonry := preload("masonry.gd")
## In metres.
const PARTITION := 0.1

## Whether it turns back at a half landing.
var is_dog_leg: bool
var is_walled: bool
var is_ramp: bool
## The hole that it makes in each upper floor.
var well: Rect2

var _storey_height: float
var _lane: float
var _steps: int


## [param fit] rounds a length up to the house's grid.
func _init(random: RandomNumberGenerator, width: float, height: float, fit: Callable) -> void:
	is_dog_leg = random.randf() < 0.35
	is_walled = random.randf() < 0.5
	is_ramp = random.randf() < 0.2
	_storey_height = height
	_lane = fit.call(width + 0.15)
	_steps = ceili(height / random.randf_range(0.165, 0.2) / (2.0 if is_dog_leg else 1.0))
	var run := _steps * random.randf_range(0.26, 0.31)
	var length: float = fit.call(run + (_lane if is_dog_leg else 0.0))
	well.size = Vector2(_lane * (2.0 if is_dog_leg else 1.0), length)


func describe() -> String:
	var words: Array[String] = [
		"walled" if is_walled else "open-sided",
		"dog-leg" if is_dog_leg else "straight",
		"ramps" if is_ramp else "stairs"
	]
	return "%s %s %s" % words + " %.2f m wide" % (_lane - 0.15)


func build(masonry: Masonry, storeys: int) -> void:
	var back := Vector2(well.end.x, well.position.y)
	var front := Vector2(well.position.x, well.end.y)
	for storey in storeys:
		var height := storey * _storey_height
		var top := height + _storey_height - Masonry.SLAB
		if is_walled:
			masonry.wall(well.position, front, PARTITION, height - Masonry.SLAB, top)
		elif storey > 0:
			masonry.rail(well.position, front, height)
		if is_dog_leg:
			masonry.wall(well.position, back, PARTITION, height - Masonry.SLAB, top)
		if storey < storeys - 1:
			_build_flights(masonry, height)
		else:
			masonry.rail(well.end + Vector2.LEFT * _lane, well.end, height)


func _build_flights(masonry: Masonry, height: float) -> void:
	var base := 0.0 if height == 0.0 else INF
	var foot := Vector3(well.end.x - _lane / 2.0, height, well.end.y)
	var top := height + _storey_height
	if not is_dog_leg:
		_build_flight(masonry, foot, Vector3(foot.x, top, well.position.y), base)
		return
	var turn := Vector3(foot.x, height + _storey_height / 2.0, well.position.y + _lane)
	var over := Vector3.LEFT * _lane
	_build_flight(masonry, foot, turn, base)
	_build_flight(masonry, turn + over, Vector3(foot.x, top, foot.z) + over, base)
	var landing := Rect2(well.position, Vector2(well.size.x, _lane))
	masonry.block(landing, minf(turn.y, base) - Masonry.SLAB, turn.y)
	var middle := well.get_center().x
	masonry.wall(Vector2(middle, turn.z), Vector2(middle, foot.z), PARTITION, height, top + 0.9)


## Those of the ground floor are solid down to [param base]. The others hang over them.
func _build_flight(masonry: Masonry, from: Vector3, to: Vector3, base: float) -> void:
	if is_ramp:
		masonry.ramp(from, to, _lane, base)
		return
	for step in _steps:
		var near := from.lerp(to, float(step) / _steps)
		var far := from.lerp(to, float(step + 1) / _steps)
		var tread := Rect2(from.x - _lane / 2.0, near.z, _lane, far.z - near.z).abs()
		masonry.block(tread, minf(near.y, base) - 0.05, far.y)
