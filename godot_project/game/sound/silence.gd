class_name Silence
## Godot reports a leak if it quits while the mixer still holds a sound.

const MIXER_MILLISECONDS := 250


## Await this after freeing whatever was making sounds, and before quitting.
static func wait_for_mixer(tree: SceneTree) -> void:
	await tree.process_frame
	await tree.process_frame
	# Real time, because game time may be running far faster than the mixer.
	OS.delay_msec(MIXER_MILLISECONDS)
	await tree.process_frame
	await tree.process_frame
