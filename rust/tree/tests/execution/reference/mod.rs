//! The rules of execution, written as plainly as possible: a tree of objects, polled from the root.

mod machine;

use crate::shapes::{Keys, Kind, Shape, Step, Trace};

/// Success, failure, or `None`: running, or for a look, reaching an action.
type Outcome = Option<bool>;

#[derive(Default)]
struct Inputs {
    now: f64,
    delta: f64,
    keys: Keys,
    trace: Vec<Trace>,
    /// An uninterruptible node has ended, and its ancestors have yet to be reconsidered.
    is_paused: bool,
}

struct Node {
    id: usize,
    kind: Kind,
    children: Vec<Node>,
    is_running: bool,
    /// Whether it has returned running since it entered.
    has_run: bool,
    entered_at: f64,
    ready_at: f64,
    entries: u8,
    current: usize,
    /// Its result, while a parallel parent goes on.
    result: Outcome,
    decision: Outcome,
    /// As a child of a reactive selector.
    fails_at_once: bool,
    quick_failures: usize,
    retry_at: f64,
    /// Those that wait for a machine.
    events: Vec<usize>,
}

pub struct Reference {
    root: Node,
    inputs: Inputs,
}

impl Reference {
    pub fn new(shape: &Shape) -> Self {
        Self {
            root: Node::new(shape, &mut 0),
            inputs: Inputs {
                keys: [Some(0); 3],
                ..Inputs::default()
            },
        }
    }

    pub fn step(&mut self, step: &Step) -> Vec<Trace> {
        step.writes
            .iter()
            .for_each(|(key, value)| self.inputs.keys[*key] = *value);
        step.events
            .iter()
            .for_each(|event| self.root.receive(*event));
        self.inputs.now += step.delta;
        self.inputs.delta = step.delta;
        self.inputs.is_paused = false;
        while self.root.run(&mut self.inputs).is_none()
            && std::mem::take(&mut self.inputs.is_paused)
        {}
        self.root.forget_unheard();
        std::mem::take(&mut self.inputs.trace)
    }
}

impl Node {
    fn new(shape: &Shape, count: &mut usize) -> Self {
        let id = std::mem::replace(count, *count + 1);
        let children = shape
            .1
            .iter()
            .map(|child| Self::new(child, count))
            .collect();
        Self {
            id,
            kind: shape.0.clone(),
            children,
            is_running: false,
            has_run: false,
            entered_at: 0.0,
            ready_at: 0.0,
            entries: 0,
            current: 0,
            result: None,
            decision: None,
            fails_at_once: false,
            quick_failures: 0,
            retry_at: 0.0,
            events: Vec::new(),
        }
    }

    fn is_held(&self) -> bool {
        self.is_running
            && ((matches!(self.kind, Kind::Uninterruptible) && self.has_run)
                || self.children.iter().any(Self::is_held))
    }

    fn is_condition(&self) -> bool {
        match self.kind {
            Kind::Check(_) | Kind::Succeed | Kind::Fail => true,
            Kind::Guard(_)
            | Kind::Invert
            | Kind::AlwaysSucceed
            | Kind::AlwaysFail
            | Kind::Uninterruptible => self.children[0].is_condition(),
            Kind::Sequence | Kind::Selector | Kind::ReactiveSequence | Kind::ReactiveSelector => {
                self.children.iter().all(Self::is_condition)
            }
            _ => false,
        }
    }

    fn look(&self, inputs: &Inputs) -> Outcome {
        let child = || self.children[0].look(inputs);
        let gate = |is_open: bool| if is_open { child() } else { Some(false) };
        let mut looks = self.children.iter().map(|child| child.look(inputs));
        match self.kind {
            Kind::Sequence | Kind::ReactiveSequence => {
                looks.find(|look| *look != Some(true)).unwrap_or(Some(true))
            }
            Kind::Selector | Kind::ReactiveSelector => looks
                .find(|look| *look != Some(false))
                .unwrap_or(Some(false)),
            Kind::Parallel(policy) => {
                let looks: Vec<_> = looks.collect();
                looks
                    .iter()
                    .enumerate()
                    .find_map(|(index, look)| decides(policy, index, *look))
                    .or_else(|| ending(policy, &looks))
            }
            Kind::Guard(when) => gate(when.holds(&inputs.keys)),
            Kind::Cooldown(_) => gate(inputs.now >= self.ready_at),
            Kind::Timeout(seconds) => gate(seconds > 0.0),
            Kind::RunLimit(times) => gate(self.entries < times),
            Kind::Uninterruptible => child(),
            Kind::Invert => child().map(|result| !result),
            Kind::AlwaysSucceed => child().map(|_| true),
            Kind::AlwaysFail => child().map(|_| false),
            Kind::Check(when) => Some(when.holds(&inputs.keys)),
            Kind::Succeed => Some(true),
            Kind::Fail => Some(false),
            _ => None,
        }
    }

    fn run(&mut self, inputs: &mut Inputs) -> Outcome {
        if !self.is_running {
            if inputs.is_paused {
                return None;
            }
            inputs.trace.push(Trace::Entered(self.id));
            (
                self.is_running,
                self.has_run,
                self.entered_at,
                self.current,
                self.decision,
            ) = (true, false, inputs.now, 0, None);
            self.entries = self.entries.saturating_add(1);
            self.children
                .iter_mut()
                .for_each(|child| child.result = None);
        }
        let outcome = self.tick(inputs);
        if outcome.is_some() {
            inputs.is_paused |= matches!(self.kind, Kind::Uninterruptible) && self.has_run;
            self.exit(inputs, outcome);
        }
        self.has_run = true;
        outcome
    }

    fn exit(&mut self, inputs: &mut Inputs, outcome: Outcome) {
        if std::mem::take(&mut self.is_running) {
            self.children
                .iter_mut()
                .rev()
                .for_each(|child| child.exit(inputs, None));
            inputs.trace.push(Trace::Exited(self.id, outcome));
        }
    }

    fn tick(&mut self, inputs: &mut Inputs) -> Outcome {
        let elapsed = inputs.now - self.entered_at;
        match self.kind {
            Kind::Sequence => self.in_turn(inputs, true),
            Kind::Selector => self.in_turn(inputs, false),
            Kind::ReactiveSequence => self.reactive_sequence(inputs),
            Kind::ReactiveSelector => self.reactive_selector(inputs),
            Kind::StateMachine(_) => self.machine(inputs),
            Kind::State(..) => {
                self.decision = self.children[0].run(inputs);
                None
            }
            Kind::Parallel(policy) => self.parallel(inputs, policy),
            Kind::Guard(when) => {
                self.children[0].run_while(inputs, |inputs| when.holds(&inputs.keys))
            }
            Kind::Timeout(seconds) => self.children[0].run_while(inputs, |_| elapsed < seconds),
            Kind::Cooldown(_) if inputs.now < self.ready_at => Some(false),
            Kind::Cooldown(seconds) => self.children[0]
                .run(inputs)
                .inspect(|_| self.ready_at = inputs.now + seconds),
            Kind::Delay(seconds) if elapsed < seconds => None,
            Kind::RunLimit(times) if self.entries > times => Some(false),
            Kind::Delay(_) | Kind::RunLimit(_) | Kind::Uninterruptible => {
                self.children[0].run(inputs)
            }
            Kind::Invert => self.children[0].run(inputs).map(|result| !result),
            Kind::AlwaysSucceed => self.children[0].run(inputs).map(|_| true),
            Kind::AlwaysFail => self.children[0].run(inputs).map(|_| false),
            Kind::Repeat => {
                let took_time = self.children[0].is_running;
                if self.children[0].run(inputs).is_some() && took_time {
                    self.children[0].run(inputs);
                }
                None
            }
            Kind::Wait(seconds) => (elapsed >= seconds).then_some(true),
            Kind::Set(key) => {
                Some(inputs.keys[key].is_some_and(|value| inputs.write(key, Some((value + 1) % 3))))
            }
            Kind::Erase(key) => Some(inputs.write(key, None)),
            _ => self.look(inputs),
        }
    }

    fn run_while(&mut self, inputs: &mut Inputs, holds: impl Fn(&Inputs) -> bool) -> Outcome {
        if self.is_held() {
            self.run(inputs).map(|succeeded| succeeded && holds(inputs))
        } else if holds(inputs) {
            self.run(inputs)
        } else {
            Some(false)
        }
    }

    fn in_turn(&mut self, inputs: &mut Inputs, goes_on: bool) -> Outcome {
        while let Some(child) = self.children.get_mut(self.current) {
            if child.run(inputs)? != goes_on {
                return Some(!goes_on);
            }
            self.current += 1;
        }
        Some(goes_on)
    }

    fn reactive_sequence(&mut self, inputs: &mut Inputs) -> Outcome {
        let (earlier, later) = self.children.split_at_mut(self.current);
        if !later[0].run_while(inputs, |inputs| {
            earlier
                .iter()
                .all(|child| !child.is_condition() || child.look(inputs) == Some(true))
        })? {
            return Some(false);
        }
        self.current += 1;
        self.in_turn(inputs, true)
    }

    fn reactive_selector(&mut self, inputs: &mut Inputs) -> Outcome {
        let running = self.current;
        let mut held_result = None;
        if self.children[running].is_held() {
            held_result = Some(self.children[running].attempt(inputs, false)?);
        }
        let mut is_due = false;
        for higher in 0..running {
            let child = &mut self.children[higher];
            let look = child.look(inputs);
            if look.is_some() {
                child.quick_failures = 0;
            }
            if look == Some(false) || child.quick_failures > 1 && inputs.now < child.retry_at {
                continue;
            }
            let trial =
                (look.is_none() && child.fails_at_once).then(|| child.attempt(inputs, true));
            if trial.is_some_and(|outcome| outcome != Some(true) && !child.is_running) {
                continue;
            }
            self.children[running].exit(inputs, None);
            (self.current, held_result, is_due) = (higher, None, true);
            match trial {
                Some(outcome) => return outcome,
                None => break,
            }
        }
        match held_result {
            Some(true) => return Some(true),
            Some(false) => self.current += 1,
            None => {}
        }
        while let Some(child) = self.children.get_mut(self.current) {
            if child.attempt(inputs, std::mem::take(&mut is_due))? {
                return Some(true);
            }
            self.current += 1;
        }
        Some(false)
    }

    /// Runs a child of a reactive selector, which remembers its failures.
    fn attempt(&mut self, inputs: &mut Inputs, is_due: bool) -> Outcome {
        let was_running = self.is_running;
        let outcome = self.run(inputs);
        let is_unforeseen = outcome == Some(false) && self.look(inputs) != Some(false);
        let is_quick = inputs.now - self.entered_at <= 0.25 + inputs.delta;
        match outcome {
            None => self.fails_at_once &= !self.is_running,
            Some(false) if !was_running && (is_due || is_unforeseen) => {
                (self.fails_at_once, self.quick_failures) = (true, 0)
            }
            Some(false) if !was_running => {}
            Some(false) if is_quick && is_unforeseen => {
                self.quick_failures += 1;
                self.retry_at = inputs.now + f64::from(1 << self.quick_failures.min(5)) / 4.0;
            }
            Some(_) => (self.fails_at_once, self.quick_failures) = (false, 0),
        }
        outcome
    }

    fn parallel(&mut self, inputs: &mut Inputs, policy: &str) -> Outcome {
        let was_decided = self.decision.is_some();
        for (index, child) in self.children.iter_mut().enumerate() {
            let is_over = was_decided || (policy == "Main" && self.decision.is_some());
            if child.result.is_none() && (!is_over || child.is_held()) {
                child.result = child.run(inputs);
                self.decision = self.decision.or(decides(policy, index, child.result));
            }
        }
        if self.decision.is_none() {
            return ending(
                policy,
                &self
                    .children
                    .iter()
                    .map(|child| child.result)
                    .collect::<Vec<_>>(),
            );
        }
        self.children
            .iter_mut()
            .rev()
            .filter(|child| !child.is_held())
            .for_each(|child| child.exit(inputs, None));
        self.decision.filter(|_| !self.is_held())
    }
}

impl Inputs {
    fn write(&mut self, key: usize, value: Option<i64>) -> bool {
        self.keys[key] = value;
        self.trace.push(Trace::Wrote(format!("k{key}"), value));
        true
    }
}

fn decides(policy: &str, index: usize, result: Outcome) -> Outcome {
    result.filter(|succeeded| {
        matches!(
            (policy, index, succeeded),
            ("All", _, false) | ("Any", _, true) | ("Race", ..) | ("Main", 0, _)
        )
    })
}

fn ending(policy: &str, results: &[Outcome]) -> Outcome {
    results
        .iter()
        .all(Option::is_some)
        .then(|| policy != "Any" && !results.contains(&Some(false)))
}
