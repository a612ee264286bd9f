@tool
extends EditorContextMenuPlugin
## Offers Make a Stalker and Make a Guard in the scene dock, and fits a stalker to a model that is
## dropped under him.

const ProwlMaker := preload("maker.gd")
const ReportDialog := preload("report_dialog.gd")
const Widgets := preload("../widgets.gd")

## The stalkers, and the children of stalkers, that have entered the scene during this frame.
var _arrivals: Array[Node] = []
## Whether an edit has been made since the first of them. Opening a scene, or redoing, is none.
var _has_edit := false


func start(plugin: EditorPlugin) -> void:
	plugin.add_context_menu_plugin(CONTEXT_SLOT_SCENE_TREE, self)
	plugin.get_tree().node_added.connect(_note_arrival)
	plugin.get_undo_redo().history_changed.connect(_note_edit)


func stop(plugin: EditorPlugin) -> void:
	plugin.get_undo_redo().history_changed.disconnect(_note_edit)
	if plugin.is_inside_tree():
		plugin.get_tree().node_added.disconnect(_note_arrival)
	plugin.remove_context_menu_plugin(self)


func _popup_menu(paths: PackedStringArray) -> void:
	var scene := EditorInterface.get_edited_scene_root()
	var node := scene.get_node_or_null(paths[0]) as Node3D if paths.size() == 1 else null
	if node == null or not (node is CharacterBody3D or _is_model(node)):
		return
	add_context_menu_item("Make a Stalker", _make.bind(false), _icon_of("Stalker3D"))
	if ProwlMaker.body_of(node) is not Stalker3D:
		add_context_menu_item("Make a Guard", _make.bind(true), _icon_of("SightSensor3D"))


func _make(nodes: Array, is_guard: bool) -> void:
	var node: Node3D = nodes[0]
	var objection := ProwlMaker.objection_to(node)
	if objection:
		Widgets.warn(objection)
		return
	var maker := ProwlMaker.new()
	maker.make(node, is_guard)
	EditorInterface.get_selection().clear()
	EditorInterface.edit_node(maker.body)
	_report(maker)


func _report(maker: ProwlMaker) -> void:
	var dialog := ReportDialog.new("How %s Was Fitted" % maker.body.name, maker.findings)
	EditorInterface.popup_dialog_centered(dialog)


func _note_arrival(node: Node) -> void:
	if node is Stalker3D or node.get_parent() is Stalker3D:
		if _arrivals.is_empty():
			_has_edit = false
			_fit_arrivals.call_deferred()
		_arrivals.append(node)


func _note_edit() -> void:
	_has_edit = true


func _fit_arrivals() -> void:
	var scene := EditorInterface.get_edited_scene_root()
	for arrival: Variant in _arrivals.duplicate():
		if not (_has_edit and scene and is_instance_valid(arrival)):
			continue
		var node: Node = arrival
		if node is not Node3D or not _is_model(node as Node3D):
			continue
		var stalker := node.get_parent() as Stalker3D
		# A stalker who came with his model, as a pasted one does, is left as he is.
		var was_there := stalker and stalker not in _arrivals and scene.is_ancestor_of(node)
		if was_there and stalker.auto_fit and ProwlFitting.is_due(stalker):
			var maker := ProwlMaker.new()
			maker.fit(node as Node3D)
			_report(maker)
	_arrivals.clear()


static func _is_model(node: Node3D) -> bool:
	var shown := node.find_children("*", "GeometryInstance3D", true, false)
	return node is GeometryInstance3D or not shown.is_empty()


static func _icon_of(type: String) -> Texture2D:
	return load("res://addons/prowl/icons/%s.svg" % type)
