//! A scenario file: what happens to a tree, and when.

use glam::Vec3;
use prowl_tree::blackboard::Value;
use prowl_tree::diagnostic::suggest;
use prowl_tree::runtime::{Program, Status};
use prowl_tree::syntax::{self, Item, ItemKind, Record, Span, SyntaxError};

use super::names;
use super::scene::SceneNodes;
use super::stand_in::Outcome;
use crate::edit::values;

const VERSION: f64 = 1.0;
/// Seconds that a run goes on after its last step, unless the scenario gives its length.
const TAIL_SECONDS: f64 = 1.0;

/// What happens to a tree and when, and what must then hold.
pub struct Scenario {
    /// The time of the last tick.
    pub seconds: f64,
    /// For the tree's random choices.
    pub seed: u64,
    /// Seconds between ticks.
    pub(super) delta: f64,
    /// In order of time.
    pub(super) steps: Vec<Step>,
    pub(super) nodes: SceneNodes,
}

/// Inputs for the first tick at or after `seconds`, and what must hold after it.
pub struct Step {
    pub seconds: f64,
    pub set: Vec<Named<Value>>,
    pub events: Vec<Named<Value>>,
    pub results: Vec<Named<Outcome>>,
    pub positions: Vec<Named<Vec3>>,
    pub properties: Vec<Named<Value>>,
    pub free: Vec<Named<()>>,
    pub expect_running: Vec<Named<()>>,
    pub expect_values: Vec<Named<Value>>,
}

pub struct Named<T> {
    pub name: String,
    pub span: Span,
    pub value: T,
}

type Read<T> = Result<T, SyntaxError>;

impl Scenario {
    /// Reads a scenario for that program.
    pub fn parse(text: &str, program: &Program) -> Result<Self, Vec<SyntaxError>> {
        let scenario = Self::read(&syntax::parse(text)?.root).map_err(|error| vec![error])?;
        let errors = names::check(&scenario.steps, program);
        if errors.is_empty() {
            Ok(scenario)
        } else {
            Err(errors)
        }
    }

    fn read(item: &Item) -> Read<Self> {
        let version = item.as_record().and_then(|record| record.field("version"));
        if let Some(version) = version.filter(|version| number(version) != Ok(VERSION)) {
            let message = "this Prowl reads only version 1; update Prowl";
            return Err(wrong(version, message));
        }
        let fields = ["version", "seconds", "delta", "seed", "steps"];
        let record = record(item, "Scenario", &fields)?;
        let nodes = SceneNodes::default();
        let mut steps = list(record.field("steps"), |step| Step::read(step, &nodes))?;
        steps.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let last = steps.last().map_or(0.0, |step| step.seconds);
        let mut scenario = Self {
            seconds: last + TAIL_SECONDS,
            seed: 0,
            delta: 0.1,
            steps,
            nodes,
        };
        if let Some(item) = record.field("seconds") {
            scenario.seconds = at_least(item, last, "the time of the last step")?;
        }
        if let Some(item) = record.field("delta") {
            scenario.delta = at_least(item, 0.001, "seconds between ticks")?;
        }
        if let Some(item) = record.field("seed") {
            let ItemKind::Int(seed @ 0..) = item.kind else {
                return Err(wrong(item, "expected a whole number, 0 or more"));
            };
            scenario.seed = seed.cast_unsigned();
        }
        Ok(scenario)
    }
}

impl Step {
    fn read(item: &Item, nodes: &SceneNodes) -> Read<Self> {
        let fields = [
            "seconds",
            "set",
            "events",
            "results",
            "positions",
            "properties",
            "free",
            "expect_running",
            "expect_values",
        ];
        let record = record(item, "At", &fields)?;
        let seconds = record
            .field("seconds")
            .ok_or_else(|| wrong(item, "`At` needs `seconds`; add it"))?;
        let point = |item: &Item| {
            value(item, nodes)?
                .as_point()
                .ok_or_else(|| wrong(item, "expected `Vector3(x, y, z)`"))
        };
        Ok(Self {
            seconds: at_least(seconds, 0.0, "the start")?,
            set: map(record.field("set"), |item| value(item, nodes))?,
            events: map(record.field("events"), |item| value(item, nodes))?,
            results: map(record.field("results"), outcome)?,
            positions: map(record.field("positions"), point)?,
            properties: map(record.field("properties"), |item| value(item, nodes))?,
            free: list(record.field("free"), |item| named(item, ()))?,
            expect_running: list(record.field("expect_running"), |item| named(item, ()))?,
            expect_values: map(record.field("expect_values"), |item| value(item, nodes))?,
        })
    }
}

fn outcome(item: &Item) -> Read<Outcome> {
    let word = item.as_record().map_or("", |record| &record.name.text);
    let status = match (&item.kind, word) {
        (ItemKind::Bool(holds), _) => (*holds).into(),
        (_, "Success") => Status::Success,
        (_, "Failure") => Status::Failure,
        (_, "Running") => Status::Running,
        _ => {
            let message = "expected `Success`, `Failure`, `Running`, `true` or `false`";
            return Err(wrong(item, message));
        }
    };
    let after = match word {
        "" => None,
        _ => record(item, word, &["after"])?.field("after"),
    };
    Ok(Outcome {
        status,
        after: after.map_or(Ok(0.0), |after| at_least(after, 0.0, "at once"))?,
    })
}

fn value(item: &Item, nodes: &SceneNodes) -> Read<Value> {
    let record = item.as_record().filter(|record| record.fields.is_empty());
    let call = record.map(|record| (record.name.text.as_str(), record.values.as_slice()));
    match (&item.kind, call) {
        (_, Some(("Unset", []))) => Ok(Value::Unset),
        (_, Some(("Node", [name]))) => Ok(nodes.named(&named(name, ())?.name).into()),
        (ItemKind::Float(number), _) => Ok(Value::Float(*number)),
        (ItemKind::List(_), _) => Ok(list(Some(item), |item| value(item, nodes))?.into()),
        (ItemKind::Map(pairs), _) => {
            let pair = |(key, item): &(Item, Item)| Ok((value(key, nodes)?, value(item, nodes)?));
            Ok(Value::Dictionary(
                pairs.iter().map(pair).collect::<Read<_>>()?,
            ))
        }
        _ => values::literal(item).ok_or_else(|| {
            let kinds = "a number, text, `true`, `false`, a vector, a list, a map";
            let message = format!("expected {kinds}, `Node(\"name\")` or `Unset`");
            wrong(item, &message)
        }),
    }
}

fn record<'a>(item: &'a Item, kind: &str, known: &[&str]) -> Read<&'a Record> {
    let record = item
        .as_record()
        .filter(|record| record.name.text == kind && record.values.is_empty());
    let record =
        record.ok_or_else(|| wrong(item, &format!("expected `{kind}({}: ...)`", known[0])))?;
    for (index, (name, _)) in record.fields.iter().enumerate() {
        let field = name.text.as_str();
        let mut earlier = record.fields[..index].iter();
        let message = if !known.contains(&field) {
            let all = format!("its fields are {}", known.join(", "));
            let advice = suggest(field, known.iter().copied(), &all);
            format!("`{kind}` has no field `{field}`; {advice}")
        } else if earlier.any(|(earlier, _)| earlier.text == field) {
            format!("`{field}` is given twice; remove one")
        } else {
            continue;
        };
        return Err(SyntaxError::new(name.span, message));
    }
    Ok(record)
}

fn list<T>(item: Option<&Item>, read: impl Fn(&Item) -> Read<T>) -> Read<Vec<T>> {
    match item.map(|item| (item, &item.kind)) {
        Some((_, ItemKind::List(items))) => items.iter().map(read).collect(),
        Some((other, _)) => Err(wrong(other, "expected a list; put it in `[ ]`")),
        None => Ok(Vec::new()),
    }
}

fn map<T>(item: Option<&Item>, read: impl Fn(&Item) -> Read<T>) -> Read<Vec<Named<T>>> {
    let entry = |(key, item): &(Item, Item)| named(key, read(item)?);
    match item.map(|item| (item, &item.kind)) {
        Some((_, ItemKind::Map(pairs))) => pairs.iter().map(entry).collect(),
        Some((other, _)) => Err(wrong(other, "expected a map, such as `{\"name\": value}`")),
        None => Ok(Vec::new()),
    }
}

fn named<T>(name: &Item, value: T) -> Read<Named<T>> {
    let text = name
        .as_str()
        .filter(|text| !text.is_empty())
        .ok_or_else(|| wrong(name, "expected a name in double quotes"))?;
    Ok(Named {
        name: text.to_owned(),
        span: name.span,
        value,
    })
}

fn number(item: &Item) -> Read<f64> {
    let finite = item.as_number().filter(|number| number.is_finite());
    finite.ok_or_else(|| wrong(item, "expected a number"))
}

fn at_least(item: &Item, least: f64, meaning: &str) -> Read<f64> {
    let enough = Some(number(item)?).filter(|number| *number >= least);
    enough.ok_or_else(|| wrong(item, &format!("this must be at least {least} ({meaning})")))
}

fn wrong(item: &Item, message: &str) -> SyntaxError {
    SyntaxError::new(item.span, message)
}
