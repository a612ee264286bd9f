//! A node's description of itself, such as "Wait 1.5 s".

use super::{Declaration, FieldKind};
use crate::syntax::{Item, ItemKind, Record};

/// Characters of one field that a label shows.
const LONGEST_VALUE: usize = 60;

impl Declaration {
    /// Describes `node` from its fields. It works on unfinished nodes too.
    pub fn describe(&self, node: &Record) -> String {
        let parts = self.label.split(['[', ']']).enumerate();
        parts
            .filter_map(|(index, part)| self.fill(part, node, index % 2 == 1))
            .collect()
    }

    fn fill(&self, template: &str, node: &Record, is_optional: bool) -> Option<String> {
        let mut filled = String::new();
        for (index, piece) in template.split(['{', '}']).enumerate() {
            let Some(spec) = self
                .parameters()
                .find(|spec| index % 2 == 1 && spec.name == piece)
            else {
                filled.push_str(piece);
                continue;
            };
            let is_path = matches!(spec.kind, FieldKind::Script | FieldKind::Tree);
            let shown = match node.field(piece) {
                Some(item) => show(item, is_path),
                None if is_optional => return None,
                None => spec.default.unwrap_or("…").trim_matches('"').to_owned(),
            };
            let mut characters = shown
                .chars()
                .map(|next| if next.is_control() { ' ' } else { next });
            filled.extend(characters.by_ref().take(LONGEST_VALUE));
            filled.extend(characters.next().map(|_| '…'));
        }
        Some(filled)
    }
}

/// A file's name, without its folders and endings.
pub(crate) fn file_stem(path: &str) -> &str {
    let file = path.rsplit('/').next().unwrap_or(path);
    file.split('.').next().unwrap_or(file)
}

fn show(item: &Item, is_path: bool) -> String {
    match &item.as_var().unwrap_or(item).kind {
        ItemKind::Bool(truth) => truth.to_string(),
        ItemKind::Int(whole) => whole.to_string(),
        ItemKind::Float(number) => number.to_string(),
        ItemKind::String(path) if is_path => file_stem(path).to_owned(),
        ItemKind::String(text) => text.clone(),
        ItemKind::Record(record) if record.values.is_empty() => record.name.text.clone(),
        ItemKind::Record(Record { values: items, .. }) | ItemKind::List(items) => {
            let shown: Vec<_> = items
                .iter()
                .take(LONGEST_VALUE)
                .map(|item| show(item, false))
                .collect();
            format!("({})", shown.join(", "))
        }
        ItemKind::Map(_) => "{…}".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use crate::nodes::basic_registry;
    use crate::syntax::parse;

    #[test]
    fn nodes_describe_themselves() {
        for (node, label) in [
            ("Wait(seconds: 1.5)", "Wait 1.5 s"),
            (r#"Wait(seconds: Var("pause"))"#, "Wait pause s"),
            ("Guard()", "Guard: …"),
            ("Repeat(child: Idle)", "Repeat"),
            (
                "Repeat(times: 3, until: Success)",
                "Repeat 3 times until Success",
            ),
            (
                r#"Subtree(tree: "res://ai/pursue.bt.ron")"#,
                "Subtree pursue",
            ),
        ] {
            let document = parse(node).unwrap();
            let record = document.root.as_record().unwrap();
            assert_eq!(
                basic_registry()
                    .find(&record.name.text)
                    .unwrap()
                    .describe(record),
                label
            );
        }
    }
}
