extends VBoxContainer
## The debugger in a corner of the screen: the running path, the latest switches and the timeline.

const Captions := preload("captions.gd")
const ProwlClient := preload("client.gd")
const ProwlStyle := preload("../graph_style.gd")
const ProwlSwitchesPane := preload("switches_pane.gd")
const ProwlTimeline := preload("timeline.gd")

const SWITCHES := 5
## The time across the timeline.
const SECONDS := 15.0

var path := RichTextLabel.new()
var switches: ProwlSwitchesPane

var _client: ProwlClient
var _timeline: ProwlTimeline
var _style: ProwlStyle
var _nodes: Array = []
## The reader and the revision that the nodes came from.
var _source := []


func _init(client: ProwlClient) -> void:
	_client = client
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	switches = ProwlSwitchesPane.new(client)
	switches.earlier = SWITCHES
	switches.later = 0
	_timeline = ProwlTimeline.new(client, SECONDS)
	path.bbcode_enabled = true
	path.fit_content = true
	switches.fit_content = true
	for part: Control in [_timeline, path, HSeparator.new(), switches]:
		add_child(part)
	client.changed.connect(refresh)
	visibility_changed.connect(refresh)


func refresh() -> void:
	if not is_visible_in_tree():
		return
	if not _style:
		_style = ProwlStyle.new(self)
	var moment := _client.moment
	if _source != [_client.reader, moment["revision"]]:
		_source = [_client.reader, moment["revision"]]
		_nodes = _client.reader.get_nodes()
	var agent := Captions.paint(moment["agent"] if moment["agent"] else "No agent", _style.accent)
	var state := Captions.paint(Captions.state(_client), _style.muted)
	var running := Captions.paint(" › ".join(Captions.running_path(_nodes, moment)), _style.running)
	path.text = "%s  %s\n%s" % [agent, state, running]
	switches.refresh(_style)
	_timeline.refresh(_style)
