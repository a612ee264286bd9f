@tool
extends VBoxContainer
## What the inspector says about a node or a key: its description, its comment and its findings.

const ProwlInspected := preload("inspected.gd")
const KeyOffers := preload("../key_offers.gd")
const Widgets := preload("../widgets.gd")

var _inspected: ProwlInspected
var _shows_findings: bool
var _fixes := VBoxContainer.new()
var _words := Widgets.rich_label()


## Findings get a second one, below the parameters, so that those stay put while typing.
func _init(inspected: ProwlInspected, shows_findings: bool) -> void:
	_inspected = inspected
	_shows_findings = shows_findings
	_inspected.tree.status_changed.connect(_refresh)
	add_child(_words)
	add_child(_fixes)
	theme_changed.connect(_refresh)


func _ready() -> void:
	_hide_categories.call_deferred()


## The inspector would name the script and the class behind it, which mean nothing here.
func _hide_categories() -> void:
	var inspector := get_parent()
	while inspector and inspector is not EditorInspector:
		inspector = inspector.get_parent()
	if inspector:
		for title in inspector.find_children("*", "EditorInspectorCategory", true, false):
			(title as Control).hide()


func _refresh() -> void:
	var about := _inspected.describe()
	var paragraphs := PackedStringArray()
	if _shows_findings:
		KeyOffers.show_fixes(_fixes, _inspected.tree, about.get("findings", []))
		for found: Dictionary in about.get("findings", []):
			var colour := Widgets.severity_colour(found.severity)
			paragraphs.append(Widgets.to_bbcode(found.message, colour))
	elif about:
		paragraphs.append(Widgets.to_bbcode(about.help))
		if about.get("comment"):
			var comment := Widgets.to_bbcode(about.comment, Widgets.muted_colour())
			paragraphs.append("[i]%s[/i]" % comment)
	_words.text = "\n\n".join(paragraphs)
