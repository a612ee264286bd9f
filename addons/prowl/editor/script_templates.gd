@tool
extends RefCounted
## Offers the script templates in Godot's own Create Script dialog.
##
## Godot looks for templates only in one folder of the project and one of the editor's settings.
## They go in the second, which keeps them out of the user's repository.

const ProwlCatalogue := preload("catalogue.gd")
const NewFileDialog := preload("new_file_dialog.gd")

const HEADING := """# meta-name: {kind}
# meta-description: A script for Prowl's {kind} node.
# meta-note: Prowl rewrites this file. Give a template of your own another name.
"""


static func install() -> void:
	var folder := EditorInterface.get_editor_paths().get_config_dir().path_join("script_templates")
	for base in ProwlCatalogue.SCRIPT_KINDS:
		var kind := ProwlCatalogue.SCRIPT_KINDS[base]
		var template := NewFileDialog.read_template(kind.to_lower() + ".gd")
		var text := HEADING.format({"kind": kind}) + template.replace(base, "_BASE_").strip_edges()
		var path := folder.path_join(base).path_join("prowl.gd")
		if FileAccess.file_exists(path) and FileAccess.get_file_as_string(path) == text:
			continue
		DirAccess.make_dir_recursive_absolute(path.get_base_dir())
		var file := FileAccess.open(path, FileAccess.WRITE)
		if file:
			file.store_string(text)
