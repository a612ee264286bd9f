extends EngineTest
## The playtest's command line, totals and report.

const FloorPlan := preload("res://addons/prowl/playtest/floor_plan.gd")
const Options := preload("res://addons/prowl/playtest/options.gd")
const Report := preload("res://addons/prowl/playtest/report.gd")
const Results := preload("res://soak/results.gd")
const DEFAULTS := {"scene": "", "seeds": 3, "minutes": 2.0, "json": false, "ignore": []}


func run_of(run_seed: int, unseen: Array, floor_height := 0.0) -> Dictionary:
	var run := {"seed": run_seed, "level": "a", "physics": "b", "bot": "c", "trees": ["d"]}
	run.merge({"minutes": 1.0, "crossings": 2, "blows": 3, "cell_size": 2.0, "cell_count": 8})
	run["floor"] = [PackedVector3Array([Vector3.UP * floor_height, Vector3.RIGHT, Vector3.BACK])]
	run.merge(
		{"hunter_paths": [[Vector3.ZERO]], "never_entered": {}, "unseen": {}, "floor_area": 32}
	)
	for list in ["incidents", "doors", "links", "bot_path", "never_found"]:
		run[list] = []
	for x in unseen:
		run["unseen"][Vector3(x, 0, 0)] = "Hall"
	return {"run": run}


func add(results: Results, result: Dictionary, errors := {}):
	results.add({"source": "seed 7"}, result, errors)


func test_the_find_ratio_is_of_the_medians_and_the_others_of_the_means():
	var results := Results.new()
	assert_eq([results.get_totals().find_ratio, results.get_totals().sweep_ratio], [null, null])
	for times in [[10.0, 900.0], [30.0, 60.0], [20.0, 100.0], [500.0, 40.0]]:
		var trial := {"honest": times[0], "sweep": times[1] * 2, "random": times[1]}
		add(results, {"trial": trial.merged({"three": times[1], "squad": times[0]})})
	assert_eq(results.get_totals().squad_ratio, 0.509)
	assert_eq([results.get_totals().find_ratio, results.get_totals().sweep_ratio], [0.313, 0.255])


func test_each_kind_of_incident_has_its_total_and_a_heading():
	for pair in [
		["stuck", "stuck"],
		["pacing", "pacing"],
		["overlap", "overlaps"],
		["unreached", "unreached"],
		["clip", "clips"],
		["safe_room_entry", "safe_room_entries"],
		["error", "errors"],
	]:
		var results := Results.new()
		var result := run_of(1, [])
		result.run.incidents.append({"kind": pair[0], "what": "<b>", "at": Vector3.ZERO})
		add(results, result)
		assert_eq(results.get_totals()[pair[1]], 1)
		var html := Report.html(results, "soak")
		assert_true("<li>seed 7: %s: &lt;b&gt;" % pair[0] in html and "<b>" not in html)
		assert_true("<code>soak 7</code>" in html)


func test_floor_is_never_seen_only_if_no_seed_saw_it():
	var results := Results.new()
	add(results, run_of(1, [1, 2, 3]))
	add(results, run_of(2, [2, 3, 4]))
	assert_eq(results.get_totals().unseen_share, 0.25)
	assert_eq(results.get_remarks()[0].what, "Hall: 8 m² that no hunter had in sight")
	add(results, run_of(3, [5], 0.5))
	assert_eq(results.get_remarks().size(), 2, "another layout is kept apart")
	assert_eq(results.incidents, [])


func test_an_incident_can_be_ignored():
	var results := Results.new()
	results.ignored = ["old UID"]
	add(results, {}, {"WARNING: an old UID": "", "ERROR: new": "res://a.gd:3"})
	assert_eq(results.incidents.map(Results.describe), ["seed 7: error: ERROR: new (res://a.gd:3)"])


func test_storeys_lie_at_doors_and_wide_ground_and_not_where_he_stood_on_the_stairs():
	var at := func(height): return Vector3(0, height, 0)
	var visits := [-7.6, -7.0, -6.0, -5.0, -3.0, -1.9, -1.9, -1.9, -1.5].map(at)
	visits.append(Vector3(5, -1.5, 0))
	assert_eq(FloorPlan.floor_heights([-7.0, -4.25].map(at), visits), [-7.0, -4.25, -1.5])


func test_options_are_read():
	var words := ["a.tscn", "--seeds", "5", "--minutes=0.5", "--json", "--ignore=a=b"]
	var wanted := {"scene": "a.tscn", "seeds": 5, "minutes": 0.5, "json": true, "ignore": ["a=b"]}
	assert_eq(Options.new(DEFAULTS, words).values, wanted)


func test_a_bad_option_is_named():
	for pair in [
		["--sedes 3", "There is no option --sedes."],
		["a b", "There is no option b."],
		["--seeds", "--seeds needs a value."],
		["--seeds -1", '--seeds cannot be "-1".'],
		["--minutes soon", '--minutes cannot be "soon".'],
		["--json=no", '--json cannot be "no".'],
	]:
		assert_eq(Options.new(DEFAULTS, pair[0].split(" ")).problem, pair[1])
