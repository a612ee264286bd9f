extends Node
## Fades between the house's ambience, the chase and the safe room's tune.

## The chase plays on for so many seconds after he loses sight of the player.
const CHASE_LINGERS := 6.0

@export var sight: SightSensor3D
@export var player: Player
@export var rooms: RoomGraph

var _chase_left := 0.0


func _physics_process(delta: float) -> void:
	_chase_left = CHASE_LINGERS if sight.get_visible_target() else _chase_left - delta
	var room := rooms.get_room_at(player.global_position)
	var is_safe := room != null and room.safe
	var is_chased := _chase_left > 0.0 and not is_safe
	_fade($Ambience, 0.08 if is_safe else 0.22, delta * 0.2)
	_fade($Refuge, 0.25 if is_safe else 0.0, delta * 0.15)
	_fade($Chase, 0.5 if is_chased else 0.0, delta * (1.0 if is_chased else 0.15))


func _fade(track: AudioStreamPlayer, volume: float, step: float) -> void:
	var now := track.volume_linear if track.playing else 0.0
	var next := move_toward(now, volume, step)
	if next < 0.001:
		track.stop()
		return
	track.volume_linear = next
	if not track.playing:
		track.play()
