@tool
extends EditorDebuggerPlugin
## Gives each of the debugger's sessions a Prowl tab.

const ProwlTab := preload("tab.gd")

var _tabs: Dictionary[int, ProwlTab] = {}


func _has_capture(capture: String) -> bool:
	return capture == "prowl"


func _capture(message: String, data: Array, session_id: int) -> bool:
	if message != "prowl:reply" or data.is_empty() or data[0] is not Dictionary:
		return false
	_tabs[session_id].client.receive(data[0])
	return true


func _setup_session(session_id: int) -> void:
	var session := get_session(session_id)
	_tabs[session_id] = ProwlTab.new(session)
	session.add_session_tab(_tabs[session_id])
	_tabs[session_id].get_parent().move_child(_tabs[session_id], ProwlTab.PLACE)
