//! Lets a lower branch get on while a higher one keeps failing in a way that no look foresees.

use crate::nodes::Scripts;
use crate::parts::PartId;
use crate::prelude::*;
use crate::runtime::Word;

/// Seconds, beyond one tick, within which a branch that fails has got nowhere.
const QUICK: f64 = 0.25;
/// Seconds before the next attempt, after each such failure in a row.
const PAUSES: [f64; 6] = [0.0, 0.0, 1.0, 2.0, 4.0, 8.0];

/// How a branch's last attempts went.
#[derive(Clone, Copy, Default)]
pub(super) struct Attempts {
    /// The last one failed in the tick that entered it.
    fails_at_once: bool,
    /// Those in a row that ran, and failed quickly.
    quick_failures: u8,
    /// In milliseconds: when it entered or, once it has failed, when it may try again.
    time: u64,
}

impl Word for Attempts {
    const IS_FLOAT: bool = false;

    #[inline]
    fn to_word(self) -> u64 {
        self.time << 4 | u64::from(self.quick_failures) << 1 | u64::from(self.fails_at_once)
    }

    #[inline]
    fn from_word(word: u64) -> Self {
        Self {
            fails_at_once: word & 1 == 1,
            quick_failures: word as u8 >> 1 & 7,
            time: word >> 4,
        }
    }
}

/// What a higher branch does about the one that runs.
pub(super) enum Challenge {
    None,
    /// It is to enter once the other has been aborted.
    Due,
    /// It was tried, and has taken over with this status.
    Won(Status),
}

/// A child of a composite that switches between its children.
#[derive(Clone, Copy)]
pub(super) struct Branch(pub Child, pub Local<Attempts>);

impl Branch {
    /// Runs it, and notes how that went. `is_due` says that a look has just passed.
    #[inline(always)]
    pub fn run(self, cx: &mut Tick, is_due: bool) -> Status {
        let (was_running, entries) = (cx.is_running(self.0), cx.entries());
        let status = cx.run(self.0);
        let new = match status {
            Status::Running if was_running || !cx.is_running(self.0) => return status,
            Status::Running => Attempts {
                fails_at_once: false,
                time: (cx.now() * 1e3) as u64,
                ..cx.get(self.1)
            },
            Status::Success => Attempts::default(),
            Status::Failure if was_running => self.after_failed_run(cx),
            Status::Failure => {
                // A gate that let nothing in needs no look.
                let is_refused = cx.entries() == entries.wrapping_add(1) && cx.has_children(self.0);
                if !is_due && (is_refused || cx.look(self.0) == Outlook::Fails) {
                    return status;
                }
                Attempts {
                    fails_at_once: true,
                    ..Attempts::default()
                }
            }
        };
        cx.set(self.1, new);
        status
    }

    #[inline(never)]
    fn after_failed_run(self, cx: &mut Tick) -> Attempts {
        let old = cx.get(self.1);
        let is_quick = cx.now() - old.time as f64 / 1e3 <= QUICK + cx.delta();
        if !is_quick || cx.look(self.0) == Outlook::Fails {
            return Attempts::default();
        }
        let failures = usize::from(old.quick_failures + 1).min(PAUSES.len() - 1);
        Attempts {
            fails_at_once: false,
            quick_failures: failures as u8,
            time: ((cx.now() + PAUSES[failures]) * 1e3) as u64,
        }
    }

    /// Looks at it and, if it failed at once the last time, tries it without aborting `running`.
    #[inline(always)]
    pub fn challenge(self, cx: &mut Tick, running: Child) -> Challenge {
        let outlook = cx.look(self.0);
        let old = cx.get(self.1);
        if outlook != Outlook::Acts && old.quick_failures > 0 {
            cx.set(self.1, Attempts::default());
        }
        match outlook {
            Outlook::Fails => Challenge::None,
            Outlook::Acts if old.fails_at_once => self.try_beside(cx, running),
            Outlook::Acts if old.quick_failures > 1 && !cx.is_due(old.time as f64 / 1e3) => {
                Challenge::None
            }
            _ => Challenge::Due,
        }
    }

    #[cold]
    fn try_beside(self, cx: &mut Tick, running: Child) -> Challenge {
        let status = cx.on_trial(|cx| self.run(cx, true));
        if status != Status::Success && !cx.is_running(self.0) {
            return Challenge::None;
        }
        cx.preempt(running, self.0);
        // The loser's exits may have called off the winner's orders. Scripts resume only from a save.
        cx.resume_running(self.0, |node| {
            !node.needs.contains(&PartId::of::<dyn Scripts>())
        });
        Challenge::Won(status)
    }
}
