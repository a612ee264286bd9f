extends NavigationRegion3D
## Lays out ground, ruins and low walls, and bakes the navmesh round them.

## Metres along the field's edge.
const SIDE := 160.0
## Metres around the middle that stay clear.
const CLEARING := 21.0

@export var ground_material: Material
@export var ruin_material: Material
@export var wall_material: Material


func _ready() -> void:
	add_box(Vector3(0, -0.5, 0), Vector3(SIDE, 1, SIDE), ground_material)
	for turn in 4:
		var outwards := Vector3.FORWARD.rotated(Vector3.UP, turn * TAU / 4)
		var size := Vector3(SIDE, 3, 1) if turn % 2 == 0 else Vector3(1, 3, SIDE)
		add_box(outwards * SIDE / 2 + Vector3.UP * 1.5, size, ruin_material)
	# Monsters see over a low wall, and have to walk round it.
	add_box(Vector3(0, 0.5, -4), Vector3(9, 1, 0.6), wall_material)
	var random := RandomNumberGenerator.new()
	random.seed = 7
	for index in 150:
		var place := Vector3(random.randf_range(-74, 74), 0, random.randf_range(-74, 74))
		var is_low := index % 2 == 0
		var size := Vector3(random.randf_range(2, 6), 3, random.randf_range(2, 6))
		if is_low:
			size = Vector3(size.x * 2, 1, 0.6) if index % 4 == 0 else Vector3(0.6, 1, size.z * 2)
		if place.length() > CLEARING + size.length() / 2:
			var material := wall_material if is_low else ruin_material
			add_box(place + Vector3.UP * size.y / 2, size, material)
	bake_navigation_mesh()


func add_box(centre: Vector3, size: Vector3, material: Material) -> void:
	var shape := BoxShape3D.new()
	shape.size = size
	var collider := CollisionShape3D.new()
	collider.shape = shape
	var mesh := BoxMesh.new()
	mesh.size = size
	mesh.material = material
	var looks := MeshInstance3D.new()
	looks.mesh = mesh
	var body := StaticBody3D.new()
	body.position = centre
	body.add_child(collider)
	body.add_child(looks)
	add_child(body)
