//! Edits as the controls ask for them: dictionaries whose `do` names an [`Edit`].

use godot::prelude::*;
use prowl_tools::edit::{Document, Edit, Place};

use super::file;

pub(super) fn indices(nodes: &PackedInt32Array) -> Vec<usize> {
    nodes
        .as_slice()
        .iter()
        .map(|&node| index(node.into()))
        .collect()
}

/// A negative index is one that no document has.
pub(super) fn index(node: i64) -> usize {
    node.try_into().unwrap_or(usize::MAX)
}

/// Gives the edited document, and the nodes that were made or moved.
pub(super) fn perform(
    document: &Document,
    request: &VarDictionary,
    from: Option<&Document>,
) -> Result<(Document, Vec<usize>), String> {
    let get = |key: &str| request.get(key).unwrap_or_default();
    let text = |key: &str| {
        get(key)
            .try_to_relaxed::<GString>()
            .unwrap_or_default()
            .to_string()
    };
    let (name, value, flag) = (&text("name"), &text("value"), get("flag").booleanize());
    let node = index(get("node").try_to().unwrap_or(-1));
    let nodes = &indices(&get("nodes").try_to_relaxed().unwrap_or_default());
    let place = match text("place").as_str() {
        "before" => Place::Before(node),
        "after" => Place::After(node),
        _ => Place::Into(node),
    };
    let edit = match text("do").as_str() {
        "insert" => Edit::Insert {
            place,
            text: value,
            from,
        },
        "delete" => Edit::Delete { nodes },
        "cut" => Edit::Cut { nodes },
        "move" => Edit::Move { nodes, place },
        "duplicate" => Edit::Duplicate { nodes },
        "wrap" => Edit::Wrap {
            nodes,
            template: value,
        },
        "unwrap" => Edit::Unwrap { node },
        "change_kind" => Edit::ChangeKind {
            node,
            template: value,
        },
        "set_field" => Edit::SetField {
            node,
            field: name,
            value: (!value.is_empty()).then_some(value),
        },
        "set_disabled" => Edit::SetDisabled {
            nodes,
            is_disabled: flag,
        },
        "extract" => Edit::Extract { node, path: value },
        "declare_key" => Edit::DeclareKey {
            name,
            declaration: value,
            is_private: flag,
        },
        "remove_key" => Edit::RemoveKey { name },
        "set_units" => Edit::SetUnits { are_metres: flag },
        other => return Err(format!("There is no edit called `{other}`.")),
    };
    let edited = document.apply(edit).map_err(|why| why.to_string())?;
    if let Edit::Extract { node, path } = edit {
        file::create(
            path,
            &document
                .extracted(node, path)
                .map_err(|why| why.to_string())?,
        )?;
    }
    Ok(edited)
}
