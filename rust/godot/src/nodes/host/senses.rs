//! How a tree asks the sensors of an agent that is a node.

use prowl_nodes::parts::{Leads, Senses};

use super::NodeHost;
use crate::engine::prelude::*;
use crate::world::memory::NpcMemory;
use crate::world::parts::{is_dead, parts_of};
use crate::world::senses::{HearingSensor3D, SightSensor3D, USUAL_TARGET_GROUP, ears_of, eyes_of};

impl Senses for NodeHost {
    fn sees(&self, target: Option<NodeRef>) -> Result<bool, String> {
        let mut sensors = match target {
            Some(_) => parts_of(self.agent.0),
            None => eyes_of(self.agent.0),
        };
        if sensors.is_empty() {
            let advice = "the agent has no eyes; add a SightSensor3D under it";
            sensors.push(self.component::<SightSensor3D>().ok_or(advice)?);
        }
        Ok(sensors.iter().any(|sensor| {
            let sensor = sensor.bind();
            let contact = target.map_or(sensor.sight().focus(), |target| {
                sensor.sight().contact(target.0)
            });
            contact.is_some_and(|contact| contact.seen)
        }))
    }

    fn hears(&self, source: Option<NodeRef>) -> Result<bool, String> {
        let mut sensors = ears_of(self.agent.0);
        if sensors.is_empty() {
            let advice = "the agent has no ears; add a HearingSensor3D under it";
            sensors.push(self.component::<HearingSensor3D>().ok_or(advice)?);
        }
        let mut heard = sensors.iter().filter_map(|sensor| sensor.bind().heard());
        Ok(heard.any(|heard| source.is_none_or(|source| heard.source == Some(source.0))))
    }

    fn members(&self, group: Option<&str>) -> Result<Vec<NodeRef>, String> {
        let agent = lookup::<Node3D>(self.agent);
        let agent = agent.ok_or("this needs a 3D agent; in 2D, set the key from a script")?;
        let found = match (group, self.component::<SightSensor3D>()) {
            (None, Some(sensor)) => sensor.bind().targets(),
            _ => group_members(&agent, &group.unwrap_or(USUAL_TARGET_GROUP).into()),
        };
        let others = found
            .iter()
            .filter(|member| **member != agent && (group.is_some() || !is_dead(member)));
        Ok(others.map(node_ref).collect())
    }
}

impl Leads for NodeHost {
    fn dismiss_lead(&mut self) {
        if let Some(memory) = self.component::<NpcMemory>() {
            NpcMemory::change(memory, |memory, temper| memory.dismiss_lead(temper));
            self.after_script();
        }
    }
}
