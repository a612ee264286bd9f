use prowl_tree::prelude::*;

node! {
    /// Plays an animation for as long as its child runs, and gives the child's result. A looping
    /// one comes back after any animation that the child plays.
    Animate: Decorator, label "While playing {animation}", compiled by analyse {
        /// A name that the agent's `CharacterAnimator` maps, a clip, or a part of an `AnimationTree`.
        animation: Param<Text>,
        /// 2 is twice as fast, and -1 is backwards from the end.
        speed: Param<f64> => default("1.0"),
        /// How long it takes to fade in. Left out, it is the animator's or the player's own time.
        blend_time: Option<Param<f64>> => min(0.0).unit("s"),
        /// What to run meanwhile.
        child: Child,
        chosen: Scratch,
        chosen_speed: Local<f64>,
        started_at: Local<f64>,
        loops: Local<bool>,
    }
}

impl Animate {
    fn analyse(&mut self, builder: &mut Builder<'_>, node: &Record) -> Traits {
        super::check_speed(builder, node, &self.speed);
        Traits {
            is_condition: false,
            ..builder.traits(self.child)
        }
    }
}

impl Behaviour for Animate {
    fn look(&self, cx: &mut Look) -> Outlook {
        cx.look(self.child)
    }

    fn enter(&self, cx: &mut Tick) {
        super::choose(cx, &self.animation, self.chosen);
        let (speed, now) = (super::speed_of(cx, &self.speed), cx.now());
        let timing = super::play(cx, self.chosen, speed, 0.0, self.blend_time.as_ref());
        cx.set(self.chosen_speed, speed);
        cx.set(self.started_at, now);
        cx.set(self.loops, timing.loops);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        let status = cx.run(self.child);
        if status == Status::Running && cx.get(self.loops) {
            let now = cx.now();
            match super::time_left(cx) {
                // Wakes the agent when whatever is playing ends, in case that is the child's.
                Some(left) => _ = cx.is_due(now + left + GRACE),
                None => self.resume(cx, None),
            }
        }
        status
    }

    fn exit(&self, cx: &mut Tick, _: Exit) {
        super::stop(cx, self.chosen);
    }

    fn resume(&self, cx: &mut Tick, _: Option<Value>) {
        let speed = cx.get(self.chosen_speed);
        let elapsed = cx.now() - cx.get(self.started_at);
        super::play(cx, self.chosen, speed, elapsed, self.blend_time.as_ref());
    }
}

/// Seconds allowed for the engine to notice that a clip has ended.
const GRACE: f64 = 0.05;

#[cfg(test)]
mod tests {
    use super::super::test_host::TestHost;
    use crate::testing::{TestAgent, agent_on};

    fn agent(child: &str) -> TestAgent<TestHost> {
        let root = format!(r#"Animate(name: "a", animation: "sway", child: {child})"#);
        agent_on("", &root, TestHost::default())
    }

    #[test]
    fn plays_until_its_child_ends_and_passes_on_the_result() {
        let mut agent = agent("Invert(child: Wait(seconds: 5))");
        assert_eq!(agent.seconds(6), "+a|||||a?");
        assert_eq!(agent.host.log, ["play sway x1 +0", "stop sway"]);
    }

    #[test]
    fn the_loop_comes_back_after_another_clip() {
        let mut agent = agent(
            r#"Sequence(children: [PlayAnimation(animation: "swing", wait: false), Idle()])"#,
        );
        agent.seconds(3);
        agent.host.time_left = None;
        agent.seconds(3);
        assert!(
            agent.host.log[2].starts_with("play sway"),
            "{:?}",
            agent.host.log
        );
    }

    #[test]
    fn it_resumes_after_a_load_and_stops_on_an_abort() {
        let mut agent = agent("Idle()");
        agent.seconds(2);
        let mut loaded = agent.reloaded(TestHost::default());
        loaded.abort();
        assert_eq!(loaded.host.log, ["play sway x1 +1", "stop sway"]);
    }
}
