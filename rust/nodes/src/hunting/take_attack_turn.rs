use prowl_tree::prelude::*;

use crate::parts::Combat;

node! {
    /// Runs its child if the agent's squad has a turn to attack free, and else fails at once.
    ///
    /// Whoever has gone on asking longest gets the next turn, so follow it with a short wait. An agent
    /// that is in no squad always has its turn.
    TakeAttackTurn: Decorator, label "Take a turn to attack[ {target}]" {
        /// Whom it attacks, as each target has its own turns. Left out, it is the source of the agent's lead.
        target: Option<Param<NodeRef>>,
        /// The attack.
        child: Child,
    }
}

impl TakeAttackTurn {
    fn ask(&self, cx: &mut Tick) -> bool {
        let target = super::read_if_given(cx, &self.target).flatten();
        cx.part::<dyn Combat>()
            .is_none_or(|combat| combat.take_turn(target))
    }
}

impl Behaviour for TakeAttackTurn {
    fn tick(&self, cx: &mut Tick) -> Status {
        match cx.is_running(self.child) || self.ask(cx) {
            true => cx.run(self.child),
            false => Status::Failure,
        }
    }

    fn exit(&self, cx: &mut Tick, _reason: Exit) {
        if let Some(combat) = cx.part::<dyn Combat>() {
            combat.end_turn();
        }
    }

    fn resume(&self, cx: &mut Tick, _saved: Option<Value>) {
        self.ask(cx);
    }
}

#[cfg(test)]
mod tests {
    use super::super::test_host::agent;

    #[test]
    fn its_child_runs_only_in_its_turn_which_ends_with_it() {
        let mut agent = agent(r#"TakeAttackTurn(child: Wait(name: "w", seconds: 1))"#);
        agent.host.must_wait = true;
        assert_eq!(agent.step(1.0), "");
        agent.host.must_wait = false;
        assert_eq!((agent.step(1.0), agent.host.has_turn), ("+w".into(), true));
        agent.abort();
        assert!(!agent.host.has_turn);
    }
}
