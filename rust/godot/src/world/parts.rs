//! An NPC's parts, found with no search of the scene, and which NPCs are dead.

use std::any::TypeId;

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use crate::engine::prelude::*;
use crate::tree::agents::agent_of;

/// By the NPC's id: the class and the id of each part, in the order that they came.
#[derive(Default)]
struct Parts(HashMap<u64, SmallVec<[(TypeId, u64); 4]>>);

#[derive(Default)]
struct Dead(HashSet<u64>);

/// Which NPC a part is listed under, while it is in the scene tree.
#[derive(Default)]
pub struct Listing(Option<u64>);

impl Listing {
    /// Lists `part` under the NPC that it works for now, and gives that.
    pub fn renew<T: Inherits<Node>>(&mut self, part: &Gd<T>) -> Option<Gd<Node>> {
        let npc = agent_of(&part.clone().upcast())?;
        if self.0 != Some(id_of(&npc)) {
            self.end(part);
            self.0 = Some(id_of(&npc));
            let parts = global::<Parts>();
            let entry = (TypeId::of::<T>(), id_of(part));
            parts
                .borrow_mut()
                .0
                .entry(id_of(&npc))
                .or_default()
                .push(entry);
        }
        Some(npc)
    }

    pub fn end<T: GodotClass>(&mut self, part: &Gd<T>) {
        let (Some(npc), parts) = (self.0.take(), global::<Parts>()) else {
            return;
        };
        let parts = &mut parts.borrow_mut().0;
        if let Some(listed) = parts.get_mut(&npc) {
            listed.retain(|(_, id)| *id != id_of(part));
            if listed.is_empty() {
                parts.remove(&npc);
            }
        }
    }

    /// The NPC's id.
    pub fn npc(&self) -> Option<u64> {
        self.0
    }
}

/// Those parts of the NPC with this id that are of class `T`, which must keep a [`Listing`].
pub fn parts_of<T: GodotClass>(npc: u64) -> SmallVec<[Gd<T>; 2]> {
    let parts = global::<Parts>();
    let parts = parts.borrow();
    let listed = parts.0.get(&npc).into_iter().flatten();
    let of_class = listed.filter(|(class, _)| *class == TypeId::of::<T>());
    of_class.filter_map(|&(_, id)| lookup(id)).collect()
}

pub fn set_dead(npc: u64, is_dead: bool) {
    let dead = global::<Dead>();
    match is_dead {
        true => dead.borrow_mut().0.insert(npc),
        false => dead.borrow_mut().0.remove(&npc),
    };
}

/// Whether `node` has `NpcVitals` and no health, or is a marker in a body that has.
pub fn is_dead(node: &Gd<impl Inherits<Node>>) -> bool {
    let dead = global::<Dead>();
    let dead = &dead.borrow().0;
    if dead.is_empty() {
        return false;
    }
    let node = as_node(node);
    let body = || ancestors(&node).find(is_body);
    dead.contains(&id_of(&node))
        || !is_body(&node) && body().is_some_and(|body| dead.contains(&id_of(&body)))
}

/// As [`is_dead`], but quicker, and only for a body.
pub fn is_corpse(body: u64) -> bool {
    global::<Dead>().borrow().0.contains(&body)
}
