//! LimboAI's own actions and conditions. The numbers here are its defaults, which its files leave out.

use super::{Converter, Task};
use crate::import::draft::literal::is_identifier;
use crate::import::draft::shapes::{evaluate, repeat};
use crate::import::draft::{Node, Operand};
use crate::import::godot::{Setting, Variant};
use crate::import::note::Outcome;

/// By the numbers that its files give them.
const COMPARISONS: [&str; 6] = ["==", "<", "<=", ">", ">=", "!="];
const OPERATIONS: [&str; 12] = ["", "+", "-", "*", "/", "%", "**", "<<", ">>", "&", "|", "^"];

impl Converter<'_, '_> {
    pub(super) fn leaf(&mut self, task: &mut Task) -> Outcome<Option<Node>> {
        let settings = &mut task.settings;
        let (name, parameter) = match task.class.as_str() {
            "BTFail" => return Ok(Some(Node::new("Fail"))),
            "BTWait" => {
                return Ok(Some(
                    Node::new("Wait").seconds("seconds", settings.number("duration", 1.0)?),
                ));
            }
            "BTRandomWait" => {
                let (min, max) = (
                    settings.number("min_duration", 1.0)?,
                    settings.number("max_duration", 2.0)?,
                );
                // Each of its setters moves the other bound out of the way.
                let max = if max == 2.0 { max.max(min) } else { max };
                return Ok(Some(
                    Node::new("RandomWait")
                        .seconds("min", min.min(max))
                        .seconds("max", max),
                ));
            }
            "BTWaitTicks" => {
                let ticks = settings.whole("num_ticks", 1)?.max(0);
                let laps = repeat(Some(ticks.saturating_add(1)), None, Node::new("Succeed"));
                return Ok(Some(laps.named(&format!("Wait {ticks} ticks"))));
            }
            "BTConsolePrint" => return self.print(task).map(Some),
            "BTCheckTrigger" => ("variable", ""),
            "BTCheckVar" | "BTSetVar" => ("variable", "value"),
            "BTCheckAgentProperty" | "BTSetAgentProperty" => ("property", "value"),
            "BTCallMethod" => ("method", "node"),
            "BTEvaluateExpression" => ("expression_string", "node"),
            _ => return Ok(None),
        };
        let text = settings.text(name)?;
        Ok(Some(match settings.take(parameter) {
            _ if text.is_empty() => self
                .job
                .failure(&task.place, &format!("`{name}` is not set")),
            Some(value) if parameter == "value" => {
                let value = self.operand(&value)?;
                self.with_value(task, &text, &value)?
            }
            Some(node) => self.on_object(task, &text, &node)?,
            None if parameter.is_empty() => {
                self.draft.expect(&text, "Bool");
                self.draft.write(&text, "Bool");
                Node::new("ConsumeTrigger").text("key", &text)
            }
            None => self
                .job
                .failure(&task.place, &format!("`{parameter}` is not set")),
        }))
    }

    /// A task that checks or sets the key or the property called `name`.
    fn with_value(&mut self, task: &mut Task, name: &str, value: &Operand) -> Outcome<Node> {
        if *value == Operand::Key(String::new()) {
            return Ok(self.job.failure(&task.place, "`value` names no variable"));
        }
        let operator = match task.class.starts_with("BTCheck") {
            true => task.settings.choice("check_type", &COMPARISONS)?,
            false => task.settings.choice("operation", &OPERATIONS)?,
        };
        let key = Operand::Key(name.to_owned());
        let is_shut = match value {
            Operand::Value(Variant::Bool(truth)) if self.cooldowns.contains(name) => Some(*truth),
            _ => None,
        };
        Ok(match (task.class.as_str(), operator, is_shut) {
            ("BTCheckVar", "==" | "!=", Some(is_shut)) => {
                let is_open = Node::new("IsCooledDown").text("key", name);
                if is_shut == (operator == "==") {
                    is_open.under("Invert")
                } else {
                    is_open
                }
            }
            ("BTSetVar", "", Some(false)) => Node::new("Erase").text("key", name),
            ("BTSetVar", "", Some(true)) => self
                .draft
                .assign(name, &Operand::Value(Variant::Float(f64::INFINITY))),
            ("BTCheckVar", ..) => self.draft.compare(&key, operator, value),
            ("BTSetVar", "", _) => self.draft.assign(name, value),
            ("BTSetVar", ..) => self.draft.calculate(name, &key, operator, value),
            ("BTCheckAgentProperty", ..) => self.draft.compare_property(name, operator, value),
            (_, "", _) if *value != Operand::Value(Variant::Null) => Node::new("SetProperty")
                .text("property", name)
                .with("value", self.draft.parameter(value)),
            _ => {
                let quoted = Variant::String(name.to_owned());
                let result = match operator {
                    "" => "operand".to_owned(),
                    _ if is_identifier(name) => format!("self.{name} {operator} operand"),
                    _ => format!("get({quoted}) {operator} operand"),
                };
                evaluate(
                    &format!("set({quoted}, {result})"),
                    &[("operand", self.draft.parameter(value))],
                )
            }
        })
    }

    /// A task that calls a method of `node`, or evaluates an expression on it.
    fn on_object(&mut self, task: &mut Task, text: &str, node: &Setting) -> Outcome<Node> {
        let settings = &mut task.settings;
        let made = if task.class == "BTCallMethod" {
            let arguments = self.parameters(&settings.list("args")?)?;
            if settings.flag("args_include_delta", false)? {
                let inputs: Vec<_> = (1..)
                    .map(|number| format!("argument_{number}"))
                    .zip(arguments)
                    .collect();
                let names: String = inputs.iter().map(|(name, _)| format!(", {name}")).collect();
                evaluate(&format!("self.{text}(delta{names})"), &inputs)
            } else {
                let call = Node::new("Call").text("method", text);
                call.with_if(
                    !arguments.is_empty(),
                    "arguments",
                    format!("[{}]", arguments.join(", ")),
                )
            }
        } else {
            settings.take("input_include_delta");
            let names = settings
                .list("input_names")?
                .iter()
                .map(Setting::text)
                .collect::<Outcome<Vec<_>>>()?;
            let inputs: Vec<_> = names
                .into_iter()
                .zip(self.parameters(&settings.list("input_values")?)?)
                .collect();
            evaluate(text, &inputs)
        };
        let made = self.on_node(made, node)?;
        let key = task.settings.text("result_var")?;
        if key.is_empty() {
            return Ok(made.text("into", self.draft.unused_result()));
        }
        self.draft.write(&key, "Any");
        Ok(made.text("into", &key))
    }

    fn parameters(&mut self, settings: &[Setting]) -> Outcome<Vec<String>> {
        let parameter = |setting: &Setting| {
            let operand = match &setting.value {
                Variant::External(_) | Variant::Embedded(_) => self.operand(setting)?,
                // Before 1.0, arguments were plain values.
                plain => Operand::Value(plain.clone()),
            };
            Ok(self.draft.parameter(&operand))
        };
        settings.iter().map(parameter).collect()
    }

    fn print(&mut self, task: &mut Task) -> Outcome<Node> {
        let (text, mut inputs) = (task.settings.text("text")?, Vec::new());
        for (number, key) in (1..).zip(task.settings.list("bb_format_parameters")?) {
            inputs.push((
                format!("value_{number}"),
                self.draft.parameter(&Operand::Key(key.text()?)),
            ));
        }
        if inputs.is_empty() {
            return Ok(Node::new("Log").text("message", &text));
        }
        let names: Vec<_> = inputs.iter().map(|(name, _)| name.as_str()).collect();
        Ok(evaluate(
            &format!("print({} % [{}])", Variant::String(text), names.join(", ")),
            &inputs,
        ))
    }
}
