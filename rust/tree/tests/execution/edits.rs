//! Random edits of a tree, away from the nodes that are running.

use proptest::prelude::*;
use proptest::sample::Index;

use crate::shapes::{Kind, Shape, When, any_tree};

#[derive(Clone, Debug)]
pub enum Edit {
    /// Changes a number.
    Tune,
    /// Adds a child at this place.
    Insert(Index, Shape),
    Remove,
    /// Puts a decorator around it.
    Wrap(Kind),
    Replace(Shape),
}

pub fn edit() -> impl Strategy<Value = Edit> {
    let wrappers = vec![
        Kind::Invert,
        Kind::Cooldown(0.5),
        Kind::Timeout(1.0),
        Kind::RunLimit(2),
        Kind::Guard(When(0, 2, false)),
        Kind::Sequence,
    ];
    prop_oneof![
        Just(Edit::Tune),
        (any::<Index>(), any_tree()).prop_map(|(place, branch)| Edit::Insert(place, branch)),
        Just(Edit::Remove),
        prop::sample::select(wrappers).prop_map(Edit::Wrap),
        any_tree().prop_map(Edit::Replace),
    ]
}

impl Shape {
    /// The children's places on the way to each branch, parents first.
    pub fn paths(&self) -> Vec<Vec<usize>> {
        let inner = self.1.iter().enumerate().flat_map(|(place, child)| {
            let paths = child.paths().into_iter();
            paths.map(move |path| [vec![place], path].concat())
        });
        std::iter::once(Vec::new()).chain(inner).collect()
    }

    /// The tree with `edit` made at `path`, if it can be made there.
    pub fn edited(&self, path: &[usize], edit: &Edit) -> Option<Self> {
        let mut shape = self.clone();
        let has_list = shape.takes_any_children();
        match (path, edit) {
            ([place], Edit::Remove) if has_list && shape.1.len() > 1 => _ = shape.1.remove(*place),
            ([place, rest @ ..], _) => shape.1[*place] = shape.1[*place].edited(rest, edit)?,
            ([], _) if matches!(shape.0, Kind::State(..)) => return None,
            ([], Edit::Insert(place, branch)) if has_list => {
                shape
                    .1
                    .insert(place.index(shape.1.len() + 1), branch.clone());
            }
            ([], Edit::Tune) => match &mut shape.0 {
                Kind::Cooldown(time)
                | Kind::Timeout(time)
                | Kind::Delay(time)
                | Kind::Wait(time) => *time += 0.125,
                Kind::Guard(when) | Kind::Check(when) => when.1 += 2,
                Kind::RunLimit(times) => *times += 4,
                _ => return None,
            },
            ([], Edit::Wrap(kind)) => shape = Self(kind.clone(), vec![shape]),
            ([], Edit::Replace(other)) => shape = other.clone(),
            _ => return None,
        }
        Some(shape)
    }

    fn takes_any_children(&self) -> bool {
        match self.0 {
            Kind::Other(text) => text.contains('*'),
            Kind::Sequence | Kind::Selector | Kind::Parallel(_) => true,
            Kind::ReactiveSequence | Kind::ReactiveSelector => true,
            _ => false,
        }
    }
}
