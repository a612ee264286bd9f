use super::{Script, call};
use crate::compile::ScriptPath;
use crate::nodes::{Role, Scripts};
use crate::prelude::*;
use crate::runtime::Properties;

node! {
    /// Runs its child under a script that extends `BehaviourDecorator`, which may guard the child,
    /// change its result, or have it run again.
    Decorator: Decorator, label "{script}", needs [Scripts] {
        /// Its path, or its `class_name`.
        script: ScriptPath,
        /// Values for its exported properties. A `Var` is read again each time that the node is entered or checked.
        properties: Properties,
        /// What to decorate.
        child: Child,
        has_entered: Local<bool>,
    }
}

impl Decorator {
    fn script(&self) -> Script<'_> {
        Script(Role::Decorator, &self.script, &self.properties)
    }

    /// Asks `_check`, and calls `_enter` when that first passes.
    fn admits(&self, cx: &mut Tick) -> bool {
        if !self.script().check(cx) {
            return false;
        }
        let has_entered = cx.get(self.has_entered);
        cx.set(self.has_entered, true);
        has_entered || self.script().enter(cx)
    }
}

impl Behaviour for Decorator {
    fn look(&self, cx: &mut Look) -> Outlook {
        let holds = self.script().check(cx);
        // The script may still turn a success into anything, so only a failure is certain enough.
        if cx.look_if(holds, self.child) == Outlook::Fails {
            Outlook::Fails
        } else {
            Outlook::Acts
        }
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        let mut is_admitted = true;
        let status = cx.run_while(self.child, |cx| {
            is_admitted = self.admits(cx);
            is_admitted
        });
        if status == Status::Running || !is_admitted {
            return status;
        }
        call(cx, |scripts, site| scripts.decorate(site, status)).unwrap_or(Status::Failure)
    }

    fn exit(&self, cx: &mut Tick, reason: Exit) {
        super::exit(cx, self.has_entered, reason);
    }

    fn save(&self, cx: &mut Look) -> Option<Value> {
        super::save(cx)
    }

    fn resume(&self, cx: &mut Tick, saved: Option<Value>) {
        self.script().load(cx, saved);
    }

    fn edited(&self, cx: &mut Tick, _: bool) {
        self.script().configure(cx, true);
    }
}
