@tool
extends RichTextLabel
## Each change of behaviour with its cause, the newest first. A click goes to one.

const Client := preload("client.gd")
const Look := preload("../graph_look.gd")
const Words := preload("words.gd")

## How many switches are listed up to the moment shown, and how many after it.
var earlier := 60
var later := 3

var _client: Client
var _listed: Array[Dictionary] = []
## What the text was made from.
var _source := []


func _init(client: Client) -> void:
	_client = client
	bbcode_enabled = true
	meta_underlined = false
	meta_clicked.connect(_on_clicked)


func refresh(look: Look) -> void:
	var switches := _client.reader.get_switches(_client.position, earlier, later)
	var past := switches.filter(_is_past).size()
	if _source == [switches, past, look.is_dark]:
		return
	_source = [switches, past, look.is_dark]
	_listed = switches
	var cells := PackedStringArray()
	for index in range(switches.size() - 1, -1, -1):
		cells.append(_write(index, look, 1.0 if index < past else 0.4))
	text = "[table=2]%s[/table]" % "".join(cells)


## A switch comes at the end of its tick, but explains a breakpoint in the middle of it too.
func _is_past(switch: Dictionary) -> bool:
	return switch["time"] <= _client.moment["time"]


func _write(index: int, look: Look, opacity: float) -> String:
	var switch := _listed[index]
	var time := Words.paint(ProwlTraceReader.clock(switch["time"]), Color(look.muted, opacity))
	var line := Words.paint(switch["what"], Color(Words.colour(look, switch["phase"]), opacity))
	if switch["why"]:
		line += Words.paint(": " + switch["why"], Color(look.text, opacity))
	var cell := "[cell%s padding=0,0,%d,%d][url=%d]%s[/url][/cell]"
	var gap := 3.0 * look.scale
	return cell % ["", gap * 2.0, gap, index, time] + cell % [" expand=1", 0, gap, index, line]


func _on_clicked(index: Variant) -> void:
	var switch := _listed[int(index)]
	_client.seek(switch["position"])
	_client.pointed.emit(_client.reader.index_of(switch["node"]))
