use crate::compile::Field;
use crate::declare::{FieldKind, FieldSpec};
use crate::parts::PartId;
use crate::prelude::*;
use crate::runtime::{Mapping, Trees};
use crate::syntax::Item;

node! {
    /// Runs another tree file. Its `blackboard` keys are the caller's keys of the same names,
    /// unless `with` maps them. Its `private` keys belong to this one use of it.
    Subtree: Action, label "Subtree {tree}", compiled by analyse {
        /// A path, `res://` or relative to this file. With `Var("key")` it is chosen at run time,
        /// by a path or a tree resource in that key, and changes when the key does.
        tree: Choice,
        /// For each of its keys, a `Var("key")` of the caller's to stand for it, or a value to start with.
        with: Mapping,
        root: Analysed<Option<Child>>,
    }
}

/// A path or, in a `Var`, any value.
struct Choice(Param<Value>);

impl Field for Choice {
    const KIND: FieldKind = FieldKind::Tree;

    fn build(builder: &mut Builder<'_>, spec: &FieldSpec, item: Option<&Item>) -> Self {
        let is_valid = |item: &&Item| {
            item.as_str()
                .or(item.as_var().and_then(Item::as_str))
                .is_some()
        };
        if let Some(wrong) = item.filter(|item| !is_valid(item)) {
            builder.error(
                wrong.span,
                "`tree` takes a path in double quotes, or `Var(\"key\")`",
            );
        }
        Self(Param::build(builder, spec, item.filter(is_valid)))
    }
}

impl Subtree {
    fn analyse(&mut self, builder: &mut Builder<'_>, node: &Record) -> Traits {
        let (Some(Value::String(path)), Some(field)) =
            (self.tree.0.as_literal(), node.field("tree"))
        else {
            builder.inherit(&mut self.with);
            builder.add_need(PartId::of::<dyn Trees>());
            return Traits::ACTION;
        };
        let root = builder.expand(path, field.span, &self.with);
        *self.root = Some(root);
        builder.traits(root)
    }
}

impl Behaviour for Subtree {
    fn look(&self, cx: &mut Look) -> Outlook {
        match *self.root {
            Some(root) => cx.look(root),
            None => {
                let choice = cx.read(&self.tree.0);
                cx.look_nested(choice, &self.with)
            }
        }
    }

    fn tick(&self, cx: &mut Tick) -> Status {
        match *self.root {
            Some(root) => cx.run(root),
            None => {
                let choice = cx.read(&self.tree.0);
                cx.run_nested(choice, &self.with)
            }
        }
    }

    fn exit(&self, cx: &mut Tick, _: Exit) {
        cx.abort_nested(&self.with);
        // Now rather than on entry, so that a look sees what entering will.
        self.with.literals.iter().for_each(|slot| cx.reset(*slot));
    }
}

#[cfg(test)]
mod tests;
