@tool
extends MarginContainer
## The Prowl tab of Godot's debugger, for one session.

const ProwlClient := preload("../../ui/debugger/client.gd")
const View := preload("../../ui/debugger/view.gd")

## Seconds between requests. A hidden tab still keeps up, to have the past when the game ends.
const SHOWN_INTERVAL := 0.05
const HIDDEN_INTERVAL := 0.25
## After "Stack Trace" and "Errors". At the end of the row, it would be off most screens.
const PLACE := 2
## The share of the editor's middle that the bottom panel grows to when the tab is first opened.
const FIRST_HEIGHT := 0.62

var client := ProwlClient.new()
var view := View.new(client)

## The session owns the tab.
var _session: WeakRef


func _init(session: EditorDebuggerSession) -> void:
	name = "Prowl"
	_session = weakref(session)
	add_child(view)
	var settings := EditorInterface.get_editor_settings()
	client.breakpoints = settings.get_project_metadata("prowl", "breakpoints", {}).duplicate()
	client.breakpoints_changed.connect(_store_breakpoints)
	client.request_ready.connect(_send)
	client.stopped.connect(_bring_to_front)
	view.tree.source_requested.connect(_open_source)
	visibility_changed.connect(_make_room, CONNECT_DEFERRED)
	session.started.connect(client.begin)
	session.stopped.connect(client.end)
	if session.is_active():
		client.begin()


func _process(delta: float) -> void:
	client.poll(delta, SHOWN_INTERVAL if is_visible_in_tree() else HIDDEN_INTERVAL)


## Once for each project, so that the height which the user chooses later stays.
func _make_room() -> void:
	var settings := EditorInterface.get_editor_settings()
	if not is_visible_in_tree() or settings.get_project_metadata("prowl", "made_room", false):
		return
	var panel: Node = self
	while panel and not panel.is_class("EditorBottomPanel"):
		panel = panel.get_parent()
	var split := panel.get_parent() as SplitContainer if panel else null
	if split:
		settings.set_project_metadata("prowl", "made_room", true)
		split.split_offset = mini(split.split_offset, -roundi(split.size.y * FIRST_HEIGHT))
		split.dragged.emit(split.split_offset)
		split.drag_ended.emit()


func _send(request: Dictionary) -> void:
	var session: EditorDebuggerSession = _session.get_ref()
	if session and session.is_active():
		session.send_message("prowl:ask", [request])


func _store_breakpoints() -> void:
	var settings := EditorInterface.get_editor_settings()
	if settings.get_project_metadata("prowl", "breakpoints", {}) != client.breakpoints:
		settings.set_project_metadata("prowl", "breakpoints", client.breakpoints.duplicate())


func _bring_to_front() -> void:
	var part: Node = self
	while part and not is_visible_in_tree():
		if part is EditorDock:
			(part as EditorDock).make_visible()
		elif part.get_parent() is TabContainer:
			(part as Control).show()
		part = part.get_parent()


func _open_source(path: String, line: int) -> void:
	if not path.begins_with("res://") or not ResourceLoader.exists(path):
		client.problem_found.emit("This tree is not a file in the project.")
		return
	EditorInterface.edit_resource(load(path))
	var editor := EditorInterface.get_editor_main_screen().get_node_or_null("ProwlEditor")
	if editor:
		editor.call(&"show_line", line)
