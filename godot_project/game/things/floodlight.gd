extends MeshInstance3D
## A lamp with no cord. Only a LightSwitch puts it out.


func _on_light_visibility_changed() -> void:
	material_override = null if $Light.visible else Cord.COLD_BULB
