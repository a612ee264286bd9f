//! Naming a node in a save, and finding it again in a scene that may have been edited since.

use foldhash::HashMap;
use glam::Vec3;
use godot::prelude::*;
pub use prowl_world::identity::Identity;
use prowl_world::identity::{self, Rule};

use crate::engine::prefix;
use crate::engine::scene::{describe, id_of, is_present, lookup, node_at};
use crate::engine::state::global;

/// The name of a tree's own board. It is fixed, so that saved states find it.
pub const OWN_BOARD_NAME: &str = "Blackboard";

/// Gives a node's [`place`](Identity::place), and whether it [`is_fixed`](Identity::is_fixed).
/// The library sets it, as it takes knowing rooms and NPCs.
#[derive(Default)]
pub struct Locator(pub Option<Locate>);

type Locate = fn(&Gd<Node>) -> (Option<Vec3>, bool);

/// What one save or load has worked out so far.
#[derive(Default)]
struct Findings {
    /// How many sessions are open, each inside the last.
    depth: usize,
    /// By each node's id.
    identities: HashMap<u64, Identity>,
    /// By the ids of the origin and the node.
    texts: HashMap<(u64, u64), String>,
    /// By the origin's id and the text.
    found: HashMap<(u64, String), Option<u64>>,
    /// What has become of each saved `root_path` that was paired as one of a set.
    successors: HashMap<String, Option<u64>>,
    /// The path of each thing that could not be found, and what to call it.
    lost: Vec<(String, String)>,
    /// The paths of nodes that are yet to come, and so are not lost.
    expected: foldhash::HashSet<String>,
}

fn with_findings<T>(work: impl FnOnce(&mut Findings) -> T) -> T {
    work(&mut global().borrow_mut())
}

/// One save or load, with those of its parts. When it ends, one warning names all that was lost.
pub struct Session(u64);

impl Session {
    pub fn open(node: &Gd<impl Inherits<Node>>) -> Self {
        with_findings(|findings| findings.depth += 1);
        Self(id_of(node))
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        let lost = with_findings(|findings| {
            findings.depth -= 1;
            (findings.depth == 0).then(|| std::mem::take(findings).lost)
        });
        let lost: Vec<_> = lost.into_iter().flatten().map(|(_, name)| name).collect();
        if !lost.is_empty() {
            let node = lookup::<Node>(self.0).map(|node| describe(&node));
            godot_warn!(
                "{}: load_state() could not find {}. The rest was loaded.",
                node.unwrap_or_default(),
                lost.join("; ")
            );
        }
    }
}

/// Has the open session name `what`, unless it names that `path` already.
pub fn report(path: String, what: String) {
    with_findings(|findings| {
        if !findings.expected.contains(&path)
            && findings.lost.iter().all(|(known, _)| *known != path)
        {
            findings.lost.push((path, what));
        }
    });
}

/// Keeps the open session from naming a node that is yet to come.
pub fn expect(saved: &Identity) {
    with_findings(|findings| {
        findings.lost.retain(|(path, _)| *path != saved.root_path);
        findings.expected.insert(saved.root_path.clone());
    });
}

/// As [`report`], for a node. `remark` follows its path.
pub fn report_node(origin: &Gd<Node>, saved: &Identity, remark: &str) {
    let path = match saved.is_version_1() {
        true => GString::from(&format!("{}/{}", describe(origin), saved.path))
            .simplify_path()
            .to_string(),
        false => saved.root_path.clone(),
    };
    let what = format!("{path}{remark}");
    report(path, what);
}

/// A hash that is the same in every run.
pub fn hash_of(values: impl Iterator<Item = Variant>) -> u32 {
    values.collect::<VarArray>().hash_u32()
}

/// See [`Identity::make`].
pub fn make_of(node: &Gd<Node>) -> u32 {
    let script = node.get_script().map(|script| script.get_path());
    let scene = Some(node.get_scene_file_path()).filter(|path| !path.is_empty());
    match (scene, script) {
        (None, None) => 0,
        (scene, script) => hash_of([scene, script].iter().flatten().map(GString::to_variant)),
    }
}

/// `node` as it is now, seen from `origin`. Both must be in the scene tree.
pub fn identify(origin: &Gd<Node>, node: &Gd<Node>) -> Identity {
    let locate = global::<Locator>().borrow().0;
    let (place, is_fixed) = locate.map_or((None, false), |locate| locate(node));
    let path = origin.get_path_to(node).to_string();
    Identity {
        root_path: node.get_path().to_string(),
        class: prefix::strip(&node.get_class().to_string()),
        make: if is_fixed { 0 } else { make_of(node) },
        place,
        is_fixed,
        instance: path.contains('@').then(|| id_of(node)),
        path,
        ..Identity::default()
    }
}

/// Names the node `id`, to which `origin` refers, for [`find`].
pub fn refer(origin: &Gd<Node>, id: u64) -> Option<Identity> {
    let node = lookup::<Node>(id).filter(|node| is_present(node) && is_present(origin))?;
    let _session = Session::open(origin);
    let known = with_findings(|findings| findings.identities.get(&id).cloned());
    let mut identity = known.unwrap_or_else(|| {
        let mut identity = identify(&node, &node);
        let parent = node.get_parent().filter(|_| !identity.is_fixed);
        let like = parent.map_or_else(Vec::new, |parent| children_like(&parent, &identity));
        identity.rank = (like.iter().position(|one| *one == node)).map(|at| (at, like.len()));
        with_findings(|findings| findings.identities.insert(id, identity.clone()));
        identity
    });
    identity.path = origin.get_path_to(&node).to_string();
    identity.instance = identity.is_unnamed().then_some(id);
    Some(identity)
}

/// The id of the node that was [referred](refer) to. One that is gone is reported.
pub fn find(origin: &Gd<Node>, saved: &Identity) -> Option<u64> {
    let _session = Session::open(origin);
    let found = search(origin, saved);
    if found.is_none() {
        report_node(origin, saved, "");
    }
    found
}

/// As [`find`], but it reports nothing.
pub fn search(origin: &Gd<Node>, saved: &Identity) -> Option<u64> {
    if !is_present(origin) {
        return None;
    }
    let at_path = at_path(origin, &saved.path);
    if saved.is_version_1() {
        return at_path.as_ref().map(id_of);
    }
    successor_of(&saved.root_path).unwrap_or_else(|| {
        let found = at_path
            .filter(|node| saved.is_unchanged_in(&identify(origin, node)))
            .or_else(|| among_its_class(origin, saved))
            .or_else(|| by_rank(origin, saved));
        found.as_ref().map(id_of)
    })
}

/// The node at `path`. That may be a tree's own `Blackboard`, which is made when the tree is first asked for it.
pub fn at_path(origin: &Gd<Node>, path: &str) -> Option<Gd<Node>> {
    node_at(origin, &path.into()).or_else(|| {
        let (above, name) = path.rsplit_once('/').unwrap_or((".", path));
        let tree = (name == OWN_BOARD_NAME).then(|| node_at(origin, &above.into()))??;
        tree.get("blackboard");
        node_at(&tree, &name.into())
    })
}

/// As [`refer`], as text that no node path can be mistaken for, since it holds quotes.
pub fn to_text(origin: &Gd<Node>, id: u64) -> Option<String> {
    let (_session, key) = (Session::open(origin), (id_of(origin), id));
    with_findings(|findings| findings.texts.get(&key).cloned()).or_else(|| {
        let text = ron::to_string(&refer(origin, id)?).ok()?;
        with_findings(|findings| findings.texts.insert(key, text.clone()));
        Some(text)
    })
}

/// As [`find`], for what [`to_text`] gave.
pub fn from_text(origin: &Gd<Node>, text: &str) -> Option<u64> {
    let (_session, key) = (Session::open(origin), (id_of(origin), text.to_owned()));
    with_findings(|findings| findings.found.get(&key).copied()).unwrap_or_else(|| {
        let found = find(origin, &ron::from_str(text).ok()?);
        with_findings(|findings| findings.found.insert(key, found));
        found
    })
}

/// For each of `saved`, its index in `live`. For the rest of the session, references follow suit.
pub fn pair<'a>(
    origin: &Gd<Node>,
    saved: impl Iterator<Item = &'a Identity>,
    live: &[(Gd<Node>, Identity)],
    rules: &[Rule],
) -> Vec<Option<usize>> {
    let mut saved: Vec<_> = saved.cloned().collect();
    // The parts of an NPC come and go with it.
    for old in saved.iter_mut().filter(|_| rules != identity::PARTS) {
        old.is_orphan = parent_of(origin, old).is_none();
    }
    let identities: Vec<_> = live.iter().map(|(_, identity)| identity.clone()).collect();
    let pairs = identity::pair(&saved, &identities, rules);
    for (old, new) in saved.iter().zip(&pairs) {
        succeed(old, new.map(|new| &live[new].0));
    }
    pairs
}

/// Notes, for the rest of the session, what has become of a saved node.
pub fn succeed(saved: &Identity, live: Option<&Gd<Node>>) {
    with_findings(|findings| {
        if findings.depth > 0 && !saved.is_version_1() {
            (findings.successors).insert(saved.root_path.clone(), live.map(id_of));
        }
    });
}

/// What has become of a saved node, if that has been [noted](succeed).
pub fn known_successor(saved: &Identity) -> Option<Option<Gd<Node>>> {
    let known = with_findings(|findings| findings.successors.get(&saved.root_path).copied());
    known.map(|id| lookup(id?))
}

/// What has become of the node at `root_path`, if that is known of it or of a node above it.
fn successor_of(root_path: &str) -> Option<Option<u64>> {
    let known = |path: &str| with_findings(|findings| findings.successors.get(path).copied());
    known(root_path).or_else(|| {
        let splits = root_path.rmatch_indices('/').map(|(at, _)| at);
        let (above, rest) = splits
            .take_while(|&at| !root_path[at..].contains('@'))
            .find_map(|at| Some((known(&root_path[..at])?, &root_path[at + 1..])))?;
        let Some(above) = above.and_then(lookup::<Node>) else {
            return Some(None);
        };
        at_path(&above, rest).map(|node| Some(id_of(&node)))
    })
}

fn among_its_class(origin: &Gd<Node>, saved: &Identity) -> Option<Gd<Node>> {
    let root = origin.get_tree_or_null()?.get_root()?;
    let class = prefix::add(&saved.class);
    let all = root.find_children_ex("*").type_(&class).owned(false);
    let all: Vec<_> = all.done().iter_shared().collect();
    // A second copy of the level may be in the scene tree too, so the nearest ones are asked first.
    let mut above = Some(origin.clone());
    while let Some(scope) = above {
        let near: Vec<_> = all
            .iter()
            .filter(|one| scope.is_ancestor_of(*one))
            .collect();
        let live: Vec<_> = near.iter().map(|one| identify(origin, one)).collect();
        let pairs = identity::pair(std::slice::from_ref(saved), &live, identity::REFERENCES);
        if let [Some(index)] = pairs[..] {
            return Some(near[index].clone());
        }
        above = scope.get_parent();
    }
    None
}

/// One that moves has no place to be known by. But it may be the only one of its make, or have
/// no name and come in the same order.
fn by_rank(origin: &Gd<Node>, saved: &Identity) -> Option<Gd<Node>> {
    let (index, count) = saved.rank?;
    let like = children_like(&parent_of(origin, saved)?, saved);
    let node = like.get(index).filter(|_| like.len() == count)?;
    let are_unnamed = saved.is_unnamed() && node.get_name().to_string().contains('@');
    (are_unnamed || count == 1 && saved.make != 0).then(|| node.clone())
}

fn parent_of(origin: &Gd<Node>, saved: &Identity) -> Option<Gd<Node>> {
    let above = |path: &str| {
        path.rsplit_once('/')
            .map_or(".", |(above, _)| above)
            .to_owned()
    };
    let paths = [above(&saved.path), above(&saved.root_path)];
    if let Some(known) = successor_of(&paths[1]) {
        return lookup(known?);
    }
    let paths = paths.iter().take(if saved.is_version_1() { 1 } else { 2 });
    (paths.filter(|path| !path.contains('@')))
        .find_map(|path| node_at(origin, &path.as_str().into()))
}

fn children_like(parent: &Gd<Node>, identity: &Identity) -> Vec<Gd<Node>> {
    let class = GString::from(&prefix::add(&identity.class));
    let children = parent.get_children();
    let is_like = |child: &Gd<Node>| child.get_class() == class && make_of(child) == identity.make;
    children.iter_shared().filter(is_like).collect()
}
