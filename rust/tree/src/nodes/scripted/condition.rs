use super::Script;
use crate::compile::ScriptPath;
use crate::nodes::{Role, Scripts};
use crate::prelude::*;
use crate::runtime::{Aliases, Properties};

node! {
    /// Asks a script that extends `BehaviourCondition`. It is asked on every tick,
    /// unless it names the keys that it reads.
    Condition: Condition, label "{script}?", needs [Scripts], compiled by analyse {
        /// Its path, or its `class_name`.
        script: ScriptPath,
        /// Values for its exported properties. A `Var` is read again each time that the node is entered or checked.
        properties: Properties,
        aliases: Aliases => since_version(2),
    }
}

impl Condition {
    fn script(&self) -> Script<'_> {
        Script(
            Role::Condition,
            &self.script,
            &self.properties,
            &self.aliases,
        )
    }

    fn analyse(&mut self, _: &mut Builder<'_>, _: &Record) -> Traits {
        Traits::CONDITION
    }
}

impl Behaviour for Condition {
    fn look(&self, cx: &mut Look) -> Outlook {
        self.script().check(cx).into()
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        self.script().check(cx).into()
    }

    fn edited(&self, cx: &mut Tick, _: bool) {
        self.script().configure(cx, true);
    }
}
