class_name MuffledSound
extends AudioStreamPlayer3D
## A sound that reaches the listener as noises reach Mr. X: round through the doorways, and
## duller for each shut door. It seems to come from the last doorway on its way.

const OPEN_AIR_HERTZ := 16000.0
const DULLEST_HERTZ := 350.0
## The cut-off falls by an octave for every so many decibels lost.
const DECIBELS_PER_OCTAVE := 3.0
## How much of the loss is taken off the volume too. All of it would hide him too well.
const VOLUME_SHARE := 0.3

@onready var _source: Node3D = get_parent()
@onready var _full_volume := volume_db


func _ready() -> void:
	top_level = true
	attenuation_filter_db = -36.0


func _physics_process(_delta: float) -> void:
	if playing:
		_muffle()
	else:
		set_physics_process(false)


## Use this in place of play().
func play_muffled() -> void:
	_muffle()
	play()
	set_physics_process(true)


func _muffle() -> void:
	var listener := get_viewport().get_camera_3d()
	if listener == null:
		return
	var trace := HearingSensor3D.trace_sound(_source, listener.global_position)
	var loss: float = trace.loss_db
	var bearing := listener.global_position.direction_to(trace.apparent_position)
	global_position = listener.global_position + bearing * minf(trace.distance, 1000.0)
	volume_db = maxf(_full_volume - loss * VOLUME_SHARE, -80.0)
	var cut_off := OPEN_AIR_HERTZ / pow(2.0, loss / DECIBELS_PER_OCTAVE)
	attenuation_filter_cutoff_hz = maxf(cut_off, DULLEST_HERTZ)
