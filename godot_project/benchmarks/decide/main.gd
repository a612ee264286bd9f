extends Node
## Runs the "decide" workload on one contender and prints a line of JSON.
## Arguments after "--": CONTENDER AGENTS quiet|busy|bulk|script. A contender is contenders/NAME.gd,
## with spawn(host, count), write(agent, key, value), tick(delta) and laps(). For "script", which is
## "quiet" with every wait a GDScript action, it also needs a variable called scripted. "bulk" is
## "busy" through write_all(key, values), for a contender that has it.

const TICKS := 600
const DELTA := 1.0 / 60.0
const FLAGS: Array[StringName] = [&"sees", &"heard", &"sees", &"stunned"]


func _ready() -> void:
	var args := OS.get_cmdline_user_args()
	var count := int(args[1])
	var busy := args[2] in ["busy", "bulk"]
	var contender: RefCounted = load("res://contenders/%s.gd" % args[0]).new()
	if args[2] == "script":
		contender.scripted = true
	var bulk := args[2] == "bulk" and contender.has_method("write_all")
	var healths := PackedFloat64Array()
	healths.resize(count)
	var rng := RandomNumberGenerator.new()
	rng.seed = 1

	var resident := _resident_bytes()
	var started := Time.get_ticks_usec()
	contender.spawn(self, count)
	var spawn_usec := Time.get_ticks_usec() - started
	resident = _resident_bytes() - resident

	var tick_usec := 0
	var write_usec := 0
	for tick in TICKS:
		started = Time.get_ticks_usec()
		for _i in count / 100:
			var agent := rng.randi() % count
			contender.write(agent, FLAGS[rng.randi() % FLAGS.size()], rng.randf() < 0.25)
			contender.write(agent, &"distance", rng.randf() * 6.0)
		if bulk:
			for agent in count:
				healths[agent] = 0.5 + 0.0005 * tick
			contender.write_all(&"health", healths)
		elif busy:
			for agent in count:
				contender.write(agent, &"health", 0.5 + 0.0005 * tick)
		write_usec += Time.get_ticks_usec() - started
		started = Time.get_ticks_usec()
		contender.tick(DELTA)
		tick_usec += Time.get_ticks_usec() - started

	var per_agent_tick := 1000.0 / (count * TICKS)
	var result := {
		contender = args[0],
		agents = count,
		load = args[2],
		tick_ns = snappedf(tick_usec * per_agent_tick, 0.1),
		write_ns = snappedf(write_usec * per_agent_tick, 0.1),
		spawn_us = snappedf(float(spawn_usec) / count, 0.01),
		bytes = resident / count,
		laps = contender.laps(),
	}
	print(JSON.stringify(result, "", false))
	get_tree().quit()


## Only Linux tells.
func _resident_bytes() -> int:
	var statm := FileAccess.open("/proc/self/statm", FileAccess.READ)
	return int(statm.get_line().split(" ")[1]) * 4096 if statm else 0
