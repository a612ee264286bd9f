//! Finding one agent among thousands.

use godot::classes::Viewport;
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
pub(super) fn nearest_bodies(viewer: &Spatial, most: usize) -> Vec<Subject> {
    let viewport = viewer.node().get_viewport();
    let eye = viewport.and_then(|viewport| eye_of(&viewport, viewer.dimension()));
    let placed = trees().filter_map(|subject| {
        let body = subject
            .body()
            .filter(|body| body.world() == viewer.world())?;
        Some((subject, body.origin().distance(eye.unwrap_or_default())))
    });
    let mut found: Vec<_> = placed.collect();
    found.sort_by(|a, b| a.1.total_cmp(&b.1));
    found
        .into_iter()
        .take(most)
        .map(|(subject, _)| subject)
        .collect()
}

/// Where the camera is or, in 2D, what is in the middle of the screen.
fn eye_of(viewport: &Gd<Viewport>, dimension: Dimension) -> Option<Vec3> {
    match dimension {
        Dimension::Two => {
            let to_screen =
                Some(viewport.get_canvas_transform()).filter(|it| it.determinant().is_normal())?;
            Some(to_metres(
                to_screen.affine_inverse() * viewport.get_visible_rect().center(),
            ))
        }
        Dimension::Three => viewport.get_camera_3d().map(|camera| origin_of(&camera)),
    }
}

/// The agents whose name or running nodes hold every word of `query`, nearest to the camera first.
pub(super) fn search(query: &str) -> VarDictionary {
    let query = query.to_lowercase();
    let root = scene_tree().and_then(|tree| Some(tree.get_root()?.upcast()));
    // With no 3D camera, the game is 2D.
    let eye = root
        .and_then(|root| eye_of(&root, Dimension::Three).or_else(|| eye_of(&root, Dimension::Two)));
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

/// Every agent that has a tree to run, with its position if it has one.
fn everyone() -> Vec<(Subject, Option<Vec3>)> {
    let place = |subject: Subject| subject.body().map(|body| body.origin());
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
