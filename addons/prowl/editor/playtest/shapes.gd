@tool
extends RefCounted
## Flat-coloured shapes for the 3D view.

## How much of a shape shows through what is in front of it.
const SHOWING_THROUGH := 0.22


## Vertices' and instances' colours tint it.
static func material(colour := Color.WHITE) -> StandardMaterial3D:
	var plain := StandardMaterial3D.new()
	plain.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	plain.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	plain.vertex_color_use_as_albedo = true
	plain.vertex_color_is_srgb = true
	plain.disable_fog = true
	plain.albedo_color = colour
	var hidden: StandardMaterial3D = plain.duplicate()
	hidden.depth_test = BaseMaterial3D.DEPTH_TEST_INVERTED
	hidden.albedo_color.a *= SHOWING_THROUGH
	plain.next_pass = hidden
	return plain


static func add(parent: Node3D, mesh: Mesh, colour: Color, at := Vector3.ZERO) -> MeshInstance3D:
	var shape := MeshInstance3D.new()
	shape.mesh = mesh
	shape.material_override = material(colour)
	shape.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	shape.position = at
	# In front of the heat map, whose middle may be nearer.
	shape.material_override.render_priority = 1
	parent.add_child(shape)
	return shape


static func box(size: Vector3) -> BoxMesh:
	var mesh := BoxMesh.new()
	mesh.size = size
	return mesh


static func clear(parent: Node) -> void:
	for child in parent.get_children():
		child.free()
