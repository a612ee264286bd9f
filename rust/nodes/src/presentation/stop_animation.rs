use prowl_tree::prelude::*;

use crate::parts::Presentation;

node! {
    /// Stops an animation, and succeeds. A `CharacterAnimator` goes back to its gaits, and an
    /// `AnimationTree` to the looping state that it came from.
    StopAnimation: Action, label "Stop the animation[ {animation}]", compiled by analyse {
        /// Stops only this one. Left out, whatever is playing.
        animation: Option<Text>,
    }
}

impl StopAnimation {
    fn analyse(&mut self, _: &mut Builder<'_>, _: &Record) -> Traits {
        Traits::action(true, false)
    }
}

impl Behaviour for StopAnimation {
    fn tick(&self, cx: &mut Tick) -> Status {
        if let Some(show) = cx.part::<dyn Presentation>() {
            show.stop_animation(self.animation.as_deref());
        }
        Status::Success
    }
}

#[cfg(test)]
mod tests {
    use super::super::test_host::TestHost;
    use crate::testing::agent_on;

    #[test]
    fn stops_one_or_any() {
        let root = r#"Sequence(children: [StopAnimation(animation: "sway"), StopAnimation()])"#;
        let mut agent = agent_on("", root, TestHost::default());
        agent.seconds(1);
        assert_eq!(agent.host.log, ["stop sway", "stop all"]);
    }
}
