//! Who is inside a hiding place, where no line of sight or blow gets to.

use crate::engine::prelude::*;
use crate::engine::state::find_global;

/// Each hidden body, with its hiding place.
#[derive(Default)]
struct Concealed(Vec<(u64, u64)>);

/// Says who is now in `place`, if anyone is.
pub fn set_concealed(place: u64, body: Option<u64>) {
    let concealed = global::<Concealed>();
    let concealed = &mut concealed.borrow_mut().0;
    concealed.retain(|&(_, other)| other != place);
    concealed.extend(body.map(|body| (body, place)));
}

/// The hiding place that holds `node`, or the body that it is a part of.
pub fn concealer_of(node: &impl Placed) -> Option<u64> {
    let concealed = find_global::<Concealed>().filter(|all| !all.borrow().0.is_empty())?;
    let node = &node.spatial().node();
    let holds = |&&(body, _): &&(u64, u64)| {
        body == id_of(node) || lookup::<Node>(body).is_some_and(|body| body.is_ancestor_of(node))
    };
    concealed
        .borrow()
        .0
        .iter()
        .find(holds)
        .map(|&(_, place)| place)
}

pub fn is_concealed(node: &impl Placed) -> bool {
    concealer_of(node).is_some()
}
