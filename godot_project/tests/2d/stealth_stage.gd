extends "senses_stage.gd"
## The same at night, with a lamp far away and a meter on the player.

var night := CanvasModulate.new()
var meter := LightMeter2D.new()


func before_each():
	super()
	night.color = Color(0.1, 0.1, 0.1)
	add_child(night)
	add_lamp(Vector2(5000, 0))
	player.add_child(meter)


## It fades evenly, over 128 pixels.
func add_lamp(at: Vector2, parent: Node = self) -> PointLight2D:
	var glow := GradientTexture2D.new()
	glow.gradient = Gradient.new()
	glow.gradient.colors = [Color.WHITE, Color(1, 1, 1, 0)]
	glow.fill = GradientTexture2D.FILL_RADIAL
	glow.fill_from = Vector2(0.5, 0.5)
	glow.fill_to = Vector2(1, 0.5)
	var lamp := PointLight2D.new()
	lamp.texture = glow
	lamp.texture_scale = 4
	lamp.shadow_enabled = true
	lamp.position = at
	parent.add_child(lamp)
	return lamp


## It shines 256 pixels along its +X.
func add_torch() -> PointLight2D:
	var picture := Image.create(64, 64, false, Image.FORMAT_RGBA8)
	for x in 64:
		picture.fill_rect(Rect2i(x, 32 - x / 3, 1, 2 * (x / 3) + 1), Color.WHITE)
	var torch := add_lamp(Vector2.ZERO, player)
	torch.texture = ImageTexture.create_from_image(picture)
	torch.offset.x = 128
	return torch


func level() -> float:
	await seconds(0.25)
	return meter.get_level()
