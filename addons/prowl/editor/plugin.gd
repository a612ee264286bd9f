@tool
extends RefCounted
## Sets up the editor's controls for the extension's own EditorPlugin, which needs no enabling.

const ExportFilter := preload("export_filter.gd")
const FittingMenu := preload("fitting/menu.gd")
const Icons := preload("../ui/graph_icons.gd")
const ImportMenu := preload("import_menu.gd")
const ProwlInspector := preload("inspector/inspector.gd")
const ProwlPlaytestDock := preload("playtest/dock.gd")
const ProwlScreen := preload("screen.gd")
const ScriptTemplates := preload("script_templates.gd")
const ProwlWorkspace := preload("workspace.gd")

const LAYOUT_SECTION := "Prowl"

var _workspace := ProwlWorkspace.new()
var _screen: ProwlScreen
var _inspector: ProwlInspector
var _playtest: ProwlPlaytestDock
var _export_filter := ExportFilter.new()
var _import_menu := ImportMenu.new()
var _fitting_menu := FittingMenu.new()


static func make_icon() -> Texture2D:
	var pixels := roundi(16.0 * EditorInterface.get_editor_scale())
	var base := EditorInterface.get_editor_theme().get_color(&"base_color", &"Editor")
	var ink := Color("e0e0e0") if base.get_luminance() < 0.5 else Color("5a5a5a")
	return Icons.texture("Subtree", "", pixels, ink)


func start(plugin: EditorPlugin) -> void:
	_screen = ProwlScreen.new(_workspace)
	_screen.hide()
	EditorInterface.get_editor_main_screen().add_child(_screen)
	_inspector = ProwlInspector.new(_screen.files)
	plugin.add_inspector_plugin(_inspector)
	plugin.add_export_plugin(_export_filter)
	_fitting_menu.start(plugin)
	_playtest = ProwlPlaytestDock.new()
	_playtest.start(plugin, save_all)
	ScriptTemplates.install()
	plugin.add_context_menu_plugin(EditorContextMenuPlugin.CONTEXT_SLOT_FILESYSTEM, _import_menu)
	_workspace.watch_files()
	_workspace.tabs_changed.connect(plugin.queue_save_layout)


func stop(plugin: EditorPlugin) -> void:
	_playtest.stop(plugin)
	_playtest.free()
	_fitting_menu.stop(plugin)
	plugin.remove_export_plugin(_export_filter)
	plugin.remove_context_menu_plugin(_import_menu)
	plugin.remove_inspector_plugin(_inspector)
	_screen.free()


func make_visible(is_visible: bool) -> void:
	_screen.visible = is_visible


func open(path: String) -> void:
	_workspace.open(path)
	_screen.focus_graph.call_deferred()


func describe_unsaved() -> String:
	return _workspace.describe_unsaved()


func save_all() -> void:
	_workspace.save_all()


func store_layout(layout: ConfigFile) -> void:
	layout.set_value(LAYOUT_SECTION, "open", _workspace.get_open_paths())
	layout.set_value(LAYOUT_SECTION, "current", _workspace.tabs.find(_workspace.current))


func restore_layout(layout: ConfigFile) -> void:
	var paths: PackedStringArray = layout.get_value(LAYOUT_SECTION, "open", PackedStringArray())
	var current: int = layout.get_value(LAYOUT_SECTION, "current", -1)
	if current >= 0 and current < paths.size():
		paths.append(paths[current])
	for path in paths:
		if FileAccess.file_exists(path):
			_workspace.open(path)
