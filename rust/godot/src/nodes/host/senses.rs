//! How a tree asks the sensors of an agent that is a node.

use prowl_nodes::parts::Senses;

use super::NodeHost;
use crate::engine::prelude::*;
use crate::world::senses::{HearingSensor3D, SightSensor3D, USUAL_TARGET_GROUP};

impl Senses for NodeHost {
    fn sees(&self, target: Option<NodeRef>) -> Result<bool, String> {
        let sensor = self
            .component::<SightSensor3D>()
            .ok_or("the agent has no eyes; add a SightSensor3D under it")?;
        let sensor = sensor.bind();
        let contact = target.map_or(sensor.sight().focus(), |target| {
            sensor.sight().contact(target.0)
        });
        Ok(contact.is_some_and(|contact| contact.seen))
    }

    fn hears(&self, source: Option<NodeRef>) -> Result<bool, String> {
        let sensor = self
            .component::<HearingSensor3D>()
            .ok_or("the agent has no ears; add a HearingSensor3D under it")?;
        let heard = sensor.bind().heard();
        Ok(heard.is_some_and(|heard| source.is_none_or(|source| heard.source == Some(source.0))))
    }

    fn members(&self, group: Option<&str>) -> Result<Vec<NodeRef>, String> {
        let agent = lookup::<Node3D>(self.agent);
        let agent = agent.ok_or("this needs a 3D agent; in 2D, set the key from a script")?;
        let found = match (group, self.component::<SightSensor3D>()) {
            (None, Some(sensor)) => sensor.bind().targets(),
            _ => group_members(&agent, &group.unwrap_or(USUAL_TARGET_GROUP).into()),
        };
        let others = found.iter().filter(|member| **member != agent);
        Ok(others.map(node_ref).collect())
    }
}
