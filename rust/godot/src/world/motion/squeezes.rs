//! The walks by feel that a world's bodies have lately looked for. Each costs many physics queries.

use godot::classes::Engine;
use prowl_world::motion::Squeeze;
use prowl_world::navmesh::NavMesh;

use super::feelers_3d::Feelers;
use crate::engine::prelude::*;
use crate::engine::state;

/// Seconds for which a search stands for the next like it.
const MEMORY: u64 = 3;
/// The most searches on one frame. Whoever comes later does without.
const MOST_A_FRAME: usize = 4;

struct Known {
    frame: u64,
    squeeze: Squeeze,
    way: Option<Vec<Vec3>>,
}

#[derive(Default)]
struct Squeezes(Vec<Known>);

/// As [`Squeeze::find`], in the world of `body`.
pub(super) fn find(
    squeeze: &Squeeze,
    body: &Gd<Node3D>,
    mesh: &NavMesh,
    feelers: &mut Feelers,
) -> Option<Vec<Vec3>> {
    let all = state::of_world(body.get_world_3d()?.instance_id()).get::<Squeezes>();
    let engine = Engine::singleton();
    let frame = engine.get_physics_frames();
    let lifetime = MEMORY * engine.get_physics_ticks_per_second() as u64;
    let all = &mut all.borrow_mut().0;
    all.retain(|known| frame - known.frame < lifetime);
    let is_like = |known: &&Known| {
        // A way is good only from its start, and the lack of one from all around.
        squeeze.is_like(&known.squeeze, if known.way.is_some() { 0.15 } else { 0.6 })
    };
    if let Some(known) = all.iter().find(is_like) {
        return known.way.clone();
    }
    if all.iter().filter(|known| known.frame == frame).count() >= MOST_A_FRAME {
        return None;
    }
    if feelers.is_among_many && !squeeze.has_room_at_goal(feelers) {
        return None;
    }
    let way = squeeze.find(mesh, feelers);
    all.push(Known {
        frame,
        squeeze: *squeeze,
        way: way.clone(),
    });
    way
}
