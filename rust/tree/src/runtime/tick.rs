use std::ops::{Deref, DerefMut, Range};

use super::{Event, Exit, Firing, Look, Status};
use crate::blackboard::{Slot, Value, ValueType};
use crate::declare::{NodeId, NodeInfo};
use crate::host::Host;
use crate::parts::Part;
use crate::runtime::{Child, KeyOf, Local, Param, Scratch, Word};

/// A running node's view of its agent: a [`Look`] that can also act.
pub struct Tick<'a>(pub(super) Look<'a>);

impl<'a> Deref for Tick<'a> {
    type Target = Look<'a>;

    #[inline]
    fn deref(&self) -> &Look<'a> {
        &self.0
    }
}

impl DerefMut for Tick<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<'a> Tick<'a> {
    /// Ticks `child`, entering it first unless it is running, and exiting it if it finishes.
    ///
    /// Just after an uninterruptible node ends, this gives `Running` without entering.
    /// The caller is then ticked again, if its ancestors still want it.
    pub fn run(&mut self, child: Child) -> Status {
        let step = &self.0.program.steps[child.index()];
        let is_leaf = step.end == child.0 + 1;
        let is_running = self.is_running(child);
        let was_ticked = is_leaf && self.pass.is_repeat && !self.runs_nested(child);
        if if is_running {
            was_ticked
        } else {
            self.pass.must_reconsider
        } {
            return Status::Running;
        }
        let parent = std::mem::replace(&mut self.node, child);
        if !is_running {
            self.running.set(child.0, true);
            self.pass.entries = self.pass.entries.wrapping_add(1);
            self.poll();
            self.emit(Event::Entered(child));
            step.behaviour.enter(self);
        }
        self.pass.leaf_sleeps = false;
        let status = step.behaviour.tick(self);
        match status {
            Status::Running if is_leaf && !self.pass.leaf_sleeps => self.poll(),
            Status::Running => {}
            Status::Success | Status::Failure => {
                self.end_with(child, Some(status == Status::Success));
            }
        }
        self.node = parent;
        status
    }

    /// Runs `child` for as long as `holds`, and otherwise fails, which aborts it.
    /// While it is uninterruptible, the question waits until that ends.
    #[inline]
    pub fn run_while(&mut self, child: Child, mut holds: impl FnMut(&mut Self) -> bool) -> Status {
        let was_held = self.is_held(child);
        if !was_held && !holds(self) {
            return Status::Failure;
        }
        match self.run(child) {
            Status::Success if was_held && !holds(self) => Status::Failure,
            status => status,
        }
    }

    /// Aborts what is running in `child`, innermost first. Ask [`is_held`](Self::is_held) first.
    pub fn abort(&mut self, child: Child) {
        self.abort_all(self.branch(child));
    }

    /// Aborts `child` to make way for `winner`.
    #[doc(hidden)]
    pub fn preempt(&mut self, child: Child, winner: Child) {
        self.emit(Event::Preempts(winner));
        self.abort(child);
    }

    /// Aborts what runs under `child`, and exits that as having `succeeded`, or else by an abort.
    #[inline]
    pub(crate) fn end_with(&mut self, child: Child, succeeded: Option<bool>) {
        self.abort_all(child.0 + 1..self.branch(child).end);
        let reason = match succeeded {
            Some(true) => Exit::Success,
            Some(false) => Exit::Failure,
            None => Exit::Abort,
        };
        self.exit(child, reason);
    }

    pub(crate) fn announce(&mut self, firing: Firing<'_>) {
        self.emit(Event::Fires(firing));
    }

    /// A count that grows by one for each node that enters, and wraps round.
    #[inline]
    pub(crate) fn entries(&self) -> u8 {
        self.pass.entries
    }

    pub(crate) fn on_trial<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let was_trial = std::mem::replace(&mut self.pass.is_trial, true);
        let result = work(self);
        self.pass.is_trial = was_trial;
        result
    }

    /// Whether this branch is being tried while a lower one still runs. A node that exits now must
    /// leave alone what it did not start.
    pub fn is_on_trial(&self) -> bool {
        self.pass.is_trial
    }

    /// Has the running nodes in `child` that are `wanted` give the host their orders again.
    pub(crate) fn resume_running(&mut self, child: Child, wanted: impl Fn(&NodeInfo) -> bool) {
        let (current, program) = (self.node, self.0.program);
        for node in self.branch(child).map(NodeId) {
            if self.is_running(node) && wanted(program.node(node)) {
                self.node = node;
                program.steps[node.index()].behaviour.resume(self, None);
            }
        }
        self.node = current;
    }

    /// Whether something in `child` may not be interrupted now.
    #[inline]
    pub fn is_held(&self, child: Child) -> bool {
        self.holding.last_in(self.branch(child)).is_some()
    }

    /// Makes the current node uninterruptible, or ends that. Exiting ends it too.
    #[doc(hidden)]
    pub fn hold(&mut self, holds: bool) {
        self.pass.must_reconsider |= !holds && self.holding.get(self.node.0);
        self.holding.set(self.node.0, holds);
    }

    /// Gives `Running`, and lets the agent sleep until something that this tick read changes.
    #[inline]
    pub fn sleep(&mut self) -> Status {
        self.pass.leaf_sleeps = true;
        Status::Running
    }

    /// Succeeds once `time` has come, and sleeps until then.
    #[inline]
    pub fn sleep_until(&mut self, time: f64) -> Status {
        if self.is_due(time) {
            Status::Success
        } else {
            self.sleep()
        }
    }

    /// Seconds since the agent's previous tick.
    pub fn delta(&self) -> f64 {
        self.surroundings.time.delta
    }

    /// Whether a counted loop may run another lap in this tick.
    #[doc(hidden)]
    pub fn take_lap(&mut self) -> bool {
        let may = self.pass.laps_left > 0;
        self.pass.laps_left -= u16::from(may);
        may
    }

    /// A number from 0 up to 1, from the agent's own stream.
    pub fn random(&mut self) -> f64 {
        self.poll();
        let mut stream = self.instance.random.get();
        let number = stream.unit();
        self.instance.random.set(stream);
        number
    }

    /// The world. Its answers may change at any time, so asking keeps the agent awake.
    pub fn host(&mut self) -> &mut (dyn Host + 'a) {
        self.poll();
        self.surroundings.host
    }

    /// The host's part `P`, to act through, as in `cx.part::<dyn Body>()`. Asking keeps the agent awake.
    #[inline]
    pub fn part<P: Part + ?Sized>(&mut self) -> Option<&mut P::Object<'_>> {
        self.poll();
        self.part_unwatched::<P>()
    }

    /// The same, for a part that will wake the agent when there is news.
    #[doc(hidden)]
    #[inline]
    pub fn part_unwatched<P: Part + ?Sized>(&mut self) -> Option<&mut P::Object<'_>> {
        self.0.part_unwatched::<P>()
    }

    /// Changes one of the node's state fields.
    #[inline]
    pub fn set<T: Word>(&mut self, local: Local<T>, value: T) {
        self.remember(local, value);
    }

    /// Sets `timer` to expire after `seconds`. An unset or negative duration expires at once.
    #[inline]
    pub fn start_timer(&mut self, timer: Local<f64>, seconds: &Param<f64>) {
        let end = self.now() + self.read(seconds).unwrap_or(0.0);
        self.set(timer, end);
    }

    /// Writes a key, or erases it if `value` is unset. Fails, with a report, on a wrong type.
    /// A `KeyOf<Vec3>` takes metres, and for a 2D agent stores pixels.
    pub fn write<T>(&mut self, key: KeyOf<T>, value: impl Into<Value>) -> Status {
        let mut value = value.into();
        let info = self.0.program.layout.info(key.slot);
        if let (true, &Value::Vector3(point)) = (key.is_position, &value) {
            value = match info.value_type {
                ValueType::Vector3 => (point * self.pixels_per_metre().unwrap_or(1.0)).into(),
                _ => self.position_value(point),
            };
        }
        let fitted = info.fit(&mut value);
        let node = self.node;
        self.poll();
        // The event comes first, as listeners of the blackboard may write in turn.
        if fitted.is_ok() {
            self.instance.note_write(key.slot, &value);
            self.emit(Event::Wrote(node, key.slot, &value));
        }
        match fitted.and_then(|()| self.surroundings.memory.write(key.slot, value)) {
            Ok(()) => Status::Success,
            Err(error) => self.fault(&error.to_string()),
        }
    }

    /// Stores a value for [`Look::kept`].
    pub fn keep(&mut self, scratch: Scratch, value: impl Into<Value>) {
        self.store_privately(scratch.0, value.into());
    }

    /// Gives a private slot its default again.
    pub(crate) fn reset(&mut self, slot: Slot) {
        self.store_privately(slot, self.program.layout.info(slot).default.clone());
    }

    pub(super) fn store_privately(&mut self, slot: Slot, value: Value) {
        self.poll();
        if let Err(error) = self.surroundings.memory.write(slot, value) {
            self.fault(&error.to_string());
        }
    }

    /// Ends the runs under the current node, forgets its state, and enters it anew if it is running.
    pub(super) fn start_over(&mut self) {
        let (node, program) = (self.node, self.0.program);
        self.abort_all(node.0 + 1..self.branch(node).end);
        let own = program.local_places.range((node, "".into(), None)..);
        own.take_while(|((owner, ..), _)| *owner == node)
            .for_each(|(_, &index)| self.locals[index].set(0));
        if self.is_running(node) {
            program.steps[node.index()].behaviour.enter(self);
        }
    }

    #[inline]
    pub(super) fn branch(&self, node: NodeId) -> Range<u32> {
        node.0..self.program.steps[node.index()].end
    }

    /// Children come after their parents, so going backwards is innermost first.
    #[inline]
    fn abort_all(&mut self, mut nodes: Range<u32>) {
        while let Some(last) = self.running.last_in(nodes.clone()) {
            self.exit(NodeId(last), Exit::Abort);
            nodes.end = last;
        }
    }

    pub(super) fn exit(&mut self, node: NodeId, reason: Exit) {
        let current = std::mem::replace(&mut self.node, node);
        self.0.program.steps[node.index()]
            .behaviour
            .exit(self, reason);
        self.hold(false);
        self.running.set(node.0, false);
        self.poll();
        self.emit(Event::Exited(node, reason));
        self.node = current;
    }
}
