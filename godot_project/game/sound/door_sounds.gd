extends Node
## Gives every door its sounds, which keeps the level itself free of scripts.

const CLIPS: Dictionary[StringName, AudioStream] = {
	&"opened": preload("res://game/sound/clips/door_open.ogg"),
	&"closed": preload("res://game/sound/clips/door_shut.ogg"),
	&"rattled": preload("res://game/sound/clips/door_rattle.ogg"),
	&"banged": preload("res://game/sound/clips/door_bang.ogg"),
}

@export var doors: Node3D


func _ready() -> void:
	for door: Door in doors.get_children():
		var speaker := MuffledSound.new()
		door.add_child(speaker)
		for event in CLIPS:
			door.connect(event, _play.bind(speaker, event))


func _play(speaker: MuffledSound, event: StringName) -> void:
	speaker.stream = CLIPS[event]
	speaker.unit_size = 14.0 if event == &"banged" else 2.0
	speaker.play_muffled()
