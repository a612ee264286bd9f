use super::{Run, Script, call};
use crate::compile::ScriptPath;
use crate::nodes::{Role, ScriptProgress, Scripts};
use crate::prelude::*;
use crate::runtime::{Aliases, Properties};

node! {
    /// Runs a script that extends `BehaviourAction`.
    Action: Action, label "{script}", needs [Scripts] {
        /// Its path, or its `class_name`.
        script: ScriptPath,
        /// Values for its exported properties. A `Var` is read again each time that the node is entered or checked.
        properties: Properties,
        aliases: Aliases => since_version(2),
        has_entered: Local<bool>,
        entered_at: Local<f64> => since_version(2),
    }
}

impl Action {
    fn run(&self) -> Run {
        Run {
            has_entered: self.has_entered,
            entered_at: self.entered_at,
        }
    }

    fn script(&self) -> Script<'_> {
        Script(Role::Action, &self.script, &self.properties, &self.aliases)
    }
}

impl Behaviour for Action {
    fn tick(&self, cx: &mut Tick) -> Status {
        if !self.run().enter(cx, self.script()) {
            return Status::Failure;
        }
        let delta = cx.delta();
        match call(cx, |scripts, site| scripts.tick(site, delta)) {
            Some(ScriptProgress::Returned(status)) => status,
            Some(ScriptProgress::Awaiting) => cx.sleep(),
            None => Status::Failure,
        }
    }

    fn exit(&self, cx: &mut Tick, reason: Exit) {
        self.run().exit(cx, reason);
    }

    fn save(&self, cx: &mut Look) -> Option<Value> {
        super::save(cx)
    }

    /// One that was awaiting saved nothing, and enters again.
    fn resume(&self, cx: &mut Tick, saved: Option<Value>) {
        self.run().resume(cx, self.script(), saved);
    }

    fn edited(&self, cx: &mut Tick, _: bool) {
        self.script().configure(cx, true);
    }
}
