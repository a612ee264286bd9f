@tool
extends RefCounted
## One worker process, and what it has said. Whatever the engine complains of is an error of its
## task, and so is its crash.

## A line that is no complaint.
signal said(line: String)

const PROGRESS := "playtest: percent "
const FINISHED := "playtest: finished"
const RESULT_SUFFIX := ".result"
## Milliseconds without progress after which a worker is taken to hang.
const PATIENCE := 3_600_000
const COMPLAINT := (
	"^(ERROR|WARNING|SCRIPT ERROR|SHADER ERROR|Leaked instance):"
	+ "|\\[panic|panicked at|function panicked|Program crashed"
)
## It says only that the machine is busy.
const ABOUT_THE_MACHINE := "WARNING: Jolt Physics job system exceeded the maximum number of jobs"
const MOST_ERRORS := 100
## What Godot finds user:// by, where that is not XDG_DATA_HOME.
const HOME_VARIABLES: Dictionary[String, String] = {"Windows": "APPDATA", "macOS": "HOME"}

var task: Dictionary
## From 0 to 1.
var progress := 0.0
## Each different complaint, with the line of a script that caused it, if one did.
var errors: Dictionary[String, String] = {}
var result := {}

var _path: String
var _process: Dictionary
## The unfinished line of each pipe.
var _pending: Dictionary[String, PackedByteArray] = {"stdio": [], "stderr": []}
var _last_error := ""
var _has_finished := false
var _heard_at := Time.get_ticks_msec()
var _complaint := RegEx.create_from_string(COMPLAINT)
var _colour := RegEx.create_from_string("\\x1b\\[[0-9;]*m")
var _place := RegEx.create_from_string("\\((res://.+:\\d+)\\)$")


## The task names its [code]worker[/code] script, and may have [code]features[/code], which are
## feature tags. What is said as Godot quits counts only if it [code]judges_exit[/code].
func _init(to_play: Dictionary, path: String) -> void:
	task = to_play
	_path = path
	FileAccess.open(path, FileAccess.WRITE).store_buffer(var_to_bytes(task))
	var ticks: int = ProjectSettings.get_setting("physics/common/physics_ticks_per_second")
	var arguments := ["--headless", "--no-header", "--fixed-fps", str(ticks)]
	arguments += ["--path", ProjectSettings.globalize_path("res://"), "--log-file", path + ".log"]
	arguments += ["--script", task["worker"], "--", path]
	if task.has("features"):
		OS.set_environment("GODOT_EDITOR_CUSTOM_FEATURES", task["features"])
	_process = _start_apart(arguments, path + ".home")


## Starts Godot with its user:// in [param home], so that no game writes over real saves.
static func _start_apart(arguments: PackedStringArray, home: String) -> Dictionary:
	var variable: String = HOME_VARIABLES.get(OS.get_name(), "XDG_DATA_HOME")
	var own := OS.get_environment(variable)
	DirAccess.make_dir_absolute(home)
	OS.set_environment(variable, home)
	var process := OS.execute_with_pipe(OS.get_executable_path(), arguments, false)
	if own:
		OS.set_environment(variable, own)
	else:
		OS.unset_environment(variable)
	return process


## Reads what it has said. Returns whether it has ended.
func poll() -> bool:
	if not _process:
		errors["Godot could not be started"] = ""
		return true
	var is_running := OS.is_process_running(_process["pid"])
	for pipe in _pending:
		_read(pipe)
	if is_running and Time.get_ticks_msec() - _heard_at < PATIENCE:
		return false
	if is_running:
		stop()
		errors["Godot hung, and was stopped"] = ""
	elif not _has_finished:
		errors["Godot stopped early (exit code %d)" % OS.get_process_exit_code(_process["pid"])] = ""
	elif FileAccess.file_exists(_path + RESULT_SUFFIX):
		result = bytes_to_var(FileAccess.get_file_as_bytes(_path + RESULT_SUFFIX))
	if not result and not errors:
		errors["Godot gave no result"] = ""
	return true


func stop() -> void:
	if _process and OS.is_process_running(_process["pid"]):
		OS.kill(_process["pid"])


func _read(pipe: String) -> void:
	var file: FileAccess = _process[pipe]
	var bytes := _pending[pipe] + file.get_buffer(file.get_length())
	var end := bytes.rfind(10) + 1 if bytes else 0
	_pending[pipe] = bytes.slice(end)
	for line in bytes.slice(0, end).get_string_from_utf8().split("\n", false):
		_hear(_colour.sub(line, "", true).trim_suffix("\r"))


func _hear(line: String) -> void:
	if line.begins_with(PROGRESS):
		progress = line.trim_prefix(PROGRESS).to_int() / 100.0
		_heard_at = Time.get_ticks_msec()
	elif line == FINISHED:
		_has_finished = true
	elif _complaint.search(line) and not line.begins_with(ABOUT_THE_MACHINE):
		# One fault may be told on every frame.
		var counts: bool = task.get("judges_exit", false) or not _has_finished
		_last_error = line if counts and line not in errors and errors.size() < MOST_ERRORS else ""
		if _last_error:
			errors[line] = ""
	else:
		var place := _place.search(line) if _last_error else null
		if place and "addons/prowl/playtest" not in line:
			errors[_last_error] = place.get_string(1)
			_last_error = ""
		said.emit(line)
