//! How an agent that is a node is heard.

use prowl_nodes::parts::Noises;

use super::NodeHost;
use crate::engine::prelude::*;
use crate::world::senses::HearingSensor3D;

impl Noises for NodeHost {
    fn make_noise(&mut self, radius: f32) {
        if let Some(agent) = self.agent_3d() {
            HearingSensor3D::make_noise(agent.to_variant(), radius);
            self.after_script();
        }
    }
}
