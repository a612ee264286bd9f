class_name Ghoul
extends CharacterBody3D
## A lesser monster on the addon's horde tree. This script only lays it to rest.


func is_dead() -> bool:
	return $Vitals.get_health() <= 0.0


func _on_died() -> void:
	collision_layer = 0
	$Sight.process_mode = PROCESS_MODE_DISABLED
	$Figure/Animator.play(&"death")
	$DeathSound.play_muffled()
