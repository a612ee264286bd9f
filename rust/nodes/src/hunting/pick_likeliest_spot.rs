use prowl_tree::prelude::*;

use crate::parts::Hunt;

node! {
    /// Picks the first spot of the walk that, by the agent's beliefs, is likely to find the target
    /// soonest. It fails when no spot can be reached. Hunters who pick at the same moment take turns.
    ///
    /// A room that is barred to the agent is picked only when the target is probably in it.
    PickLikeliestSpot: Action, label "Pick the likeliest spot", needs [Hunt] {
        /// The key that gets the position.
        into: KeyOf<Vec3>,
    }
}

impl Behaviour for PickLikeliestSpot {
    fn tick(&self, cx: &mut Tick) -> Status {
        if cx.part::<dyn Hunt>().is_some_and(|hunt| hunt.awaits_turn()) {
            return Status::Running;
        }
        match cx.part::<dyn Hunt>().map(|hunt| hunt.choose_spot()) {
            Some(Ok(Some(spot))) => cx.write(self.into, spot),
            Some(Ok(None)) => Status::Failure,
            Some(Err(advice)) => cx.warn(&advice),
            None => cx.lacks::<dyn Hunt>(),
        }
    }
}

#[cfg(test)]
mod tests {
    use prowl_tree::prelude::*;

    use super::super::test_host::agent;

    #[test]
    fn a_spot_is_visited_until_it_is_not_worth_it_and_then_ruled_out() {
        let mut agent = agent(
            r#"Sequence(children: [
                PickLikeliestSpot(name: "pick", into: "spot"),
                AlwaysSucceed(child: ReactiveSequence(children: [IsSpotWorthAVisit(), Idle(name: "go")])),
                RuleOutSpot(),
            ])"#,
        );
        (agent.host.likely, agent.host.worth_a_visit) = (vec![Vec3::X], true);
        assert_eq!(agent.seconds(2), "+pick pick! +go|");
        assert_eq!(agent.get("spot"), Vec3::X.into());
        agent.host.worth_a_visit = false;
        assert_eq!(agent.seconds(2), "go~|+pick pick?");
    }
}
