//! Which of the agent's nodes meets each need of a tree, and what to add when none does.

use prowl_core::host::{self, Need};

use super::NodeHost;

const BODY_ADVICE: &str = "the agent cannot walk; make it a character body, or add a NavigationMover3D in the \
    Velocity Only mode under it and move it yourself";

pub(super) fn body(host: &mut NodeHost) -> Option<&mut dyn host::Body> {
    let agent = host::Host::agent(host)?;
    host::Host::position_of(host, agent)?;
    Some(host)
}

const BUILDING_ADVICE: &str = "the level has no rooms; add a RoomGraph to it";

pub(super) fn building(host: &mut NodeHost) -> Option<&mut dyn host::Building> {
    Some(host)
}

const COMBAT_ADVICE: &str = "the agent can deal no blows; add an NpcVitals under it";

pub(super) fn combat(host: &mut NodeHost) -> Option<&mut dyn host::Combat> {
    host.component::<crate::world::combat::NpcVitals>()?;
    Some(host)
}

const HUNT_ADVICE: &str = "the agent has no beliefs; add a HuntBeliefs under it";

pub(super) fn hunt(host: &mut NodeHost) -> Option<&mut dyn host::Hunt> {
    host.component::<crate::world::hunt::HuntBeliefs>()?;
    Some(host)
}

const PRESENTATION_ADVICE: &str = "add a CharacterAnimator or an AnimationPlayer to the agent";

pub(super) fn presentation(host: &mut NodeHost) -> Option<&mut dyn host::Presentation> {
    Some(host)
}

const SENSES_ADVICE: &str = "the agent has been freed";

pub(super) fn senses(host: &mut NodeHost) -> Option<&mut dyn host::Senses> {
    host.agent_node()?;
    Some(host)
}

pub(super) fn advice(need: Need) -> &'static str {
    match need {
        Need::Body => BODY_ADVICE,
        Need::Building => BUILDING_ADVICE,
        Need::Combat => COMBAT_ADVICE,
        Need::Hunt => HUNT_ADVICE,
        Need::Presentation => PRESENTATION_ADVICE,
        Need::Senses => SENSES_ADVICE,
        _ => "the agent has been freed",
    }
}
