//! `prowl reference`: the manual's page of nodes, from their declarations.

use std::fmt::Display;
use std::io::{Result, Write};

use prowl_nodes::standard_registry;
use prowl_tree::compile::{MAX_DEPTH, MAX_EXPANDED_BYTES, MAX_NODES};
use prowl_tree::declare::{Category, Declaration, FieldKind, FieldSpec};
use prowl_tree::{expr, syntax};

const INTRODUCTION: &str = "\
# Reference

<!-- Generated from the nodes' declarations by `cargo xtask docs`. Edit those, not this page. -->

Every node is written `Kind(field: value, ...)`. Each also takes a `name`, which the debugger and traces show, and
`disabled: true`, which leaves it out of the tree. A field with no default is required. `Var` means that `Var(\"key\")`
may stand in for the value, to read it from the blackboard. A `Node` written as text is a path from the agent.
";

const SECTIONS: [(Category, &str); 4] = [
    (Category::Composite, "Composites"),
    (Category::Decorator, "Decorators"),
    (Category::Condition, "Conditions"),
    (Category::Action, "Actions"),
];

pub fn write(out: &mut impl Write) -> Result<()> {
    let registry = standard_registry();
    let nodes_in = |category| {
        registry
            .iter()
            .filter(move |node| node.category == category)
    };
    writeln!(out, "{INTRODUCTION}\n| Section | Nodes |\n|---|---|")?;
    for (category, title) in SECTIONS {
        let links: Vec<_> = nodes_in(category).map(|node| link(node.name)).collect();
        writeln!(out, "| {} | {} |", link(title), links.join(", "))?;
    }
    writeln!(
        out,
        "\nAfter the nodes come {}, {} and {}.",
        link("Transitions"),
        link("Functions"),
        link("Limits")
    )?;
    for (category, title) in SECTIONS {
        writeln!(out, "\n## {title}")?;
        nodes_in(category).try_for_each(|node| write_node(node, out))?;
    }
    writeln!(out, "\n## Transitions")?;
    write_node(&prowl_tree::nodes::TRANSITION, out)?;
    writeln!(
        out,
        "\n## Functions\n\nExpressions can call these.\n\n| Call | Gives |\n|---|---|"
    )?;
    for function in &expr::FUNCTIONS {
        writeln!(out, "| `{}` | {} |", function.usage, cell(function.help))?;
    }
    write_limits(out)
}

fn write_node(node: &Declaration, out: &mut impl Write) -> Result<()> {
    writeln!(out, "\n### {}\n\n{}", node.name, node.help())?;
    if node.parameters().next().is_some() {
        writeln!(
            out,
            "\n| Field | Takes | Default | Meaning |\n|---|---|---|---|"
        )?;
    }
    for field in node.parameters() {
        let default = match field.default {
            Some(written) => format!("`{}`", cell(written)),
            None if field.is_required() => String::new(),
            None => "none".to_owned(),
        };
        let (name, takes, help) = (field.name, takes(field), cell(&field.help()));
        writeln!(out, "| `{name}` | {takes} | {default} | {help} |")?;
    }
    Ok(())
}

fn takes(field: &FieldSpec) -> String {
    let bounds = match (field.min.is_finite(), field.max.is_finite()) {
        (true, true) => format!("{} to {}", field.min, field.max),
        (true, false) => format!("at least {}", field.min),
        (false, true) => format!("at most {}", field.max),
        (false, false) => String::new(),
    };
    let notes = match (field.unit, bounds.as_str()) {
        ("", "") => String::new(),
        (note, "") | ("", note) => format!(" ({note})"),
        (unit, bounds) => format!(" ({unit}, {bounds})"),
    };
    match field.kind {
        FieldKind::Child => "a node".into(),
        FieldKind::Children => "a list of nodes".into(),
        FieldKind::Constant(value_type) => format!("{}{notes}", either(&[value_type])),
        FieldKind::Param(types) => format!("{}{notes} or `Var`", either(types)),
        FieldKind::Key(types) => format!("the name of a key: {}", either(types)),
        FieldKind::Expression(value_type) => {
            format!("an expression: {}{notes}", either(&[value_type]))
        }
        FieldKind::Choice(words) => either(words),
        FieldKind::Script => "a script's path or `class_name`".into(),
        FieldKind::Tree => "a tree's path or `Var`".into(),
        FieldKind::List => "a list of values and `Var`s".into(),
        FieldKind::Map => "a map of names to values and `Var`s".into(),
        FieldKind::Transitions => "a list of [`To`](#to)".into(),
        FieldKind::State => String::new(),
    }
}

fn write_limits(out: &mut impl Write) -> Result<()> {
    writeln!(
        out,
        "\n## Limits\n\nA tree beyond one of these is refused with an error.\n\n| What | At most |\n|---|---|"
    )?;
    for (what, most) in [
        ("MiB in one file", syntax::MAX_FILE_BYTES >> 20),
        (
            "MiB of text, with subtrees expanded",
            MAX_EXPANDED_BYTES >> 20,
        ),
        ("Nodes, with subtrees expanded", MAX_NODES),
        ("Nodes from the root to a leaf", MAX_DEPTH),
        (
            "Words, numbers and symbols in an expression",
            expr::MAX_TOKENS,
        ),
        (
            "Brackets and signs nested in an expression",
            expr::MAX_NESTING,
        ),
    ] {
        writeln!(out, "| {what} | {most} |")?;
    }
    Ok(())
}

fn either(words: &[impl Display]) -> String {
    let in_code: Vec<_> = words.iter().map(|word| format!("`{word}`")).collect();
    in_code.join(", ")
}

fn link(heading: &str) -> String {
    format!("[{heading}](#{})", heading.to_lowercase())
}

fn cell(markdown: &str) -> String {
    markdown
        .replace('|', "\\|")
        .replace("\n\n", "\n")
        .replace('\n', "<br>")
}
