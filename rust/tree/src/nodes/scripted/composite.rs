use super::{Run, Script, call};
use crate::compile::ScriptPath;
use crate::nodes::{Next, Role, Scripts};
use crate::prelude::*;
use crate::runtime::{Aliases, Properties};

node! {
    /// Runs its children one at a time, in the order that a script which extends
    /// `BehaviourComposite` asks for.
    Composite: Composite, label "{script}", needs [Scripts] {
        /// Its path, or its `class_name`.
        script: ScriptPath,
        /// Values for its exported properties. A `Var` is read again each time that the node is entered.
        properties: Properties,
        /// The script knows them by their places, counted from 0.
        children: Children,
        aliases: Aliases,
        has_entered: Local<bool>,
        entered_at: Local<f64>,
        // One more than the place of the child that the script last named.
        named: Local<usize>,
        // Whether that child succeeded, once it has ended.
        result: Local<Option<bool>>,
    }
}

impl Composite {
    fn run(&self) -> Run {
        Run {
            has_entered: self.has_entered,
            entered_at: self.entered_at,
        }
    }

    fn script(&self) -> Script<'_> {
        Script(
            Role::Composite,
            &self.script,
            &self.properties,
            &self.aliases,
        )
    }

    fn turn_to(&self, cx: &mut Tick, child: Option<usize>) {
        cx.set(self.named, child.map_or(0, |index| index + 1));
        cx.set(self.result, None);
    }
}

impl Behaviour for Composite {
    fn enter(&self, cx: &mut Tick) {
        self.turn_to(cx, None);
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        if !self.run().enter(cx, self.script()) {
            return Status::Failure;
        }
        for asked in 0.. {
            let named = cx.get(self.named).checked_sub(1);
            let named = named.filter(|index| *index < self.children.len());
            if let (Some(index), None) = (named, cx.get(self.result)) {
                match cx.run(self.children[index]) {
                    Status::Running => break,
                    status => cx.set(self.result, Some(status == Status::Success)),
                }
            }
            // A script that loops for ever must not hang the game.
            if asked > self.children.len() && !cx.take_lap() {
                break;
            }
            let last = named.zip(cx.get(self.result).map(Status::from));
            match call(cx, |scripts, site| scripts.next(site, last)) {
                Some(Next::Child(index)) => self.turn_to(cx, Some(index)),
                Some(Next::Result(status)) => {
                    cx.poll();
                    return status;
                }
                None => return Status::Failure,
            }
        }
        Status::Running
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

    fn edited(&self, cx: &mut Tick, has_other_children: bool) {
        self.script().configure(cx, true);
        if has_other_children {
            let running = self.children.iter().position(|child| cx.is_running(*child));
            self.turn_to(cx, running);
        }
    }
}
