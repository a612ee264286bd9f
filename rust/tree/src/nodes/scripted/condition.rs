use super::Script;
use crate::declare::{Properties, ScriptPath};
use crate::host::{Role, Scripts};
use crate::prelude::*;

node! {
    /// Asks a script that extends `BehaviourCondition`. It is asked on every tick,
    /// unless it names the keys that it reads.
    Condition: Condition, label "{script}?", needs [Scripts] {
        /// Its path, or its `class_name`.
        script: ScriptPath,
        /// Values for its exported properties. A `Var` is read again each time that the node is entered or checked.
        properties: Properties,
    }
}

impl Condition {
    fn script(&self) -> Script<'_> {
        Script(Role::Condition, &self.script, &self.properties)
    }
}

impl Behaviour for Condition {
    fn analyse(&mut self, _: &mut Builder<'_>, _: &Record) -> Traits {
        Traits::CONDITION
    }

    fn look(&self, cx: &mut Look) -> Outlook {
        self.script().check(cx).into()
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        self.script().check(cx).into()
    }
}
