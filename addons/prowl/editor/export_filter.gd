@tool
extends EditorExportPlugin
## Leaves the editor's and the playtest's folders out of exported games.

var _addon := (get_script() as Script).resource_path.get_base_dir().get_base_dir()


## Plugins run in order of name, and this must come before "GDScript", which adds compiled scripts.
func _get_name() -> String:
	return "Editor files of Prowl"


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	if path.begins_with(_addon + "/editor/") or path.begins_with(_addon + "/playtest/"):
		skip()
