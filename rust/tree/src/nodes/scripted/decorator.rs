use super::{Run, Script, call};
use crate::compile::ScriptPath;
use crate::nodes::{Role, Scripts};
use crate::prelude::*;
use crate::runtime::{Aliases, Properties};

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
        aliases: Aliases => since_version(2),
        has_entered: Local<bool>,
        entered_at: Local<f64> => since_version(2),
    }
}

impl Decorator {
    fn run(&self) -> Run {
        Run {
            has_entered: self.has_entered,
            entered_at: self.entered_at,
        }
    }

    fn script(&self) -> Script<'_> {
        Script(
            Role::Decorator,
            &self.script,
            &self.properties,
            &self.aliases,
        )
    }

    /// Asks `_check`, and calls `_enter` when that first passes.
    fn admits(&self, cx: &mut Tick) -> bool {
        self.script().check(cx) && self.run().enter(cx, self.script())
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
        self.run().exit(cx, reason);
    }

    fn save(&self, cx: &mut Look) -> Option<Value> {
        super::save(cx)
    }

    fn resume(&self, cx: &mut Tick, saved: Option<Value>) {
        self.run().resume(cx, self.script(), saved);
    }

    fn edited(&self, cx: &mut Tick, _: bool) {
        self.script().configure(cx, true);
    }
}
