class_name Ghoul
extends CharacterBody3D
## A lesser monster on the addon's horde tree. This script only lays it to rest and saves it.

const SAVED_PARTS: Array[NodePath] = [^"BehaviourTree", ^"Sight", ^"Vitals"]


func is_dead() -> bool:
	return $Vitals.get_health() <= 0.0


func save_state() -> Dictionary:
	var state := {"transform": transform, "velocity": velocity}
	for part in SAVED_PARTS:
		state[part] = get_node(part).call(&"save_state")
	return state


func load_state(state: Dictionary) -> Error:
	transform = state.transform
	velocity = state.velocity
	for part in SAVED_PARTS:
		if get_node(part).call(&"load_state", state[part]) != OK:
			return ERR_INVALID_DATA
	$DeathSound.stop()
	return OK


func _on_died() -> void:
	collision_layer = 0
	$Sight.process_mode = PROCESS_MODE_DISABLED
	$Figure/Animator.play(&"death")
	$DeathSound.play_muffled()
