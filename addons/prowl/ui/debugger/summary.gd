extends VBoxContainer
## The debugger in a corner of the screen: the running path, the latest switches and the timeline.

const Client := preload("client.gd")
const Look := preload("../graph_look.gd")
const SwitchesPane := preload("switches_pane.gd")
const Timeline := preload("timeline.gd")
const Words := preload("words.gd")

const SWITCHES := 5
## The time across the timeline.
const SECONDS := 15.0

var path := RichTextLabel.new()
var switches: SwitchesPane

var _client: Client
var _timeline: Timeline
var _look: Look
var _nodes: Array = []
## The reader and the revision that the nodes came from.
var _source := []


func _init(client: Client) -> void:
	_client = client
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	switches = SwitchesPane.new(client)
	switches.earlier = SWITCHES
	switches.later = 0
	_timeline = Timeline.new(client, SECONDS)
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
	if not _look:
		_look = Look.new(self)
	var moment := _client.moment
	if _source != [_client.reader, moment["revision"]]:
		_source = [_client.reader, moment["revision"]]
		_nodes = _client.reader.get_nodes()
	var agent := Words.paint(moment["agent"] if moment["agent"] else "No agent", _look.accent)
	var state := Words.paint(Words.state(_client), _look.muted)
	var running := Words.paint(" › ".join(Words.running_path(_nodes, moment)), _look.running)
	path.text = "%s  %s\n%s" % [agent, state, running]
	switches.refresh(_look)
	_timeline.refresh(_look)
