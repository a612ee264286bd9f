//! How a tree asks the sensors of an agent that is a node.

use std::rc::Rc;

use prowl_nodes::parts::{Leads, Senses};

use super::NodeHost;
use crate::engine::prelude::*;
use crate::world::memory::Mind;
use crate::world::parts::is_dead;
use crate::world::roster::members_of;
use crate::world::senses::{Ears, Eyes, USUAL_TARGET_GROUP, all_eyes_of, ears_of, eyes_of};

impl NodeHost {
    /// The agent's first sight sensor.
    pub(super) fn eyes(&self) -> Option<Rc<Eyes>> {
        let own = all_eyes_of(self.agent.0).into_iter().next();
        own.or_else(|| Eyes::under(&self.agent_node()?))
    }

    fn lack_of(&self, organs: &str, sensor: &str) -> String {
        let dimension = Spatial::present(self.agent).map(|agent| agent.dimension());
        let suffix = dimension.unwrap_or_default().suffix();
        format!("the agent has no {organs}; add a {sensor}{suffix} under it")
    }
}

impl Senses for NodeHost {
    fn sees(&self, target: Option<NodeRef>) -> Result<bool, String> {
        let mut sensors = match target {
            Some(_) => all_eyes_of(self.agent.0),
            None => eyes_of(self.agent.0),
        };
        if sensors.is_empty() {
            sensors.push(
                self.eyes()
                    .ok_or_else(|| self.lack_of("eyes", "SightSensor"))?,
            );
        }
        Ok(sensors.iter().any(|sensor| {
            let sight = sensor.sight();
            let contact = target.map_or(sight.focus(), |target| sight.contact(target.0));
            contact.is_some_and(|contact| contact.seen)
        }))
    }

    fn hears(&self, source: Option<NodeRef>) -> Result<bool, String> {
        let mut sensors = ears_of(self.agent.0);
        if sensors.is_empty() {
            let ears = self.agent_node().and_then(|agent| Ears::under(&agent));
            sensors.push(ears.ok_or_else(|| self.lack_of("ears", "HearingSensor"))?);
        }
        let mut heard = sensors.iter().filter_map(|sensor| sensor.heard());
        Ok(heard.any(|heard| source.is_none_or(|source| heard.source == Some(source.0))))
    }

    fn members(&self, group: Option<&str>) -> Result<Vec<NodeRef>, String> {
        let agent = self.agent_node().and_then(|agent| Spatial::of(&agent));
        let agent = agent.ok_or("this needs a 3D or a 2D agent")?;
        let found = match group.is_none().then(|| self.eyes()).flatten() {
            Some(eyes) => eyes.targets(),
            None => members_of(&agent, &group.unwrap_or(USUAL_TARGET_GROUP).into()),
        };
        let others = (found.iter()).filter(|member| {
            member.id() != agent.id() && (group.is_some() || !is_dead(&member.node()))
        });
        Ok(others.map(|member| NodeRef(member.id())).collect())
    }
}

impl Leads for NodeHost {
    fn dismiss_lead(&mut self) {
        if let Some(mind) = self.agent_node().and_then(|agent| Mind::under(&agent)) {
            mind.change(|memory, temper| memory.dismiss_lead(temper));
            self.after_script();
        }
    }
}
