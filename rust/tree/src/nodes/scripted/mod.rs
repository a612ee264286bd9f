//! Nodes whose logic is a script of the user's. Their tests run in the engine.

mod part;

pub use part::{Next, ScriptNode, ScriptProgress, Scripts};

use crate::compile::ScriptPath;
use crate::declare::Role;
use crate::prelude::*;
use crate::runtime::{Aliases, Properties, Site};

crate::kinds!(
    action::Action,
    composite::Composite,
    condition::Condition,
    decorator::Decorator
);

/// A script with its properties.
#[derive(Clone, Copy)]
struct Script<'a>(Role, &'a ScriptPath, &'a Properties, &'a Aliases);

impl Script<'_> {
    /// Makes sure of the instance, and brings its properties up to date. `None` after an error.
    fn prepare(&self, cx: &mut Look) -> Option<()> {
        self.configure(cx, false)
    }

    /// The same. Literals are set only on a new instance, or if the node `is_edited`.
    fn configure(&self, cx: &mut Look, is_edited: bool) -> Option<()> {
        let Self(role, ScriptPath(script), properties, aliases) = *self;
        let node = ScriptNode {
            site: cx.site(),
            script,
            role,
            child_count: cx.info().children.len(),
            has_own_keys: cx.has_own_keys(aliases),
        };
        let is_new = call(cx, |scripts, _| scripts.instantiate(node))?;
        let mut due = (properties.iter())
            .filter(|(_, param)| is_new || is_edited || param.as_literal().is_none());
        let configured = due.try_for_each(|(name, param)| {
            let value = cx.read(param).unwrap_or_default();
            let is_literal = param.as_literal().is_some();
            call(cx, |scripts, site| {
                scripts.configure(site, name, &value, is_literal)
            })
        });
        let ready = match configured {
            Some(()) if is_new => call(cx, |scripts, site| scripts.set_up(site)),
            outcome => outcome,
        };
        if ready.is_none() {
            // A half-configured instance must not run next time either.
            call(cx, |scripts, site| {
                scripts.forget(site);
                Ok(())
            });
        }
        ready
    }

    /// Asks `_check`, and watches the keys that it names, or polls. An error counts as false.
    fn check(&self, cx: &mut Look) -> bool {
        let delta = cx.tick_delta();
        let Some(holds) = self
            .prepare(cx)
            .and_then(|()| call(cx, |scripts, site| scripts.check(site, delta)))
        else {
            cx.poll();
            return false;
        };
        let keys = call(cx, |scripts, site| {
            Ok(scripts
                .watched_keys(site)
                .map(smallvec::SmallVec::<[_; 4]>::from))
        });
        match keys.flatten() {
            Some(keys) => keys.iter().for_each(|key| cx.watch_among(self.3, key)),
            None => cx.poll(),
        }
        holds
    }
}

/// The state of a script that is entered and exited.
struct Run {
    has_entered: Local<bool>,
    /// In seconds, on the agent's clock.
    entered_at: Local<f64>,
}

impl Run {
    /// Calls `_enter`, unless this run has. Gives whether all is well.
    #[inline]
    fn enter(&self, cx: &mut Tick, script: Script) -> bool {
        if cx.get(self.has_entered) {
            return true;
        }
        let now = cx.now();
        cx.set(self.has_entered, true);
        cx.set(self.entered_at, now);
        let enter = |scripts: &mut dyn Scripts, site| {
            scripts.run_since(site, now);
            scripts.enter(site)
        };
        script.prepare(cx).and_then(|()| call(cx, enter)).is_some()
    }

    /// Calls `_exit`, if `_enter` was called.
    fn exit(&self, cx: &mut Tick, reason: Exit) {
        if cx.get(self.has_entered) {
            cx.set(self.has_entered, false);
            cx.set(self.entered_at, 0.0);
            call(cx, |scripts, site| scripts.exit(site, reason));
        }
    }

    /// Hands what [`save`] gave to a fresh instance. An action that saved nothing enters again.
    fn resume(&self, cx: &mut Tick, script: Script, saved: Option<Value>) {
        let goes_on = cx.is_self_running() && cx.get(self.has_entered);
        let since = goes_on.then(|| cx.get(self.entered_at));
        let load = |scripts: &mut dyn Scripts, site| {
            since.inspect(|time| scripts.run_since(site, *time));
            (saved.as_ref()).map_or(Ok(()), |saved| scripts.load(site, saved))
        };
        let is_loaded = (saved.is_some() || script.0 != Role::Action)
            && script.prepare(cx).and_then(|()| call(cx, load)).is_some();
        cx.set(self.has_entered, goes_on && is_loaded);
    }
}

fn save(cx: &mut Look) -> Option<Value> {
    cx.part::<dyn Scripts>()?;
    call(cx, |scripts, site| scripts.save(site)).flatten()
}

/// Asks the host about the current node's instance. An error is reported, and gives `None`.
#[inline]
fn call<T>(
    cx: &mut Look,
    work: impl FnOnce(&mut dyn Scripts, Site) -> Result<T, String>,
) -> Option<T> {
    let site = cx.site();
    let Some(scripts) = cx.part_unwatched::<dyn Scripts>() else {
        cx.lacks::<dyn Scripts>();
        return None;
    };
    work(scripts, site).map_err(|why| cx.fault(&why)).ok()
}
