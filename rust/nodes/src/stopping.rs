//! Calling off what a node has told the body.

use prowl_tree::prelude::*;
use prowl_world::motion::Progress;

use crate::parts::Body;

/// Calls off the walk. Gives false if that is a lower branch's, which a branch on trial leaves alone.
pub(crate) fn stop(cx: &mut Tick) -> bool {
    let is_on_trial = cx.is_on_trial();
    let body = cx.part::<dyn Body>();
    let own = body.filter(|body| !is_on_trial || body.progress() != Progress::Moving);
    own.map(|body| body.stop()).is_some()
}

/// Calls off the walk and the turn.
pub(crate) fn stand_still(cx: &mut Tick) {
    if stop(cx)
        && let Some(body) = cx.part::<dyn Body>()
    {
        body.stop_facing();
    }
}
