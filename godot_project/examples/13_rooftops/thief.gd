extends CharacterBody2D
## The player: an ordinary platformer's controller, which knows nothing of the guards.

## In pixels a second.
const RUN := 170.0
const JUMP := 400.0
## The physics layer of the one-way planks, which block no sight.
const PLANKS := 2

var blows := 0

@onready var _home := position
@onready var _sprite: AnimatedSprite2D = $Sprite
@onready var _jewel: Node2D = $"../Jewel"
@onready var _caption: Label = $"../Caption"


func _physics_process(delta: float) -> void:
	velocity.x = Input.get_axis(&"ui_left", &"ui_right") * RUN
	velocity.y += get_gravity().y * delta
	if is_on_floor() and Input.is_action_just_pressed(&"ui_accept"):
		velocity.y = -JUMP
	set_collision_mask_value(PLANKS, not Input.is_action_pressed(&"ui_down"))
	move_and_slide()
	_animate()
	if _jewel.visible and position.distance_to(_jewel.position) < 36:
		_jewel.hide()
		_caption.text = "It is yours"


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_cancel"):
		var main_scene: String = ProjectSettings.get_setting("application/run/main_scene")
		get_tree().change_scene_to_file(main_scene)


func take_damage(_amount: float) -> void:
	blows += 1
	position = _home
	_jewel.show()
	_caption.text = "Caught ×%d" % blows


func _animate() -> void:
	if velocity.x:
		_sprite.flip_h = velocity.x < 0
	if is_on_floor():
		_sprite.play(&"run" if velocity.x else &"idle")
	else:
		_sprite.play(&"jump" if velocity.y < 0 else &"fall")
