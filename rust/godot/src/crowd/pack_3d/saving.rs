//! Saving who is in a pack. Each member's own state is saved as any NPC's is.

use godot::classes::{CharacterBody3D, SceneTreeTimer};
use prowl_world::identity::{NPCS, pair};
use serde::{Deserialize, Serialize};

use super::{MOST_MEMBERS, NpcPack3D, member_setup};
use crate::engine::identity::{self, Identity, identify};
use crate::engine::prelude::*;
use crate::world::combat::NpcVitals;

#[derive(Serialize, Deserialize)]
pub struct SavedPack {
    /// Oldest first.
    members: Vec<SavedMember>,
    /// Those that it started with, and that have been freed.
    fallen: Vec<Identity>,
    /// A count that had yet to be met.
    wanted: Option<usize>,
}

#[derive(Serialize, Deserialize)]
struct SavedMember {
    /// As it is now.
    identity: Identity,
    /// As it was when it was put under the pack. `None` for a clone.
    original: Option<Identity>,
    is_dead: bool,
    /// Seconds for which its corpse still lies, or 0 if it stays.
    lies_for: f64,
}

/// A child that has been fitted out, living or dead.
#[derive(Clone)]
pub(super) struct Recruit {
    pub body: NodeRef,
    /// `None` for a clone.
    pub original: Option<Identity>,
    pub corpse_timer: Option<InstanceId>,
}

impl SavedPack {
    pub fn new(pack: &Gd<NpcPack3D>) -> Self {
        let (node, recruits) = (pack.clone().upcast(), NpcPack3D::recruits(pack));
        let is_here = |founder: &Identity| {
            (recruits.iter()).any(|(_, recruit)| recruit.original.as_ref() == Some(founder))
        };
        let mut fallen = pack.bind().founders.clone();
        fallen.retain(|founder| !is_here(founder));
        let members = recruits.into_iter().map(|(body, recruit)| {
            let timer = recruit.corpse_timer.and_then(lookup::<SceneTreeTimer>);
            SavedMember {
                identity: identify(&node, &body),
                original: recruit.original,
                is_dead: NpcVitals::is_corpse(&body),
                lies_for: timer.map_or(0.0, |timer| timer.get_time_left().max(1e-6)),
            }
        });
        Self {
            members: members.collect(),
            fallen,
            wanted: pack.bind().wanted,
        }
    }

    pub fn is_valid(&self) -> bool {
        self.wanted.unwrap_or(0).max(self.members.len()) <= MOST_MEMBERS as usize
    }

    /// Frees and clones until the pack has the saved members, whose own states are loaded next.
    pub fn load(&self, pack: &Gd<NpcPack3D>) {
        let (mut pack, recruits) = (pack.clone(), NpcPack3D::recruits(pack));
        let (mut bodies, mut is_spare) = self.pair_with(&recruits);
        for (member, body) in self.members.iter().zip(&mut bodies) {
            // Death cannot be undone, so one who has died since is made anew.
            if let Some(index) =
                body.take_if(|index| NpcVitals::is_corpse(&recruits[*index].0) && !member.is_dead)
            {
                is_spare[index] = true;
            }
        }
        for ((body, _), is_spare) in recruits.iter().zip(is_spare) {
            if is_spare && is_present(&pack) && is_present(body) {
                body.clone().queue_free();
                pack.remove_child(body);
            }
        }
        let mut living = Vec::new();
        for (member, index) in self.members.iter().zip(bodies) {
            if !is_present(&pack) {
                return;
            }
            let kept = index
                .map(|index| &recruits[index].0)
                .filter(|body| is_present(body));
            let body = kept.cloned().or_else(|| member.remake(&mut pack));
            identity::succeed(&member.identity, body.as_ref());
            let Some(body) = body else { continue };
            if !member.is_dead {
                living.push(node_ref(&body));
            } else if let Ok(body) = body.try_cast() {
                NpcPack3D::make_corpse(&mut pack, body, member.lies_for);
            }
        }
        if is_present(&pack) {
            let mut pack = pack.bind_mut();
            let place_of = |member: &NodeRef| living.iter().position(|one| one == member);
            (pack.members).sort_by_cached_key(|member| place_of(member).unwrap_or(usize::MAX));
            pack.wanted = self.wanted;
            pack.base_mut().set_physics_process_internal(true);
        }
    }

    /// For each saved member, its index in `recruits`, and for each of those whether it must go.
    /// One that was put under the pack by a patch stays.
    fn pair_with(&self, recruits: &[(Gd<Node>, Recruit)]) -> (Vec<Option<usize>>, Vec<bool>) {
        let originals = (recruits.iter().enumerate())
            .filter_map(|(index, (_, recruit))| Some((index, recruit.original.clone()?)));
        let (indices, live): (Vec<_>, Vec<_>) = originals.unzip();
        let saved = self
            .members
            .iter()
            .filter_map(|member| member.original.as_ref());
        let saved: Vec<_> = saved.chain(&self.fallen).cloned().collect();
        let mut pairs = pair(&saved, &live, NPCS).into_iter();
        let mut is_spare: Vec<_> = recruits
            .iter()
            .map(|(_, one)| one.original.is_none())
            .collect();
        let mut bodies = Vec::new();
        for member in &self.members {
            let name = StringName::from(&member.identity.path);
            let is_namesake =
                |&index: &usize| is_spare[index] && recruits[index].0.get_name() == name;
            let index = match member.original {
                Some(_) => pairs.next().flatten().map(|index| indices[index]),
                None => (0..recruits.len()).find(is_namesake),
            };
            index.into_iter().for_each(|index| is_spare[index] = false);
            bodies.push(index);
        }
        pairs
            .flatten()
            .for_each(|fallen| is_spare[indices[fallen]] = true);
        (bodies, is_spare)
    }
}

impl SavedMember {
    fn remake(&self, pack: &mut Gd<NpcPack3D>) -> Option<Gd<Node>> {
        let (mut clone, original) = match &self.original {
            None => (NpcPack3D::make_clone(pack)?, None),
            Some(old) => {
                let (copies, founders) = (pack.bind().copies.clone(), pack.bind().founders.clone());
                let &(_, copy) = copies.iter().find(|(make, _)| *make == old.make)?;
                let founder = pair(std::slice::from_ref(old), &founders, NPCS)[0];
                let original = founder.map_or(old, |index| &founders[index]).clone();
                (lookup::<Node3D>(copy)?.duplicate_node(), Some(original))
            }
        };
        if !self.identity.is_unnamed() && !self.identity.path.is_empty() {
            clone.set_name(&self.identity.path);
        }
        NpcPack3D::add_member(pack, clone, original).map(Gd::upcast)
    }
}

impl NpcPack3D {
    /// Every member, living or dead, once those that have just been put under it have joined.
    fn recruits(this: &Gd<Self>) -> Vec<(Gd<Node>, Recruit)> {
        Self::adopt_children(this);
        if !is_present(this) {
            return Vec::new();
        }
        let pack = this.bind();
        let with_body = |recruit: &Recruit| Some((pack.child(recruit.body)?, recruit.clone()));
        pack.recruits.iter().filter_map(with_body).collect()
    }

    /// Takes a member off the list, and frees it after `seconds` unless those are 0.
    pub(super) fn make_corpse(this: &mut Gd<Self>, body: Gd<CharacterBody3D>, seconds: f64) {
        let (mut pack, id) = (this.bind_mut(), node_ref(&body));
        pack.members.retain(|&member| member != id);
        let Some(recruit) = pack.recruits.iter_mut().find(|recruit| recruit.body == id) else {
            return;
        };
        if let Some(mut timer) = recruit.corpse_timer.take().and_then(lookup::<Object>) {
            timer.disconnect("timeout", &body.callable("queue_free"));
        }
        if let Some(mut tree) = body.get_tree_or_null().filter(|_| seconds > 0.0) {
            let mut timer = tree.create_timer_ex(seconds).process_always(false).done();
            timer.connect("timeout", &body.callable("queue_free"));
            recruit.corpse_timer = Some(timer.instance_id());
        }
        drop(pack);
        member_setup::make_corpse(body);
    }
}
