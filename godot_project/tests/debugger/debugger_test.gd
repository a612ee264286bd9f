extends "res://tests/trees/tree_test.gd"
## The base of the debugger's tests.

const KEYS := '"sees_player": Bool(false), "health": Float(0.85), "target": Node, "spot": Vector3'
const HUNTER := """ReactiveSelector(children: [
	Guard(name: "Flee", when: "health < 0.2", child: Idle()),
	Guard(name: "Attack", when: "sees_player", child: Idle(name: "Strike")),
	Sequence(name: "Search", children: [Wait(seconds: 1000), Idle()]),
])"""
const FILE := "user://test.prowltrace"


func hunter(title := "Hunter") -> BehaviourTree:
	var agent := Node3D.new()
	agent.name = title
	return spawn(KEYS, HUNTER, agent)


## The view inside a new monitor.
func open_view(agent: Node = null) -> Control:
	var monitor := BehaviourMonitor.new()
	monitor.agent = agent
	monitor.size = Vector2(1200, 700)
	add_child(monitor)
	await settle()
	return monitor.get_child(0, true)


## Waits until a view has asked, and drawn the answer.
func settle():
	await frames(7)


func index_of(game_view: Control, title: String) -> int:
	return game_view.view.tree.nodes.find_custom(func(node): return node.title == title)


func key_of(game_view: Control, key: String) -> Dictionary:
	return game_view.client.reader.get_keys().filter(func(state): return state.name == key)[0]


func last_switch(recorder: BehaviourRecorder) -> String:
	return recorder.get_switches()[-1].text
