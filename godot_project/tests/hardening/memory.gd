extends SceneTree
## Checks that the process's memory stays flat. `cargo xtask memory` starts it with a trial's name
## and its size.

const FullLevel = preload("full_level.gd")
const BUSY_TREE := """Tree(blackboard: {"laps": Int(0), "notes": Array([1]), "height": Float(0)},
	root: Parallel(children: [
		Sequence(children: [Set(key: "laps", to: "laps + 1"), Wait(seconds: 9)]),
		WaitForSignal(signal: "renamed"),
		Action(script: "res://tests/hardening/sleeper.gd"),
	]))"""
const PARTS := ["SightSensor3D", "HearingSensor3D", "NpcVitals", "RoomLights3D", "Door", "Room3D"]
const NPCS_A_BATCH := 200
## Each trial is measured after each of so many equal shares of its work.
const SHARES := 10
## The shares in which caches and pools fill.
const WARM_UP := 3
## The most that memory may then grow, in MiB. The allocator takes it from the system in steps.
const TOLERANCE := 2.0

var _stage: FullLevel
var _behaviour := BehaviourTreeResource.from_text(BUSY_TREE)


func _initialize() -> void:
	var trial := OS.get_cmdline_user_args()[0]
	var count := OS.get_cmdline_user_args()[1].to_int()
	var title := "%d %s" % [count, trial]
	seed(1)
	await physics_frame
	var is_flat := false
	match trial:
		"spawns":
			await _set_stage()
			is_flat = await _trial(title, ceili(float(count) / NPCS_A_BATCH), _spawn_and_free)
		"scene changes":
			is_flat = await _trial(title, count, _change_scene)
		"game minutes":
			await _set_stage()
			_stage.crowd.count = 50
			_stage.pack.count = 3
			is_flat = await _trial(title, count * 10, _hunt)
	unload_current_scene()
	await Silence.wait_for_mixer(self)
	print("Memory stayed flat." if is_flat else "Memory grew.")
	quit(0 if is_flat else 1)


## Does [param work] [param count] times, and gives whether memory stayed flat.
func _trial(title: String, count: int, work: Callable) -> bool:
	print(title, ": MiB after each tenth")
	var samples := []
	var done := 0
	for share in range(1, SHARES + 1):
		while done * SHARES < count * share:
			await work.call()
			done += 1
		samples.append(_resident_mib())
		print(
			"  %.2f, %d objects" % [samples[-1], Performance.get_monitor(Performance.OBJECT_COUNT)]
		)
	var growth: float = samples[-1] - samples.slice(0, WARM_UP).max()
	print("%s: %+.2f MiB" % [title, growth])
	return growth <= TOLERANCE


## What the system says that the process holds, so Rust's allocations count too.
func _resident_mib() -> float:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	while status and not status.eof_reached():
		var line := status.get_line()
		if line.begins_with("RssAnon:"):
			return line.to_int() / 1024.0
	var output := []
	if OS.get_name() == "Windows":
		var query := "(Get-Process -Id %d).PrivateMemorySize64 -shr 10" % OS.get_process_id()
		OS.execute("powershell", ["-Command", query], output)
	else:
		OS.execute("ps", ["-o", "rss=", "-p", OS.get_process_id()], output)
	if output.is_empty() or output[0].to_int() == 0:
		push_error("This system does not tell a process its memory.")
		return INF
	return output[0].to_int() / 1024.0


func _frames(count: int) -> void:
	for _frame in count:
		await physics_frame


func _set_stage() -> void:
	_stage = FullLevel.new()
	change_scene_to_node(_stage)
	await scene_changed
	await _stage.build()
	_stage.marker(Vector3(-3, 0, 3)).add_to_group("retreat_point")


## A batch of NPCs with running trees, one of them a whole stalker, and as many crowd members.
func _spawn_and_free() -> void:
	var batch := Node3D.new()
	_stage.add_child(batch)
	batch.add_child(FullLevel.MR_X.instantiate())
	var members := [_stage.crowd.spawn(Vector3.ZERO)]
	for index in NPCS_A_BATCH - 1:
		var npc := Node3D.new()
		var tree := BehaviourTree.new()
		tree.behaviour = _behaviour
		npc.add_child(tree)
		if index < PARTS.size() * 4:
			npc.add_child(ClassDB.instantiate(PARTS[index % PARTS.size()]))
		batch.add_child(npc)
		tree.blackboard.bind_property(&"height", npc, "position:y")
		members.append(_stage.crowd.spawn(Vector3(randf_range(-3, 3), 0, randf_range(-3, 3))))
	HearingSensor3D.make_noise(_stage.player, 30)
	await _frames(1)
	members.map(_stage.crowd.remove)
	batch.free()


func _change_scene() -> void:
	var game: Game = load("res://game/game.tscn").instantiate()
	game.save_file = SaveFile.new("user://memory.save")
	change_scene_to_node(game)
	await scene_changed
	await _frames(20)
	game.entrance.let_loose()
	HearingSensor3D.make_noise(game.player, 80)
	await _frames(20)


## Six seconds in which the player turns up somewhere and shoots.
func _hunt() -> void:
	_stage.player.position = Vector3(8 * (randi() % 2) + randf_range(-3, 3), 0, randf_range(-3, 3))
	HearingSensor3D.make_noise(_stage.player, 30)
	NpcVitals.deal_damage(_stage.stalker, 30)
	NpcVitals.deal_damage(_stage.pack.get_members().pick_random(), 60)
	_stage.crowd.damage(_stage.crowd.get_members()[0], 100)
	_stage.pack.count = _stage.pack.count
	_stage.crowd.count = _stage.crowd.count
	await _frames(360)
