use prowl_tree::prelude::*;

use super::reach::Opponents;
use crate::parts::{Blow, Body, Combat, Noises};

node! {
    /// Turns to a target, takes aim, fires a burst, and recovers. Each shot hits or misses at once, and is
    /// dealt as a blow is. It holds its fire while a friend or a neutral is in the way. Other foes
    /// neither stop a shot nor take it.
    ///
    /// The burst ends when the line of fire is lost. It succeeds if it has fired, and otherwise fails.
    /// Put `CanSee` and `CanShoot` before it, and `Animate` around it.
    Shoot: Action, label "Shoot {target}", needs [Combat] {
        /// Whom to shoot.
        target: Param<NodeRef>,
        /// What each hit deals.
        damage: Param<f64> => default("10.0").min(0.0),
        /// The farthest that the target may be.
        range: Param<f32> => default("20.0").min(0.0).unit("m"),
        /// The chance of a hit from close by.
        accuracy: Param<f64> => default("0.9").min(0.0).max(1.0),
        /// The same at the end of its range.
        far_accuracy: Param<f64> => default("0.3").min(0.0).max(1.0),
        /// The time before the first shot, which also waits until the agent has turned.
        aim_time: Param<f64> => default("0.6").min(0.0).unit("s"),
        /// How many shots make a burst.
        shots: Param<i64> => default("3").min(1.0),
        /// The time between them.
        interval: Param<f64> => default("0.2").min(0.0).unit("s"),
        /// The time after the last.
        recovery: Param<f64> => default("0.6").min(0.0).unit("s"),
        /// How far each shot is heard in the open.
        noise_radius: Param<f32> => default("25.0").min(0.0).max(1e6).unit("m"),
        victim: Scratch,
        fired: Local<i64>,
        is_recovering: Local<bool>,
        due_at: Local<f64>,
    }
}

/// Seconds after which it fires at a target that keeps circling it faster than it turns.
const LONGEST_TURN: f64 = 1.0;

impl Shoot {
    fn fire(&self, cx: &mut Tick, opponents: &Opponents, range: f32) {
        let [near, far] =
            [&self.accuracy, &self.far_accuracy].map(|chance| cx.read(chance).unwrap_or(0.0));
        let farness = f64::from((opponents.separation() / range).min(1.0));
        let hits = cx.random() < near + (far - near) * farness;
        let damage = cx.read(&self.damage).filter(|_| hits);
        let fired = cx.get(self.fired).saturating_add(1);
        cx.set(self.fired, fired);
        cx.start_timer(self.due_at, &self.interval);
        let radius = cx.read(&self.noise_radius).filter(|&radius| radius > 0.0);
        if let Some((noises, radius)) = cx.part::<dyn Noises>().zip(radius) {
            noises.make_noise(radius.min(1e6));
        }
        if let Some(combat) = cx.part::<dyn Combat>() {
            combat.strike(opponents.target, damage.map_or(Blow::Missed, Blow::Landed));
        }
    }

    /// Gives whether the burst goes on.
    fn aim(&self, cx: &mut Tick) -> bool {
        let range = cx.read(&self.range).unwrap_or(0.0);
        let opponents = cx
            .kept(self.victim)
            .and_then(|victim| Opponents::with(cx, victim));
        let Some(opponents) = opponents.filter(|opponents| opponents.can_shoot(cx, range)) else {
            return false;
        };
        let has_turned = cx
            .part::<dyn Body>()
            .is_none_or(|body| body.face(opponents.other.feet));
        let due_at = cx.get(self.due_at)
            + if has_turned || cx.get(self.fired) > 0 {
                0.0
            } else {
                LONGEST_TURN
            };
        if cx.is_due(due_at) {
            self.fire(cx, &opponents, range);
        }
        cx.get(self.fired) < cx.read(&self.shots).unwrap_or(1).max(1)
    }
}

impl Behaviour for Shoot {
    fn enter(&self, cx: &mut Tick) {
        let victim = cx.read(&self.target);
        cx.keep(self.victim, victim.map(Value::from).unwrap_or_default());
        cx.set(self.fired, 0);
        cx.set(self.is_recovering, false);
        cx.start_timer(self.due_at, &self.aim_time);
        if let Some((victim, combat)) = victim.zip(cx.part::<dyn Combat>()) {
            combat.strike(victim, Blow::Started);
        }
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        if !cx.get(self.is_recovering) {
            if self.aim(cx) {
                return Status::Running;
            }
            if cx.get(self.fired) == 0 {
                return cx
                    .fail_because(|_| "it has no line of fire to a target in range".to_owned());
            }
            cx.set(self.is_recovering, true);
            cx.start_timer(self.due_at, &self.recovery);
        }
        cx.sleep_until(cx.get(self.due_at))
    }

    fn exit(&self, cx: &mut Tick, _reason: Exit) {
        if let Some(body) = cx.part::<dyn Body>() {
            body.stop_facing();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::test_host::{TestHost, agent};
    use super::*;
    use crate::testing::TestAgent;

    fn shooter(fields: &str) -> TestAgent<TestHost> {
        let times = "aim_time: 2, interval: 1, recovery: 1";
        let mut agent = agent(&format!(
            r#"Shoot(name: "s", target: Var("target"), {times}, {fields})"#
        ));
        agent.host.player = Vec3::X * 10.0;
        agent
    }

    const SURE: &str = "accuracy: 1, far_accuracy: 1";
    const HIT: Blow = Blow::Landed(10.0);

    #[test]
    fn it_aims_fires_its_burst_and_recovers_also_over_a_load() {
        let mut agent = shooter(SURE);
        assert_eq!(agent.seconds(3), "+s||");
        assert_eq!(agent.host.facing, Some(Vec3::X * 10.0));
        assert_eq!(agent.host.blows, [Blow::Started, HIT]);
        let mut loaded = agent.reloaded(TestHost::default());
        assert_eq!(loaded.seconds(3), "||s!");
        assert_eq!(loaded.host.blows, [HIT, HIT]);
    }

    #[test]
    fn cover_ends_the_burst_and_it_does_not_turn_after_one_who_is_behind_it() {
        for (ticks, ending) in [(1, "s?"), (3, "|s!")] {
            let mut agent = shooter(SURE);
            agent.seconds(ticks);
            let blows = agent.host.blows.len();
            (agent.host.covered, agent.host.player) = (true, Vec3::Z);
            assert_eq!(agent.seconds(1 + ticks / 2), ending);
            assert!(agent.host.blows.len() == blows && agent.host.facing != Some(Vec3::Z));
        }
    }

    #[test]
    fn fewer_shots_hit_from_afar_and_none_from_out_of_range() {
        let hits = [1.0, 19.0, 21.0].map(|metres| {
            let mut agent = shooter("shots: 1000");
            agent.host.player = Vec3::X * metres;
            agent.seconds(1002);
            agent.host.blows.iter().filter(|&&blow| blow == HIT).count()
        });
        assert!(matches!(hits, [830..910, 280..380, 0]), "{hits:?}");
    }
}
