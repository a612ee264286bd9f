use std::cell::Cell;

use glam::{Vec3, Vec3Swizzles};
use prowl_random::Random;

use super::flags::Flags;
use super::watch::Watch;
use super::{Event, Instance, Outlook, Rest, Status, Surroundings, TIME_TOLERANCE};
use crate::blackboard::{Key, NodeRef, Slot, Units, Value};
use crate::declare::{NodeId, NodeInfo};
use crate::diagnostic::Severity;
use crate::expr::{Formula, Reader, Test};
use crate::host::HostView;
use crate::parts::{Part, ask_for};
use crate::runtime::{
    Child, KeyOf, Local, Param, ParamSource, ParamType, Program, Scratch, Site, Target, Word,
};

/// What one tick has found so far.
#[derive(Clone, Copy)]
pub(super) struct Pass {
    pub(super) watch: Watch,
    /// An uninterruptible node has ended, so nothing enters before its ancestors have had their say.
    pub(super) must_reconsider: bool,
    /// This is such a second pass, in which running leaves are not ticked again.
    pub(super) is_repeat: bool,
    /// The leaf being ticked needs no further tick until it is woken.
    pub(super) leaf_sleeps: bool,
    /// A branch is being tried while a lower one still runs.
    pub(super) is_trial: bool,
    /// The nodes that have entered. It wraps round.
    pub(super) entries: u8,
    /// Laps that counted loops may still run in this tick.
    pub(super) laps_left: u16,
    /// How many subtrees chosen at run time are around the current node.
    pub(super) nesting: u8,
}

impl Pass {
    pub(super) const FIRST: Self = Self {
        watch: Watch::new(Rest::FOR_EVER),
        must_reconsider: false,
        is_repeat: false,
        leaf_sleeps: false,
        is_trial: false,
        entries: 0,
        laps_left: 256,
        nesting: 0,
    };
}

/// A node's view of its agent, for reading. Whatever is read through it is watched,
/// so that the agent wakes when the answer may differ.
pub struct Look<'a> {
    pub(super) instance: &'a Instance,
    pub(super) program: &'a Program,
    pub(super) running: Flags<'a>,
    pub(super) holding: Flags<'a>,
    pub(super) locals: &'a [Cell<u64>],
    pub(super) surroundings: Surroundings<'a>,
    pub(super) node: NodeId,
    pub(super) pass: Pass,
}

impl<'a> Look<'a> {
    /// What `child` would do if it were entered now.
    pub fn look(&mut self, child: Child) -> Outlook {
        let parent = std::mem::replace(&mut self.node, child);
        self.emit(Event::Looks(child));
        let outlook = self.program.steps[child.index()].behaviour.look(self);
        self.emit(match outlook {
            Outlook::Fails => Event::Refused(child),
            _ => Event::Passed(child),
        });
        self.node = parent;
        outlook
    }

    /// Looks at `child` if a gate `is_open`, and otherwise fails.
    #[inline]
    pub fn look_if(&mut self, is_open: bool, child: Child) -> Outlook {
        if is_open {
            self.look(child)
        } else {
            Outlook::Fails
        }
    }

    /// The score of `child`.
    #[doc(hidden)]
    pub fn score(&mut self, child: Child) -> f64 {
        let parent = std::mem::replace(&mut self.node, child);
        let score = self.program.steps[child.index()].behaviour.score(self);
        self.emit(Event::Scored(child, score));
        self.node = parent;
        score
    }

    /// Whether `child` has entered and not yet exited.
    #[inline]
    pub fn is_running(&self, child: Child) -> bool {
        self.running.get(child.0)
    }

    #[inline]
    pub(crate) fn has_children(&self, node: NodeId) -> bool {
        self.program.steps[node.index()].end > node.0 + 1
    }

    #[doc(hidden)]
    pub fn is_self_running(&self) -> bool {
        self.is_running(self.node)
    }

    /// The answer of an expression.
    #[inline]
    pub fn test(&mut self, test: Test) -> bool {
        let formula = &self.program.tests[test.0 as usize];
        let shortcut = self.program.shortcuts[test.0 as usize];
        let answer = shortcut.and_then(|shortcut| shortcut.answer(self.surroundings.memory));
        let answer =
            answer.unwrap_or_else(|| self.with_reader(|reader| reader.holds(&formula.expr)));
        self.pass.watch.add_test(test.0, formula.reads, answer);
        if self.surroundings.observer.is_some() {
            self.explain(formula, answer);
        }
        answer
    }

    /// It has a reader of its own, so that being watched never keeps an agent awake.
    #[cold]
    fn explain(&mut self, formula: &Formula, answer: bool) {
        let mut reader = Reader::new(self.surroundings.memory, Some(self.surroundings.host));
        let terms = crate::expr::terms(&formula.expr, &self.program.layout, &mut reader);
        self.emit(Event::Tested(self.node, answer, &terms));
    }

    /// The value of an expression.
    pub fn evaluate(&mut self, formula: &Formula) -> Value {
        self.pass.watch.add_slots(formula.reads);
        self.with_reader(|reader| reader.value(&formula.expr))
    }

    /// A parameter's value, unless its key is unset. Lengths and positions are in metres.
    #[inline]
    pub fn read<T: ParamType>(&mut self, param: &Param<T>) -> Option<T> {
        let value = match &param.0 {
            ParamSource::Literal(value) => value.clone(),
            ParamSource::Key(slot) => self.read_slot(*slot),
            ParamSource::SceneLength(length) => self.in_metres(length.clone(), Units::Scene),
            ParamSource::LengthKey(slot, units) => self.read_length(*slot, *units),
        };
        T::from_value(value, self)
    }

    fn read_length(&mut self, slot: Slot, units: Units) -> Value {
        let length = self.read_slot(slot);
        let units = (self.surroundings.memory.callers_units(slot)).unwrap_or(units);
        self.in_metres(length, units)
    }

    fn in_metres(&mut self, length: Value, units: Units) -> Value {
        self.with_reader(|reader| reader.in_metres(length, units))
    }

    /// The scale of the agent's level, if that is 2D.
    pub fn pixels_per_metre(&mut self) -> Option<f32> {
        self.surroundings.host.pixels_per_metre()
    }

    /// A `point` in metres as keys hold it: for a 2D agent, a `Vector2` in pixels.
    pub fn position_value(&mut self, point: Vec3) -> Value {
        (self.pixels_per_metre()).map_or(point.into(), |scale| (point.xz() * scale).into())
    }

    /// The value of a key that the node also writes.
    pub fn read_key<T: ParamType>(&mut self, key: KeyOf<T>) -> Option<T> {
        let value = self.read_slot(key.slot);
        T::from_value(value, self)
    }

    /// What [`Tick::keep`](super::Tick::keep) stored.
    pub fn kept<T: ParamType>(&mut self, scratch: Scratch) -> Option<T> {
        let value = self.read_slot(scratch.0);
        T::from_kept(value, self)
    }

    /// Wakes the agent when `key` changes. One that the tree does not declare is polled.
    #[doc(hidden)]
    pub fn watch(&mut self, key: &Key) {
        match self.program.layout.find(key) {
            Some(slot) => drop(self.read_slot(slot)),
            None => self.poll(),
        }
    }

    /// One of the node's state fields.
    #[inline]
    pub fn get<T: Word>(&self, local: Local<T>) -> T {
        T::from_word(self.locals[local.0 as usize].get())
    }

    /// [`Tick::set`](super::Tick::set), for a condition that remembers what it saw.
    #[inline]
    pub(crate) fn remember<T: Word>(&mut self, local: Local<T>, value: T) {
        if self.locals[local.0 as usize].replace(value.to_word()) != value.to_word() {
            self.poll();
        }
    }

    /// The agent's game time, in seconds. Compare it only through [`is_due`](Self::is_due).
    #[inline]
    pub fn now(&self) -> f64 {
        self.surroundings.time.now
    }

    /// Whether `time` has come. If not, the agent wakes when it does.
    #[inline]
    pub fn is_due(&mut self, time: f64) -> bool {
        let is_due = self.now() + TIME_TOLERANCE >= time;
        if !is_due {
            self.pass.watch.rest.until = self.pass.watch.rest.until.min(time);
        }
        self.emit(Event::Timed(self.node, time, is_due));
        is_due
    }

    /// Whether `timer` has expired, or was never started. If not, the agent wakes when it does.
    #[inline]
    pub fn has_expired(&mut self, timer: Local<f64>) -> bool {
        self.is_due(self.get(timer))
    }

    /// The numbers for this node's run number `run`. They are the same however often they are
    /// asked for, so a look sees what entering will see.
    #[doc(hidden)]
    pub fn draw_ahead(&self, run: u64) -> Random {
        Random::new(self.instance.seed.get())
            .fork(self.site().0)
            .fork(run)
    }

    /// Keeps the agent awake for the next tick.
    #[inline]
    pub fn poll(&mut self) {
        self.pass.watch.rest.until = f64::NEG_INFINITY;
    }

    /// Questions about the scene's nodes. The answers may change at any time, so asking keeps the
    /// agent awake.
    pub fn host(&mut self) -> HostView<'_> {
        self.poll();
        HostView::new(self.surroundings.host)
    }

    /// The host's part `P`, to put questions to, as in `cx.part::<dyn Senses>()`. Asking keeps the
    /// agent awake.
    #[inline]
    pub fn part<P: Part + ?Sized>(&mut self) -> Option<&P::Object<'_>> {
        self.poll();
        self.part_unwatched::<P>().map(|part| &*part)
    }

    /// For a part that will wake the agent when there is news, and for script nodes, whose instances
    /// are made by the first question.
    #[doc(hidden)]
    #[inline]
    pub fn part_unwatched<P: Part + ?Sized>(&mut self) -> Option<&mut P::Object<'_>> {
        ask_for::<P>(|request| self.surroundings.host.offer(request)).ok()
    }

    /// Where `point` is now, as the ground that it is on may have moved.
    #[doc(hidden)]
    pub fn locate(&mut self, point: Vec3) -> Vec3 {
        self.surroundings.host.locate(point)
    }

    /// Where `target` is now.
    pub fn position_of(&mut self, target: Target) -> Option<Vec3> {
        match target {
            Target::Node(node) => self.host().position_of(node),
            Target::Point(point) => Some(self.locate(point)),
        }
    }

    /// Identifies this node to the host.
    #[doc(hidden)]
    pub fn site(&self) -> Site {
        Site(self.instance.site_of(self.node))
    }

    /// The current node's place in its file.
    #[doc(hidden)]
    pub fn info(&self) -> &'a NodeInfo {
        self.program.node(self.node)
    }

    /// Tells the debugger why the node fails, as in "there is no way there". `why` is called only
    /// while the agent is watched. Gives `Failure`, for the node to return.
    pub fn fail_because(&mut self, why: impl FnOnce(&mut Self) -> String) -> Status {
        if self.surroundings.observer.is_some() {
            let watch = self.pass.watch;
            let why = why(self);
            self.pass.watch = watch;
            self.emit(Event::Reasoned(self.node, &why));
        }
        Status::Failure
    }

    /// Reports an error, once for this node and agent. Gives `Failure`, for the node to return.
    pub fn fault(&mut self, message: &str) -> Status {
        self.report(Severity::Error, message)
    }

    /// Like [`fault`](Self::fault), for a piece that the user has yet to add.
    pub fn warn(&mut self, message: &str) -> Status {
        self.report(Severity::Warning, message)
    }

    /// Warns that the host has no part `P`, with its advice. Gives `Failure`, for the node to return.
    pub fn lacks<P: Part + ?Sized>(&mut self) -> Status {
        if self.has_reported() && self.surroundings.observer.is_none() {
            return Status::Failure;
        }
        match ask_for::<P>(|request| self.surroundings.host.offer(request))
            .err()
            .flatten()
        {
            Some(advice) => self.warn(advice),
            None => self.warn(&format!("this agent's host offers no {}", P::NAME)),
        }
    }

    #[cold]
    fn report(&mut self, severity: Severity, message: &str) -> Status {
        self.emit(Event::Faulted(self.node, message));
        if !self.has_reported() {
            self.instance.reported.borrow_mut().push(self.node);
            self.surroundings
                .host
                .report(severity, self.program.node(self.node), message);
        }
        Status::Failure
    }

    fn has_reported(&self) -> bool {
        self.instance.reported.borrow().contains(&self.node)
    }

    pub(crate) fn find_node(&mut self, path: &str) -> Option<NodeRef> {
        let found = self.host().find_node(path);
        if found.is_none() {
            self.warn(&format!(
                "there is no node at \"{path}\"; paths start from the agent, and a blackboard key is written Var(\"{path}\")"
            ));
        }
        found
    }

    fn read_slot(&mut self, slot: Slot) -> Value {
        self.pass.watch.add_slots(slot.bit());
        let value = self.with_reader(|reader| reader.slot(slot));
        self.emit(Event::Read(self.node, slot, &value));
        value
    }

    #[inline]
    fn with_reader<T>(&mut self, read: impl FnOnce(&mut Reader<'_, '_>) -> T) -> T {
        let mut reader = Reader::new(self.surroundings.memory, Some(self.surroundings.host));
        let result = read(&mut reader);
        let Reader {
            must_poll, problem, ..
        } = reader;
        if must_poll {
            self.poll();
        }
        if let Some(problem) = problem {
            self.fault(&problem);
        }
        result
    }

    #[inline]
    pub(super) fn emit(&mut self, event: Event<'_>) {
        if let Some(observer) = &mut self.surroundings.observer {
            observer.observe(self.program, event);
        }
    }

    #[inline]
    pub(super) fn begin(&mut self) {
        if let Some(observer) = &mut self.surroundings.observer {
            observer.begin(
                self.instance,
                self.surroundings.memory,
                self.surroundings.time,
            );
        }
    }

    #[inline]
    pub(super) fn end(&mut self) {
        if let Some(observer) = &mut self.surroundings.observer {
            observer.end(self.instance, self.surroundings.memory);
        }
    }
}
