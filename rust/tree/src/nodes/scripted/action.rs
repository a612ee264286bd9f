use super::{Script, call};
use crate::compile::ScriptPath;
use crate::nodes::{Role, ScriptProgress, Scripts};
use crate::prelude::*;
use crate::runtime::Properties;

node! {
    /// Runs a script that extends `BehaviourAction`.
    Action: Action, label "{script}", needs [Scripts] {
        /// Its path, or its `class_name`.
        script: ScriptPath,
        /// Values for its exported properties. A `Var` is read again each time that the node is entered or checked.
        properties: Properties,
        has_entered: Local<bool>,
    }
}

impl Action {
    fn script(&self) -> Script<'_> {
        Script(Role::Action, &self.script, &self.properties)
    }
}

impl Behaviour for Action {
    fn tick(&self, cx: &mut Tick) -> Status {
        if !cx.get(self.has_entered) {
            cx.set(self.has_entered, true);
            if !self.script().enter(cx) {
                return Status::Failure;
            }
        }
        let delta = cx.delta();
        match call(cx, |scripts, site| scripts.tick(site, delta)) {
            Some(ScriptProgress::Returned(status)) => status,
            Some(ScriptProgress::Awaiting) => cx.sleep(),
            None => Status::Failure,
        }
    }

    fn exit(&self, cx: &mut Tick, reason: Exit) {
        super::exit(cx, self.has_entered, reason);
    }

    fn save(&self, cx: &mut Look) -> Option<Value> {
        super::save(cx)
    }

    /// One that was awaiting saved nothing, and enters again.
    fn resume(&self, cx: &mut Tick, saved: Option<Value>) {
        let has_entered =
            self.script().load(cx, saved) && cx.is_self_running() && cx.get(self.has_entered);
        cx.set(self.has_entered, has_entered);
    }

    fn edited(&self, cx: &mut Tick, _: bool) {
        self.script().configure(cx, true);
    }
}
