extends SceneTree
## Does what the editor's "Bake NavigationMesh" button does, for build.py's output.


func _initialize() -> void:
	var level: Node = load("res://game/level/harrow_house.tscn").instantiate()
	root.add_child(level)
	# CSG shapes build their meshes a frame after they enter the tree.
	await process_frame
	await process_frame
	var region: NavigationRegion3D = level.get_node("Navigation")
	region.bake_navigation_mesh(false)
	print("baked %d polygons" % region.navigation_mesh.get_polygon_count())
	quit(ResourceSaver.save(region.navigation_mesh))
