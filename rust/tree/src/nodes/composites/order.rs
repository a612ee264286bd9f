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

    /// Runs the children from the first, and aborts the `current` one if an earlier one ends the turn.
    pub(super) fn rerun(self, cx: &mut Tick, children: &[Child], current: Local<usize>) -> Status {
        let last = children.get(cx.get(current)).copied();
        if last.is_some_and(|last| cx.is_held(last)) {
            return self.run(cx, children, current);
        }
        for (index, &child) in children.iter().enumerate() {
            let status = cx.run(child);
            if status == self.status() {
                continue;
            }
            // One that may not enter yet takes nobody's place.
            if status != Status::Running || cx.is_running(child) {
                if let Some(last) = last.filter(|last| *last != child && cx.is_running(*last)) {
                    cx.preempt(last, child);
                }
                cx.set(current, index);
            }
            return status;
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
pub(in crate::nodes) fn find_current(cx: &mut Tick, children: &[Child], current: Local<usize>) {
    let running = children.iter().position(|child| cx.is_running(*child));
    cx.set(current, running.unwrap_or(0));
}

/// Which children a random order holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Draw {
    /// All, each as likely as the next to come first.
    Even,
    /// All that have a score.
    Weighted,
    /// The first of those alone.
    OneWeighted,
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
        draw: Draw,
    ) -> Outlook {
        let order = self.order(cx, children, draw);
        goes_on.look(cx, order.into_iter().map(|index| children[index]))
    }

    pub(super) fn run(
        &self,
        cx: &mut Tick,
        children: &[Child],
        goes_on: GoesOn,
        draw: Draw,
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
            Some(status).filter(|status| *status != goes_on.status() || draw == Draw::OneWeighted)
        };
        running
            .and_then(|index| attempt(cx, index))
            .unwrap_or_else(|| {
                let mut order = self.order(cx, children, draw);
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
    fn order(&self, cx: &mut Look, children: &[Child], draw: Draw) -> Ranking {
        let mut random = cx.draw_ahead(cx.get(self.runs));
        let mut order = rank(children.iter().map(|child| {
            let wait = -(1.0 - random.unit()).ln();
            if draw == Draw::Even {
                1.0 / wait
            } else {
                cx.score(*child) / wait
            }
        }));
        if draw == Draw::OneWeighted {
            order.truncate(1);
        }
        order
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

#[cfg(test)]
mod tests {
    use crate::testing::TestAgent;

    #[test]
    fn a_rerun_repeats_earlier_actions_until_one_ends_the_turn() {
        for (kind, stops_when, ending) in [
            ("ReactiveSequence", "n < 3", "+a a! i~ r?"),
            ("ReactiveSelector", "n >= 3", "+a a! i~ r!"),
        ] {
            let root = format!(
                r#"{kind}(name: "r", rerun: true, children: [
                    Sequence(children: [Set(name: "a", key: "n", to: "n + 1"), Check(when: "{stops_when}")]), Idle(name: "i")])"#
            );
            assert_eq!(
                TestAgent::new(r#""n": Int(0)"#, &root).seconds(3),
                format!("+r +a a! +i|+a a!|{ending}")
            );
        }
    }

    #[test]
    fn an_earlier_child_that_keeps_running_takes_over() {
        let root = r#"ReactiveSelector(rerun: true, children: [Guard(when: "go", child: Idle(name: "a")), Idle(name: "b")])"#;
        let mut agent = TestAgent::new(r#""go": Bool(false)"#, root);
        assert_eq!(agent.seconds(2), "+b|");
        assert_eq!(agent.set("go", true).seconds(2), "+a b~|");
    }
}
