//! Position queries: `FindPosition`, the steps under it that make points, and those that judge them.

#[macro_use]
mod judging;
mod making;
mod points;
mod subjects;
#[cfg(test)]
mod tests;

prowl_tree::kinds!(
    by_angle::ByAngle,
    by_distance::ByDistance,
    by_doors::ByDoors,
    by_height::ByHeight,
    by_light::ByLight,
    by_overlap::ByOverlap,
    by_sight::BySight,
    by_value::ByValue,
    by_walk::ByWalk,
    door_points::DoorPoints,
    find_position::FindPosition,
    grid_points::GridPoints,
    group_points::GroupPoints,
    listed_points::ListedPoints,
    random_points::RandomPoints,
    reserve_position::ReservePosition,
    ring_points::RingPoints,
);

/// What one path costs of a query's `work`, where a ray costs 1.
const PATH_COST: i64 = 8;
