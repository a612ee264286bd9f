//! `bonsai-bt` at its cheapest: memoryless composites, a plain struct as the blackboard, and no restarts.

use bonsai_bt::Behavior::{Action, MemorylessSelector, MemorylessSequence};
use bonsai_bt::{ActionArgs, BT, Event, Status, UpdateArgs};

use crate::by_hand::Mind;
use crate::{Contender, Fact};

#[derive(Clone, Copy, Debug)]
enum Leaf {
    IsStunned,
    IsWeak,
    Sees,
    IsNear,
    Heard,
    /// A state and its seconds.
    Wait(u8, f64),
}

pub struct Crowd(Vec<BT<Leaf, Mind>>);

impl Contender for Crowd {
    fn spawn(count: usize) -> Self {
        let wait = |state, seconds| Action(Leaf::Wait(state, seconds));
        let guard = |condition, child| MemorylessSequence(vec![Action(condition), child]);
        let tree = MemorylessSelector(vec![
            guard(Leaf::IsStunned, wait(0, 3.0)),
            guard(Leaf::IsWeak, wait(1, 1.0)),
            guard(
                Leaf::Sees,
                MemorylessSelector(vec![guard(Leaf::IsNear, wait(2, 0.5)), wait(3, 0.25)]),
            ),
            guard(Leaf::Heard, wait(4, 2.0)),
            wait(5, 1.5),
        ]);
        Self(
            (0..count)
                .map(|_| BT::new(tree.clone(), Mind::NEW))
                .collect(),
        )
    }

    fn write(&mut self, agent: usize, fact: Fact) {
        self.0[agent].blackboard_mut().learn(fact);
    }

    fn tick(&mut self, delta: f64) {
        let event: Event = UpdateArgs { dt: delta }.into();
        let mut run = |arguments: ActionArgs<'_, Event, Leaf>, mind: &mut Mind| {
            let holds = match *arguments.action {
                Leaf::IsStunned => mind.stunned,
                Leaf::IsWeak => mind.health < 0.3,
                Leaf::Sees => mind.sees,
                Leaf::IsNear => mind.distance < 2.0,
                Leaf::Heard => mind.heard,
                Leaf::Wait(state, seconds) => {
                    mind.laps += i64::from(mind.wait(state, seconds, delta) && state == 5);
                    return (Status::Running, 0.0);
                }
            };
            (
                if holds {
                    Status::Success
                } else {
                    Status::Failure
                },
                arguments.dt,
            )
        };
        for tree in &mut self.0 {
            tree.tick(&event, &mut run);
        }
    }

    fn laps(&self) -> i64 {
        self.0.iter().map(|tree| tree.blackboard().laps).sum()
    }
}
