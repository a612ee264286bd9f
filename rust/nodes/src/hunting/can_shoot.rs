use prowl_tree::prelude::*;

use super::reach::Opponents;
use crate::parts::Combat;

node! {
    /// Whether a target is within range, with a line of fire to its chest or its head, and not in a safe room.
    CanShoot: Condition, label "Can shoot {target}", needs [Combat] {
        /// Whom to shoot.
        target: Param<NodeRef>,
        /// The farthest that it may be.
        range: Param<f32> => default("20.0").min(0.0).unit("m"),
    }
}

impl Condition for CanShoot {
    fn holds(&self, cx: &mut Look) -> bool {
        let (target, range) = (cx.read(&self.target), cx.read(&self.range));
        let opponents = target.and_then(|target| Opponents::with(cx, target));
        (opponents.zip(range)).is_some_and(|(opponents, range)| opponents.can_shoot(cx, range))
    }
}
