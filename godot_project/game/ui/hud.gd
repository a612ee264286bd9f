class_name Hud
extends CanvasLayer
## Shows the player's health, light gem, pockets and objective, and what is within reach.

const GEM_IN_THE_DARK := Color(0.1, 0.13, 0.24)
const GEM_IN_THE_LIGHT := Color(1.0, 0.92, 0.6)

@export var player: Player

var _message_fade: Tween

@onready var _health: ProgressBar = %Health
@onready var _gem: TextureRect = %Gem
@onready var _rounds: Label = %Rounds
@onready var _pockets: Label = %Pockets
@onready var _prompt: Label = %Prompt
@onready var _objective: Label = %Objective
@onready var _message: Label = %Message
@onready var _wound: TextureRect = %Wound
@onready var _crosshair: ColorRect = %Crosshair


func _ready() -> void:
	player.inventory.changed.connect(_list_pockets)
	player.hurt.connect(func() -> void: _wound.modulate.a = 1.0)
	player.pistol.struck_enemy.connect(func() -> void: _crosshair.scale = Vector2.ONE * 4.0)


func _process(delta: float) -> void:
	_health.value = player.health
	var light := 0.0 if player.locker else player.light_meter.get_level()
	var glow := GEM_IN_THE_DARK.lerp(GEM_IN_THE_LIGHT, light)
	_gem.modulate = _gem.modulate.lerp(glow, minf(10.0 * delta, 1.0))
	var rounds := "Reloading" if player.pistol.is_reloading() else str(player.pistol.rounds)
	_rounds.text = "%s / %d" % [rounds, player.inventory.count(Inventory.Item.CARTRIDGE)]
	var prompt := player.hand.prompt()
	var winch := player.hand.target as Winch
	if prompt and not (winch and winch.is_running_up()):
		prompt = "[%s]  %s" % [ControlHints.button_for(&"use"), prompt]
	_prompt.text = prompt
	var lasting_red := 0.5 * maxf(1.0 - 2.0 * player.health / Player.MAX_HEALTH, 0.0)
	_wound.modulate.a = move_toward(_wound.modulate.a, lasting_red, delta)
	_crosshair.scale = _crosshair.scale.move_toward(Vector2.ONE, 20.0 * delta)


func show_objective(text: String) -> void:
	_objective.text = text
	_objective.reset_size()
	_objective.modulate = Color(1.0, 0.75, 0.3)
	create_tween().tween_property(_objective, "modulate", Color.WHITE, 4.0)


func say(text: String) -> void:
	if _message_fade:
		_message_fade.kill()
	_message.text = text
	_message.modulate.a = 1.0
	_message_fade = create_tween()
	_message_fade.tween_property(_message, "modulate:a", 0.0, 1.0).set_delay(
		1.5 + text.length() / 20.0
	)


func _list_pockets() -> void:
	var lines: PackedStringArray = []
	for item: Inventory.Item in Inventory.Item.values():
		var count := player.inventory.count(item)
		if count > 0 and item != Inventory.Item.CARTRIDGE:
			lines.append(Inventory.NAMES[item] + (" × %d" % count if count > 1 else ""))
	_pockets.text = "\n".join(lines)
