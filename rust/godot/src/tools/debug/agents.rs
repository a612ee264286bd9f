//! Finding one agent among thousands.

use prowl_tree::declare::NodeInfo;

use super::subject::{Subject, with_crowd};
use crate::crowd::roster::crowds;
use crate::engine::prelude::*;
use crate::tree::behaviour_tree::Runner;

/// The agents that one answer lists.
const MOST_LISTED: usize = 100;

/// The first agent that has a tree to run.
pub(super) fn first() -> Option<Subject> {
    let first_member = |node| {
        with_crowd(node, |crowd| {
            Some(Subject::Member(node, crowd.members().next()?.0))
        })?
    };
    trees()
        .next()
        .or_else(|| crowds().into_iter().find_map(first_member))
}

/// The `most` agents in the world of `viewer` that are nodes, nearest to its camera first.
pub(super) fn nearest_bodies(viewer: &Gd<Node3D>, most: usize) -> Vec<Subject> {
    let camera = viewer
        .get_viewport()
        .and_then(|viewport| viewport.get_camera_3d());
    let eye = camera.map_or(Vector3::ZERO, |camera| camera.get_global_position());
    let world = viewer.get_world_3d();
    let placed = trees().filter_map(|subject| {
        let body = subject.body().filter(|body| body.get_world_3d() == world)?;
        Some((subject, body.get_global_position().distance_to(eye)))
    });
    let mut found: Vec<_> = placed.collect();
    found.sort_by(|a, b| a.1.total_cmp(&b.1));
    found
        .into_iter()
        .take(most)
        .map(|(subject, _)| subject)
        .collect()
}

/// The agents whose name or running nodes hold every word of `query`, nearest to the camera first.
pub(super) fn search(query: &str) -> VarDictionary {
    let query = query.to_lowercase();
    let camera = scene_tree().and_then(|tree| tree.get_root()?.get_camera_3d());
    let eye = camera.map(|camera| origin_of(&camera));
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
        vdict! {
            "id" => subject.id(),
            "name" => subject.name(),
            "path" => subject.node().map(|node| describe(&node)).unwrap_or_default(),
            "doing" => doing(*subject),
            "distance" => *distance,
        }
    });
    vdict! {
        "total" => total as i64,
        "matching" => found.len() as i64,
        "listed" => &listed.collect::<Array<VarDictionary>>(),
    }
}

/// Its branch and its action, such as "Attack › Strike".
pub(super) fn doing(subject: Subject) -> String {
    match &running(subject)[..] {
        [first, .., last] => format!("{first} › {last}"),
        few => few.concat(),
    }
}

fn trees() -> impl Iterator<Item = Subject> {
    let all = Runner::all()
        .into_iter()
        .map(|runner| Subject::Tree(runner.tree()));
    all.filter(|subject| subject.exists())
}

/// Every agent that has a tree to run, with its position if that is in 3D.
fn everyone() -> Vec<(Subject, Option<Vec3>)> {
    let place = |subject: Subject| subject.body().map(|body| origin_of(&body));
    let mut all: Vec<_> = trees().map(|subject| (subject, place(subject))).collect();
    for node in crowds() {
        with_crowd(node, |crowd| {
            all.extend(
                crowd
                    .members()
                    .map(|(id, at)| (Subject::Member(node, id), Some(at))),
            )
        });
    }
    all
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
