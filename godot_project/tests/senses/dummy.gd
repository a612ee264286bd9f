extends CharacterBody3D
## Stands in for a player.

var visibility := 1.0
var sight_points = null
var damage_taken := 0.0


func _init():
	add_to_group("player")
	var shape := CollisionShape3D.new()
	shape.shape = CapsuleShape3D.new()
	shape.shape.radius = 0.3
	shape.shape.height = 1.75
	shape.position.y = 0.875
	add_child(shape)


func take_damage(amount):
	damage_taken += amount
