//! The lines of a script that name a peer, each with what to write there.

use super::{Lineage, Script, all_scripts, find_word};
use crate::import::godot::Project;
use crate::import::note::{Note, Place};

#[derive(Clone, Copy, PartialEq)]
pub enum Peer {
    LimboAi,
    Beehave,
}

/// A word of the peer's, and the advice for a line that has it.
type Table = &'static [(&'static str, &'static str)];

const LIMBOAI: Table = &[
    (
        "get_var",
        "rename `get_var` to `get_value`, which takes no third argument",
    ),
    ("set_var", "rename `set_var` to `set_value`"),
    ("has_var", "rename `has_var` to `has_value`"),
    ("erase_var", "rename `erase_var` to `erase_value`"),
    ("list_vars", "rename `list_vars` to `get_keys`"),
    (
        "bind_var_to_property",
        "rename `bind_var_to_property` to `bind_property`",
    ),
    (
        "set_parent",
        "assign `parent_board` in place of `set_parent`",
    ),
    (
        "get_vars_as_dict",
        "replace `get_vars_as_dict` by a loop over `get_keys()`",
    ),
    (
        "populate_from_dict",
        "replace `populate_from_dict` by a loop that calls `set_value`",
    ),
    (
        "blackboard.clear",
        "replace `clear()` by a loop over `get_keys()` that calls `erase_value`",
    ),
    ("unbind_var", "rename `unbind_var` to `unbind_property`"),
    (
        "link_var",
        "replace `link_var` by the subtree's `with`, or by a `parent_board`",
    ),
    (
        "blackboard.get_parent",
        "rename `get_parent()` to `parent_board`",
    ),
    (
        "blackboard.top",
        "remove `top()`: a script reaches the agent's keys through `blackboard`",
    ),
    (
        "LimboUtility",
        "call `str` in place of `LimboUtility`, or remove `_generate_name`, which is never called",
    ),
    (
        "scene_root",
        "rename `scene_root` to `agent`, or to `agent.owner` if the agent is not its scene's root",
    ),
    (
        "get_scene_root",
        "replace `get_scene_root()` by `agent`, or by `agent.owner` if the agent is not its scene's root",
    ),
    (
        "func _exit()",
        "give `_exit` an argument: `func _exit(_reason: int)`",
    ),
    (
        "FRESH",
        "there is no `FRESH`; set a variable in `_enter` instead",
    ),
];

const BEEHAVE: Table = &[
    (
        "func before_run",
        "rename it to `func _enter()`, with `agent` for its actor and `blackboard` for its board",
    ),
    (
        "func after_run",
        "rename it to `func _exit(reason: int)`, which is also called for an abort, with `ABORTED`",
    ),
    (
        "func interrupt",
        "move this into `func _exit(reason: int)`, under `if reason == ABORTED:`",
    ),
    ("func _ready", "rename `_ready` to `_setup`"),
    (
        "@onready",
        "remove `@onready`, and give the variable its value in `_setup`",
    ),
    (
        "func _process",
        "a script node is not a `Node`: move this into `_tick`",
    ),
    (
        "func _physics_process",
        "a script node is not a `Node`: move this into `_tick`",
    ),
    (
        "get_instance_id()",
        "if this names a section of the blackboard, remove that argument: each agent has its own board",
    ),
];

/// What only a `Node` has, unless it follows a dot.
const OF_NODES: [&str; 14] = [
    "$",
    "get_node",
    "get_node_or_null",
    "get_parent",
    "get_tree",
    "get_viewport",
    "create_tween",
    "add_child",
    "owner",
    "get_process_delta_time",
    "get_physics_process_delta_time",
    "get_children",
    "get_child",
    "is_inside_tree",
];

const OF_GAMES: Table = &[
    (
        "BTPlayer",
        "replace `BTPlayer` by `BehaviourTree`. Its `restart()` also resets cooldowns and limits; to keep them, turn `active` off and on",
    ),
    (
        "BeehaveTree",
        "replace `BeehaveTree` by `BehaviourTree`, and `enabled`, `enable()` and `disable()` by its `active`",
    ),
];

/// What must change for the scripts to be a node of this `kind`, such as `Action`.
pub fn changes(lineage: &Lineage, peer: Peer, kind: &str) -> Vec<Note> {
    let (wanted, mut notes) = (format!("Behaviour{kind}"), Vec::new());
    if let Some(last) = lineage
        .scripts
        .last()
        .filter(|_| lineage.base != wanted && !lineage.base.is_empty())
    {
        let place = Place::new(&last.path, last.parent().map_or(1, |(line, _)| line));
        let why = match kind == "Action" && lineage.base.contains("Condition") {
            true => ", as a condition may not act or take time",
            false => "",
        };
        notes.push(place.note(match last.is_csharp() {
            true => format!("make this class a `{wanted}`, as docs/csharp.md shows"),
            false => format!("extend `{wanted}` in place of `{}`{why}", lineage.base),
        }));
    }
    let tick = match (kind, peer) {
        ("Decorator", _) => "rewrite this as `_check`, `_decorate` or both: Prowl runs the child",
        ("Composite", _) => "rewrite this as `_next(child, result)`: Prowl runs the children",
        (_, Peer::Beehave) => {
            "rename it to `func _tick(delta: float) -> Status`, with `agent` for its actor and `blackboard` for its board"
        }
        _ => "",
    };
    for script in &lineage.scripts {
        let (table, old_tick) = match peer {
            Peer::LimboAi => (LIMBOAI, "func _tick"),
            Peer::Beehave => (BEEHAVE, "func tick"),
        };
        notes.extend(found_in(script, table));
        notes.extend(found_in(script, &[(old_tick, tick)]).filter(|_| !tick.is_empty()));
        if peer == Peer::Beehave {
            notes.extend(uses_as_a_node(script));
        }
    }
    notes
}

/// The lines of the game's own scripts that name the node which ran the `peer`'s trees.
pub fn uses_of_old_classes(project: &Project<'_>, peer: Peer) -> Vec<Note> {
    let table = if peer == Peer::LimboAi {
        &OF_GAMES[..1]
    } else {
        &OF_GAMES[1..]
    };
    let own = all_scripts(project).filter(|script| !script.path.contains("/addons/"));
    own.flat_map(|script| found_in(&script, table).collect::<Vec<_>>())
        .collect()
}

fn found_in(script: &Script, table: &[(&str, &str)]) -> impl Iterator<Item = Note> {
    script.lines().flat_map(move |(number, line)| {
        let found = table
            .iter()
            .filter(move |(word, _)| find_word(line, word).is_some());
        found.map(move |(_, advice)| Place::new(&script.path, number).note(advice))
    })
}

fn uses_as_a_node(script: &Script) -> impl Iterator<Item = Note> {
    script.lines().filter_map(|(number, line)| {
        let is_own = |word: &&str| {
            find_word(line, word)
                .is_some_and(|at| !line[..at].trim_end_matches("self.").ends_with('.'))
        };
        let word = OF_NODES.into_iter().find(is_own)?;
        Some(Place::new(&script.path, number).note(format!(
            "a script node is not a `Node`, so it has no `{word}`; go through `agent`"
        )))
    })
}
