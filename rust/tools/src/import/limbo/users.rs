//! The scenes that ran a tree, and what they must now be given.

use crate::import::godot::{Object, Settings};
use crate::import::job::Job;
use crate::import::note::Place;

/// Lists each node in the project that runs `tree`, which is now at `path`.
pub(super) fn list(job: &mut Job<'_>, tree: &Object, path: &str) {
    let names = [Some(tree.file.path()), tree.file.uid()];
    let scenes = job
        .project
        .paths
        .iter()
        .filter(|scene| scene.ends_with(".tscn"));
    for scene in scenes {
        let names_it = |text: String| names.iter().flatten().any(|name| text.contains(name));
        if scene != tree.file.path() && !job.project.text(scene).is_some_and(names_it) {
            continue;
        }
        let Ok(file) = job.project.resource(scene, &Place::new(scene, 1)) else {
            continue;
        };
        for node in file.objects("node") {
            let mut settings = Settings::of(&node);
            let runs = settings
                .take("behavior_tree")
                .and_then(|setting| job.project.object(&setting).ok());
            if runs.is_some_and(|runs| super::identity(&runs) == super::identity(tree)) {
                job.note(
                    &node.place(),
                    format!("replace this node by a BehaviourTree whose Behaviour is {path}"),
                );
                list_settings(job, settings);
            }
        }
    }
}

fn list_settings(job: &mut Job<'_>, mut player: Settings) {
    for (name, advice) in [
        (
            "agent_node",
            "give the BehaviourTree this Agent. The tree's node paths now start there, not at the scene's root",
        ),
        (
            "update_mode",
            "trees tick on physics frames; to step them yourself, see `BehaviourServer.manual`",
        ),
        ("active", "give the BehaviourTree this value for Active"),
    ] {
        if let Some(setting) = player.take(name) {
            job.note(&setting.place(), advice);
        }
    }
    let Some(Ok(plan)) = player
        .take("blackboard_plan")
        .map(|plan| job.project.object(&plan))
    else {
        return;
    };
    for setting in Settings::of(&plan).rest() {
        let advice = match setting.name.split('/').collect::<Vec<_>>()[..] {
            ["var", key, "value"] => {
                format!("under Keys in the BehaviourTree's inspector, give `{key}` this value")
            }
            ["binding", key] => format!(
                "under Bindings in the BehaviourTree's inspector, bind `{key}` to this property"
            ),
            ["mapping", key] => format!("map `{key}` in the `with` of the state's `Subtree`"),
            _ => continue,
        };
        job.note(&setting.place(), advice);
    }
}
