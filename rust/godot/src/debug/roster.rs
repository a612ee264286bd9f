//! Finding one agent among thousands.

use glam::Vec3;
use godot::prelude::*;
use prowl_core::program::NodeInfo;

use super::hub;
use super::subject::Subject;
use crate::blackboard::describe;
use crate::convert::to_core;
use crate::server::Brain;

/// The agents that one answer lists.
const MOST_LISTED: usize = 100;

/// The first agent that has a tree to run.
pub(super) fn first() -> Option<Subject> {
    let mut trees = Brain::all()
        .into_iter()
        .map(|brain| Subject::Tree(brain.tree()));
    trees.find(|subject| subject.inspect(|_, _, _| ()).is_some())
}

/// The agents whose name or running nodes hold every word of `query`, nearest to the camera first.
pub(super) fn search(query: &str) -> VarDictionary {
    let query = query.to_lowercase();
    let camera = hub::scene_tree().and_then(|tree| tree.get_root()?.get_camera_3d());
    let eye = camera.map(|camera| to_core(camera.get_global_position()));
    let everyone = everyone();
    let total = everyone.len();
    let mut found: Vec<_> = everyone
        .into_iter()
        .filter(|(subject, _)| query.trim().is_empty() || matches(*subject, &query))
        .map(|(subject, position)| {
            (
                subject,
                eye.zip(position)
                    .map_or(f32::INFINITY, |(eye, at)| eye.distance(at)),
            )
        })
        .collect();
    found.sort_by(|a, b| a.1.total_cmp(&b.1));
    let listed = found.iter().take(MOST_LISTED).map(|(subject, distance)| {
        let titles = running(*subject);
        vdict! {
            "id" => subject.id(),
            "name" => subject.name(),
            "path" => subject.node().map(|node| describe(&node)).unwrap_or_default(),
            "doing" => summarise(&titles),
            "distance" => *distance,
        }
    });
    vdict! {
        "total" => total as i64,
        "matching" => found.len() as i64,
        "listed" => &listed.collect::<Array<VarDictionary>>(),
    }
}

/// Every agent that has a tree to run, with its position if that is in 3D.
fn everyone() -> Vec<(Subject, Option<Vec3>)> {
    let trees = Brain::all()
        .into_iter()
        .map(|brain| Subject::Tree(brain.tree()));
    let placed = trees
        .filter(|subject| subject.inspect(|_, _, _| ()).is_some())
        .map(|subject| {
            let body = subject
                .node()
                .and_then(|node| node.try_cast::<Node3D>().ok());
            (
                subject,
                body.filter(|body| body.is_inside_tree())
                    .map(|body| to_core(body.get_global_position())),
            )
        });
    placed.collect()
}

fn matches(subject: Subject, query: &str) -> bool {
    let text = format!("{} {}", subject.name(), running(subject).join(" ")).to_lowercase();
    query.split_whitespace().all(|word| text.contains(word))
}

/// The titles of its running nodes that have a name, then that of the last one.
fn running(subject: Subject) -> Vec<String> {
    let (mut titles, mut unnamed) = (Vec::new(), None);
    let mut visit = |node: &NodeInfo| {
        titles.extend(node.name.clone());
        unnamed = node.name.is_none().then(|| node.label.clone());
    };
    subject.inspect(|instance, _, _| instance.visit_running(&mut visit));
    titles.extend(unnamed);
    titles
}

fn summarise(titles: &[String]) -> String {
    match titles {
        [first, .., last] => format!("{first} › {last}"),
        few => few.concat(),
    }
}
