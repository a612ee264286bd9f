use glam::Vec3Swizzles;
use prowl_tree::prelude::*;
use prowl_world::motion::{Goal, Order};

use super::reach::{Opponents, can_strike};
use super::swing;
use crate::parts::{Blow, Body, Combat, Ground, OnMesh};
use crate::stopping::stand_still;

node! {
    /// Swings once at a target: turns to it, winds up, checks the range again, and recovers.
    ///
    /// It succeeds whether the blow lands or is dodged, and fails only if there is no target. Put
    /// `CanAttack` before it, and `Animate` around it.
    Attack: Action, label "Attack {target}", needs [Combat] {
        /// Whom to strike.
        target: Param<NodeRef>,
        /// What a blow that lands deals.
        damage: Param<f64> => default("25.0").min(0.0),
        /// The farthest that the target may be when the blow falls, as for `CanAttack`.
        reach: Param<f32> => default("1.8").min(0.0).unit("m"),
        /// The time before the blow falls. Left out, it is the animator's `blow_time`, or else just
        /// under half of the animation that starts with the swing, or 0.7 s with none.
        wind_up: Option<Param<f64>> => min(0.0).unit("s"),
        /// The time after it. Left out, it is the rest of that animation, and at least 0.8 s.
        recovery: Option<Param<f64>> => min(0.0).unit("s"),
        /// The share of its speed at which the agent follows a target that backs off during the
        /// wind-up. It never follows through a door.
        lunge: Param<f32> => default("0.0").min(0.0),
        victim: Scratch,
        has_fallen: Local<bool>,
        phase_ends_at: Local<f64>,
    }
}

/// The share of its reach at which the agent stops following.
const NEAR_ENOUGH: f32 = 0.7;
/// Seconds before the blow and after it, when no animation says otherwise.
const WIND_UP: f64 = 0.7;
const RECOVERY: f64 = 0.8;

impl Behaviour for Attack {
    fn enter(&self, cx: &mut Tick) {
        let victim = cx.read(&self.target);
        cx.keep(self.victim, victim.map(Value::from).unwrap_or_default());
        cx.set(self.has_fallen, false);
        if let Some(victim) = victim {
            tell(cx, victim, Blow::Started);
        }
        let falls_at = cx.now() + swing::wind_up(cx, self.wind_up.as_ref(), WIND_UP);
        cx.set(self.phase_ends_at, falls_at);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        if !cx.get(self.has_fallen) {
            if cx.part::<dyn Combat>().is_none() {
                return cx.lacks::<dyn Combat>();
            }
            let Some(victim) = cx.kept(self.victim) else {
                return Status::Failure;
            };
            let reach = cx.read(&self.reach).unwrap_or(0.0);
            if !cx.has_expired(self.phase_ends_at) {
                self.follow(cx, victim, reach);
                return Status::Running;
            }
            stand_still(cx);
            cx.set(self.has_fallen, true);
            let ends_at = cx.now() + swing::recovery(cx, self.recovery.as_ref(), RECOVERY);
            cx.set(self.phase_ends_at, ends_at);
            let damage = cx
                .read(&self.damage)
                .filter(|_| can_strike(cx, victim, reach));
            tell(cx, victim, damage.map_or(Blow::Missed, Blow::Landed));
        }
        cx.sleep_until(cx.get(self.phase_ends_at))
    }

    fn exit(&self, cx: &mut Tick, _reason: Exit) {
        if !cx.get(self.has_fallen) {
            stand_still(cx);
        }
    }
}

impl Attack {
    fn follow(&self, cx: &mut Tick, victim: NodeRef, reach: f32) {
        let Some(opponents) = Opponents::with(cx, victim) else {
            return;
        };
        let pace = cx
            .read(&self.lunge)
            .filter(|&pace| pace > 0.0 && opponents.shares_room(cx));
        // A way round the furniture would take it out of reach.
        let pace =
            pace.filter(|_| opponents.distance() > reach || is_straight_walk(cx, &opponents));
        let Some(body) = cx.part::<dyn Body>() else {
            return;
        };
        match pace.filter(|_| opponents.distance() > reach * NEAR_ENOUGH) {
            Some(pace) => body.move_to(Order {
                pace,
                ..Order::new(Goal::Node(victim.0), 0.0)
            }),
            None => body.stop(),
        }
        body.face(opponents.other.feet);
    }
}

/// Whether the navmesh, if there is one, leads straight from the attacker to its target.
fn is_straight_walk(cx: &mut Look, Opponents { own, other, .. }: &Opponents) -> bool {
    let ground = cx.part::<dyn Ground>().and_then(|ground| ground.footing());
    ground.is_none_or(|OnMesh { mesh, spot }| {
        let end = mesh.slide(spot, other.feet.xz() - spot.flat());
        spot.flat().distance(own.feet.xz()) < own.radius
            && end.flat().distance(other.feet.xz()) < own.radius + other.radius
    })
}

fn tell(cx: &mut Tick, victim: NodeRef, blow: Blow) {
    if let Some(combat) = cx.part::<dyn Combat>() {
        combat.strike(victim, blow);
    }
}

#[cfg(test)]
mod tests {
    use super::super::test_host::{TestHost, agent};
    use super::*;
    use crate::testing::TestAgent;

    fn swing() -> TestAgent<TestHost> {
        let mut agent = agent(
            r#"Attack(name: "a", target: Var("target"), wind_up: 2, recovery: 1, lunge: 0.5)"#,
        );
        agent.host.player = Vec3::X;
        assert_eq!(agent.seconds(2), "+a|");
        assert_eq!(agent.host.blows, [Blow::Started]);
        agent
    }

    #[test]
    fn the_blow_lands_after_the_wind_up() {
        let mut agent = swing();
        assert_eq!((agent.host.facing, agent.host.pace), (Some(Vec3::X), None));
        assert_eq!(agent.seconds(2), "|a!");
        assert_eq!(agent.host.blows, [Blow::Started, Blow::Landed(25.0)]);
    }

    /// Seconds from the start of a swing to its blow and to its end, with a `clip` of so many
    /// seconds of which so many have played.
    fn moments(fields: &str, clip: Option<(f64, f64)>) -> [f64; 2] {
        let mut agent = agent(&format!(r#"Attack(target: Var("target"), {fields})"#));
        let mut fell = None;
        for step in 0..1000 {
            let time = f64::from(step) / 100.0;
            agent.host.clip = clip
                .map(|(seconds, played)| (seconds, seconds - played - time))
                .filter(|(_, left)| *left > 0.0);
            agent.step(0.01);
            fell = fell.or((agent.host.blows.len() == 2).then_some(time));
            if agent.status == Status::Success {
                return [fell.unwrap(), time];
            }
        }
        panic!("the swing never ended");
    }

    #[test]
    fn the_swing_keeps_time_with_its_own_animation_unless_the_tree_says_otherwise() {
        assert_eq!(moments("", None), [0.7, 1.5]);
        assert_eq!(moments("", Some((1.5, 0.0))), [0.7, 1.5]);
        assert_eq!(moments("", Some((0.49, 0.0))), [0.23, 1.03]);
        assert_eq!(moments("", Some((3.0, 0.0))), [1.4, 3.0]);
        assert_eq!(moments("", Some((9.0, 2.0))), [0.7, 1.5]);
        assert_eq!(
            moments("wind_up: 0.2, recovery: 0.1", Some((3.0, 0.0))),
            [0.2, 0.3]
        );
    }

    #[test]
    fn a_target_that_backs_off_is_followed_and_can_dodge() {
        let mut agent = swing();
        agent.host.player = Vec3::X * 2.5;
        agent.step(0.5);
        assert_eq!(agent.host.pace, Some(0.5));
        assert_eq!(agent.seconds(2), "|a!");
        assert_eq!((agent.host.blows[1], agent.host.pace), (Blow::Missed, None));
    }

    #[test]
    fn it_never_lunges_through_a_door() {
        let mut agent = swing();
        agent.host.build(2, None);
        agent.host.player = Vec3::X * 4.0;
        agent.step(0.5);
        assert_eq!(agent.host.pace, None);
    }

    #[test]
    fn an_abort_deals_nothing_and_a_load_deals_it_once() {
        let mut agent = swing();
        let mut loaded = agent.reloaded(TestHost {
            player: Vec3::X,
            ..TestHost::default()
        });
        agent.abort();
        assert_eq!((agent.host.blows.len(), agent.host.facing), (1, None));
        assert_eq!(loaded.seconds(2), "|a!");
        assert_eq!(loaded.host.blows, [Blow::Landed(25.0)]);
    }
}
