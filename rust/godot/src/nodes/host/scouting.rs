//! How an agent that is a node sizes up positions.

use prowl_nodes::parts::Scouting;
use prowl_tree::runtime::Site;
use prowl_world::query::Candidate;

use super::NodeHost;
use crate::engine::prelude::*;
use crate::world::facing::facing_of;
use crate::world::scouting::{Scenery, Scouted};
use crate::world::senses::light_at;

impl Scouting for NodeHost {
    fn is_line_clear(
        &self,
        from: Vec3,
        to: Vec3,
        layers: Option<u32>,
        ignored: Option<NodeRef>,
    ) -> bool {
        let own_layers = || Some(self.eyes()?.collision_mask());
        let layers = layers.or_else(own_layers).unwrap_or(1);
        Scenery::around(self.agent, ignored)
            .is_some_and(|mut scenery| scenery.is_clear(from, to, layers))
    }

    fn overlaps(&self, centre: Vec3, radius: f32, layers: u32) -> bool {
        Scenery::around(self.agent, None)
            .is_some_and(|mut scenery| scenery.overlaps(centre, radius, layers))
    }

    fn light_at(&self, point: Vec3) -> f32 {
        let agent = self.agent_spatial().filter(|_| is_position(point));
        agent.map_or(1.0, |agent| light_at(&agent, point))
    }

    fn forward_of(&self, node: NodeRef) -> Option<Vec3> {
        let facing = facing_of(node.0);
        if let Some(node) = present::<Node2D>(node) {
            return Some(facing.front(&Spatial::Two(node)));
        }
        let (node, is_reversed) = (present::<Node3D>(node)?, facing.has_model_front());
        Some(to_core(node.get_global_basis().col_c()) * if is_reversed { 1.0 } else { -1.0 })
    }

    fn reserved_positions(&self) -> Vec<(Vec3, f32)> {
        Scouted::near(self.agent)
            .borrow()
            .reserved_from(self.agent.0)
    }

    fn reserve_position(&mut self, key: Site, reserved: Option<(Vec3, f32)>) {
        Scouted::near(self.agent)
            .borrow_mut()
            .reserve(self.agent.0, key, reserved);
    }

    fn note_query(&mut self, candidates: &[Candidate], picked: Option<usize>) {
        Scouted::near(self.agent)
            .borrow_mut()
            .note(self.agent.0, candidates, picked);
    }
}
