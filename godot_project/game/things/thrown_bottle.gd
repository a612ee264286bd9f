extends RigidBody3D
## Its NoiseMaker3D draws the enemies. This script only breaks the glass.


func _on_noise_made(_radius: float) -> void:
	freeze = true
	rotation = Vector3.ZERO
	$Model.hide()
	$Shards.restart()
	$Sound.play_muffled()
	create_tween().tween_callback(queue_free).set_delay(3.0)
