extends Node3D
## Follows Mr. X, with his tree and beliefs on show, while a bot plays the game.

const MOUSE_RATE := 0.004
const STOREY_HEIGHT := 3.6

## Radians round from straight behind him.
var _orbit := 0.45

@onready var _game: Game = get_parent()
@onready var _lights: RoomLights3D = _game.get_node("HarrowHouse/RoomLights")
@onready var _boom: SpringArm3D = $Boom
@onready var _behind: Camera3D = $Boom/Behind
@onready var _above: Camera3D = $Above


func _ready() -> void:
	_game.hud.hide()
	_game.get_node("MindView").reveal(true)
	_game.player.get_node("Figure").show()
	_game.player.pistol.get_node("Model").position = Vector3(0.08, -0.2, -0.45)
	_game.entrance.let_loose()
	_game.add_child(EscapeBot.new())
	_lights.viewer_group = &"spectator"
	global_position = _game.mr_x.global_position
	_look_from(_above)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion:
		_orbit -= (event as InputEventMouseMotion).screen_relative.x * MOUSE_RATE
	elif event.is_action_pressed(&"change_view"):
		_look_from(_above if _behind.current else _behind)


func _physics_process(delta: float) -> void:
	global_position = global_position.lerp(_game.mr_x.global_position, 12.0 * delta)
	_boom.rotation.y = lerp_angle(_boom.rotation.y, _game.mr_x.rotation.y + _orbit, 2.5 * delta)
	_cut_away(_above.current)
	var room := _game.rooms.get_room_at(_game.player.global_position)
	var buttons := [&"change_view", &"show_mind", &"pause"].map(ControlHints.button_for)
	%Caption.text = (
		"The bot: %s, health %d\n[%s] Change view     [%s] His mind     [%s] Pause"
		% ([room.name.capitalize() if room else "outside", _game.player.health] + buttons)
	)


func _look_from(camera: Camera3D) -> void:
	camera.make_current()
	# At eye level the rooms' tints pile up into one wash.
	_game.get_node("MindView/Overlay").show_beliefs = camera == _above


## From above, takes the lid off whichever storey he is on.
func _cut_away(is_cut: bool) -> void:
	var hides_upstairs := is_cut and global_position.y < STOREY_HEIGHT / 2.0
	var parts: Array[Node] = [_game.player]
	parts.append_array(_game.rooms.get_doors())
	parts.append_array(_game.get_node("Ghouls").get_children())
	parts.append_array(_game.rooms.get_rooms())
	for part: Node3D in parts:
		part.visible = not (hides_upstairs and part.global_position.y > STOREY_HEIGHT - 0.5)
	for room: Room3D in _game.rooms.get_rooms():
		room.get_node("Ceiling").visible = not is_cut
	_game.get_node("Things").visible = not is_cut
	_lights.enabled = not is_cut
