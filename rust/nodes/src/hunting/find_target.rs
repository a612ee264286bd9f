use prowl_tree::prelude::*;

use crate::parts::Senses;

node! {
    /// Picks a member of a group, whether or not the agent senses it. It fails when there is none.
    FindTarget: Action, label "Find the {pick} target[ in {group}]", needs [Senses] {
        /// The key that gets the member.
        into: KeyOf<NodeRef>,
        /// The group. Left out, it is the one that the agent looks for.
        group: Option<Param<Text>>,
        /// Which member: the `Nearest`, the `Farthest`, or one at `Random`.
        pick: Pick => default("Nearest"),
    }
}

choice!(Pick {
    Nearest,
    Farthest,
    Random
});

impl Behaviour for FindTarget {
    fn tick(&self, cx: &mut Tick) -> Status {
        let Some(group) = super::read_if_given(cx, &self.group) else {
            return Status::Failure;
        };
        let members =
            super::sense(cx, |senses| senses.members(group.as_deref())).unwrap_or_default();
        // Whoever looks for the agent's usual targets has its own warning for when there are none.
        if let Some(group) = group.filter(|_| members.is_empty()) {
            return cx.warn(&format!(
                "the group \"{group}\" is empty; add a node, such as a Marker3D, to it"
            ));
        }
        let here = super::own_position(cx).unwrap_or_default();
        let mut rank = |member: NodeRef| {
            let distance = f64::from(cx.host().position_of(member)?.distance(here));
            let rank = match self.pick {
                Pick::Nearest => distance,
                Pick::Farthest => -distance,
                Pick::Random => cx.random(),
            };
            Some((member, rank))
        };
        match members
            .into_iter()
            .filter_map(&mut rank)
            .min_by(|a, b| a.1.total_cmp(&b.1))
        {
            Some((member, _)) => cx.write(self.into, member),
            None => Status::Failure,
        }
    }
}

#[cfg(test)]
mod tests {
    use prowl_tree::prelude::*;

    use super::super::test_host::{OTHER, PLAYER, agent};

    #[test]
    fn picks_by_distance() {
        for (pick, expected) in [("Nearest", OTHER), ("Farthest", PLAYER)] {
            let mut agent = agent(&format!(r#"FindTarget(into: "target", pick: {pick})"#));
            agent.host.player = Vec3::X * 50.0;
            agent.step(1.0);
            assert_eq!(agent.get("target"), expected.into());
        }
    }

    #[test]
    fn an_empty_group_fails_and_leaves_the_key() {
        let mut agent = agent(r#"FindTarget(name: "f", into: "target", group: "nobody")"#);
        assert_eq!(agent.step(1.0), "+f f?");
        assert_eq!(agent.get("target"), PLAYER.into());
    }
}
