//! A tree as a Mermaid flowchart.

use prowl_tree::declare::{Category, NodeId, NodeInfo};
use prowl_tree::runtime::Program;

use crate::printable;

/// With `is_collapsed`, each subtree is one box.
pub fn flowchart(program: &Program, is_collapsed: bool) -> String {
    let own_file = &program.node(NodeId::ROOT).path;
    let mut chart = String::from("flowchart LR\n");
    for (id, node) in program.nodes() {
        if !is_collapsed || node.path == *own_file {
            let edge = node
                .parent
                .map(|parent| format!("n{} --> ", parent.index()));
            chart += &format!(
                "    {}n{}{}\n",
                edge.unwrap_or_default(),
                id.index(),
                shape(node)
            );
        }
    }
    chart
}

fn shape(node: &NodeInfo) -> String {
    let (open, close) = match node.declaration.category {
        Category::Composite => ("[[", "]]"),
        Category::Decorator => ("{{", "}}"),
        Category::Condition => ("([", "])"),
        Category::Action => ("[", "]"),
    };
    let name = node
        .name
        .as_ref()
        .map(|name| format!("<b>{}</b><br>", escape(name)))
        .unwrap_or_default();
    format!("{open}\"{name}{}\"{close}", escape(&node.label))
}

/// Mermaid reads a label as HTML and as Markdown, so all but the plainest punctuation becomes an entity.
fn escape(text: &str) -> String {
    let is_plain =
        |found: char| found.is_alphanumeric() || !found.is_ascii() || " ,.()=/?'".contains(found);
    let escaped = |found| {
        if is_plain(found) {
            String::from(found)
        } else {
            format!("#{};", u32::from(found))
        }
    };
    printable(text).chars().map(escaped).collect()
}
