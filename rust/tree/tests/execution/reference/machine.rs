//! The rules of state machines. A state keeps its child's result in `decision`.

use super::{Inputs, Node, Outcome};
use crate::shapes::{Kind, Way};

fn needs_an_end(way: &Way) -> bool {
    way.on.is_some() || (way.event.is_none() && way.when.is_none() && way.after.is_none())
}

impl Node {
    fn ways(&self) -> &[Way] {
        match &self.kind {
            Kind::StateMachine(ways) | Kind::State(ways, _) => ways,
            _ => &[],
        }
    }

    pub(super) fn receive(&mut self, event: usize) {
        let mut ways = self.children.iter().flat_map(Self::ways).chain(self.ways());
        if matches!(self.kind, Kind::StateMachine(_)) && ways.any(|way| way.event == Some(event)) {
            self.events.push(event);
        }
        self.children
            .iter_mut()
            .for_each(|child| child.receive(event));
    }

    pub(super) fn forget_unheard(&mut self) {
        if !self.is_running {
            self.events.clear();
        }
        self.children.iter_mut().for_each(Self::forget_unheard);
    }

    fn withhold(&mut self, event: usize) {
        if let Some(place) = self.events.iter().position(|own| *own == event) {
            self.events.drain(..=place);
        }
        self.children
            .iter_mut()
            .for_each(|child| child.withhold(event));
    }

    pub(super) fn machine(&mut self, inputs: &mut Inputs) -> Outcome {
        let is_new = !self.children[self.current].is_running;
        let mut is_new = self.leave(inputs, is_new) || is_new;
        if let Some(result) = self.ending(inputs, is_new) {
            return Some(result);
        }
        loop {
            let state = &mut self.children[self.current];
            let was_free = state.is_running && !state.is_held();
            state.run(inputs);
            if was_free && state.decision.is_none() {
                return None;
            }
            if !self.leave(inputs, is_new) {
                return self.ending(inputs, is_new);
            }
            is_new = true;
        }
    }

    fn ending(&mut self, inputs: &mut Inputs, is_new: bool) -> Outcome {
        let state = &mut self.children[self.current];
        let result = state
            .decision
            .filter(|_| !is_new && matches!(state.kind, Kind::State(_, true)));
        result.inspect(|_| state.exit(inputs, result))
    }

    /// Gives whether a transition fired.
    fn leave(&mut self, inputs: &mut Inputs, is_new: bool) -> bool {
        let (count, state) = (self.children.len(), &self.children[self.current]);
        if !state.is_running || state.is_held() {
            return false;
        }
        let (from_any, own, mut place) = (self.ways().to_vec(), state.ways(), 0);
        let way = loop {
            let event = self.events.get(place).copied();
            let holds = |way: &&Way| {
                way.event.is_none_or(|wanted| Some(wanted) == event)
                    && way.when.is_none_or(|when| when.holds(&inputs.keys))
                    && way
                        .after
                        .is_none_or(|after| inputs.now - state.entered_at >= after)
                    && way.on.is_none_or(|on| state.decision == Some(on))
                    && (!needs_an_end(way) || state.decision.is_some())
            };
            let general = from_any
                .iter()
                .find(holds)
                .filter(|way| way.to % count != self.current);
            match general.or(own.iter().find(holds)) {
                Some(way) if way.event.is_none() && is_new => return false,
                Some(way) => break way.clone(),
                None if event.is_none() => return false,
                None if state.decision.is_none()
                    && from_any
                        .iter()
                        .chain(own)
                        .any(|way| way.event == event && way.on.is_some()) =>
                {
                    place += 1
                }
                None => _ = self.events.remove(place),
            }
        };
        let result = state.decision;
        self.children[self.current].exit(inputs, result);
        self.current = way.to % count;
        if let Some(event) = way.event {
            self.events.remove(place);
            self.children[self.current].withhold(event);
        }
        true
    }
}
