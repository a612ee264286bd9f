//! Lending a member's mind to a body of the game's, and taking it back.

use glam::{Vec2, Vec3};
use prowl_tree::Host;
use prowl_tree::blackboard::{Board, Value};
use prowl_tree::save::{SavedAgent, SavedBoard};
use prowl_tree::scheduler::Clock;

use super::eyes::Eyes;
use super::mind::Mind;
use super::walker::Footing;
use super::{Crowd, MemberId, to_plain};

impl Crowd {
    /// Gives a living member's tree in mid-action, and its own keys, with nodes named as `scene` names
    /// them. It then neither ticks, walks nor shows, until it is [taken back](Self::take_back).
    pub fn lend(&mut self, member: MemberId, scene: &mut dyn Host) -> Option<SavedAgent> {
        let index = self
            .index_of(member)
            .filter(|&at| !self.walkers[at].is_dead)?;
        let tree = self.act(index, Some(scene), |instance, _, surroundings| {
            instance.snapshot(surroundings)
        });
        let (mind, board) = (&mut self.minds[index], Board::new());
        for (slot, info) in self.common.program.layout().shared_slots() {
            let value = &mind.values[slot.index()];
            if self.common.shared[slot.index()].is_none() && mind.instance.has_written(slot, value)
            {
                board.set(&info.key, value.clone()).ok()?;
            }
        }
        let walker = &mut self.walkers[index];
        mind.journey.stop(walker);
        walker.animation.stop(&self.common.settings.clips, None);
        (walker.footing, walker.is_gazing) = (Footing::Away, false);
        let mut clock = Clock::default();
        clock.now = self.common.now;
        Some(SavedAgent {
            tree: Some(tree),
            clock,
            board: SavedBoard::new(&board, scene),
        })
    }

    /// Whether a shut door is on a member's way.
    pub fn is_besieging(&self, member: MemberId) -> bool {
        (self.index_of(member)).is_some_and(|index| self.minds[index].journey.is_besieging())
    }

    /// The members who are lent.
    pub fn lent(&self) -> Vec<MemberId> {
        let members = self.walkers.iter().zip(&self.minds);
        let away = members.filter(|(walker, _)| walker.footing == Footing::Away);
        away.map(|(_, mind)| mind.id).collect()
    }

    /// Notes where the body of a lent member is, which way it faces, and its health from 1 to 0.
    /// With none, the member dies.
    pub fn follow(&mut self, member: MemberId, feet: Vec3, heading: Vec2, health: f64) {
        let Some(index) = self.index_of(member) else {
            return;
        };
        let walker = &mut self.walkers[index];
        if walker.footing == Footing::Away && !walker.is_dead && feet.is_finite() {
            (walker.spot.position, walker.heading) = (feet, heading.normalize_or(walker.heading));
            self.minds[index].health = if health > 0.0 { health.min(1.0) } else { 0.0 };
            if self.minds[index].health == 0.0 {
                self.kill(index);
            }
        }
    }

    /// Has a lent member go on from where its body is, as `agent` would, or with `None` as it was when it
    /// was lent. Gives a line for each thing that could not be kept.
    pub fn take_back(
        &mut self,
        member: MemberId,
        agent: Option<&SavedAgent>,
        scene: &mut dyn Host,
    ) -> Vec<String> {
        let Some(index) = self.index_of(member) else {
            return Vec::new();
        };
        self.walkers[index].footing = Footing::Unplaced;
        self.put_down(index);
        let (program, board, old) = (
            self.common.program.clone(),
            Board::new(),
            &self.minds[index],
        );
        let Some(agent) = agent.filter(|_| !self.walkers[index].is_dead) else {
            self.abort(index);
            return Vec::new();
        };
        let mut mind = Mind {
            health: old.health,
            eyes: old.eyes,
            journey: old.journey,
            ..Mind::new(member, &program, 0, self.common.now)
        };
        mind.eyes.refresh(self.common.now);
        let mut losses = agent.board.restore(&board, scene);
        let values = program.layout().shared_slots().filter_map(|(slot, info)| {
            let value = Some(board.get(&info.key)).filter(|value| value.is_set())?;
            let value = to_plain(value, &info.key)
                .map_err(|loss| losses.push(loss))
                .ok()?;
            self.common.known.note(&value);
            Some((slot, value))
        });
        let misfits = mind.take_values(values);
        losses.extend(misfits);
        let sees = self.common.slots.sees_target;
        if sees.is_some_and(|slot| mind.values[slot.index()] == Value::Bool(false)) {
            mind.eyes = Eyes::default();
        }
        mind.observer = self.minds[index].observer.take();
        self.minds[index] = mind;
        self.show_health(index);
        if let Some(tree) = &agent.tree {
            losses.extend(self.act(index, Some(scene), |instance, _, surroundings| {
                instance.resume(tree, surroundings)
            }));
        }
        losses
    }
}
