use prowl_tree::prelude::*;

node! {
    /// Plays an animation to its end, then succeeds. A looping one is played once. If aborted, it
    /// stops the animation. With no such clip it warns and succeeds at once.
    PlayAnimation: Action, label "Play {animation}", compiled by analyse {
        /// A name that the agent's `CharacterAnimator` maps, a clip, or a part of an `AnimationTree`.
        animation: Param<Text>,
        /// If false, it succeeds at once and leaves the animation playing.
        wait: bool => default("true"),
        /// 2 is twice as fast, and -1 is backwards from the end.
        speed: Param<f64> => default("1.0"),
        /// How long it takes to fade in. Left out, it is the animator's or the player's own time.
        blend_time: Option<Param<f64>> => min(0.0).unit("s"),
        chosen: Scratch,
        chosen_speed: Local<f64>,
        started_at: Local<f64>,
        ends_at: Local<f64>,
        loops: Local<bool>,
    }
}

impl PlayAnimation {
    fn analyse(&mut self, builder: &mut Builder<'_>, node: &Record) -> Traits {
        super::check_speed(builder, node, &self.speed);
        Traits::action(true, false)
    }
}

impl Behaviour for PlayAnimation {
    fn enter(&self, cx: &mut Tick) {
        super::choose(cx, &self.animation, self.chosen);
        let (speed, now) = (super::speed_of(cx, &self.speed), cx.now());
        let timing = super::play(cx, self.chosen, speed, 0.0, self.blend_time.as_ref());
        if self.wait {
            cx.set(self.chosen_speed, speed);
            cx.set(self.started_at, now);
            cx.set(self.ends_at, now + timing.seconds);
            cx.set(self.loops, timing.loops);
        }
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        if self.wait {
            cx.sleep_until(cx.get(self.ends_at))
        } else {
            Status::Success
        }
    }

    fn exit(&self, cx: &mut Tick, reason: Exit) {
        if reason == Exit::Abort || cx.get(self.loops) {
            super::stop(cx, self.chosen);
        }
    }

    fn resume(&self, cx: &mut Tick, _: Option<Value>) {
        let speed = cx.get(self.chosen_speed);
        let elapsed = cx.now() - cx.get(self.started_at);
        super::play(cx, self.chosen, speed, elapsed, self.blend_time.as_ref());
    }
}

#[cfg(test)]
mod tests {
    use super::super::test_host::TestHost;
    use crate::testing::{TestAgent, agent_on};

    fn agent(fields: &str) -> TestAgent<TestHost> {
        let root = format!(r#"PlayAnimation(name: "p", {fields})"#);
        agent_on(
            r#""clip": String("swing"), "rate": Float(0.5)"#,
            &root,
            TestHost::default(),
        )
    }

    #[test]
    fn waits_for_the_clip_at_its_speed() {
        let mut agent = agent(r#"animation: "swing", speed: Var("rate")"#);
        assert_eq!(agent.seconds(5), "+p||||p!");
        assert_eq!(agent.host.log, ["play swing x0.5 +0"]);
    }

    #[test]
    fn a_negative_speed_and_a_blend_time_reach_the_host() {
        let mut agent = agent(r#"animation: "swing", speed: -2, blend_time: Var("rate")"#);
        assert_eq!(agent.seconds(2), "+p|p!");
        assert_eq!(agent.host.log, ["play swing x-2 +0", "fade 0.5"]);
    }

    #[test]
    fn a_loop_is_played_once_and_stopped() {
        let mut agent = agent(r#"animation: "sway""#);
        assert_eq!(agent.seconds(4), "+p|||p!");
        assert_eq!(agent.host.log, ["play sway x1 +0", "stop sway"]);
    }

    #[test]
    fn without_waiting_a_loop_is_left_playing() {
        let mut agent = agent(r#"animation: "sway", wait: false"#);
        assert_eq!(agent.seconds(1), "+p p!");
        assert_eq!(agent.host.log, ["play sway x1 +0"]);
    }

    #[test]
    fn an_abort_stops_the_clip_that_was_started() {
        let mut agent = agent(r#"animation: Var("clip")"#);
        agent.seconds(1);
        agent.set("clip", "sway").abort();
        assert_eq!(agent.host.log, ["play swing x1 +0", "stop swing"]);
    }

    #[test]
    fn a_missing_clip_warns_once_and_holds_nothing_up() {
        let mut agent = agent(r#"animation: "jig""#);
        assert_eq!(agent.seconds(2), "+p p!|+p p!");
        assert_eq!(agent.host.log, ["no jig"]);
        assert_eq!(
            agent_on(
                "",
                r#"PlayAnimation(name: "p", animation: "jig")"#,
                prowl_tree::BareHost
            )
            .seconds(1),
            "+p p!"
        );
    }

    #[test]
    fn a_speed_that_would_never_end_is_tamed() {
        for (rate, played) in [
            (0.0, "play swing x0.01 +0"),
            (f64::INFINITY, "play swing x1 +0"),
        ] {
            let mut agent = agent(r#"animation: "swing", speed: Var("rate")"#);
            agent.set("rate", rate).seconds(1);
            assert_eq!(agent.host.log, [played]);
        }
    }

    #[test]
    fn a_loaded_agent_goes_on_from_mid_clip() {
        let mut agent = agent(r#"animation: "swing", speed: 0.5"#);
        agent.seconds(3);
        let mut loaded = agent.reloaded(TestHost::default());
        assert_eq!(loaded.host.log, ["play swing x0.5 +2"]);
        assert_eq!(loaded.seconds(2), agent.seconds(2));
    }
}
