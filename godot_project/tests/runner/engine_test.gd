class_name EngineTest
extends Node
## The base of every engine test. Each [code]test_*[/code] method runs on a fresh instance,
## which is in the scene tree and is freed afterwards with its children.

## For the [code]times[/code] of [method expect_error] and [method expect_warning].
const AT_LEAST_ONCE := -1

## Game seconds after which the test is stopped and fails.
var time_limit := 300.0

var _checks := 0
var _failures: PackedStringArray = []
var _expectations: Array[Dictionary] = []


## Runs before the test. It may await.
func before_each():
	pass


## Runs after the test. It may await.
func after_each():
	pass


func assert_true(ok, note := "") -> bool:
	return _check(true if ok else false, "expected true", note)


func assert_false(ok, note := "") -> bool:
	return _check(not ok, "expected false", note)


func assert_eq(actual, expected, note := "") -> bool:
	if _equal(actual, expected):
		return _check(true, "", note)
	return _check(false, "expected %s, got %s" % [_show(expected), _show(actual)], note)


func assert_ne(actual, unwanted, note := "") -> bool:
	return _check(not _equal(actual, unwanted), "expected anything but " + _show(unwanted), note)


## Compares numbers or vectors.
func assert_near(actual, expected, tolerance: float, note := "") -> bool:
	var difference = actual - expected
	var distance: float = absf(difference) if _is_number(difference) else difference.length()
	var problem := "expected %s within %s, got %s" % [expected, tolerance, actual]
	return _check(distance <= tolerance, problem, note)


func fail(note: String) -> bool:
	return _check(false, "failed", note)


## Says that an error holding [param substring] is about to be reported [param times] times.
func expect_error(substring: String, times := 1) -> void:
	_expect(false, substring, times)


## Says that a warning holding [param substring] is about to be reported [param times] times.
func expect_warning(substring: String, times := 1) -> void:
	_expect(true, substring, times)


## Waits for [param count] physics frames.
func frames(count := 1) -> void:
	for _frame in count:
		await get_tree().physics_frame


## Waits for [param duration] seconds' worth of physics frames, whatever the time scale or pause.
func seconds(duration: float) -> void:
	await frames(ceili(duration * Engine.physics_ticks_per_second))


## Waits until [param condition] holds. Returns false if it has not after [param timeout_seconds].
func until(condition: Callable, timeout_seconds := 10.0) -> bool:
	for _frame in ceili(timeout_seconds * Engine.physics_ticks_per_second):
		if condition.call():
			return true
		await get_tree().physics_frame
	return true if condition.call() else false


## For the runner: sets an engine error or warning against what was expected.
func _judge_report(is_warning: bool, text: String) -> void:
	for expected in _expectations:
		var has_room: bool = expected.times == AT_LEAST_ONCE or expected.seen < expected.times
		if has_room and expected.is_warning == is_warning and expected.substring in text:
			expected.seen += 1
			return
	_failures.append("unexpected %s: %s" % ["warning" if is_warning else "error", text])


## For the runner: everything that went wrong, once the test has ended.
func _verdict() -> PackedStringArray:
	var failures := _failures.duplicate()
	for expected in _expectations:
		if expected.seen < absi(expected.times):
			var kind := "warning" if expected.is_warning else "error"
			var details := [kind, expected.substring, expected.seen, absi(expected.times)]
			failures.append('expected %s "%s" came %d of %d times' % details)
	if _checks == 0 and failures.is_empty():
		failures.append("the test asserts nothing")
	return failures


func _expect(is_warning: bool, substring: String, times: int) -> void:
	_checks += 1
	_expectations.append({is_warning = is_warning, substring = substring, times = times, seen = 0})


func _check(ok: bool, problem: String, note: String) -> bool:
	_checks += 1
	if not ok:
		_failures.append(_caller() + (note + ": " if note else "") + problem)
	return ok


func _caller() -> String:
	for trace in Engine.capture_script_backtraces():
		for frame in trace.get_frame_count():
			var file := trace.get_frame_file(frame)
			if file.get_file() != "engine_test.gd":
				return "%s:%d: " % [file, trace.get_frame_line(frame)]
	return ""


# Unlike ==, this takes any two types, and a packed array equals an array of the same items.
static func _equal(a, b) -> bool:
	if _is_list(a) and _is_list(b):
		return a.size() == b.size() and range(a.size()).all(func(i): return _equal(a[i], b[i]))
	var comparable := (
		typeof(a) == typeof(b)
		or (_is_number(a) and _is_number(b))
		or (_is_text(a) and _is_text(b))
		or typeof(a) == TYPE_NIL
		or typeof(b) == TYPE_NIL
	)
	return comparable and a == b


static func _is_number(value) -> bool:
	return typeof(value) in [TYPE_INT, TYPE_FLOAT]


static func _is_text(value) -> bool:
	return typeof(value) in [TYPE_STRING, TYPE_STRING_NAME]


static func _is_list(value) -> bool:
	return typeof(value) >= TYPE_ARRAY


static func _show(value) -> String:
	return '"%s"' % value if _is_text(value) else str(value)
