extends EngineTest

const TreeGraph := preload("res://addons/prowl/ui/tree_graph.gd")

var graph: TreeGraph


func before_each():
	graph = TreeGraph.new()
	graph.size = Vector2(800, 600)
	add_child(graph)
	var nodes := []
	for row in [
		[-1, "Selector", "composite"],
		[0, "Guard", "decorator"],
		[1, "Sequence", "composite"],
		[2, "Wait", "action"],
		[2, "Check", "condition"],
		[0, "Idle", "action"],
	]:
		nodes.append({"parent": row[0], "label": row[1], "kind": row[1], "category": row[2]})
	graph.set_nodes(nodes)
	graph.fit()


func click(at: Vector2, button := MOUSE_BUTTON_LEFT):
	for is_pressed in [true, false]:
		var event := InputEventMouseButton.new()
		event.position = at
		event.button_index = button
		event.pressed = is_pressed
		graph._gui_input(event)


func press(key: Key) -> int:
	var event := InputEventKey.new()
	event.keycode = key
	event.pressed = true
	graph._gui_input(event)
	return graph.get_selected()


func test_a_click_selects_and_the_arrows_walk_the_tree():
	click(graph.get_node_rect(1).get_center())
	assert_eq(graph.get_selected(), 1)
	var keys := [KEY_DOWN, KEY_RIGHT, KEY_DOWN, KEY_DOWN, KEY_UP, KEY_LEFT]
	assert_eq(keys.map(press), [2, 3, 4, 5, 2, 0])


func test_folding_hides_a_branch_in_place_and_revealing_brings_it_back():
	var before := graph.get_node_rect(2)
	click(Vector2(before.end.x, before.get_center().y))
	assert_eq(graph.model.rects.keys(), [0, 1, 2, 5])
	assert_near(graph.get_node_rect(2).position, before.position, 0.01)
	graph.reveal(4)
	assert_eq(graph.node_at(graph.get_node_rect(4).get_center()), 4)


func test_the_wheel_zooms_about_the_pointer():
	var at := graph.get_node_rect(3).get_center()
	click(at, MOUSE_BUTTON_WHEEL_DOWN)
	assert_true(graph.zoom < 1.0)
	assert_near(graph.get_node_rect(3).get_center(), at, 0.01)


func test_it_draws_marks_and_ignores_indices_that_it_does_not_have():
	graph.set_states({0: graph.style.running, 3: graph.style.failure, 99: Color.RED})
	graph.set_badges({3: {"text": "long ".repeat(99)}, -4: {}})
	graph.set_dots({1: Color.RED})
	graph.select([2, 99])
	graph.reveal(99)
	graph.top_down = true
	await graph.draw
	await frames(2)
	assert_eq(graph.selection, PackedInt32Array([2]))
	assert_true(graph.get_node_rect(3).position.y > graph.get_node_rect(2).end.y)
