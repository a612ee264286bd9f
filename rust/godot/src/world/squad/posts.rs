//! The exits that a squad's members cover.

use prowl_world::senses::Record;
use prowl_world::squad::cover_exits;
use serde::{Deserialize, Serialize};

use super::conference::Member;
use crate::engine::prelude::*;
use crate::world::motion::traveller_of;
use crate::world::rooms::graph_of;

/// How many members, the nearest to the foe first, are thought of for a post.
const MOST_CANDIDATES: usize = 12;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Posts(Vec<Post>);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Post {
    member: u64,
    position: Vec3,
    /// Where the foe was when it was given. It holds while the foe is in that room.
    foe: Vec3,
}

impl Posts {
    pub fn of(&self, member: u64) -> Option<Vec3> {
        (self.0.iter().find(|post| post.member == member)).map(|post| post.position)
    }

    pub fn members(&self) -> impl Iterator<Item = u64> {
        self.0.iter().map(|post| post.member)
    }

    pub fn rename(&mut self, mut new_id: impl FnMut(u64) -> Option<u64>) {
        self.0
            .retain_mut(|post| new_id(post.member).map(|id| post.member = id).is_some());
    }
}

/// The posts of each circle that has had certain news of a foe within `cover_time` seconds.
pub(super) fn assign(old: &Posts, circles: &[Vec<Member>], most: usize, cover_time: f32) -> Posts {
    let circles = circles.iter().filter(|circle| circle.len() > 1 && most > 0);
    Posts(
        circles
            .filter_map(|circle| posts_of(old, circle, most, cover_time))
            .flatten()
            .collect(),
    )
}

fn posts_of(old: &Posts, circle: &[Member], most: usize, cover_time: f32) -> Option<Vec<Post>> {
    let lead_of = |member: &Member| {
        let lead = member.mind.memory.borrow().lead().cloned();
        lead.filter(|lead| lead.is_certain_foe() && lead.age < cover_time)
    };
    let mut knowing: Vec<(&Member, Record)> = circle
        .iter()
        .filter_map(|one| Some((one, lead_of(one)?)))
        .collect();
    let latest = knowing
        .iter()
        .map(|(_, lead)| lead)
        .min_by(|a, b| a.age.total_cmp(&b.age));
    let news = latest?.stimulus.clone();
    knowing.retain(|(_, lead)| lead.stimulus.source == news.source);
    let graph = (knowing.len() > 1).then(|| graph_of(&circle[0].body.node()))??;
    let foe = graph.stop_at(news.position);

    let holds = |post: &&Post| {
        graph.room_at(post.foe) == foe.place
            && knowing.iter().any(|(one, _)| one.body.id() == post.member)
    };
    let kept: Vec<Post> = old
        .0
        .iter()
        .filter(holds)
        .take(knowing.len() / 2)
        .copied()
        .collect();
    if !kept.is_empty() {
        return Some(kept);
    }
    let gap = |(member, _): &(&Member, Record)| member.body.origin().distance(foe.position);
    knowing.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
    knowing.truncate(MOST_CANDIDATES);
    let measure = |(member, _): &(&Member, Record)| {
        (
            graph.stop_at(member.body.origin()),
            traveller_of(&member.body.node(), &graph),
        )
    };
    let positions = cover_exits(
        &graph,
        foe,
        &knowing.iter().map(measure).collect::<Vec<_>>(),
        most,
    );
    let posts = knowing
        .iter()
        .zip(positions)
        .filter_map(|((member, _), position)| {
            Some(Post {
                member: member.body.id(),
                position: position?,
                foe: foe.position,
            })
        });
    Some(posts.collect())
}
