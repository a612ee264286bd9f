@tool
extends RichTextLabel
## Each change of behaviour with its cause, the newest first. A click goes to one.

const Captions := preload("captions.gd")
const ProwlClient := preload("client.gd")
const ProwlStyle := preload("../graph_style.gd")

## How many switches are listed up to the moment shown, and how many after it.
var earlier := 60
var later := 3

var _client: ProwlClient
var _listed: Array[Dictionary] = []
## What the text was made from.
var _source := []


func _init(client: ProwlClient) -> void:
	_client = client
	bbcode_enabled = true
	meta_underlined = false
	meta_clicked.connect(_on_clicked)


func refresh(style: ProwlStyle) -> void:
	var switches := _client.reader.get_switches(_client.position, earlier, later)
	var past := switches.filter(_is_past).size()
	if _source == [switches, past, style.is_dark]:
		return
	_source = [switches, past, style.is_dark]
	_listed = switches
	var cells := PackedStringArray()
	for index in range(switches.size() - 1, -1, -1):
		cells.append(_write(index, style, 1.0 if index < past else 0.4))
	text = "[table=2]%s[/table]" % "".join(cells)


## A switch comes at the end of its tick, but explains a breakpoint in the middle of it too.
func _is_past(switch: Dictionary) -> bool:
	return switch["time"] <= _client.moment["time"]


func _write(index: int, style: ProwlStyle, opacity: float) -> String:
	var switch := _listed[index]
	var time := Captions.paint(ProwlTraceReader.clock(switch["time"]), Color(style.muted, opacity))
	var ink := Color(style.colour_for_phase(switch["phase"]), opacity)
	var line := Captions.paint(switch["what"], ink)
	if switch["why"]:
		line += Captions.paint(": " + switch["why"], Color(style.text, opacity))
	var cell := "[cell%s padding=0,0,%d,%d][url=%d]%s[/url][/cell]"
	var gap := 3.0 * style.scale
	return cell % ["", gap * 2.0, gap, index, time] + cell % [" expand=1", 0, gap, index, line]


func _on_clicked(index: Variant) -> void:
	var switch := _listed[int(index)]
	_client.seek(switch["position"])
	_client.node_focused.emit(_client.reader.index_of(switch["node"]))
