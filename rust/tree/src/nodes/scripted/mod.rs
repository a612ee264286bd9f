//! Nodes whose logic is a script of the user's. Their tests run in the engine.

mod part;

pub use part::{Role, ScriptNode, ScriptProgress, Scripts};

use crate::compile::ScriptPath;
use crate::prelude::*;
use crate::runtime::{Properties, Site};

crate::kinds!(action::Action, condition::Condition, decorator::Decorator);

/// A script with its properties.
struct Script<'a>(Role, &'a ScriptPath, &'a Properties);

impl Script<'_> {
    /// Makes sure of the instance, and brings its properties up to date. `None` after an error.
    fn prepare(&self, cx: &mut Look) -> Option<()> {
        self.configure(cx, false)
    }

    /// The same. Literals are set only on a new instance, or if the node `is_edited`.
    fn configure(&self, cx: &mut Look, is_edited: bool) -> Option<()> {
        let Self(role, ScriptPath(script), properties) = *self;
        let is_new = call(cx, |scripts, site| {
            scripts.instantiate(ScriptNode { site, script, role })
        })?;
        for (name, param) in properties
            .iter()
            .filter(|(_, param)| is_new || is_edited || param.as_literal().is_none())
        {
            let value = cx.read(param).unwrap_or_default();
            let is_literal = param.as_literal().is_some();
            if call(cx, |scripts, site| {
                scripts.configure(site, name, &value, is_literal)
            })
            .is_none()
            {
                // A half-configured instance must not run next time either.
                call(cx, |scripts, site| {
                    scripts.forget(site);
                    Ok(())
                });
                return None;
            }
        }
        Some(())
    }

    /// Asks `_check`, and watches the keys that it names, or polls. An error counts as false.
    fn check(&self, cx: &mut Look) -> bool {
        let Some(holds) = self
            .prepare(cx)
            .and_then(|()| call(cx, |scripts, site| scripts.check(site)))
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
            Some(keys) => keys.iter().for_each(|key| cx.watch(key)),
            None => cx.poll(),
        }
        holds
    }

    /// Calls `_enter`. Gives whether that worked.
    fn enter(&self, cx: &mut Look) -> bool {
        self.prepare(cx)
            .and_then(|()| call(cx, |scripts, site| scripts.enter(site)))
            .is_some()
    }

    /// Hands what [`save`] gave to a fresh instance. Gives whether there was anything.
    fn load(&self, cx: &mut Look, saved: Option<Value>) -> bool {
        let loaded = saved.and_then(|saved| {
            self.prepare(cx)
                .and_then(|()| call(cx, |scripts, site| scripts.load(site, &saved)))
        });
        loaded.is_some()
    }
}

/// Calls `_exit`, if `_enter` was called.
fn exit(cx: &mut Tick, has_entered: Local<bool>, reason: Exit) {
    if cx.get(has_entered) {
        cx.set(has_entered, false);
        call(cx, |scripts, site| scripts.exit(site, reason));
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
