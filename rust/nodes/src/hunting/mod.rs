//! Sensing, searching and striking.

pub(super) mod reach;
pub(super) mod standoff;
pub(super) mod swing;
#[cfg(test)]
mod test_host;

use prowl_tree::prelude::*;

use crate::parts::Senses;

prowl_tree::kinds!(
    attack::Attack,
    can_hear::CanHear,
    can_see::CanSee,
    can_attack::CanAttack,
    dismiss_lead::DismissLead,
    can_shoot::CanShoot,
    find_target::FindTarget,
    is_in_squad::IsInSquad,
    is_spot_worth_a_visit::IsSpotWorthAVisit,
    look_around::LookAround,
    menace::Menace,
    pick_likeliest_spot::PickLikeliestSpot,
    pick_search_spot::PickSearchSpot,
    reel::Reel,
    rule_out_spot::RuleOutSpot,
    take_attack_turn::TakeAttackTurn,
    shoot::Shoot,
);

/// Asks the agent's senses, and warns if it lacks the one that is needed.
pub(crate) fn sense<T>(
    cx: &mut Look,
    ask: impl FnOnce(&dyn Senses) -> Result<T, String>,
) -> Option<T> {
    match cx.part::<dyn Senses>().map(ask) {
        Some(Ok(answer)) => return Some(answer),
        Some(Err(advice)) => cx.warn(&advice),
        None => cx.lacks::<dyn Senses>(),
    };
    None
}

/// Reads a parameter that may be left out. The outer `None` is for one whose key is unset.
pub(crate) fn read_if_given<T: prowl_tree::runtime::ParamType>(
    cx: &mut Look,
    param: &Option<Param<T>>,
) -> Option<Option<T>> {
    param
        .as_ref()
        .map_or(Some(None), |param| cx.read(param).map(Some))
}

fn own_position(cx: &mut Look) -> Option<Vec3> {
    let agent = cx.host().agent()?;
    cx.host().position_of(agent)
}
