//! Asking a navigation server for a way, and reading its answer, in 2D or 3D.

use godot::classes::{
    NavigationPathQueryParameters2D, NavigationPathQueryParameters3D, NavigationPathQueryResult2D,
    NavigationPathQueryResult3D, NavigationServer2D, NavigationServer3D,
};
use prowl_world::motion::{Link, Way};

use crate::engine::prelude::*;

/// `PATH_SEGMENT_TYPE_LINK`, in both servers.
const LINK: i32 = 1;

/// The way in the `result` of a query on `map`. The two servers and their results have methods of
/// the same names, but no class in common.
macro_rules! way_in {
    ($result:expr, $Server:ident, $map:expr, $to_metres:expr) => {{
        let (result, server) = ($result, $Server::singleton());
        let path = result.get_path();
        let answer = $crate::world::navmesh::ways::Answer {
            points: path.as_slice().iter().copied().map($to_metres).collect(),
            types: result.get_path_types(),
            rids: result.get_path_rids(),
            owners: result.get_path_owner_ids(),
        };
        let ends = [
            $Server::link_get_start_position,
            $Server::link_get_end_position,
        ];
        let way = answer.into_way(|link| {
            let exists = server.map_get_links($map).contains(link);
            exists.then(|| ends.map(|end| $to_metres(end(&server, link))))
        });
        way.unwrap_or_default()
    }};
}
pub(crate) use way_in;

/// A path, with what each of its points lies on.
pub struct Answer {
    pub points: Vec<Vec3>,
    pub types: PackedInt32Array,
    pub rids: Array<Rid>,
    pub owners: PackedInt64Array,
}

impl Answer {
    /// The way, which is `None` if it runs over what has gone: the map is built on a thread, and for
    /// some frames still holds the last level. `ends_of` gives the ends of a link that still exists.
    pub fn into_way(mut self, ends_of: impl Fn(Rid) -> Option<[Vec3; 2]>) -> Option<Way> {
        let (types, owners) = (self.types.as_slice(), self.owners.as_slice());
        let is_there =
            |&owner: &i64| owner == 0 || present::<Node>(owner.cast_unsigned()).is_some();
        if types.len() != self.points.len()
            || owners.len() != types.len()
            || !owners.iter().all(is_there)
        {
            return None;
        }
        let mut links = Vec::new();
        for index in (0..types.len()).filter(|&index| types[index] == LINK) {
            let rid = self.rids.get(index)?;
            if index > 0 && self.rids.get(index - 1) == Some(rid) {
                continue;
            }
            // Which of a link's two points the server says it owns depends on how the path bends.
            let near = index.saturating_sub(1)..(index + 3).min(types.len());
            let nearest = |end: Vec3| {
                let distance = |&index: &usize| self.points[index].distance(end);
                near.clone()
                    .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            };
            let [a, b] = ends_of(rid)?.map(nearest);
            let (first, last) = (a?.min(b?), a?.max(b?));
            let (start, end) = (self.points[first], self.points[last]);
            if start != end {
                self.points[first + 1..last].fill(end);
                links.push(Link {
                    owner: owners[index].cast_unsigned(),
                    start,
                    end,
                });
            }
        }
        self.points.dedup();
        Some(Way {
            points: self.points,
            links,
        })
    }
}

/// Why a map gives no path to an agent on `layers`, given each region's. `None` if it yet may.
pub fn lack_of_navmesh(layers: u32, regions: &[u32]) -> Option<&'static str> {
    if regions.is_empty() {
        Some(NO_NAVMESH)
    } else {
        regions.iter().all(|region| region & layers == 0).then_some(
            "its navigation agent shares no layer with any navigation region. Change the Navigation Layers of one of them",
        )
    }
}

pub const NO_NAVMESH: &str =
    "there is no navmesh. Add a navigation region to the level and bake it";

/// The way on `map`, which leaves every agent's own path alone.
pub fn find_way(map: Rid, layers: u32, from: Vec3, to: Vec3) -> Way {
    let mut server = NavigationServer3D::singleton();
    if !map.is_valid() || server.map_get_iteration_id(map) == 0 {
        return Way::default();
    }
    let mut query = NavigationPathQueryParameters3D::new_gd();
    let result = NavigationPathQueryResult3D::new_gd();
    query.set_map(map);
    query.set_navigation_layers(layers);
    query.set_start_position(to_godot(from));
    query.set_target_position(to_godot(to));
    // By default it gives up after 4,096 polygons.
    query.set_path_search_max_polygons(0);
    server.query_path(&query, &result);
    read_way(map, &result)
}

/// The way in the answer to a query on the 3D `map`.
pub fn read_way(map: Rid, result: &Gd<NavigationPathQueryResult3D>) -> Way {
    way_in!(result, NavigationServer3D, map, to_core)
}

/// As [`find_way`], on a 2D `map`.
pub fn find_way_2d(map: Rid, layers: u32, from: Vec3, to: Vec3) -> Way {
    let mut server = NavigationServer2D::singleton();
    if !map.is_valid() || server.map_get_iteration_id(map) == 0 {
        return Way::default();
    }
    let mut query = NavigationPathQueryParameters2D::new_gd();
    let result = NavigationPathQueryResult2D::new_gd();
    query.set_map(map);
    query.set_navigation_layers(layers);
    query.set_start_position(to_pixels(from));
    query.set_target_position(to_pixels(to));
    query.set_path_search_max_polygons(0);
    server.query_path(&query, &result);
    way_in!(&result, NavigationServer2D, map, to_metres)
}
