class_name MindView
extends CanvasLayer
## Prowl's in-game debugger. One button shows Mr. X's live tree, and draws what he sees, hears
## and believes over the house.

@export var agent: Node

@onready var _monitor: BehaviourMonitor = $Monitor
@onready var _overlay: HuntOverlay3D = $Overlay


func _ready() -> void:
	reveal(false)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"show_mind"):
		reveal(not _monitor.visible)


func reveal(shown: bool) -> void:
	# A monitor records its agent even while it is hidden.
	_monitor.agent = agent if shown else null
	_overlay.agent = _monitor.agent
	_monitor.visible = shown
	_overlay.visible = shown
