@tool
extends Tree
## A playtest's findings, under their headings.

signal chosen(finding: Dictionary)

const ProwlResults := preload("../../playtest/results.gd")
const Widgets := preload("../widgets.gd")
## Under each heading. The report has the rest.
const MOST_ROWS := 200


func _init() -> void:
	hide_root = true
	columns = 2
	select_mode = SELECT_ROW
	allow_reselect = true
	scroll_horizontal_enabled = false
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	size_flags_vertical = SIZE_EXPAND_FILL
	theme_type_variation = &"TreeSecondary"
	set_column_expand_ratio(0, 2)
	item_selected.connect(_on_selected)


func show_results(results: ProwlResults) -> void:
	clear()
	create_item()
	var sections := results.get_sections()
	for heading in sections:
		var findings := _without_repeats(sections[heading])
		if findings.is_empty() and results.runs.is_empty():
			continue
		var section := get_root().create_child()
		section.set_text(0, "%s: %s" % [heading, str(findings.size()) if findings else "nothing"])
		section.set_custom_font(0, get_theme_font(&"bold", &"EditorFonts"))
		for column in columns:
			section.set_selectable(column, false)
		for finding: Dictionary in findings.slice(0, MOST_ROWS):
			_fill(section.create_child(), finding)


## Each game meets the same errors.
func _without_repeats(findings: Array) -> Array:
	var different := {}
	for finding: Dictionary in findings:
		different.get_or_add([finding["what"], finding.get("at")], finding)
	return different.values()


func _fill(row: TreeItem, finding: Dictionary) -> void:
	var kind: String = finding["kind"]
	var is_incident := kind in ProwlResults.INCIDENTS
	row.set_metadata(0, finding)
	row.set_icon(0, Widgets.icon(&"StatusError" if is_incident else &"StatusWarning"))
	if finding.has("who"):
		row.set_text(0, "%s: %s" % [kind.capitalize(), finding["what"]])
		row.set_text(1, "%s, %s, at %d s" % [finding["who"], finding["source"], finding["seconds"]])
	else:
		row.set_text(0, finding["what"])
		row.set_text(1, finding.get("line", ""))
	row.set_custom_color(1, Widgets.muted_colour())
	row.set_tooltip_text(0, Widgets.wrapped(ProwlResults.describe(finding)))


func _on_selected() -> void:
	chosen.emit(get_selected().get_metadata(0))
