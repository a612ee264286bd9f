extends EngineTest
## A side-on level of tiles, and bodies to put in it.
##
## In its rows "#" is solid, "-" is a one-way plank, and "/" and "\" are slopes.
## Letters mark places.

const KINDS := "#-/\\"

var layer: TileMapLayer
var marks := {}
var ends := {}


func lay(rows: Array, size := 32.0):
	layer = TileMapLayer.new()
	var tiles := TileSet.new()
	tiles.tile_size = Vector2i.ONE * int(size)
	tiles.add_physics_layer()
	var source := TileSetAtlasSource.new()
	source.texture = PlaceholderTexture2D.new()
	source.texture.size = Vector2(size * KINDS.length(), size)
	source.texture_region_size = tiles.tile_size
	tiles.add_source(source)
	var outlines := [
		[Vector2(-1, -1), Vector2(1, -1), Vector2(1, 1), Vector2(-1, 1)],
		[Vector2(-1, -1), Vector2(1, -1), Vector2(1, -0.5), Vector2(-1, -0.5)],
		[Vector2(1, -1), Vector2(1, 1), Vector2(-1, 1)],
		[Vector2(-1, -1), Vector2(1, 1), Vector2(-1, 1)],
	]
	for kind in KINDS.length():
		source.create_tile(Vector2i(kind, 0))
		var tile := source.get_tile_data(Vector2i(kind, 0), 0)
		tile.add_collision_polygon(0)
		tile.set_collision_polygon_points(0, 0, outlines[kind].map(func(at): return at * size / 2))
		tile.set_collision_polygon_one_way(0, 0, KINDS[kind] == "-")
	layer.tile_set = tiles
	for y in rows.size():
		for x in rows[y].length():
			put(Vector2i(x, y), rows[y][x])
			marks[rows[y][x]] = Vector2(x + 0.5, y + 1) * size
	add_child(layer)


func put(cell: Vector2i, kind: String):
	if kind in KINDS:
		layer.set_cell(cell, 0, Vector2i(KINDS.find(kind), 0))
	else:
		layer.erase_cell(cell)


## Its origin is at its feet. [param form] is "box", "capsule" or "circle".
func add_body(feet: Vector2, form := "capsule", size := Vector2(20, 28)) -> CharacterBody2D:
	var collider := CollisionShape2D.new()
	if form == "box":
		collider.shape = RectangleShape2D.new()
		collider.shape.size = size
	else:
		collider.shape = CapsuleShape2D.new() if form == "capsule" else CircleShape2D.new()
		collider.shape.radius = size.x / 2
		collider.shape.set("height", size.y)
	collider.position.y = -collider.shape.get_rect().size.y / 2
	var body := CharacterBody2D.new()
	body.position = feet + Vector2.UP
	body.add_child(collider)
	add_child(body)
	return body


func add_mover(body: Node) -> NavigationMover2D:
	var mover := NavigationMover2D.new()
	mover.arrived.connect(func(): ends[mover] = "arrived")
	mover.failed.connect(func(): ends[mover] = "failed")
	body.add_child(mover)
	return mover


func end_of(mover: NavigationMover2D, limit := 30.0) -> String:
	await until(func(): return mover in ends, limit)
	var end: String = ends.get(mover, "still at %s" % mover.get_parent().position)
	ends.erase(mover)
	return end


## Asserts that the body gets to a mark, and stands there.
func go(mover: NavigationMover2D, mark: String, note := ""):
	mover.move_to(marks[mark])
	assert_eq(await end_of(mover), "arrived", note + " to " + mark)
	assert_near(mover.get_parent().position, marks[mark], 6, note + " to " + mark)


func give_tree(body: Node, root: String) -> BehaviourTree:
	var tree := BehaviourTree.new()
	tree.random_seed = 1
	tree.behaviour = BehaviourTreeResource.from_text("Tree(units: Metres, root: %s)" % root)
	body.add_child(tree)
	return tree
