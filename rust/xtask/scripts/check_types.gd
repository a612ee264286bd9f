extends SceneTree
## Compiles every script outside res://tests, with an untyped declaration as an error.

const WARNINGS := "debug/gdscript/warnings/"
const EXEMPT := "res://tests"
const AS_ERROR := 2
const EXCLUDE := 0


func _initialize() -> void:
	ProjectSettings.set_setting(WARNINGS + "untyped_declaration", AS_ERROR)
	# This replaces the default rule, which exempts addons.
	ProjectSettings.set_setting(WARNINGS + "directory_rules", {EXEMPT: EXCLUDE})
	await ProjectSettings.settings_changed
	_compile_all("res://")
	print("types: checked")
	quit()


func _compile_all(folder: String) -> void:
	if folder == EXEMPT or FileAccess.file_exists(folder.path_join(".gdignore")):
		return
	for file in DirAccess.get_files_at(folder):
		if file.get_extension() == "gd":
			load(folder.path_join(file))
	for child in DirAccess.get_directories_at(folder):
		_compile_all(folder.path_join(child))
