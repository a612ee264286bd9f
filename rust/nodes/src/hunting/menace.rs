use prowl_tree::prelude::*;
use prowl_world::bulk::Bulk;

use super::reach::{Opponents, bulk_of, is_sheltered};
use super::standoff::{draw_near, stop_threatening, threaten};
use crate::parts::{Body, Senses};

node! {
    /// Runs its child, which closes in on a target. When that ends with the target still in sight,
    /// the agent gets as near as it can, faces the target and threatens it, and in time gives up.
    ///
    /// It then fails until it has rested, but goes back to its child as soon as the target moves to
    /// where that can run. Put a branch that strikes above it. It leaves a target in a safe room alone.
    /// It plays `menace`, or else `attack`, if the agent has either.
    Menace: Decorator, label "Menace {target} if out of reach", needs [Body, Senses] {
        /// Who must be in sight.
        target: Param<NodeRef>,
        /// Where the target is thought to be. Left out, that is where it is.
        lead: Option<Param<Target>>,
        /// How long the agent stands and threatens.
        seconds: Param<f64> => default("10.0").min(0.0).unit("s"),
        /// How long it then leaves the target alone.
        rest: Param<f64> => default("20.0").min(0.0).unit("s"),
        /// What closes in. It should fail at once when there is no way.
        child: Child,
        // Where the target was when the child last ended, and how that ended.
        anchor: Scratch,
        seemed_reachable: Local<bool>,
        is_stuck: Local<bool>,
        is_menacing: Local<bool>,
        // Seconds of patience that are used up, and when that was last counted.
        spent: Local<f64>,
        spent_at: Local<f64>,
        threat_at: Local<f64>,
        retry_at: Local<f64>,
        rests_until: Local<f64>,
    }
}

/// What is played by an agent with no threat of its own.
const SWING: &str = "attack";
/// Metres that the target must move for the child to be worth another try.
const MOVED: f32 = 0.75;
/// Metres within which a target that cannot be seen is still turned to.
const AT_HAND: f32 = 1.25;
/// Metres from the last standoff beyond which the next one is a new one.
const ELSEWHERE: f32 = 4.0;
/// Seconds for which it stares before it threatens. A target that has just slipped out of sight is
/// forgotten by then.
const STARE: f64 = 1.2;
/// Seconds after which a way that was blocked is tried again.
const RETRY: f64 = 4.0;
/// How fast walking uses up its patience, against standing.
const WALKING: f64 = 0.25;
/// The same for standing with the target out of sight, as behind a door that it has locked.
const UNSEEN: f64 = 3.0;

impl Behaviour for Menace {
    fn look(&self, cx: &mut Look) -> Outlook {
        if !cx.has_expired(self.rests_until) {
            let has_moved = self.has_moved(cx);
            return cx.look_if(has_moved, self.child);
        }
        match cx.look(self.child) {
            Outlook::Fails if self.in_sight(cx).is_some() => Outlook::Acts,
            outlook => outlook,
        }
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        let is_resting = !cx.has_expired(self.rests_until);
        if cx.get(self.is_menacing) {
            let is_worth_a_try = !cx.get(self.seemed_reachable)
                || self.has_moved(cx)
                || cx.has_expired(self.retry_at);
            if !is_worth_a_try || cx.look(self.child) == Outlook::Fails {
                return self.menace(cx);
            }
            self.stand_down(cx);
        } else if is_resting && !cx.is_running(self.child) && !self.has_moved(cx) {
            return Status::Failure;
        }
        let status = cx.run(self.child);
        let Some(opponents) = (status != Status::Running)
            .then(|| self.in_sight(cx))
            .flatten()
        else {
            return status;
        };
        if is_resting {
            cx.keep(self.anchor, opponents.other.feet);
            return Status::Failure;
        }
        self.begin(cx, opponents.other.feet, status);
        self.menace(cx)
    }

    fn exit(&self, cx: &mut Tick, _reason: Exit) {
        if cx.get(self.is_menacing) {
            self.stand_down(cx);
        }
    }
}

impl Menace {
    /// The agent, and the target where it is thought to be.
    fn opponents(&self, cx: &mut Look) -> Option<Opponents> {
        let target = cx.read(&self.target)?;
        let opponents = Opponents::with(cx, target)?;
        let other = match super::read_if_given(cx, &self.lead)? {
            Some(Target::Point(point)) => Bulk::person(cx.locate(point)),
            Some(Target::Node(node)) if node != target => bulk_of(cx, node)?,
            _ => opponents.other,
        };
        Some(Opponents { other, ..opponents })
    }

    /// A target that is tracked, and not only remembered, is as good as seen at arm's length.
    fn in_sight(&self, cx: &mut Look) -> Option<Opponents> {
        let target = cx.read(&self.target)?;
        let is_tracked = matches!(super::read_if_given(cx, &self.lead)?, Some(Target::Node(_)));
        let sees = super::sense(cx, |senses| senses.sees(Some(target)))?;
        let opponents = (sees || is_tracked).then(|| self.opponents(cx))??;
        ((sees || opponents.distance() <= AT_HAND) && !is_sheltered(cx, opponents.other.feet))
            .then_some(opponents)
    }

    fn anchor(&self, cx: &mut Look) -> Option<Vec3> {
        cx.kept(self.anchor).map(|anchor| cx.locate(anchor))
    }

    fn has_moved(&self, cx: &mut Look) -> bool {
        let (anchor, opponents) = (self.anchor(cx), self.opponents(cx));
        anchor
            .zip(opponents)
            .is_none_or(|(anchor, opponents)| anchor.distance(opponents.other.feet) > MOVED)
    }

    /// Starts a standoff with a target that is `there`, after the child has ended with `status`.
    fn begin(&self, cx: &mut Tick, there: Vec3, status: Status) {
        let (now, rest) = (cx.now(), cx.read(&self.rest).unwrap_or(0.0));
        let is_elsewhere = self
            .anchor(cx)
            .is_none_or(|anchor| anchor.distance(there) > ELSEWHERE);
        if is_elsewhere || now - cx.get(self.spent_at) > rest {
            cx.set(self.spent, 0.0);
        }
        let seems_reachable = cx.look(self.child) != Outlook::Fails;
        cx.keep(self.anchor, there);
        cx.set(self.seemed_reachable, seems_reachable);
        cx.set(self.is_stuck, seems_reachable && status == Status::Failure);
        cx.set(self.is_menacing, true);
        cx.set(self.spent_at, now);
        cx.set(self.threat_at, now + STARE);
        cx.set(self.retry_at, now + RETRY);
    }

    fn menace(&self, cx: &mut Tick) -> Status {
        let Some(opponents) = self.opponents(cx) else {
            return Status::Failure;
        };
        // Nothing kept the agent from the place: the target has simply left it.
        let is_in_sight = self.in_sight(cx).is_some();
        if cx.get(self.seemed_reachable) && !is_in_sight {
            return (!cx.get(self.is_stuck)).into();
        }
        let stands = if cx.get(self.is_stuck) {
            cx.part::<dyn Body>()
                .map(|body| body.face(opponents.other.feet))
                .is_some()
        } else {
            draw_near(cx, &opponents, 1.0, SWING)
        };
        if stands && cx.has_expired(self.threat_at) {
            let next = threaten(cx, SWING);
            cx.set(self.threat_at, next);
        }
        let now = cx.now();
        let rate = match (stands, is_in_sight) {
            (false, _) => WALKING,
            (true, true) => 1.0,
            (true, false) => UNSEEN,
        };
        let spent = cx.get(self.spent) + (now - cx.get(self.spent_at)) * rate;
        cx.set(self.spent, spent);
        cx.set(self.spent_at, now);
        if spent < cx.read(&self.seconds).unwrap_or(0.0) {
            return Status::Running;
        }
        cx.set(self.spent, 0.0);
        cx.keep(self.anchor, opponents.other.feet);
        cx.start_timer(self.rests_until, &self.rest);
        Status::Failure
    }

    fn stand_down(&self, cx: &mut Tick) {
        cx.set(self.is_menacing, false);
        stop_threatening(cx, SWING);
        crate::stopping::stand_still(cx);
    }
}

#[cfg(test)]
mod tests {
    use super::super::test_host::{PLAYER, TestHost};
    use super::*;
    use crate::testing::{TestAgent, agent_on};

    /// The player is in sight, 3 m off. `closing` stands for the walk, which `open` allows.
    fn agent(closing: &str) -> TestAgent<TestHost> {
        let root = format!(
            r#"ReactiveSelector(children: [Menace(name: "m", target: Var("target"), seconds: 4, rest: 6,
                child: Guard(when: "open", child: {closing})), Idle(name: "search")])"#
        );
        let host = TestHost {
            player: Vec3::X * 3.0,
            seen: Some(PLAYER),
            is_blocked: true,
            ..TestHost::default()
        };
        let mut agent = agent_on(r#""target": Node, "open": Bool(false)"#, &root, host);
        agent.set("target", PLAYER);
        agent
    }

    #[test]
    fn it_faces_and_threatens_then_gives_up_and_after_a_rest_comes_back() {
        let mut agent = agent("Idle()");
        assert_eq!(agent.seconds(3), "+m||");
        assert_eq!(
            (agent.host.facing, agent.host.clip_speed),
            (Some(Vec3::X * 3.0), Some(1.0))
        );
        let mut agent = agent.reloaded(TestHost {
            player: Vec3::X * 3.0,
            seen: Some(PLAYER),
            is_blocked: true,
            ..TestHost::default()
        });
        assert_eq!(agent.seconds(3), "||m? +search");
        assert_eq!((agent.host.facing, agent.host.clip_speed), (None, None));
        assert_eq!(agent.seconds(6), "|||||search~ +m");
    }

    #[test]
    fn a_target_that_comes_down_is_chased_at_once_even_after_giving_up() {
        for (seconds, expected) in [(2, "+walk"), (7, "search~ +m +walk")] {
            let mut agent = agent(r#"Idle(name: "walk")"#);
            agent.seconds(seconds);
            agent.host.player.z = 2.0;
            assert_eq!(agent.set("open", true).step(0.1), expected);
        }
    }

    #[test]
    fn a_walk_that_keeps_failing_is_given_up_too() {
        let mut agent = agent(r#"Invert(child: Wait(name: "walk", seconds: 1))"#);
        assert_eq!(
            agent.set("open", true).seconds(9),
            "+m +walk|walk!||||+walk|walk!|m? +search|"
        );
    }

    #[test]
    fn a_target_that_is_unseen_or_in_a_safe_room_is_left_alone() {
        let (mut unseen, mut sheltered) = (agent("Idle()"), agent("Idle()"));
        unseen.host.seen = None;
        sheltered.host.build(2, Some(1));
        sheltered.host.player.x = 6.0;
        for mut agent in [unseen, sheltered] {
            assert_eq!(agent.seconds(2), "+m m? +search|");
        }
    }
}
