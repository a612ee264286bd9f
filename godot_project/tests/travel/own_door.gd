extends Node3D

var is_bolted := false
var toggles := 0


func toggle():
	toggles += 1
	if toggles % 2 == 1:
		$Clips.play("swing")
	else:
		$Clips.play_backwards("swing")
