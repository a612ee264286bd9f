//! How a tree searches by the beliefs of an agent that is a node.

use glam::Vec3;
use prowl_nodes::parts::Hunt;

use super::NodeHost;
use crate::world::hunt::HuntBeliefs;

impl Hunt for NodeHost {
    fn choose_spot(&mut self) -> Result<Option<Vec3>, String> {
        let Some(mut beliefs) = self.component::<HuntBeliefs>() else {
            return Ok(None);
        };
        let mut beliefs = beliefs.bind_mut();
        match beliefs.choose() {
            None if beliefs.has_nowhere_to_search() => Err(format!(
                "there is nowhere to search; bake a navmesh under him, or add markers to the group \"{}\"",
                beliefs.spot_group
            )),
            spot => Ok(spot),
        }
    }

    fn awaits_turn(&mut self) -> bool {
        (self.component::<HuntBeliefs>())
            .is_some_and(|mut beliefs| beliefs.bind_mut().awaits_turn())
    }

    fn is_spot_worth_a_visit(&self) -> bool {
        self.component::<HuntBeliefs>()
            .is_some_and(|node| node.bind().beliefs.is_goal_worth_a_visit())
    }

    fn rule_out_spot(&mut self) {
        if let Some(mut beliefs) = self.component::<HuntBeliefs>() {
            beliefs.bind_mut().rule_out_goal();
        }
    }
}
