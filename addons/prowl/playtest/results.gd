@tool
extends RefCounted
## What a playtest found. A finding has a [code]kind[/code] and says [code]what[/code], and most
## have the [code]source[/code] that met it and the place that it is [code]at[/code].

## The total that counts each kind of incident. Other findings fail nothing.
const INCIDENTS: Dictionary[String, String] = {
	"stuck": "stuck",
	"pacing": "pacing",
	"overlap": "overlaps",
	"clip": "clips",
	"safe_room_entry": "safe_room_entries",
	"unreached": "unreached",
	"error": "errors",
}
## The kinds of finding under each heading.
const SECTIONS: Dictionary[String, Array] = {
	"Where he went wrong": ["stuck", "pacing", "overlap", "clip", "safe_room_entry"],
	"What he never reached": ["unreached", "never_entered"],
	"Where a player is never found": ["never_found", "never_seen"],
	"Errors": ["error"],
}

## One for each seed that could be played.
var runs: Array[Dictionary] = []
var incidents: Array[Dictionary] = []
## An incident whose description holds one of these is left out.
var ignored := PackedStringArray()


static func describe(finding: Dictionary) -> String:
	var text := "%s: %s" % [finding["kind"], finding["what"]]
	if finding.has("source"):
		text = "%s: %s" % [finding["source"], text]
	if finding.has("who"):
		var at: Vector3 = finding["at"]
		var doing: String = finding["doing"] if finding["doing"] else "no node"
		text += ", by %s after %.1f s" % [finding["who"], finding["seconds"]]
		return text + " at [%.1f, %.1f, %.1f], in %s" % [at.x, at.y, at.z, doing]
	if finding.has("at"):
		return text + ", at %.1v" % finding["at"]
	return text + (" (%s)" % finding["line"] if finding.get("line") else "")


## Takes what a job has to tell, and gives its incidents.
func add(task: Dictionary, result: Dictionary, errors: Dictionary) -> Array[Dictionary]:
	var found: Array[Dictionary] = []
	var run: Dictionary = result.get("run", {})
	if run:
		var is_earlier := func(one: Dictionary, other: Dictionary) -> bool:
			return one["seed"] < other["seed"]
		run["layout"] = hash(run["floor"])
		run["incidents"] = _kept(run["incidents"], task, run["layout"])
		found.append_array(run["incidents"])
		runs.insert(runs.bsearch_custom(run, is_earlier), run)
	for text: String in errors:
		found += _kept([{"kind": "error", "what": text, "line": errors[text]}], task, 0)
	incidents += found
	return found


## The seeds in a user's scene, merged into one run for each [code]layout[/code]. A level that
## generates itself has many.
func get_layouts() -> Array[Dictionary]:
	var layouts: Dictionary[int, Dictionary] = {}
	for run in runs:
		if not run.has("unseen"):
			continue
		if not layouts.has(run["layout"]):
			layouts[run["layout"]] = run.duplicate()
			continue
		var merged := layouts[run["layout"]]
		for list: String in ["hunter_paths", "incidents", "never_found"]:
			merged[list] = merged[list] + run[list]
		for left: String in ["unseen", "never_entered"]:
			merged[left] = _in_both(merged[left], run[left])
	return Array(layouts.values(), TYPE_DICTIONARY, &"", null)


## What is worth knowing, but may be by design.
func get_remarks() -> Array[Dictionary]:
	var remarks: Array[Dictionary] = []
	for layout in get_layouts():
		var common := {"layout": layout["layout"]}
		for room: Dictionary in layout["never_entered"].values():
			remarks.append(room.merged(common).merged({"kind": "never_entered"}))
		for place: Dictionary in layout["never_found"]:
			remarks.append(place.merged(common).merged({"kind": "never_found"}))
		for patch in _never_seen(layout):
			remarks.append(patch.merged(common))
	return remarks


## The findings under each heading.
func get_sections() -> Dictionary[String, Array]:
	var findings := incidents + get_remarks()
	var sections: Dictionary[String, Array] = {}
	for heading in SECTIONS:
		sections[heading] = []
		for kind: String in SECTIONS[heading]:
			sections[heading] += _of_kind(findings, kind)
	return sections


func get_totals() -> Dictionary:
	var totals := {
		"seeds": runs.size(),
		"sim_minutes": rounded(_sum(runs, "minutes")),
		"crossings": roundi(_sum(runs, "crossings")),
		"blows": roundi(_sum(runs, "blows")),
	}
	for kind in INCIDENTS:
		totals[INCIDENTS[kind]] = _of_kind(incidents, kind).size()
	var layouts := get_layouts()
	if layouts:
		var remarks := get_remarks()
		for kind: String in ["never_entered", "never_found"]:
			totals[kind] = _of_kind(remarks, kind).size()
		var unseen := 0.0
		for layout in layouts:
			unseen += layout["unseen"].size()
		totals["floor_m2"] = roundi(_sum(layouts, "floor_area") / layouts.size())
		totals["unseen_share"] = rounded(unseen / _sum(layouts, "cell_count"))
	return totals


## To three decimal places, or null for what is no number.
static func rounded(number: float) -> Variant:
	return roundf(number * 1000.0) / 1000.0 if is_finite(number) else null


func _kept(found: Array, task: Dictionary, layout: int) -> Array[Dictionary]:
	var kept: Array[Dictionary] = []
	for incident: Dictionary in found:
		incident.merge({"source": task["source"], "layout": layout})
		var text := describe(incident)
		if not Array(ignored).any(func(words: String) -> bool: return words in text):
			kept.append(incident)
	return kept


## One for each area, from the largest.
func _never_seen(layout: Dictionary) -> Array[Dictionary]:
	var areas: Dictionary[String, Array] = {}
	for cell: Vector3 in layout["unseen"]:
		areas.get_or_add(layout["unseen"][cell], []).append(cell)
	var patches: Array[Dictionary] = []
	for area in areas:
		var size: float = areas[area].size() * layout["cell_size"] ** 2
		var what := "%s: %d m² that no hunter had in sight" % [area, size]
		var at: Vector3 = areas[area][areas[area].size() >> 1]
		patches.append({"kind": "never_seen", "what": what, "at": at, "size": size})
	var is_larger := func(one: Dictionary, other: Dictionary) -> bool:
		return one["size"] > other["size"]
	patches.sort_custom(is_larger)
	return patches


static func _in_both(one: Dictionary, other: Dictionary) -> Dictionary:
	var both := {}
	for key: Variant in one:
		if other.has(key):
			both[key] = one[key]
	return both


static func _of_kind(findings: Array, kind: String) -> Array:
	return findings.filter(func(finding: Dictionary) -> bool: return finding["kind"] == kind)


static func _sum(records: Array, field: String) -> float:
	var sum := 0.0
	for record: Dictionary in records:
		sum += record[field]
	return sum
