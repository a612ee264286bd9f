extends Node
## Times whole frames while one thing changes in a building, and while nothing does.
## Run with "--headless --fixed-fps 60 -- WORKLOAD ROOMS COUNT".

const Building := preload("res://building.gd")

const WARM_UP := 60
const FRAMES := 180

var _level: Building
## Milliseconds of rest after each frame, which are not counted.
var _rest := 0


func _ready() -> void:
	seed(1)
	var arguments := OS.get_cmdline_user_args()
	_level = Building.new(int(arguments[1]))
	add_child(_level)
	await _level.settle()
	await _frames(WARM_UP)
	var results: Dictionary = await call("_" + arguments[0], int(arguments[2]))
	print(JSON.stringify(results))
	get_tree().quit()


func _stalkers(count: int) -> Dictionary:
	return await _hunt(count, "stalker")


func _searchers(count: int) -> Dictionary:
	return await _hunt(count, "stalker_honest")


## From the frame after the hunters have come, so with the making of their spots.
func _hunt(count: int, tree: String) -> Dictionary:
	_level.add_player(_level.rooms[-1].position)
	for index in count:
		_level.add_hunter(index * 37, tree)
	await _frames(1)
	return await _measure(FRAMES * 2)


func _stream(hunters: int) -> Dictionary:
	_level.add_player(_level.rooms[-1].position)
	for index in hunters:
		_level.add_hunter(index, "stalker").suspend()
	var room := _level.rooms[-2]
	var stream := func(frame: int) -> void:
		if frame % 60 == 0:
			_level.remove_child(room)
		elif frame % 60 == 30:
			_level.add_child(room)
	return await _compare(stream)


func _door(_count: int) -> Dictionary:
	var door := _level.doors[0]
	return await _compare(func(frame: int) -> void: door.position.y = (frame % 2) * 0.02)


func _region(members: int) -> Dictionary:
	# The navigation map is built on a thread, and would see few of the moves without real time.
	_rest = 16
	var lift := _level.add_lift()
	if members > 0:
		_level.add_player(_level.rooms[2].position)
		var crowd := NpcCrowd3D.new()
		crowd.count = members
		_level.add_child(crowd)
	return await _compare(func(frame: int) -> void: lift.position.y = (frame + 1) * 0.01)


func _warnings(_count: int) -> Dictionary:
	var results := {}
	for figure: String in ["first_ms", "again_ms"]:
		var began := Time.get_ticks_usec()
		results.warnings = _level.graph.get_warnings().size()
		results[figure] = (Time.get_ticks_usec() - began) / 1000.0
	return results


## 100 sensors, with five targets among them and the rest far off.
func _sensors(targets: int) -> Dictionary:
	for index in 100:
		var post := Node3D.new()
		post.position = _level.rooms[index % 4].position + Vector3(randf_range(-3, 3), 1.6, 3)
		post.add_child(SightSensor3D.new())
		_level.add_child(post)
	for index in targets:
		_level.add_player(Vector3(index - 2, 0, -2) if index < 5 else Vector3(index * 3, 0, -200))
	await _frames(WARM_UP)
	return await _measure(FRAMES)


func _compare(change: Callable) -> Dictionary:
	await _frames(WARM_UP)
	var quiet := await _measure(FRAMES)
	var results := await _measure(FRAMES, change)
	return results.merged({quiet_mean_ms = quiet.mean_ms, quiet_worst_ms = quiet.worst_ms})


func _measure(count: int, each := Callable()) -> Dictionary:
	var total := 0
	var worst := 0
	for frame in count:
		var began := Time.get_ticks_usec()
		if each:
			each.call(frame)
		await get_tree().physics_frame
		var took := Time.get_ticks_usec() - began
		total += took
		worst = maxi(worst, took)
		if _rest > 0:
			OS.delay_msec(_rest)
	return {mean_ms = total / 1000.0 / count, worst_ms = worst / 1000.0}


func _frames(count: int) -> void:
	for _frame in count:
		await get_tree().physics_frame
