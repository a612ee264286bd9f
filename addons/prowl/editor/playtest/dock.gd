@tool
extends EditorDock
## The Playtest panel, and its button above the 3D view.

const ProwlBatch := preload("../../playtest/batch.gd")
const ProwlFindings := preload("findings.gd")
const ProwlHeatMap := preload("heat_map.gd")
const ProwlReplayBar := preload("replay_bar.gd")
const ProwlReport := preload("../../playtest/report.gd")
const ProwlResults := preload("../../playtest/results.gd")
const Flight := preload("flight.gd")
const Widgets := preload("../widgets.gd")

var heat_map := ProwlHeatMap.new()
var replay_bar := ProwlReplayBar.new()
## Null until a playtest has begun.
var results: ProwlResults

var _batch: ProwlBatch
var _options := {}
## The root of the scene that was played, in which alone the results are drawn.
var _scene: Node
var _save_trees: Callable
var _launcher := Button.new()
var _play: Button
var _seeds: SpinBox
var _minutes: SpinBox
var _progress := ProgressBar.new()
var _status := Label.new()
var _shows_heat := CheckBox.new()
var _report: Button
var _findings := ProwlFindings.new()
## What is drawn in the 3D view. The editor's windows share its world, so no scene has to hold it.
var _drawing := Node3D.new()


func _init() -> void:
	name = "ProwlPlaytest"
	title = "Playtest"
	default_slot = DOCK_SLOT_BOTTOM
	available_layouts = DOCK_LAYOUT_HORIZONTAL | DOCK_LAYOUT_FLOATING
	global = false
	transient = true
	closable = true
	custom_minimum_size.y = Widgets.scaled(210.0)
	var column := VBoxContainer.new()
	add_child(column)
	column.add_child(_make_bar())
	column.add_child(_findings)
	column.add_child(replay_bar)
	_findings.chosen.connect(_go_to)
	_drawing.add_child(heat_map)
	_drawing.add_child(replay_bar.replay)
	_launcher.text = "Playtest"
	_launcher.tooltip_text = "Have bots play this level against its hunter."
	_launcher.theme_type_variation = &"FlatButton"
	_launcher.pressed.connect(_launch)
	closed.connect(_clear)
	_refresh()


## [param save_trees] saves the trees that are being edited.
func start(plugin: EditorPlugin, save_trees: Callable) -> void:
	_save_trees = save_trees
	plugin.add_dock(self)
	close()
	plugin.add_control_to_container(EditorPlugin.CONTAINER_SPATIAL_EDITOR_MENU, _launcher)
	plugin.scene_changed.connect(_refresh.unbind(1))
	# The panel leaves the scene tree whenever it is closed or moved.
	plugin.add_child(_drawing)
	plugin.get_tree().process_frame.connect(_poll)


func stop(plugin: EditorPlugin) -> void:
	_cancel()
	plugin.remove_control_from_container(EditorPlugin.CONTAINER_SPATIAL_EDITOR_MENU, _launcher)
	plugin.remove_dock(self)
	_launcher.free()
	_drawing.queue_free()


func is_playing() -> bool:
	return _batch != null


func _make_bar() -> Control:
	var bar := HBoxContainer.new()
	_play = Widgets.button(bar, "Play", _toggle)
	_seeds = _add_number(bar, "games", 3.0, 1.0, "How many games to play. Each has its own bot.")
	_minutes = _add_number(bar, "min", 2.0, 0.5, "Game minutes for each game.")
	for filler: Control in [_progress, _status]:
		filler.size_flags_horizontal = SIZE_EXPAND_FILL
		filler.size_flags_vertical = SIZE_SHRINK_CENTER
		bar.add_child(filler)
	_progress.max_value = 1.0
	_status.mouse_filter = MOUSE_FILTER_PASS
	_status.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_status.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	_shows_heat.text = "Heat map"
	_shows_heat.tooltip_text = "Yellow to red is where he spent his time. He never saw what is violet."
	_shows_heat.button_pressed = true
	_shows_heat.toggled.connect(heat_map.set_visible)
	bar.add_child(_shows_heat)
	_report = Widgets.button(bar, "Report", _open_report)
	_report.tooltip_text = "Open the findings and the floor plans in your browser."
	return bar


func _add_number(bar: Control, unit: String, usual: float, step: float, tip: String) -> SpinBox:
	var box := SpinBox.new()
	var settings := EditorInterface.get_editor_settings()
	box.min_value = step
	box.step = step
	box.suffix = unit
	box.tooltip_text = tip
	box.accessibility_name = tip
	box.select_all_on_focus = true
	box.custom_minimum_size.x = Widgets.scaled(104.0)
	box.value = settings.get_project_metadata("prowl_playtest", unit, usual)
	box.value_changed.connect(
		func(value: float) -> void: settings.set_project_metadata("prowl_playtest", unit, value)
	)
	bar.add_child(box)
	return box


func _launch() -> void:
	make_visible()
	if not is_playing():
		_begin()


func _toggle() -> void:
	if is_playing():
		_cancel()
		_show_results("Cancelled. ")
	else:
		_begin()


func _begin() -> void:
	_clear()
	_scene = EditorInterface.get_edited_scene_root()
	if not _scene:
		_status.text = "Open a level first."
		return
	if EditorInterface.get_editor_settings().get_setting("run/auto_save/save_before_running"):
		_save_trees.call()
	var batch := ProwlBatch.new()
	var file := batch.folder.get_current_dir().path_join("level.scn") if batch.folder else ""
	var copy := PackedScene.new()
	if not file or copy.pack(_scene) != OK or ResourceSaver.save(copy, file) != OK:
		_status.text = "The scene could not be copied to a temporary folder."
		return
	_options = {"seeds": roundi(_seeds.value), "minutes": _minutes.value, "file": file}
	_options["scene"] = _scene.scene_file_path if _scene.scene_file_path else str(_scene.name)
	results = ProwlResults.new()
	_batch = batch
	_batch.tasks = ProwlBatch.tasks_for(_options)
	_batch.most_jobs = maxi(OS.get_processor_count() - 1, 1)
	_batch.ended.connect(_on_ended)
	_refresh()


func _poll() -> void:
	if not is_playing():
		return
	if _batch.poll():
		_batch = null
		_show_results("")
	else:
		_progress.value = _batch.get_progress()


func _on_ended(job: ProwlBatch.ProwlJob) -> void:
	results.add(job.task, job.result, job.errors)


func _cancel() -> void:
	if is_playing():
		_batch.cancel()
		_batch = null


func _clear() -> void:
	_cancel()
	results = null
	_status.text = ""
	_progress.value = 0.0
	_findings.clear()
	heat_map.show_layout({})
	replay_bar.stop()
	_refresh()


func _show_results(opening: String) -> void:
	var totals := results.get_totals()
	var count := results.incidents.size()
	var played := "1 incident" if count == 1 else "%d incidents" % count
	played += " in %s game minutes, on %d m²" % [totals["sim_minutes"], totals.get("floor_m2", 0)]
	played += " of %s. He landed %d blows." % [_options["scene"].get_file(), totals["blows"]]
	_status.text = opening + (played if results.runs else "Nothing was played.")
	_status.tooltip_text = _status.text
	_findings.show_results(results)
	heat_map.show_layout(results.get_layouts()[0] if results.runs else {})
	_refresh()


func _refresh() -> void:
	var has_runs := results != null and not is_playing() and not results.runs.is_empty()
	_play.text = "Cancel" if is_playing() else "Play"
	_play.icon = Widgets.icon(&"Stop" if is_playing() else &"Play")
	_progress.visible = is_playing()
	_status.visible = not is_playing()
	_seeds.editable = not is_playing()
	_minutes.editable = not is_playing()
	_report.disabled = not has_runs
	_shows_heat.disabled = not has_runs
	_drawing.visible = _is_its_scene_open()


## A scene that has been reloaded has a new root.
func _is_its_scene_open() -> bool:
	var open := EditorInterface.get_edited_scene_root()
	return open != null and (is_same(open, _scene) or open.scene_file_path == _options.get("scene"))


func _go_to(finding: Dictionary) -> void:
	replay_bar.stop()
	if not finding.has("at"):
		var line: String = finding["line"]
		var script := line.rsplit(":", true, 1)[0]
		if script and ResourceLoader.exists(script, "Script"):
			EditorInterface.edit_script(
				load(script) as Script, line.rsplit(":", true, 1)[1].to_int()
			)
			EditorInterface.set_main_screen_editor("Script")
		return
	if not _is_its_scene_open() and ResourceLoader.exists(_options["scene"]):
		EditorInterface.open_scene_from_path(_options["scene"])
	if not _is_its_scene_open():
		Widgets.warn("Open the scene that was played, to see this.")
		return
	EditorInterface.set_main_screen_editor("3D")
	for layout in results.get_layouts():
		if layout["layout"] == finding["layout"]:
			heat_map.show_layout(layout)
			replay_bar.play(finding, layout)
	Flight.fly_to(finding["at"])


func _open_report() -> void:
	var folder := EditorInterface.get_editor_paths().get_project_settings_dir()
	var path := ProjectSettings.globalize_path(folder.path_join("prowl_playtest.html"))
	var file := FileAccess.open(path, FileAccess.WRITE)
	if file and file.store_string(ProwlReport.html(results, ProwlReport.command_for(_options))):
		file.close()
		OS.shell_open(path)
	else:
		Widgets.warn("%s cannot be written." % path)
