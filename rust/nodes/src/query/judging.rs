//! What the steps that drop and score points have in common.

use prowl_tree::prelude::*;
use prowl_world::query::{Candidate, Criterion};

use super::points::Query;
use super::subjects::{Subject, nothing_to_go_by};

/// Declares a step that measures a number in `unit`, with the fields that say what to make of that.
/// It is to have a method `measure(&self, cx: &mut Tick, judge: Judge) -> Status`.
macro_rules! measuring_node {
    ($(#[doc = $doc:literal])+ $name:ident, label $label:literal, unit $unit:literal $(, needs [$($need:ident),*])? { $($fields:tt)* }) => {
        node! {
            $(#[doc = $doc])+
            $name: Action, label $label $(, needs [$($need),*])?, compiled by analyse {
                $($fields)*
                /// Points that measure less are dropped.
                min: Option<Param<f32>> => unit($unit),
                /// Points that measure more are dropped.
                max: Option<Param<f32>> => unit($unit),
                /// Which points score best. Left out, and with no `ideal`, it only drops.
                prefer: Option<Prefer>,
                /// The measure that scores best, in place of `prefer`.
                ideal: Option<Param<f32>> => unit($unit),
                /// What the best measure adds to a point's score. The worst adds nothing.
                weight: Param<f32> => default("1.0"),
                /// 1 scores evenly between those. 2 rewards only what is near the best, and 0.5 all but the worst.
                curve: f32 => default("1.0").min(0.01),
                query: super::points::Query,
                next: Local<usize>,
            }
        }

        choice!(Prefer { Low, High });

        impl $name {
            fn analyse(&mut self, builder: &mut Builder<'_>, node: &Record) -> Traits {
                let has_limit = self.min.is_some() || self.max.is_some();
                let scores = self.prefer.is_some() || self.ideal.is_some();
                if let Some(ideal) = node.field("ideal").filter(|_| self.prefer.is_some() && self.ideal.is_some()) {
                    builder.error(ideal.span, "give `prefer` or `ideal`, not both");
                } else if let Some(weight) = node.field("weight").filter(|_| !scores) {
                    builder.warning(weight.span, "`weight` does nothing without `prefer` or `ideal`; add one");
                } else if !(has_limit || scores || Self::DROPS_BY_ITSELF) {
                    let name = stringify!($name);
                    builder.warning(node.name.span, format!("to do anything, `{name}` needs `min`, `max`, `prefer` or `ideal`"));
                }
                Traits::ACTION
            }

            fn criterion(&self, cx: &mut Look) -> Option<prowl_world::query::Criterion> {
                use prowl_world::query::Preference;
                let mut read = |param| crate::hunting::read_if_given(cx, param);
                let (min, max, ideal) = (read(&self.min)?, read(&self.max)?, read(&self.ideal)?);
                let preferred = self.prefer.map(|prefer| match prefer {
                    Prefer::Low => Preference::Low,
                    Prefer::High => Preference::High,
                });
                Some(prowl_world::query::Criterion {
                    min,
                    max,
                    preference: ideal.map(Preference::Near).or(preferred),
                    weight: cx.read(&self.weight)?,
                    curve: self.curve,
                })
            }
        }

        impl Behaviour for $name {
            fn enter(&self, cx: &mut Tick) {
                cx.set(self.next, 0);
            }

            fn tick(&self, cx: &mut Tick) -> Status {
                let (query, next, criterion) = (self.query, self.next, self.criterion(cx));
                self.measure(cx, Judge { query, next, criterion })
            }
        }
    };
}

/// Which of the measures from several subjects counts.
#[derive(Clone, Copy)]
pub(super) enum Combine {
    Least,
    Most,
    Mean,
}

impl prowl_tree::compile::Field for Combine {
    const KIND: prowl_tree::declare::FieldKind =
        prowl_tree::declare::FieldKind::Choice(&["Least", "Most", "Mean"]);

    fn build(
        builder: &mut Builder<'_>,
        spec: &prowl_tree::declare::FieldSpec,
        item: Option<&prowl_tree::syntax::Item>,
    ) -> Self {
        [Self::Least, Self::Most, Self::Mean][builder.choice(spec, item)]
    }
}

/// One run of a step.
pub(super) struct Judge {
    pub query: Query,
    /// The index of the point that is to be measured next.
    pub next: Local<usize>,
    /// `None` if a key that it reads is unset.
    pub criterion: Option<Criterion>,
}

/// What is found of one point.
pub(super) enum Measure {
    Is(f32),
    /// The point is dropped.
    Lacking,
    /// It is to be asked again on the next tick.
    Pending,
}

impl From<Option<f32>> for Measure {
    fn from(measure: Option<f32>) -> Self {
        measure
            .filter(|measure| measure.is_finite())
            .map_or(Self::Lacking, Self::Is)
    }
}

impl Judge {
    /// Measures as many points as the query has work left for, at `cost` each, and judges them all after
    /// the last. It fails if that leaves none.
    pub fn run(
        self,
        cx: &mut Tick,
        cost: i64,
        mut measure: impl FnMut(&mut Tick, &Candidate) -> Measure,
    ) -> Status {
        let Some(criterion) = self.criterion else {
            return nothing_to_go_by(cx);
        };
        let (mut candidates, mut work_left) = (self.query.load(cx), self.query.work_left(cx));
        let mut next = cx.get(self.next);
        while let Some(candidate) = candidates.get_mut(next) {
            if !candidate.is_dropped {
                if cost > 0 && work_left <= 0 {
                    break;
                }
                work_left = work_left.saturating_sub(cost);
                match measure(cx, candidate) {
                    Measure::Is(found) => candidate.measure = found,
                    Measure::Lacking => candidate.is_dropped = true,
                    Measure::Pending => break,
                }
            }
            next += 1;
        }
        let is_done = next >= candidates.len();
        if is_done {
            criterion.judge(&mut candidates);
        }
        cx.set(self.next, next);
        self.query.store(cx, &candidates);
        self.query.leave_work(cx, work_left);
        match (is_done, candidates.len()) {
            (false, _) => Status::Running,
            _ if candidates.iter().any(|one| !one.is_dropped) => Status::Success,
            (_, 0) => cx.fail_because(|_| "no step before it has made any points".to_owned()),
            (_, count) => {
                cx.fail_because(|_| format!("it has dropped the last of the {count} points"))
            }
        }
    }

    /// As [`Self::run`], for a measure from each of `subjects`. With none, it leaves the points as they are.
    pub fn run_from(
        self,
        cx: &mut Tick,
        (subjects, combine): (Option<Vec<Subject>>, Combine),
        cost: i64,
        mut measure: impl FnMut(&mut Tick, &Subject, Vec3) -> Option<f32>,
    ) -> Status {
        let Some(subjects) = subjects else {
            return nothing_to_go_by(cx);
        };
        if subjects.is_empty() {
            return Status::Success;
        }
        self.run(cx, cost * subjects.len() as i64, |cx, candidate| {
            let measures = subjects
                .iter()
                .map(|subject| measure(cx, subject, candidate.position));
            let measures = measures.map(|found| found.unwrap_or(f32::INFINITY));
            Measure::from(match combine {
                Combine::Least => measures.reduce(f32::min),
                Combine::Most => measures.reduce(f32::max),
                Combine::Mean => Some(measures.sum::<f32>() / subjects.len() as f32),
            })
        })
    }
}
