use prowl_tree::prelude::*;

use crate::parts::Combat;

node! {
    /// Whether a target is within reach, with nothing solid in between, and not in a safe room.
    ///
    /// Height counts only beyond the two bodies' own, so a target on a crate or a slope is in reach.
    CanAttack: Condition, label "Can attack {target}", needs [Combat] {
        /// Whom to strike.
        target: Param<NodeRef>,
        /// The farthest that it may be, from axis to axis. Bodies that are broader than a person's add to it.
        reach: Param<f32> => default("1.5").min(0.0).unit("m"),
    }
}

impl Condition for CanAttack {
    fn holds(&self, cx: &mut Look) -> bool {
        let (target, reach) = (cx.read(&self.target), cx.read(&self.reach));
        target
            .zip(reach)
            .is_some_and(|(target, reach)| super::reach::can_strike(cx, target, reach))
    }
}

#[cfg(test)]
mod tests {
    use prowl_tree::prelude::*;

    use super::super::test_host::{TestHost, agent};

    fn holds(change: impl FnOnce(&mut TestHost)) -> bool {
        let mut agent = agent(r#"CanAttack(target: Var("target"))"#);
        (agent.host.position, agent.host.player) = (Vec3::X * 2.5, Vec3::X * 3.5);
        change(&mut agent.host);
        agent.step(1.0);
        agent.status == Status::Success
    }

    #[test]
    fn distance_cover_and_safe_rooms_each_protect() {
        assert!(holds(|_| {}));
        assert!(holds(|host| host.build(3, None)));
        assert!(!holds(|host| host.player.x = 4.1));
        assert!(!holds(|host| host.player.x = f32::NAN));
        assert!(!holds(|host| host.covered = true));
        assert!(!holds(|host| host.build(3, Some(1))));
    }
}
