//! A tree as a Mermaid flowchart.

use prowl_tree::declare::{Category, NodeId, NodeInfo};
use prowl_tree::runtime::Program;

use crate::printable;

/// With `is_collapsed`, each subtree is one box. Transitions are dotted arrows.
pub fn flowchart(program: &Program, is_collapsed: bool) -> String {
    let own_file = &program.node(NodeId::ROOT).path;
    let shown = || {
        program
            .nodes()
            .filter(|(_, node)| !is_collapsed || node.path == *own_file)
    };
    let mut chart = String::from("flowchart LR\n");
    for (id, node) in shown() {
        let edge = match node
            .parent
            .map(|parent| (parent.index(), program.node(parent)))
        {
            Some((parent, _)) if !is_state(node) => format!("n{parent} --> "),
            Some((parent, machine)) if machine.children[0] == id => {
                format!("n{parent} == start ==> ")
            }
            _ => String::new(),
        };
        chart += &format!("    {edge}n{}{}\n", id.index(), shape(node));
    }
    for (id, node) in shown().filter(|(_, node)| !node.transitions.is_empty()) {
        let (machine, from) = match node.parent.filter(|_| is_state(node)) {
            Some(parent) => (program.node(parent), ""),
            None => (node, "from any state "),
        };
        for way in &node.transitions {
            let is_it = |state: &&NodeId| program.node(**state).name.as_ref() == Some(&way.state);
            // A disabled state is not drawn.
            if let Some(state) = machine.children.iter().find(is_it) {
                let label = escape(&way.conditions);
                chart += &format!(
                    "    n{} -. \"{from}{label}\" .-> n{}\n",
                    id.index(),
                    state.index()
                );
            }
        }
    }
    chart
}

fn is_state(node: &NodeInfo) -> bool {
    node.declaration.name == "State"
}

fn shape(node: &NodeInfo) -> String {
    let (open, close) = match node.declaration.category {
        _ if is_state(node) => ("(", ")"),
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

#[cfg(test)]
mod tests {
    use prowl_nodes::testing::{program, tree};

    #[test]
    fn transitions_are_labelled_arrows() {
        let machine = r#"StateMachine(transitions: [To(state: "B", event: "hit")], children: [
            State(name: "A", child: Idle, transitions: [To(state: "B", when: "n > 1")]),
            State(name: "B", child: Fail, transitions: [To(state: "A")]),
        ])"#;
        let expected = r#"flowchart LR
    n0[["StateMachine"]]
    n0 == start ==> n1("<b>A</b><br>State")
    n1 --> n2["Idle"]
    n3("<b>B</b><br>State")
    n3 --> n4(["Fail"])
    n0 -. "from any state on hit" .-> n3
    n1 -. "when n #62; 1" .-> n3
    n3 -. "when done" .-> n1
"#;
        let program = program(&tree(r#""n": Int"#, machine), &[]);
        assert_eq!(super::flowchart(&program, false), expected);
    }
}
