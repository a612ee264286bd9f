@tool
extends RefCounted
## Plays tasks, each in a process of its own and a few at a time.

signal started(task: Dictionary)
signal said(line: String)
signal ended(job: ProwlJob)

const ProwlJob := preload("job.gd")

## It is removed with the batch.
var folder := DirAccess.create_temp("prowl_playtest")
var tasks: Array[Dictionary] = []
var most_jobs := OS.get_processor_count()

var _jobs: Array[ProwlJob] = []
var _next := 0


## [param options] has the [code]scene[/code], and the command line's other options.
static func tasks_for(options: Dictionary) -> Array[Dictionary]:
	var made: Array[Dictionary] = []
	for index: int in options["seeds"]:
		var task := {"seed": options.get("first-seed", 1) + index, "trace": false, "hunter": ""}
		task["source"] = "seed %d" % task["seed"]
		task["worker"] = "res://addons/prowl/playtest/worker.gd"
		made.append(options.merged(task))
	return made


## Does what can be done without waiting. Returns whether all has been played.
func poll() -> bool:
	for job: ProwlJob in _jobs.duplicate():
		if job.poll():
			_jobs.erase(job)
			ended.emit(job)
	while _jobs.size() < most_jobs and _next < tasks.size():
		started.emit(tasks[_next])
		_jobs.append(ProwlJob.new(tasks[_next], folder.get_current_dir().path_join(str(_next))))
		_jobs[-1].said.connect(said.emit)
		_next += 1
	return _jobs.is_empty()


## From 0 to 1.
func get_progress() -> float:
	var done := float(_next)
	for job in _jobs:
		done -= 1.0 - job.progress
	return done / maxi(tasks.size(), 1)


func cancel() -> void:
	for job in _jobs:
		job.stop()
	_jobs.clear()
	_next = tasks.size()
