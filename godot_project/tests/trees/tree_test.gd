extends EngineTest
## The base of the tree tests: trees are stepped by hand, and script nodes write to `trace`.

const PROBE := "res://tests/trees/fixtures/probe.gd"

var trace := []
## Called by a probe as it ticks, by the probe's label.
var on_tick := {}


func before_each():
	BehaviourServer.manual = true


func resource(keys: String, root: String) -> BehaviourTreeResource:
	return BehaviourTreeResource.from_text("Tree(blackboard: {%s}, root: %s)" % [keys, root])


## A tree on a new agent under this test.
func spawn(keys: String, root: String, agent: Node = Node3D.new()) -> BehaviourTree:
	return attach(resource(keys, root), agent)


func attach(behaviour: BehaviourTreeResource, agent: Node = Node3D.new()) -> BehaviourTree:
	var tree := BehaviourTree.new()
	tree.behaviour = behaviour
	agent.add_child(tree)
	add_child(agent)
	return tree


## An action that traces `+label`, then `label!` after that many ticks, or `label~` on an abort.
func probe(label: String, ticks := 1000000) -> String:
	var properties := '{"label": "%s", "ticks": %d}' % [label, ticks]
	return 'Action(script: "%s", properties: %s)' % [PROBE, properties]


## Steps by a second each time, and gives what was traced since the last call.
func step(count := 1) -> String:
	for _step in count:
		BehaviourServer.step(1.0)
	return traced()


func traced() -> String:
	var text := " ".join(trace)
	trace.clear()
	return text


func write_file(path: String, text: String):
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


## A node of that kind, whose script has this body, and `test` for this test. `rest` is more fields.
func with_script(kind: String, body: String, rest := "") -> String:
	var source := "extends Behaviour%s\nvar test = agent.get_parent()\n%s" % [kind, body.dedent()]
	var path := "user://%s_%d.gd" % [kind.to_lower(), source.hash()]
	write_file(path, source)
	return '%s(script: "%s", %s)' % [kind, path, rest]
