@tool
extends Control
## The main scene. It uses nothing from the addon, so it can say what to do when that is not built.

const EXTENSION := "res://addons/prowl/prowl.gdextension"
const GAME := "res://game/main.tscn"


func _ready() -> void:
	var is_built := GDExtensionManager.is_extension_loaded(EXTENSION)
	if is_built and not Engine.is_editor_hint():
		get_tree().change_scene_to_file.call_deferred(GAME)
		return
	# The notice has no owner, so the editor never saves it into this scene.
	var notice: PackedScene = load("res://boot/%s.tscn" % ("built" if is_built else "unbuilt"))
	add_child(notice.instantiate())
	if not is_built:
		printerr("Prowl is not built yet. In the repository's folder, run: cargo xtask setup")
		if DisplayServer.get_name() == "headless" and not Engine.is_editor_hint():
			get_tree().quit(1)
