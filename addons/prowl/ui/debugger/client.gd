@tool
extends RefCounted
## What the debugger's panes share: a copy of the recording, the point in it that they show,
## and the conversation with the game. It asks again only once it has an answer.

## Carry this to the game, and bring the answer to [method receive].
signal request_ready(request: Dictionary)
## [member moment], or the state of the game, has changed.
signal changed
## The user has gone to a node, or the game has stopped at one.
signal node_focused(index: int)
signal stopped
signal agents_found(agents: Dictionary)
signal problem_found(message: String)
signal breakpoints_changed

enum Phase { UNVISITED, RUNNING, SUCCEEDED, FAILED, ABORTED }

const ON_ENTRY := 1
const ON_EXIT := 2
## Seconds after which an answer counts as lost, as when other traffic has flooded the channel.
const REPLY_TIMEOUT := 3.0

## The game's recording, or an opened file.
var reader := ProwlTraceReader.new()
## The name of that file, if it is one.
var file := ""
var position := 0
## What [method ProwlTraceReader.seek] gave for [member position].
var moment := reader.seek(0)
## Whether [member position] keeps to the end.
var is_following := true
var has_game := false
## The id of the agent that the game records, or empty if it has none.
var watching := ""
## The position at which the game is held, or -1.
var stop := -1
var is_at_breakpoint := false
## For each place, [constant ON_ENTRY] and [constant ON_EXIT].
var breakpoints := {}:
	set(value):
		breakpoints = value
		_send_breakpoints()

var _live := reader
var _request := {}
## Seconds since the last request.
var _waited := 0.0
var _is_waiting := false
var _is_behind := false


## A game has started, so the last one's recording goes.
func begin() -> void:
	_live = ProwlTraceReader.new()
	_request = {}
	_is_waiting = false
	has_game = true
	_send_breakpoints()
	follow()


## The game has ended. Its recording stays.
func end() -> void:
	has_game = false
	watching = ""
	stop = -1
	changed.emit()


## Asks the game for news, at most once in [param interval] seconds.
func poll(delta: float, interval: float) -> void:
	_waited += delta
	var is_due := _waited >= interval or _is_behind or not _request.is_empty()
	if has_game and (_waited > REPLY_TIMEOUT if _is_waiting else is_due):
		var request := _request.merged({"known": _live.get_end()})
		_request = {}
		_waited = 0.0
		_is_waiting = true
		request_ready.emit(request)


func receive(reply: Dictionary) -> void:
	_is_waiting = false
	var before := [_live.get_end(), watching, stop]
	var timeline: PackedByteArray = reply.get("timeline", PackedByteArray())
	_is_behind = _live.absorb(timeline) and _live.get_end() < reply.get("end", 0)
	watching = reply.get("watching", "")
	if reply.has("agents"):
		agents_found.emit(reply["agents"])
	if reply.has("error"):
		problem_found.emit(reply["error"])
	var new_stop: int = reply.get("stop", -1)
	if new_stop != stop and new_stop <= _live.get_end():
		is_at_breakpoint = reply.get("is_breakpoint", false)
		_on_stop(new_stop)
	elif before != [_live.get_end(), watching, stop] and reader == _live:
		_show(_live.get_end() if is_following else position)


## Whether the panes show the game as it is now, so that its blackboard can be edited.
func is_present() -> bool:
	return reader == _live and watching != "" and moment["time"] >= _live.get_end_time()


func follow() -> void:
	reader = _live
	file = ""
	is_following = true
	_show(reader.get_end())


func seek(to: int) -> void:
	is_following = false
	_show(to)


## Goes to the next or the previous entry or exit. Past the last, it runs the game up to another.
func step(forwards: bool) -> void:
	var next := reader.step_from(position, forwards)
	if next >= 0:
		seek(next)
		node_focused.emit(moment["step"])
	elif forwards and reader == _live:
		_request.merge({"command": "pause" if stop < 0 else "step", "position": position}, true)


func toggle_pause() -> void:
	var from := 0 if is_following or reader != _live else position
	_request.merge({"command": "pause" if stop < 0 else "resume", "position": from}, true)


func watch(id: String) -> void:
	_request["watch"] = id
	follow()


func search(query: String) -> void:
	_request["search"] = query


## Sets one of [method ProwlTraceReader.get_keys] to what the user typed.
func edit(key: Dictionary, text: String) -> void:
	var edits: Array = _request.get_or_add("edits", [])
	edits.append({"index": key["index"], "name": key["name"], "text": text})
	is_following = true


func toggle_breakpoint(place: String, kind: int) -> void:
	breakpoints[place] = breakpoints.get(place, 0) ^ kind
	if breakpoints[place] == 0:
		breakpoints.erase(place)
	_send_breakpoints()


func open(path: String) -> void:
	var opened := ProwlTraceReader.new()
	var problem := opened.open(path)
	if problem:
		problem_found.emit(problem)
		return
	reader = opened
	file = path.get_file()
	seek(reader.get_end())


func _show(at: int) -> void:
	position = clampi(at, reader.get_start(), reader.get_end())
	moment = reader.seek(position)
	changed.emit()


func _on_stop(at: int) -> void:
	stop = at
	if stop < 0:
		follow()
		return
	reader = _live
	file = ""
	seek(stop)
	stopped.emit()
	node_focused.emit(moment["step"])


func _send_breakpoints() -> void:
	for kind: Array in [["on_entry", ON_ENTRY], ["on_exit", ON_EXIT]]:
		var has_kind := func(place: String) -> bool: return breakpoints[place] & kind[1] != 0
		_request[kind[0]] = PackedStringArray(breakpoints.keys().filter(has_kind))
	breakpoints_changed.emit()
