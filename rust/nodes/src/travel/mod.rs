//! Moving, and passing through doors.

mod location;
mod walks;

pub(crate) use location::walk;
pub(crate) use walks::Walks;

#[cfg(test)]
mod tests;

prowl_tree::kinds!(
    bang_on_door::BangOnDoor,
    can_reach::CanReach,
    can_use_door::CanUseDoor,
    close_door::CloseDoor,
    cross_door::CrossDoor,
    door_leads_to::DoorLeadsTo,
    face::Face,
    find_route::FindRoute,
    find_way_out::FindWayOut,
    in_same_room::InSameRoom,
    is_at::IsAt,
    is_door_open::IsDoorOpen,
    is_trespassing::IsTrespassing,
    move_to::MoveTo,
    next_door::NextDoor,
    open_door::OpenDoor,
    patrol::Patrol,
    pick_random_room::PickRandomRoom,
    take_turn::TakeTurn,
);
