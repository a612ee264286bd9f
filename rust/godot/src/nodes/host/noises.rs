//! How an agent that is a node is heard.

use prowl_nodes::parts::Noises;

use super::NodeHost;
use crate::engine::prelude::*;
use crate::world::senses::make_noise;

impl Noises for NodeHost {
    fn make_noise(&mut self, radius: f32) {
        if let Some(agent) = Spatial::present(self.agent) {
            make_noise(&agent, agent.origin(), radius);
            self.after_script();
        }
    }
}
