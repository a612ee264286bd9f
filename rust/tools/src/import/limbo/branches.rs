//! LimboAI's composites and decorators. The numbers here are its defaults, which its files leave out.

use super::{Converter, Task};
use crate::import::draft::Node;
use crate::import::draft::literal::{key_term, var};
use crate::import::draft::shapes::{
    check, composite, reactive, repeat, repeat_unless_it_fails, scored, selector,
};
use crate::import::godot::Settings;
use crate::import::note::Outcome;

impl Converter<'_, '_> {
    pub(super) fn composite(&mut self, task: &mut Task) -> Outcome<Option<Node>> {
        let (kind, empty) = match task.class.as_str() {
            "BTSequence" => (Node::new("Sequence"), "Succeed"),
            "BTSelector" => (Node::new("Selector"), "Fail"),
            "BTRandomSequence" => (Node::new("RandomSequence"), "Succeed"),
            "BTRandomSelector" => (Node::new("RandomSelector"), "Fail"),
            "BTDynamicSequence" => {
                return Ok(Some(reactive(
                    "ReactiveSequence",
                    std::mem::take(&mut task.children),
                )));
            }
            "BTDynamicSelector" => {
                return Ok(Some(reactive(
                    "ReactiveSelector",
                    std::mem::take(&mut task.children),
                )));
            }
            "BTProbabilitySelector" => {
                let weighed = task.weights.iter().zip(std::mem::take(&mut task.children));
                task.children = weighed
                    .map(|(weight, child)| scored(*weight, child))
                    .collect();
                let stops = task.settings.flag("abort_on_failure", false)?;
                (
                    Node::new("WeightedSelector").with_if(stops, "stop_on_failure", true),
                    "Fail",
                )
            }
            "BTParallel" => {
                let successes = task.settings.whole("num_successes_required", 1)?.max(1);
                let failures = task.settings.whole("num_failures_required", 1)?.max(1);
                let repeats = task.settings.flag("repeat", false)?;
                let node = match (successes, failures) {
                    (1, 1) => Node::new("Parallel").with("policy", "Race"),
                    _ => Node::new("Parallel")
                        .with("successes", successes)
                        .with("failures", failures)
                        .with_if(repeats, "repeat", true),
                };
                (node, if repeats { "Idle" } else { "Fail" })
            }
            _ => return Ok(None),
        };
        Ok(Some(composite(
            kind,
            std::mem::take(&mut task.children),
            empty,
        )))
    }

    /// What `make` makes of the task's first enabled child. With none, a decorator fails.
    pub(super) fn decorate(
        &mut self,
        task: &mut Task,
        make: impl FnOnce(&mut Self, &mut Settings, Node) -> Outcome<Node>,
    ) -> Outcome<Node> {
        let Some(first) = task.children.iter().position(|child| !child.is_left_out()) else {
            return Ok(self
                .job
                .failure(&task.place, "this decorator has no child to run"));
        };
        make(self, &mut task.settings, task.children.remove(first))
    }

    pub(super) fn decorator(&mut self, task: &mut Task) -> Outcome<Option<Node>> {
        let is_empty = task.children.iter().all(Node::is_left_out);
        let make: fn(&mut Self, &mut Settings, Node) -> Outcome<Node> = match task.class.as_str() {
            "BTAlwaysSucceed" if is_empty => return Ok(Some(Node::new("Succeed"))),
            "BTAlwaysFail" if is_empty => return Ok(Some(Node::new("Fail"))),
            "BTDecorator" => |_, _, child| Ok(child),
            "BTAlwaysSucceed" => |_, _, child| Ok(child.under("AlwaysSucceed")),
            "BTAlwaysFail" => |_, _, child| Ok(child.under("AlwaysFail")),
            "BTInvert" => |_, _, child| Ok(child.under("Invert")),
            "BTRepeatUntilFailure" => |_, _, child| Ok(repeat(None, Some("Failure"), child)),
            "BTRepeatUntilSuccess" => |_, _, child| Ok(repeat(None, Some("Success"), child)),
            "BTRepeat" => |_, settings, child| {
                let (times, aborts) = (
                    settings.whole("times", 1)?.max(1),
                    settings.flag("abort_on_failure", false)?,
                );
                Ok(match settings.flag("forever", false)? {
                    true => repeat(None, None, child),
                    false if aborts => repeat_unless_it_fails(times, child),
                    false => repeat(Some(times), None, child),
                })
            },
            // Even with no time, it waits for a tick.
            "BTDelay" => |_, settings, child| {
                Ok(Node::new("Delay")
                    .seconds("seconds", settings.number("seconds", 1.0)?.max(0.001))
                    .child(child))
            },
            "BTTimeLimit" => |_, settings, child| {
                let node =
                    Node::new("Timeout").seconds("seconds", settings.number("time_limit", 5.0)?);
                Ok(node.with("inclusive", true).child(child))
            },
            "BTProbability" => |_, settings, child| {
                let chance = settings.number("run_chance", 0.5)?.clamp(0.0, 1.0) as f32;
                Ok(Node::new("Chance")
                    .with("probability", format!("{chance:?}"))
                    .child(child))
            },
            "BTRunLimit" => |_, settings, child| {
                let counts =
                    settings.choice("count_policy", &["Successes", "Failures", "Results"])?;
                let node =
                    Node::new("RunLimit").with("times", settings.whole("run_limit", 1)?.max(0));
                Ok(node.with("counts", counts).child(child))
            },
            "BTCooldown" => Self::cooldown,
            "BTForEach" => {
                let (array, item) = (
                    task.settings.text("array_var")?,
                    task.settings.text("save_var")?,
                );
                if array.is_empty() || item.is_empty() {
                    return Ok(Some(
                        self.job
                            .failure(&task.place, "`array_var` or `save_var` is not set"),
                    ));
                }
                return self
                    .decorate(task, |this, _, child| {
                        Ok(this.for_each(&array, &item, child))
                    })
                    .map(Some);
            }
            _ => return Ok(None),
        };
        self.decorate(task, make).map(Some)
    }

    fn for_each(&mut self, array: &str, item: &str, child: Node) -> Node {
        self.draft.expect(array, "Array");
        self.draft.write(item, "Any");
        let node = Node::new("ForEach")
            .with("items", var(array))
            .text("key", item);
        let node = node.with("lap_per_tick", true).child(child);
        // LimboAI takes an array that is not there for an empty one.
        match self.draft.key(array).default {
            Some(_) => node,
            None => selector([check(&format!("not is_set({})", key_term(array))), node]),
        }
    }

    fn cooldown(&mut self, settings: &mut Settings, child: Node) -> Outcome<Node> {
        let (seconds, mut key) = (
            settings.number("duration", 10.0)?.max(0.0),
            settings.text("cooldown_state_var")?,
        );
        if settings.flag("start_cooled", false)? {
            if key.is_empty() {
                key = self.draft.private("cooldown end", "Float", None);
            }
            self.draft.key(&key).default = Some(format!("{seconds:?}"));
        }
        if let Some(setting) = settings.take("process_pause") {
            self.job.note(&setting.place(), "the cooldown now stops while its BehaviourTree is paused; see that node's `process_mode`");
        }
        let node = Node::new("Cooldown").seconds("seconds", seconds);
        let node = node.with_if(
            !settings.flag("trigger_on_failure", false)?,
            "after",
            "Success",
        );
        Ok(if key.is_empty() {
            node
        } else {
            node.text("key", &key)
        }
        .child(child))
    }
}
