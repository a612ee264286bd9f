use super::{Exit, Look, Outlook, Status, Tick};
use crate::blackboard::Value;
use crate::compile::Builder;
use crate::syntax::Record;

/// What a node does. All agents share one value, so its state lives in its declared state fields.
pub trait Behaviour: Send + Sync + 'static {
    /// Runs once, when the tree is compiled: checks what single fields cannot, and says what is
    /// known of the node in advance.
    #[doc(hidden)]
    fn analyse(&mut self, _builder: &mut Builder<'_>, _node: &Record) -> Traits {
        Traits::ACTION
    }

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

    /// How much a utility or weighted selector wants this child.
    fn score(&self, _cx: &mut Look) -> f64 {
        1.0
    }
}

/// A node that answers at once and has no side effect.
pub trait Condition: Send + Sync + 'static {
    /// Whether it holds.
    fn holds(&self, cx: &mut Look) -> bool;

    /// As [`Behaviour::analyse`].
    #[doc(hidden)]
    fn analyse(&mut self, _builder: &mut Builder<'_>, _node: &Record) -> Traits {
        Traits::CONDITION
    }
}

impl<C: Condition> Behaviour for C {
    fn analyse(&mut self, builder: &mut Builder<'_>, node: &Record) -> Traits {
        Condition::analyse(self, builder, node)
    }

    fn look(&self, cx: &mut Look) -> Outlook {
        self.holds(cx).into()
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        self.holds(cx).into()
    }
}

/// What is known about a node before it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Traits {
    /// False if it never succeeds.
    pub may_succeed: bool,
    /// False if it never fails.
    pub may_fail: bool,
    /// Whether it is made of conditions alone, so that it can be rechecked.
    pub is_condition: bool,
}

impl Traits {
    /// An action that may end either way.
    pub const ACTION: Self = Self::action(true, true);
    /// A condition that may answer either way.
    pub const CONDITION: Self = Self {
        is_condition: true,
        ..Self::ACTION
    };

    /// An action that may end in these ways.
    pub const fn action(may_succeed: bool, may_fail: bool) -> Self {
        Self {
            may_succeed,
            may_fail,
            is_condition: false,
        }
    }

    /// A condition whose answer may be known.
    pub fn condition(answer: Option<bool>) -> Self {
        Self {
            may_succeed: answer != Some(false),
            may_fail: answer != Some(true),
            is_condition: true,
        }
    }

    /// With success and failure swapped.
    pub fn inverted(self) -> Self {
        Self {
            may_succeed: self.may_fail,
            may_fail: self.may_succeed,
            ..self
        }
    }
}
