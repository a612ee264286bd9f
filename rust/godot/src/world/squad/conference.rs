//! One exchange of news within a squad.

use std::rc::Rc;

use prowl_world::hunt::Findings;
use prowl_world::senses::{AlertLevel, CERTAIN};
use prowl_world::squad::circles_in_earshot;

use super::posts::{self, Posts};
use super::{Memberships, NpcSquad};
use crate::engine::prelude::*;
use crate::engine::rota::Stepped;
use crate::tree::agents::write_for;
use crate::world::combat::NpcVitals;
use crate::world::hunt::HuntBeliefs;
use crate::world::memory::Mind;
use crate::world::parts::{is_corpse, parts_of};
use crate::world::rooms::graph_of;
use crate::world::station::{self, Part};

/// Metres above its origin from which a member calls.
const VOICE_HEIGHT: f32 = 1.0;

/// A member that is alive and at work.
#[derive(Clone)]
pub(super) struct Member {
    pub body: Spatial,
    pub mind: Rc<Mind>,
}

impl Member {
    fn with_id(id: u64) -> Option<Self> {
        let mind = station::working_for::<Mind>(id).into_iter().next()?;
        let body = mind.station().mount()?.body.clone()?;
        let is_at_work = mind.shift().is_on() && !is_corpse(id);
        is_at_work.then_some(Self { body, mind })
    }

    fn is_stunned(&self) -> bool {
        component::<NpcVitals>(&self.body.node(), Among::Children)
            .is_some_and(|vitals| vitals.bind().vitals.is_stunned())
    }

    fn voice(&self) -> Vec3 {
        match self.body.dimension() {
            Dimension::Two => self.body.origin(),
            Dimension::Three => self.body.origin() + Vec3::Y * VOICE_HEIGHT,
        }
    }
}

fn beliefs_of(npc: u64) -> Option<Gd<HuntBeliefs>> {
    parts_of(npc).into_iter().next()
}

impl NpcSquad {
    pub(super) fn members(&self) -> Vec<Member> {
        let bodies = self.bodies();
        bodies
            .iter()
            .filter_map(|body| Member::with_id(id_of(body)))
            .collect()
    }

    /// Finds who can tell whom, and has each member know its squad and its mates.
    pub(super) fn link(&mut self, members: &[Member]) {
        let ids: Vec<u64> = members.iter().map(|member| member.body.id()).collect();
        let circles = match self.has_radio {
            true => vec![ids],
            false => {
                let voices: Vec<_> = members.iter().map(Member::voice).collect();
                let graph = members.first().and_then(|one| graph_of(&one.body.node()));
                let circles =
                    circles_in_earshot(graph.as_deref(), &voices, self.earshot).into_iter();
                circles
                    .map(|circle| circle.iter().map(|&index| ids[index]).collect())
                    .collect()
            }
        };
        self.set_circles(circles);
    }

    fn set_circles(&mut self, circles: Vec<Vec<u64>>) {
        let (own, all) = (id_of(&self.to_gd()), global::<Memberships>());
        let all = &mut all.borrow_mut().0;
        let staying: foldhash::HashSet<u64> = circles.iter().flatten().copied().collect();
        for &id in self
            .circles
            .iter()
            .flatten()
            .filter(|id| !staying.contains(id))
        {
            if all.get(&id) == Some(&own) {
                all.remove(&id);
                set_mates(id, None);
            }
            self.plan.turns.end(id);
        }
        for circle in &circles {
            let mates: Rc<[u64]> = circle.as_slice().into();
            for &id in circle {
                all.insert(id, own);
                set_mates(id, Some(mates.clone()));
            }
        }
        self.circles = circles;
    }

    /// Members who outlast their squad are relieved of their posts at the end of the frame.
    pub(super) fn disband(&mut self) {
        if is_editor_hint() {
            return;
        }
        self.set_circles(Vec::new());
        let posted: Vec<u64> = std::mem::take(&mut self.plan.posts).members().collect();
        let key = self.has_post_key.to_string();
        if !posted.is_empty() && !key.is_empty() {
            let relieve = move |_: &[&Variant]| {
                for body in posted.iter().filter_map(|&id| lookup::<Node>(id)) {
                    write_for(&body, &key.as_str().into(), false.to_variant());
                }
            };
            Callable::from_sync_fn("Prowl", relieve).call_deferred(&[]);
        }
    }

    /// Any step of it may run scripts, so each finds the members again.
    pub(super) fn confer(mut this: Gd<Self>, seconds: f32) {
        let mut squad = this.bind_mut();
        let members = squad.members();
        squad.link(&members);
        squad.plan.turns.advance(seconds);
        squad.plan.barks.advance(seconds);
        squad.plan.compares_searches ^= true;
        let (circles, call_time, compares) = (
            squad.circles.clone(),
            squad.call_time,
            squad.plan.compares_searches,
        );
        drop(squad);
        let mut answering = Vec::new();
        for circle in circles.iter().filter(|circle| circle.len() > 1) {
            answering.extend(share_news(circle, call_time));
            if compares {
                share_searches(circle);
            }
        }
        if !is_present(&this) {
            return;
        }
        let find = |circle: &Vec<u64>| {
            circle
                .iter()
                .filter_map(|&id| Member::with_id(id))
                .collect()
        };
        let circles: Vec<Vec<Member>> = circles.iter().map(find).collect();
        let levels = circles
            .iter()
            .flatten()
            .map(|one| (one.body.id(), one.mind.memory.borrow().level()));
        let levels: Vec<_> = levels.collect();

        let mut squad = this.bind_mut();
        let posts = posts::assign(
            &squad.plan.posts,
            &circles,
            squad.exit_guards as usize,
            squad.cover_time,
        );
        let old_posts = std::mem::replace(&mut squad.plan.posts, posts);
        let covering = squad
            .plan
            .posts
            .members()
            .filter(|&id| old_posts.of(id).is_none());
        let covering: Vec<_> = covering.collect();
        let barks = squad.plan.barks.choose(&levels, &answering, &covering);
        let level = levels
            .iter()
            .map(|&(_, level)| level)
            .max()
            .unwrap_or_default();
        let old_level = std::mem::replace(&mut squad.plan.level, level);
        let has_changed = level != old_level || squad.plan.posts != old_posts;
        drop(squad);
        if has_changed {
            Self::announce(&this, &old_posts, old_level);
        }
        for (member, bark) in barks {
            if let Some(member) = present::<Node>(member) {
                emit(&this, "barked", vslice![member, bark]);
            }
        }
    }

    /// Tells the members and any listeners what has changed.
    pub(super) fn announce(this: &Gd<Self>, old_posts: &Posts, old_level: AlertLevel) {
        let (posts, level, keys) = {
            let squad = this.bind();
            (
                squad.plan.posts.clone(),
                squad.plan.level,
                [squad.post_key.clone(), squad.has_post_key.clone()],
            )
        };
        for id in posts
            .members()
            .chain(old_posts.members())
            .filter(|&id| posts.of(id) != old_posts.of(id))
        {
            let post = posts.of(id);
            let values = [
                (post.zip(Spatial::present(id))).map(|(post, body)| body.dimension().variant(post)),
                Some(post.is_some().to_variant()),
            ];
            for (key, value) in keys.iter().zip(values).filter(|(key, _)| !key.is_empty()) {
                if let Some((body, value)) = lookup::<Node>(id).zip(value) {
                    write_for(&body, key, value);
                }
            }
        }
        if level != old_level {
            emit(this, "alert_level_changed", vslice![level.name()]);
        }
    }
}

/// Gives those who have just been told of a foe.
fn share_news(circle: &[u64], call_time: f32) -> Vec<u64> {
    let (mut pool, mut answering) = (Vec::new(), Vec::new());
    for member in circle.iter().filter_map(|&id| Member::with_id(id)) {
        let memory = member.mind.memory.borrow();
        if !memory.records().is_empty() && !member.is_stunned() {
            memory.tell(&mut pool, call_time);
        }
    }
    for &id in circle.iter().filter(|_| !pool.is_empty()) {
        let news = Member::with_id(id).map(|member| member.mind.learn(&pool));
        if news.iter().flatten().any(|one| one.certainty >= CERTAIN) {
            answering.push(id);
        }
    }
    answering
}

fn share_searches(circle: &[u64]) {
    let mut hunters: Vec<_> = circle.iter().filter_map(|&id| beliefs_of(id)).collect();
    let mut findings = Findings::default();
    for hunter in &hunters {
        hunter.bind().beliefs.report(&mut findings);
    }
    for hunter in &mut hunters {
        hunter.bind_mut().beliefs.take_in(&findings);
    }
}

fn set_mates(npc: u64, mates: Option<Rc<[u64]>>) {
    if let Some(mut beliefs) = beliefs_of(npc) {
        beliefs.bind_mut().set_mates(mates);
    }
}
