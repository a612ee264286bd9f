use std::any::Any;

use super::{Exit, Look, Outlook, Status, Tick};
use crate::blackboard::Value;
use crate::declare::Category;

/// What a node does. All agents share one value, so its state lives in its declared state fields.
pub trait Behaviour: Any + Send + Sync {
    /// What entering would do, found without side effects.
    fn look(&self, _cx: &mut Look) -> Outlook {
        Outlook::Acts
    }

    /// Starts a run. A tick follows at once.
    fn enter(&self, _cx: &mut Tick) {}

    /// Goes on with the run. A running leaf is ticked on every tick, unless it [sleeps](Tick::sleep).
    fn tick(&self, cx: &mut Tick) -> Status;

    /// Ends the run, exactly once for each entry. Its children have exited already.
    fn exit(&self, _cx: &mut Tick, _reason: Exit) {}

    /// What to save beyond its state fields, such as how far an animation has played.
    fn save(&self, _cx: &mut Look) -> Option<Value> {
        None
    }

    /// Takes up a loaded state. It is called, instead of `enter`, for each node that was running,
    /// and for any other whose `save` gave something.
    fn resume(&self, _cx: &mut Tick, _saved: Option<Value>) {}

    /// Puts its state right after an edit of its fields, or of its list of children. A composite
    /// may count its children by their places, so unless it knows better it starts again.
    #[doc(hidden)]
    fn edited(&self, cx: &mut Tick, has_other_children: bool) {
        if has_other_children && cx.info().declaration.category == Category::Composite {
            cx.start_over();
        }
    }

    /// How much a utility or weighted selector wants this child.
    fn score(&self, _cx: &mut Look) -> f64 {
        1.0
    }

    #[doc(hidden)]
    fn is_condition(&self) -> bool {
        false
    }
}

/// A node that answers at once and has no side effect.
pub trait Condition: Send + Sync + 'static {
    /// Whether it holds.
    fn holds(&self, cx: &mut Look) -> bool;
}

impl<C: Condition> Behaviour for C {
    fn is_condition(&self) -> bool {
        true
    }

    fn look(&self, cx: &mut Look) -> Outlook {
        self.holds(cx).into()
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        self.holds(cx).into()
    }
}
