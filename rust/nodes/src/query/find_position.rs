use prowl_tree::prelude::*;
use prowl_world::query::{Candidate, best, pick};

use super::PATH_COST;
use super::by_walk::NEAR_ENOUGH;
use super::points::Query;
use super::subjects::Subject;
use crate::parts::Scouting;
use crate::travel::Walks;

node! {
    /// A position query. It runs its children in order, of which the `...Points` steps make points and
    /// the `By...` steps drop and score them, and then picks the best that the agent can walk to.
    ///
    /// It takes as many ticks as its `work` calls for, and fails when a child does or no point is left.
    /// The debugger's overlay draws the points with their scores.
    FindPosition: Composite, label "Find a position[ for {into}]", compiled by analyse {
        /// A key that gets the position.
        into: Option<KeyOf<Vec3>>,
        /// A key that gets the node that the point stands for. It is erased if there is none.
        node: Option<KeyOf<NodeRef>>,
        /// A key that gets every point that is left, the best first: its node, or else its position.
        all: Option<KeyOf<std::sync::Arc<[Value]>>>,
        /// With more than 0, it picks at random among the points in that top share of the scores.
        among_best: f32 => default("0.0").min(0.0).max(1.0),
        /// Whether the point is one to go to: with a way there, and not reserved by another agent.
        to_go_to: bool => default("true"),
        /// The most that it does on one tick. A ray counts 1, and a path 8.
        work: i64 => default("120").min(1.0),
        // The steps look these two up, so they come first.
        points: Scratch,
        work_left: Scratch,
        /// The steps.
        children: Children,
        current: Local<usize>,
    }
}

/// Metres from a node within which the agent must be able to get.
const BESIDE: f32 = 1.0;

impl FindPosition {
    fn analyse(&mut self, builder: &mut Builder<'_>, node: &Record) -> Traits {
        if self.into.is_none() && self.node.is_none() && self.all.is_none() {
            builder.error(
                node.name.span,
                "`FindPosition` needs `into`, `node` or `all`, a key for what it finds",
            );
        }
        Traits::ACTION
    }

    fn query(&self) -> Query {
        Query::of(self.points, self.work_left)
    }

    /// `Err` if it has no work left to check the next best with.
    fn choose(&self, cx: &mut Tick, candidates: &mut [Candidate]) -> Result<Option<usize>, ()> {
        let reserved = cx
            .part::<dyn Scouting>()
            .map(|level| level.reserved_positions());
        for (position, radius) in reserved.filter(|_| self.to_go_to).unwrap_or_default() {
            for candidate in candidates.iter_mut() {
                candidate.is_dropped |= candidate.position.distance(position) < radius;
            }
        }
        let start = Subject::agent(cx).filter(|_| self.to_go_to);
        let (walks, mut work_left) = (Walks::of(cx), self.query().work_left(cx));
        loop {
            let chosen = match self.among_best > 0.0 {
                true => pick(candidates, self.among_best, cx.random()),
                false => best(candidates),
            };
            let Some((index, start)) = chosen.zip(start) else {
                return Ok(chosen);
            };
            if work_left <= 0 {
                return Err(());
            }
            work_left -= PATH_COST;
            let Candidate { position, node, .. } = candidates[index];
            if walks
                .length(
                    cx,
                    start.feet,
                    position,
                    node.map_or(NEAR_ENOUGH, |_| BESIDE),
                )
                .is_some()
            {
                return Ok(chosen);
            }
            candidates[index].is_dropped = true;
        }
    }

    fn hand_over(
        &self,
        cx: &mut Tick,
        mut candidates: Vec<Candidate>,
        chosen: Candidate,
    ) -> Status {
        let node = |candidate: &Candidate| candidate.node.map(|node| Value::Node(NodeRef(node)));
        candidates.retain(|candidate| !candidate.is_dropped);
        candidates.reverse();
        candidates.sort_by(|a, b| b.score.total_cmp(&a.score));
        let write_all = |key| {
            let all = candidates.iter();
            let all = all.map(|one| node(one).unwrap_or_else(|| cx.position_value(one.position)));
            let all = Value::Array(all.collect());
            cx.write(key, all)
        };
        let writes = [
            self.all.map(write_all),
            self.node
                .map(|key| cx.write(key, node(&chosen).unwrap_or_default())),
            self.into.map(|key| cx.write(key, chosen.position)),
        ];
        (!writes.contains(&Some(Status::Failure))).into()
    }
}

impl Behaviour for FindPosition {
    fn enter(&self, cx: &mut Tick) {
        cx.set(self.current, 0);
        cx.keep(self.points, Value::Unset);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        let query = self.query();
        query.leave_work(cx, self.work);
        let mut steps = Status::Success;
        while let Some(&child) = self
            .children
            .get(cx.get(self.current))
            .filter(|_| steps == Status::Success)
        {
            steps = cx.run(child);
            let current = cx.get(self.current) + usize::from(steps == Status::Success);
            cx.set(self.current, current);
        }
        if steps == Status::Running {
            return steps;
        }
        let mut candidates = query.load(cx);
        let chosen = if steps == Status::Success {
            self.choose(cx, &mut candidates)
        } else {
            Ok(None)
        };
        let Ok(chosen) = chosen else {
            query.store(cx, &candidates);
            return Status::Running;
        };
        if let Some(level) = cx.part::<dyn Scouting>() {
            level.note_query(&candidates, chosen);
        }
        match (chosen.map(|index| candidates[index]), candidates.len()) {
            (Some(chosen), _) => self.hand_over(cx, candidates, chosen),
            _ if steps == Status::Failure => steps,
            (None, 0) => cx.fail_because(|_| "its steps have made no points".to_owned()),
            (None, _) => cx.fail_because(|_| {
                "every point that was left is reserved, or has no way to it".to_owned()
            }),
        }
    }

    fn exit(&self, cx: &mut Tick, _reason: Exit) {
        cx.keep(self.points, Value::Unset);
    }
}
