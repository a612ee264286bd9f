extends SceneTree
## Runs the engine tests whose "AREA/test_file.gd::test_name" holds any of the user arguments.
## `cargo xtask test engine` starts it, and reads the lines that begin with "@test".

const ReportLog := preload("report_log.gd")
const ROOT := "res://tests"

var _log := ReportLog.new()


func _initialize() -> void:
	OS.add_logger(_log)
	await physics_frame
	var filters := Array(OS.get_cmdline_user_args())
	var all_passed := true
	for path in _test_files(ROOT):
		for method in _test_methods(path):
			var title := "%s::%s" % [path.trim_prefix(ROOT + "/"), method]
			if filters.is_empty() or filters.any(func(filter): return filter in title):
				print("@test start ", title)
				var failures := await _run(path, method)
				for failure in failures:
					print("@test failure ", failure.replace("\n", " "))
				print("@test end")
				all_passed = all_passed and failures.is_empty()
	OS.remove_logger(_log)
	print("@test finished")
	quit(0 if all_passed else 1)


func _test_files(folder: String) -> PackedStringArray:
	var paths: PackedStringArray = []
	for file in DirAccess.get_files_at(folder):
		if file.match("test_*.gd"):
			paths.append(folder.path_join(file))
	for child in DirAccess.get_directories_at(folder):
		paths.append_array(_test_files(folder.path_join(child)))
	return paths


# Read from the text, so that a file that does not compile still has tests to fail.
func _test_methods(path: String) -> Array:
	var declaration := RegEx.create_from_string("(?m)^func (test_\\w+)")
	var found := declaration.search_all(FileAccess.get_file_as_string(path))
	return found.map(func(one): return one.get_string(1))


func _run(path: String, method: String) -> PackedStringArray:
	_log.take()
	var orphans_before := Node.get_orphan_node_ids()
	var script := load(path) as GDScript
	var test := script.new() as EngineTest if script and script.can_instantiate() else null
	if test == null:
		return ["%s does not compile, or does not extend EngineTest" % path]
	test.name = method
	# So that a failure can be had again, whichever tests ran before.
	seed(method.hash())
	root.add_child(test)

	var progress := {done = false}
	var first_frame := Engine.get_physics_frames()
	_call_test(test, method, progress)
	while not progress.done:
		var elapsed := float(Engine.get_physics_frames() - first_frame)
		if elapsed > test.time_limit * Engine.physics_ticks_per_second:
			test._failures.append("timed out after %s game seconds" % test.time_limit)
			break
		await physics_frame

	# The test outlives its children, because they may report errors as they leave.
	for child in test.get_children():
		child.queue_free()
	_reset_engine()
	await physics_frame
	for report in _log.take():
		test._judge_report(report.is_warning, report.text)
	var failures := test._verdict()
	test.queue_free()
	await physics_frame
	for report in _log.take():
		failures.append("after the test: " + report.text)
	failures.append_array(_free_orphans(orphans_before))
	return failures


func _call_test(test: EngineTest, method: String, progress: Dictionary) -> void:
	await test.before_each()
	await test.call(method)
	await test.after_each()
	progress.done = true


func _reset_engine() -> void:
	paused = false
	Engine.time_scale = 1.0
	if Engine.has_singleton("BehaviourServer"):
		Engine.get_singleton("BehaviourServer").manual = false


func _free_orphans(known: Array[int]) -> PackedStringArray:
	var leaks: PackedStringArray = []
	for id in Node.get_orphan_node_ids():
		var orphan := instance_from_id(id) as Node
		if orphan and id not in known and orphan.get_parent() == null:
			leaks.append("leaked a node outside the scene tree: %s" % orphan)
			orphan.free()
	return leaks
