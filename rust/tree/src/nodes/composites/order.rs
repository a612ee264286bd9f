//! What sequences and selectors share: they try children in turn while each gives the same result.

use smallvec::SmallVec;

use crate::compile::Field;
use crate::declare::{FieldKind, FieldSpec};
use crate::prelude::*;
use crate::syntax::Item;

/// Indices of children, in the order in which to try them.
pub(super) type Ranking = SmallVec<[usize; 8]>;

/// The result on which a composite goes on to its next child.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum GoesOn {
    /// A sequence.
    AfterSuccess,
    /// A selector.
    AfterFailure,
}

impl GoesOn {
    #[inline]
    pub(super) fn status(self) -> Status {
        (self == Self::AfterSuccess).into()
    }

    #[inline]
    pub(super) fn look(self, cx: &mut Look, children: impl IntoIterator<Item = Child>) -> Outlook {
        let goes_on = Outlook::from(self == Self::AfterSuccess);
        children
            .into_iter()
            .map(|child| cx.look(child))
            .find(|outlook| *outlook != goes_on)
            .unwrap_or(goes_on)
    }

    /// Runs the children from the `current` one on.
    #[inline]
    pub(super) fn run(self, cx: &mut Tick, children: &[Child], current: Local<usize>) -> Status {
        for (index, child) in children.iter().enumerate().skip(cx.get(current)) {
            cx.set(current, index);
            let status = cx.run(*child);
            if status != self.status() {
                return status;
            }
        }
        self.status()
    }

    /// The composite's traits. Warns of a child that comes after one that never lets it.
    pub(super) fn analyse(self, builder: &mut Builder<'_>, children: &[Child]) -> Traits {
        let as_sequence = |traits: Traits| {
            if self == Self::AfterSuccess {
                traits
            } else {
                traits.inverted()
            }
        };
        let mut whole = Traits::condition(Some(true));
        for child in children {
            if !whole.may_succeed {
                let never = if self == Self::AfterSuccess {
                    "succeeds"
                } else {
                    "fails"
                };
                builder.warn_unreachable(
                    *child,
                    &format!("the node before it never {never}; move it up, or change that node"),
                );
                break;
            }
            let traits = as_sequence(builder.traits(*child));
            whole = Traits {
                may_succeed: traits.may_succeed,
                may_fail: whole.may_fail || traits.may_fail,
                is_condition: whole.is_condition && traits.is_condition,
            };
        }
        as_sequence(whole)
    }
}

/// Points `current` at the running child, wherever an edit has put it. If that has gone, at the first.
pub(super) fn find_current(cx: &mut Tick, children: &[Child], current: Local<usize>) {
    let running = children.iter().position(|child| cx.is_running(*child));
    cx.set(current, running.unwrap_or(0));
}

/// The state of a composite that tries its children in a random order.
pub(super) struct Shuffle {
    /// Finished runs. It picks the draws, so the next order is fixed before the node is entered.
    runs: Local<u64>,
    current: Local<usize>,
    tried: PerChild<bool>,
}

impl Field for Shuffle {
    const KIND: FieldKind = FieldKind::State;

    fn build(builder: &mut Builder<'_>, spec: &FieldSpec, _: Option<&Item>) -> Self {
        let named = |name| {
            let mut part = *spec;
            part.name = name;
            part
        };
        Self {
            runs: Field::build(builder, &named("runs"), None),
            current: Field::build(builder, &named("current"), None),
            tried: Field::build(builder, &named("tried"), None),
        }
    }
}

impl Shuffle {
    pub(super) fn look(
        &self,
        cx: &mut Look,
        children: &[Child],
        goes_on: GoesOn,
        is_weighted: bool,
    ) -> Outlook {
        let order = self.order(cx, children, is_weighted);
        goes_on.look(cx, order.into_iter().map(|index| children[index]))
    }

    pub(super) fn run(
        &self,
        cx: &mut Tick,
        children: &[Child],
        goes_on: GoesOn,
        is_weighted: bool,
    ) -> Status {
        let running = Some(cx.get(self.current)).filter(|index| {
            children
                .get(*index)
                .is_some_and(|child| cx.is_running(*child))
        });
        let attempt = |cx: &mut Tick, index: usize| {
            cx.set(self.current, index);
            let status = cx.run(children[index]);
            cx.set(self.tried.at(index), status != Status::Running);
            Some(status).filter(|status| *status != goes_on.status())
        };
        running
            .and_then(|index| attempt(cx, index))
            .unwrap_or_else(|| {
                let mut order = self.order(cx, children, is_weighted);
                order.retain(|index| !cx.get(self.tried.at(*index)));
                order
                    .into_iter()
                    .find_map(|index| attempt(cx, index))
                    .unwrap_or(goes_on.status())
            })
    }

    pub(super) fn follow_edit(&self, cx: &mut Tick, children: &[Child]) {
        find_current(cx, children, self.current);
    }

    pub(super) fn finish(&self, cx: &mut Tick, children: &[Child]) {
        let runs = cx.get(self.runs).wrapping_add(1);
        cx.set(self.runs, runs);
        (0..children.len()).for_each(|index| cx.set(self.tried.at(index), false));
    }

    /// Each child waits an exponential time at a rate of its weight, and they go as they arrive.
    fn order(&self, cx: &mut Look, children: &[Child], is_weighted: bool) -> Ranking {
        let mut random = cx.draw_ahead(cx.get(self.runs));
        rank(children.iter().map(|child| {
            let wait = -(1.0 - random.unit()).ln();
            if is_weighted {
                cx.score(*child) / wait
            } else {
                1.0 / wait
            }
        }))
    }
}

/// The indices of the positive scores, highest first, and earliest first among equals.
pub(super) fn rank(scores: impl Iterator<Item = f64>) -> Ranking {
    let mut scored: SmallVec<[(usize, f64); 8]> = scores
        .enumerate()
        .filter(|(_, score)| *score > 0.0)
        .collect();
    scored.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    scored.into_iter().map(|(index, _)| index).collect()
}
