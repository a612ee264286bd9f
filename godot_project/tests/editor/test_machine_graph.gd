extends EngineTest

const PATH := "res://examples/09_state_machine/state_machine.bt.ron"
const TreeGraph := preload("res://addons/prowl/ui/tree_graph.gd")


func show_machine(top_down: bool) -> Control:
	var graph := TreeGraph.new()
	add_child(graph)
	graph.top_down = top_down
	graph.set_nodes(ProwlTreeDocument.open(PATH).get_nodes())
	return graph


func test_each_arrow_joins_its_row_to_its_state_and_crosses_no_card():
	for top_down in [false, true]:
		var graph := show_machine(top_down)
		var model = graph.model
		var machine = model.machines[0]
		assert_eq(machine.targets.size(), 4)
		for row in machine.targets:
			var arrow: PackedVector2Array = machine.arrows[row]
			assert_eq(model.nodes[machine.targets[row]].name, model.nodes[row].state)
			assert_true(model.rects[row].grow(1.0).has_point(arrow[0]))
			assert_true(model.heads[machine.targets[row]].grow(1.0).has_point(arrow[-1]))
			assert_eq(graph.node_at(model.rects[row].get_center()), row)
			for at in arrow.size() - 1:
				var stretch := Rect2(arrow[at], Vector2.ZERO).expand(arrow[at + 1])
				var crosses := func(card): return card.grow(-1.0).intersects(stretch, true)
				assert_false(model.rects.values().any(crosses))


func test_a_folded_state_keeps_its_transitions_and_a_folded_machine_does_not():
	var graph := show_machine(false)
	var machine = graph.model.machines[0]
	graph.set_folded(machine.states[0], true)
	assert_eq(machine.arrows.size(), 5)
	assert_eq(
		graph.model.neighbour(machine.states[0], Vector2i.DOWN),
		graph.model.rows[machine.states[0]][0]
	)
	graph.set_folded(0, true)
	assert_eq([machine.arrows.size(), graph.model.rects.size()], [0, 1])
	assert_eq(graph.model.neighbour(0, Vector2i.DOWN), 0)
