//! Adding, removing and moving nodes.

use prowl_tree::declare::FieldKind;
use prowl_tree::syntax::{Item, ItemKind};

use super::brackets::Brackets;
use super::document::Document;
use super::draft::{Draft, put_field};
use super::fragment::Fragment;
use super::machines::{Cargo, TRANSITIONS};
use super::{Outcome, Place, refusal};

/// Where a [`Place`] turns out to be.
#[derive(Clone, Copy)]
enum Destination {
    /// In a node's list, before its child of that number.
    List {
        parent: usize,
        field: &'static str,
        index: usize,
    },
    /// In an empty field of a node or, with no node, of the tree.
    Vacancy {
        parent: Option<usize>,
        field: &'static str,
        is_list: bool,
    },
    /// Next to the root or to a state's child, which has to be grouped first.
    Beside { node: usize, is_after: bool },
}

impl Document {
    fn destination_for(&self, cargo: Cargo, place: Place) -> Outcome<Destination> {
        let at = self.nodes().get(place.node());
        let owner = at
            .filter(|node| node.field == TRANSITIONS)
            .and_then(|way| way.parent);
        match (cargo, owner) {
            (Cargo::Transitions, Some(_)) => match place {
                Place::Into(way) => self.destination(Place::After(way)),
                _ => self.destination(place),
            },
            (Cargo::Transitions, None) => self.end_of_transitions(place.node()),
            (Cargo::States, _) => self.destination(
                self.place_for_states(place)
                    .ok_or_else(|| refusal("A state can only go into a state machine."))?,
            ),
            (Cargo::Nodes, Some(owner)) => self.destination(Place::Into(owner)),
            (Cargo::Nodes, None) => self.destination(place),
        }
    }

    /// Of the nearest state or machine at or above `node`.
    fn end_of_transitions(&self, node: usize) -> Outcome<Destination> {
        let parent = self
            .lineage(node)
            .find(|node| self.nodes()[*node].parameter(TRANSITIONS).is_some());
        let parent =
            parent.ok_or_else(|| refusal("Only a state or a state machine has transitions."))?;
        let field = TRANSITIONS;
        match self
            .record(parent)?
            .optional_field(field)
            .map(|list| &list.kind)
        {
            Some(ItemKind::List(items)) => Ok(Destination::List {
                parent,
                field,
                index: items.len(),
            }),
            Some(_) => Err(refusal(
                "Its `transitions` is not a list. Delete what is there first.",
            )),
            None => Ok(Destination::Vacancy {
                parent: Some(parent),
                field,
                is_list: true,
            }),
        }
    }

    fn destination(&self, place: Place) -> Outcome<Destination> {
        if self.nodes().is_empty() {
            return Ok(Destination::Vacancy {
                parent: None,
                field: "root",
                is_list: false,
            });
        }
        let (mut index, is_after) = match place {
            Place::Into(node) => return self.destination_under(node),
            Place::Before(node) => (node, false),
            Place::After(node) => (node, true),
        };
        while let Some(parent) = self.node(index)?.parent {
            let node = self.node(index)?;
            if node.is_listed {
                let index = self.membership(index)?.1 + usize::from(is_after);
                return Ok(Destination::List {
                    parent,
                    field: node.field,
                    index,
                });
            }
            if self.node(parent)?.is_state() {
                break;
            }
            index = parent;
        }
        Ok(Destination::Beside {
            node: index,
            is_after,
        })
    }

    fn destination_under(&self, parent: usize) -> Outcome<Destination> {
        let node = self.node(parent)?;
        let mut slots: Vec<_> = node.slots().collect();
        slots.sort_by_key(|spec| !spec.is_required());
        for spec in slots {
            let field = spec.name;
            match self
                .record(parent)?
                .optional_field(field)
                .map(|value| &value.kind)
            {
                Some(ItemKind::List(items)) => {
                    return Ok(Destination::List {
                        parent,
                        field,
                        index: items.len(),
                    });
                }
                Some(_) => {}
                None => {
                    let is_list = spec.kind == FieldKind::Children;
                    return Ok(Destination::Vacancy {
                        parent: Some(parent),
                        field,
                        is_list,
                    });
                }
            }
        }
        match node.children.last() {
            Some(&child) => self.destination_under(child),
            None => self.destination(Place::After(parent)),
        }
    }

    /// A node's text, with its own comments if it is in a list.
    pub(super) fn fragment(&self, index: usize) -> Outcome<Fragment> {
        let node = self.node(index)?;
        let extent = if node.is_listed {
            self.extent(index)?
        } else {
            node.span
        };
        Ok(Fragment::with_comments(self.source()?, node.span, extent))
    }

    /// The nodes in a field of a node, or the root.
    fn occupants(&self, parent: Option<usize>, field: &str) -> Vec<usize> {
        let nodes = self.nodes().iter().enumerate();
        nodes
            .filter(|(_, node)| node.parent == parent && node.field == field)
            .map(|(index, _)| index)
            .collect()
    }
}

impl Draft {
    /// Gives the new nodes.
    pub(super) fn insert(
        &mut self,
        place: Place,
        new: Vec<Fragment>,
        cargo: Cargo,
    ) -> Outcome<Vec<usize>> {
        let destination = self.document.destination_for(cargo, place)?;
        self.insert_at(destination, new)
    }

    fn insert_at(&mut self, destination: Destination, new: Vec<Fragment>) -> Outcome<Vec<usize>> {
        let before = self.document.clone();
        let source = before.source()?;
        match destination {
            Destination::List {
                parent,
                field,
                index,
            } => (new.into_iter().zip(index..))
                .map(|(fragment, index)| self.insert_in_list(parent, field, index, fragment))
                .collect(),
            Destination::Vacancy {
                parent,
                field,
                is_list,
            } => {
                let record = parent.map_or(before.tree(), |parent| before.item(parent))?;
                let value = Fragment::joined(new, is_list, source.indent_step());
                let later = match field {
                    "child" => TRANSITIONS,
                    TRANSITIONS => "children",
                    _ => "child",
                };
                self.commit(put_field(source, record, field, value, &[later]))?;
                let added = self.document.occupants(parent, field);
                let count = self.document.nodes().len() - before.nodes().len();
                for node in self
                    .tracked
                    .iter_mut()
                    .filter(|node| added.first().is_some_and(|first| **node >= *first))
                {
                    *node += count;
                }
                Ok(added)
            }
            Destination::Beside { node, is_after } => {
                self.wrap_one(node, "Sequence(children: [])")?;
                self.insert_at(
                    Destination::List {
                        parent: node,
                        field: "children",
                        index: is_after.into(),
                    },
                    new,
                )
            }
        }
    }

    fn insert_in_list(
        &mut self,
        parent: usize,
        field: &str,
        index: usize,
        new: Fragment,
    ) -> Outcome<usize> {
        let document = &self.document;
        let list: &Item = document
            .record(parent)?
            .optional_field(field)
            .ok_or_else(|| refusal("There is no such list."))?;
        let brackets = Brackets::of(document.source()?, list);
        let offset = brackets
            .members
            .get(index)
            .map_or(list.span.end, |next| next.start);
        let at = document
            .nodes()
            .partition_point(|node| node.span.start < offset);
        self.commit_at(at, brackets.insert(index, new, true))?;
        Ok(at)
    }

    /// `nodes` are in order, and none is under another.
    pub(super) fn delete(&mut self, nodes: &[usize], takes_comments: bool) -> Outcome {
        for &index in nodes.iter().rev() {
            let node = self.document.node(index)?;
            let (brackets, member) = self.document.membership(index)?;
            let dropped = if takes_comments && node.is_listed {
                brackets.extent(member)
            } else {
                node.span
            };
            let owner = node.parent.filter(|_| node.field == TRANSITIONS);
            self.commit_at(index, brackets.remove(member, dropped))?;
            if let Some(owner) =
                owner.filter(|owner| self.document.nodes()[*owner].transitions.is_empty())
            {
                self.set_field(owner, TRANSITIONS, None)?;
            }
        }
        Ok(())
    }

    /// Gives where the nodes now are.
    pub(super) fn relocate(&mut self, nodes: &[usize], place: Place) -> Outcome<Vec<usize>> {
        let before = self.document.clone();
        let destination = before.destination_for(before.cargo(nodes)?, place)?;
        let parent = match destination {
            Destination::List { parent, .. } => Some(parent),
            Destination::Vacancy { parent, .. } => parent,
            Destination::Beside { node, .. } => Some(node),
        };
        let holds_destination = |&node: &usize| {
            node == 0
                || parent.is_some_and(|parent| (node..before.nodes()[node].end).contains(&parent))
        };
        if nodes.iter().any(holds_destination) {
            return Err(refusal("A node cannot be moved into its own branch."));
        }
        let fragments = nodes
            .iter()
            .map(|&node| before.fragment(node))
            .collect::<Outcome<_>>()?;
        let first_tracked = self.tracked.len();
        self.tracked.extend(nodes);
        let added = self.insert_at(destination, fragments)?;
        let originals = self.tracked.split_off(first_tracked);
        self.tracked.extend(added);
        self.delete(&originals, true)?;
        let moved = self.tracked.split_off(first_tracked);
        self.settle(moved)
    }

    pub(super) fn duplicate(&mut self, nodes: &[usize]) -> Outcome<Vec<usize>> {
        let source = self.document.source()?;
        let copies = nodes
            .iter()
            .map(|&node| Fragment::bare(source, self.document.nodes()[node].span));
        let (place, cargo) = (
            Place::After(nodes[nodes.len() - 1]),
            self.document.cargo(nodes)?,
        );
        self.deliver(place, copies.collect(), cargo)
    }
}
