extends SceneTree
## The playtest's command line.

const ProwlBatch := preload("batch.gd")
const ProwlJob := preload("job.gd")
const ProwlOptions := preload("options.gd")
const ProwlReport := preload("report.gd")
const ProwlResults := preload("results.gd")
const USAGE := """Bots play a level against its hunter, and report where he went wrong.

godot --headless --script addons/prowl/playtest/run.gd -- SCENE [OPTIONS]

  --seeds N        how many games to play (3)
  --minutes N      game minutes for each (2)
  --first-seed N   the first game's seed (1)
  --hunter SCENE   the hunter, for a level that has none
  --ignore TEXT    leave out the incidents that hold this text; it may be repeated
  --report FILE    where to write the report (playtest.html, in the project)
  --jobs N         games to play at once (one for each core)
  --json           end with the totals as one line of JSON
  --trace          print what everyone is doing, twice a game second

It exits with 0 if there was no incident, 1 if there was, and 2 if nothing could be played."""
const MOST_MINUTES := 6000
const MOST_SEEDS := 100_000

var _options: Dictionary
var _results: ProwlResults


func _initialize() -> void:
	# The game's autoloads belong in the processes that play it.
	for autoload in root.get_children():
		autoload.free()
	# This stands if a script error ends the function.
	quit(2)
	var read := ProwlOptions.new(_defaults(), OS.get_cmdline_user_args())
	_options = read.values
	var problem := read.problem if read.problem else _check_options()
	if _options["help"]:
		print(USAGE)
		quit()
	elif problem:
		printerr(problem, " See --help.")
	else:
		_play()
		if _write_report():
			print(JSON.stringify(_results.get_totals(), "" if _options["json"] else "  "))
			quit(0 if _results.incidents.is_empty() else 1 if _results.runs else 2)


func _defaults() -> Dictionary:
	return {
		"scene": "",
		"seeds": 3,
		"minutes": 2.0,
		"first-seed": 1,
		"hunter": "",
		"ignore": [],
		"report": "playtest.html",
		"jobs": OS.get_processor_count(),
		"json": false,
		"trace": false,
		"help": false,
	}


func _check_options() -> String:
	if not _options["scene"]:
		return "Name the level's scene, after a --."
	return "--seeds must be at least 1." if _options["seeds"] < 1 else _check_values()


func _check_values() -> String:
	if not (_options["minutes"] > 0.0 and _options["minutes"] <= MOST_MINUTES):
		return "--minutes must be above 0, and at most %d." % MOST_MINUTES
	if _options["seeds"] > MOST_SEEDS:
		return "--seeds must be at most %d." % MOST_SEEDS
	if _options["jobs"] < 1:
		return "--jobs must be at least 1."
	for option: String in ["scene", "hunter"]:
		if _options[option]:
			_options[option] = ProjectSettings.localize_path(
				ResourceUID.ensure_path(_options[option])
			)
			if not ResourceLoader.exists(_options[option], "PackedScene"):
				return "There is no scene %s." % _options[option]
	return ""


func _tasks() -> Array[Dictionary]:
	return ProwlBatch.tasks_for(_options)


func _new_results() -> ProwlResults:
	return ProwlResults.new()


func _command() -> String:
	return ProwlReport.command_for(_options)


func _play() -> void:
	_results = _new_results()
	_results.ignored = _options["ignore"]
	var batch := ProwlBatch.new()
	batch.tasks = _tasks()
	batch.most_jobs = _options["jobs"]
	batch.started.connect(func(task: Dictionary) -> void: printerr("Playing ", task["source"]))
	batch.ended.connect(_on_ended)
	if _options["trace"]:
		batch.said.connect(func(line: String) -> void: print(line))
	while not batch.poll():
		OS.delay_msec(20)
	for remark in _results.get_remarks():
		print(ProwlResults.describe(remark))


func _on_ended(job: ProwlJob) -> void:
	for incident in _results.add(job.task, job.result, job.errors):
		print(ProwlResults.describe(incident))


func _write_report() -> bool:
	var path: String = _options["report"]
	path = ProjectSettings.globalize_path(path if path.is_absolute_path() else "res://" + path)
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	var file := FileAccess.open(path, FileAccess.WRITE)
	if file and file.store_string(ProwlReport.html(_results, _command())):
		print("Wrote ", path)
		return true
	printerr("%s cannot be written." % path)
	return false
