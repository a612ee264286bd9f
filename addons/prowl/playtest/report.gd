@tool
extends RefCounted
## A playtest's report: one HTML file that needs nothing else.

const ProwlFloorPlan := preload("floor_plan.gd")
const ProwlResults := preload("results.gd")
const HEAD := """<!doctype html><meta charset="utf-8"><title>Prowl playtest</title><style>
body { font: 15px/1.5 system-ui, sans-serif; margin: 2rem auto; max-width: 70rem; color: #222 }
body { padding: 0 1rem } dl div { display: inline-block; margin: 0 1.5rem .5rem 0 }
dt { font-weight: bold } dd { margin: 0 } summary { cursor: pointer; padding: .2rem 0 }
code { background: #eee; padding: .1rem .3rem }
figure { display: inline-block; width: 34rem; max-width: 100%; margin: .25rem }
svg { width: 100%; max-height: 40rem; background: #3b4048 }
path, circle { fill: none; vector-effect: non-scaling-stroke; stroke-linejoin: round }
.floor { fill: #f2f0ea; stroke: #f2f0ea } rect { fill: #f5a623 } .unseen { fill: #8f7fe8 }
.door { stroke: #2e9e5b; stroke-width: 4 } .link { stroke: #00bcd4; stroke-width: 4 }
.hunter { stroke: #b3261e; color: #b3261e } .bot { stroke: #2d6cdf; color: #2d6cdf }
circle { stroke: #e0f; stroke-width: 3; pointer-events: all }
</style><h1>Prowl playtest</h1>
"""
const LEGEND := """<h2>Plans</h2><p>Walkable floor is pale, doors are green and links are cyan. The
<b class="hunter">hunters'</b> and the <b class="bot">bot's</b> paths lie over a heat map of where
the hunters spent their time. Floor that they never saw is violet, and rings are findings.</p>
"""


## [param command] plays one seed again, up to the seed itself.
static func html(results: ProwlResults, command: String) -> String:
	var parts := PackedStringArray([HEAD, "<dl>"])
	var totals := results.get_totals()
	for total: String in totals:
		if totals[total] != null:
			parts.append("<div><dt>%s<dd>%s</div>" % [total, totals[total]])
	parts.append("</dl>")
	var layouts := results.get_layouts()
	var sections := results.get_sections()
	for heading in sections:
		var items := "".join(sections[heading].map(_item.bind(command)))
		if items or layouts:
			parts.append("<h2>%s</h2>" % heading)
			parts.append("<ul>%s</ul>\n" % items if items else "<p>Nothing.</p>\n")
	parts.append(LEGEND)
	var has_overview := layouts.size() == 1 and results.runs.size() > 1
	if has_overview:
		parts.append(_plans("All seeds", layouts[0].merged({"bot_path": []}, true), true))
	for index in results.runs.size():
		var run := results.runs[index]
		var is_open: bool = index == 0 and not has_overview or not run["incidents"].is_empty()
		parts.append(_plans(_title_of(run), run, is_open))
	return "".join(parts)


## Gives the command that plays a seed of those [param options] again, up to the seed itself.
static func command_for(options: Dictionary) -> String:
	var command := "godot --headless --script addons/prowl/playtest/run.gd -- "
	command += quoted(options["scene"])
	if options.get("hunter"):
		command += " --hunter " + quoted(options["hunter"])
	return command + " --minutes %s --seeds 1 --first-seed" % options["minutes"]


## For a POSIX shell.
static func quoted(text: String) -> String:
	return "'%s'" % text.replace("'", "'\\''")


static func _item(finding: Dictionary, command: String) -> String:
	var item := "<li>" + ProwlResults.describe(finding).xml_escape()
	var source: String = finding.get("source", "")
	if source.begins_with("seed "):
		item += "<br><code>%s %s</code>" % [command.xml_escape(), source.trim_prefix("seed ")]
	return item


static func _title_of(run: Dictionary) -> String:
	var trees: Array = run["trees"]
	var hunters: String = trees[0] if trees.size() == 1 else "%d hunters" % trees.size()
	var title := "Seed %d: %s. " % [run["seed"], run["level"]]
	title += "%s, %s, a bot that %s. " % [run["physics"], hunters, run["bot"]]
	var counts := [run["crossings"], run["blows"], run["incidents"].size()]
	return title + "%d crossings, %d blows, %d incidents" % counts


static func _plans(title: String, run: Dictionary, is_open: bool) -> String:
	var text := (
		"<details%s><summary>%s</summary>" % [" open" if is_open else "", title.xml_escape()]
	)
	var storeys := ProwlFloorPlan.storeys(run)
	for height in storeys:
		text += "<figure>%s<figcaption>At %.1f m</figcaption></figure>" % [storeys[height], height]
	return text + "</details>\n"
