//! The one judge of progress: what is left of the way must shrink.

use super::traffic::HALTED;

/// Metres by which a new way may differ from the old and be the same way.
const SAME_WAY: f32 = 0.5;
/// Longer ways, detours and requests that a walk may try, before it must have come nearer than ever.
const SETBACKS: u8 = 16;
/// Metres longer from which a way is another route altogether, and starts the count afresh.
const ROUTE: f32 = 10.0;
/// How often that may happen in one walk.
const ROUTES: u8 = 4;

#[derive(Clone, Debug)]
pub(super) struct Headway {
    /// Seconds without headway after which the body is stuck.
    patience: f32,
    /// Metres that were left when it last made headway.
    mark: f32,
    /// The fewest metres that have been left.
    record: f32,
    /// Seconds since it last made headway.
    stalled: f32,
    setbacks: u8,
    routes: u8,
}

impl Headway {
    pub fn new(patience: f32) -> Self {
        Self {
            patience,
            mark: f32::INFINITY,
            record: f32::INFINITY,
            stalled: 0.0,
            setbacks: 0,
            routes: 0,
        }
    }

    /// Counts a frame of `delta` seconds with so many metres `left`, for a body of this `speed`.
    pub fn note(&mut self, left: f32, speed: f32, delta: f32) {
        self.stalled += delta;
        if left < self.mark - (speed * self.patience.min(1.0) / 4.0).clamp(0.01, 0.1) {
            (self.mark, self.stalled) = (left, 0.0);
        }
        if left < self.record - SAME_WAY {
            (self.record, self.setbacks) = (left, 0);
        }
    }

    /// Turns to a way that is `growth` metres longer, of which the goal's own moving explains `excused`.
    pub fn change_way(&mut self, growth: f32, excused: f32) {
        self.record += growth.clamp(0.0, excused);
        if growth.abs() <= excused + SAME_WAY {
            self.mark += growth.clamp(-excused, excused);
            return;
        }
        self.mark += growth;
        if growth > ROUTE && self.routes < ROUTES {
            (self.record, self.routes) = (f32::INFINITY, self.routes + 1);
        } else if growth > 0.0 {
            // It counts double, as this is what pacing is made of.
            self.setbacks = self.setbacks.saturating_add(2);
        }
    }

    /// Turns to a way round something, which is `growth` metres longer.
    pub fn turn_aside(&mut self, growth: f32) {
        self.mark += growth;
        self.set_back();
    }

    /// Takes up a way with so many metres `left`, from somewhere that the body did not walk to.
    pub fn restart(&mut self, left: f32, excused: f32) {
        (self.mark, self.record, self.stalled) = (left, self.record + excused, 0.0);
        self.set_back();
    }

    /// Counts an attempt that may come to nothing.
    pub fn set_back(&mut self) {
        self.setbacks = self.setbacks.saturating_add(1);
    }

    /// Does not ask the body to make up for ground that it was thrown back from.
    pub fn forgive(&mut self, left: f32) {
        (self.mark, self.record) = (self.mark.max(left), self.record.max(left));
    }

    /// The body waits for one who has been `stalled` so many seconds, and is no more stuck than he.
    /// Count this frame in those, or two who wait for each other would never be stuck.
    pub fn wait_behind(&mut self, stalled: f32) {
        self.stalled = self.stalled.min(stalled);
    }

    pub fn stalled(&self) -> f32 {
        self.stalled
    }

    /// Whether it has been held up, or sent a longer way more than once.
    pub fn is_troubled(&self) -> bool {
        self.stalled > HALTED || self.setbacks > 3
    }

    pub fn setbacks(&self) -> u8 {
        self.setbacks
    }

    pub fn is_stuck(&self) -> bool {
        self.stalled > self.patience || self.setbacks > SETBACKS
    }
}
