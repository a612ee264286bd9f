extends "yard.gd"
## Open ground of 30 m, with two walls to hide behind and a crate that is too low to.

const THREAT = Vector3(15, 0, 5)


func build():
	block(Vector3(0, -0.5, 0), Vector3(30, 0, 30))
	block(Vector3(10, 0, 14), Vector3(13, 2.5, 14.4))
	block(Vector3(20, 0, 18), Vector3(23, 2.5, 18.4))
	block(Vector3(14.5, 0, 11), Vector3(16.5, 0.9, 12))
	level.add_child(graph)


## A tree that runs a ready-made one against [constant THREAT] once.
func once(subtree: String) -> String:
	var call := 'Subtree(tree: "%s.bt.ron", with: {"threat": Vector3(15, 0, 5)})' % subtree
	return 'Tree(root: Sequence(children: [%s, Idle(name: "Done")]))' % call


func until_done(npc: Node) -> bool:
	var is_done := await until(func(): return runs(npc, "Done"), 30)
	return assert_true(is_done, str(tree_of(npc).get_running_nodes()))


func is_exposed(npc: CollisionObject3D, to := THREAT) -> bool:
	var eye := Vector3.UP * 1.45
	var ray := PhysicsRayQueryParameters3D.create(to + eye, npc.position + eye, 1, [npc.get_rid()])
	return level.get_world_3d().direct_space_state.intersect_ray(ray).is_empty()
