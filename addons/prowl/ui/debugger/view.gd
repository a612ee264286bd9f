@tool
extends VBoxContainer
## The whole debugger. The editor's tab and [BehaviourMonitor] both show it.

const ProwlClient := preload("client.gd")
const ProwlKeysPane := preload("keys_pane.gd")
const ProwlSwitchesPane := preload("switches_pane.gd")
const ProwlTimeline := preload("timeline.gd")
const ProwlToolbar := preload("toolbar.gd")
const ProwlTreePane := preload("tree_pane.gd")

## Pixels, before scaling.
const LEAST_PANE := Vector2(150.0, 70.0)
## Taller than this share of its width, the view stacks the switches over the blackboard.
const TALL := 0.42

var client: ProwlClient
var toolbar: ProwlToolbar
var tree: ProwlTreePane
var switches: ProwlSwitchesPane
var keys: ProwlKeysPane
var timeline: ProwlTimeline

var _side := SplitContainer.new()
var _is_stale := true


func _init(shown: ProwlClient) -> void:
	client = shown
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	tree = ProwlTreePane.new(client)
	toolbar = ProwlToolbar.new(client, tree)
	switches = ProwlSwitchesPane.new(client)
	keys = ProwlKeysPane.new(client)
	timeline = ProwlTimeline.new(client)
	var body := HSplitContainer.new()
	for part: Control in [body, tree, _side, switches, keys]:
		part.size_flags_horizontal = SIZE_EXPAND_FILL
		part.size_flags_vertical = SIZE_EXPAND_FILL
	switches.size_flags_stretch_ratio = 1.2
	_side.add_child(switches)
	_side.add_child(keys)
	body.add_child(tree)
	body.add_child(_side)
	for part: Control in [toolbar, body, timeline]:
		add_child(part)
	client.changed.connect(_mark_stale)
	theme_changed.connect(_mark_stale)
	tree.graph.draw.connect(_mark_stale_if_refolded)
	resized.connect(_arrange)


func _process(_delta: float) -> void:
	if _is_stale and is_visible_in_tree():
		_is_stale = false
		var style := tree.graph.style
		for pane: Control in [tree.graph, switches, keys]:
			pane.custom_minimum_size = LEAST_PANE * style.scale
		tree.refresh()
		toolbar.refresh(style)
		switches.refresh(style)
		keys.refresh(style)
		timeline.refresh(style)


func _mark_stale() -> void:
	_is_stale = true


## Only the nodes that are not folded away are marked.
func _mark_stale_if_refolded() -> void:
	if tree.graph.model.rects.size() != tree.marked:
		_mark_stale()


func _arrange() -> void:
	_side.vertical = size.y > size.x * TALL
	tree.size_flags_stretch_ratio = 2.3 if _side.vertical else 1.2
