//! Beehave's composites and decorators. The numbers here are its defaults, which scenes leave out.

use std::collections::HashMap;

use super::{Converter, Task};
use crate::import::draft::Node;
use crate::import::draft::literal::key_term;
use crate::import::draft::shapes::{
    check, composite, reactive, repeat, repeat_unless_it_fails, scored, selector, sequence, set,
};
use crate::import::note::Outcome;

impl Converter<'_, '_> {
    pub(super) fn composite(&mut self, task: &mut Task<'_>) -> Outcome<Option<Node>> {
        let (kind, empty) = match task.class {
            "SequenceComposite" => ("Sequence", "Succeed"),
            "SequenceStarComposite" => ("ResumingSequence", "Succeed"),
            "SelectorComposite" => ("Selector", "Fail"),
            "SelectorReactiveComposite" if task.children.is_empty() => ("", "Fail"),
            "SelectorReactiveComposite" => {
                return Ok(Some(reactive(
                    "ReactiveSelector",
                    std::mem::take(&mut task.children),
                )));
            }
            "SequenceReactiveComposite" => {
                return Ok(Some(reactive(
                    "ReactiveSequence",
                    std::mem::take(&mut task.children),
                )));
            }
            "SelectorRandomComposite" | "SequenceRandomComposite" => {
                return self.random(task).map(Some);
            }
            "SimpleParallelComposite" => return self.parallel(task).map(Some),
            _ => return Ok(None),
        };
        Ok(Some(composite(
            Node::new(kind),
            std::mem::take(&mut task.children),
            empty,
        )))
    }

    fn random(&mut self, task: &mut Task<'_>) -> Outcome<Node> {
        let (is_sequence, children) = (
            task.class == "SequenceRandomComposite",
            std::mem::take(&mut task.children),
        );
        let weights = task.settings.take_all("Weights/");
        let weights: HashMap<_, _> = weights
            .iter()
            .map(|weight| (weight.name.as_str(), weight.value.as_number()))
            .collect();
        for (name, advice) in [
            (
                "random_seed",
                "give the BehaviourTree a Random Seed; the order will be another than Beehave's",
            ),
            (
                "resume_on_failure",
                "a random sequence now starts afresh after a failure; `ResumingSequence` resumes, in a fixed order",
            ),
            (
                "resume_on_interrupt",
                "a random sequence now starts afresh after an abort",
            ),
        ] {
            if let Some(setting) = task.settings.take(name) {
                self.job.note(&setting.place(), advice);
            }
        }
        if !task.settings.flag("use_weights", false)? || children.is_empty() {
            let (kind, empty) = if is_sequence {
                ("RandomSequence", "Succeed")
            } else {
                ("RandomSelector", "Fail")
            };
            return Ok(composite(Node::new(kind), children, empty));
        }
        // A sequence is a selector with every result inverted.
        let turn = |node: Node| {
            if is_sequence {
                node.under("Invert")
            } else {
                node
            }
        };
        let weigh = |(name, child)| {
            scored(
                weights.get(name).copied().flatten().unwrap_or(1.0),
                turn(child),
            )
        };
        Ok(turn(Node::new("WeightedSelector").children(
            Vec::from_iter(task.names.iter().zip(children).map(weigh)),
        )))
    }

    fn parallel(&mut self, task: &mut Task<'_>) -> Outcome<Node> {
        let times =
            Some(task.settings.whole("secondary_node_repeat_count", 0)?).filter(|times| *times > 0);
        let waits = task.settings.flag("delay_mode", false)?;
        let mut pair = task.children.drain(..task.children.len().min(2));
        let (main, second) = match (pair.next(), pair.next()) {
            (Some(main), Some(second)) => (main, second),
            (main, _) => return Ok(main.unwrap_or(Node::new("Idle"))),
        };
        if !waits {
            return Ok(Node::new("Parallel")
                .with("policy", "Main")
                .children([main, repeat(times, None, second)]));
        }
        // The second child goes on to the end of the lap in which the first one finishes.
        let key = self.draft.private("main has ended", "Bool", None);
        let main = selector([
            sequence([main, set(&key, "true")]),
            set(&key, "true").under("AlwaysFail"),
        ]);
        let lap = sequence([second.under("AlwaysSucceed"), check(&key_term(&key))]);
        let both = [
            main,
            repeat(times, Some("Success"), lap).under("AlwaysSucceed"),
        ];
        Ok(sequence([
            set(&key, "false"),
            Node::new("Parallel")
                .with("policy", "Finish")
                .children(both),
        ]))
    }

    pub(super) fn decorator(&mut self, task: &mut Task<'_>) -> Outcome<Option<Node>> {
        let Some(kind) = task
            .class
            .strip_suffix("Decorator")
            .filter(|kind| !matches!(*kind, "" | "Behaviour"))
        else {
            return Ok(None);
        };
        if task.children.is_empty() {
            return Ok(Some(
                self.job
                    .failure(task.place, "this decorator has no child to run"),
            ));
        }
        let (child, settings) = (task.children.remove(0), &mut task.settings);
        let mut timed = |kind, child| {
            Ok(Node::new(kind)
                .seconds("seconds", settings.number("wait_time", 0.0)?)
                .child(child))
        };
        Ok(Some(match kind {
            "AlwaysFail" => child.under("AlwaysFail"),
            "AlwaysSucceed" => child.under("AlwaysSucceed"),
            "Inverter" => child.under("Invert"),
            "UntilFail" => repeat(None, Some("Failure"), child),
            "Delay" => timed("Delay", child)?,
            "TimeLimiter" => timed("Timeout", child)?,
            "Cooldown" => {
                self.job.note(task.place, "this cooldown now also counts down while other branches run; lengthen it if it relied on standing still");
                timed("Cooldown", child)?
            }
            "Repeater" => repeat_unless_it_fails(settings.whole("repetitions", 1)?.max(0), child),
            _ => {
                let limit = settings.whole("max_count", 0)?;
                self.tick_limit(limit, child)
            }
        }))
    }

    /// Gives `child` so many ticks, and then fails.
    fn tick_limit(&mut self, limit: i64, child: Node) -> Node {
        let key = self.draft.private("ticks", "Int", None);
        let ticks = key_term(&key);
        let count = repeat(None, None, set(&key, &format!("{ticks} + 1")));
        let counted = Node::new("Parallel")
            .with("policy", "Main")
            .children([child, count]);
        let guard = Node::new("Guard")
            .text("when", &format!("{ticks} < {limit}"))
            .child(counted);
        sequence([set(&key, "0"), guard]).named(&format!("At most {limit} ticks"))
    }
}
