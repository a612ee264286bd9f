//! Any sequence of edits, on a file with comments and line breaks between any of its tokens.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use prowl_tree::syntax::{self, Span};

use super::*;
use crate::edit::{History, Place};

/// Its tokens have spaces between them, and nowhere else.
const TOKENS: &str = r#"Tree ( blackboard : { "a" : Int ( 1 ) , "b" : Bool } , private : { "c" : Float , } , root :
    Selector ( children : [ Guard ( when : "a>1" , child : Sequence ( name : "s" , children : [ Wait ( seconds :
    Var ( "c" ) ) , Idle , Set ( key : "a" , to : "a+1" , ) ] ) ) , Service ( interval : 1 , task : Some ( Fail ( ) ) ,
    child : Action ( script : "x.gd" , properties : { "p" : [ 1 , 2 ] } ) ) , Parallel ( children : [ ] ) ,
    Unknown ( child : Subtree ( tree : "chase.bt.ron" ) ) , Invert , StateMachine ( transitions : [
    To ( state : "B" , when : "b" ) ] , children : [ State ( name : "A" , transitions : [ To ( state : "B" ) ,
    To ( state : "A" ) ] , child : Idle ) , State ( name : "B" ) ] ) , ] , ) )"#;
const TEMPLATES: [&str; 9] = [
    "StateMachine(children: [])",
    "State()",
    "To(state: \"A\")",
    "Sequence(children: [])",
    "Guard(when: \"b\")",
    "Service(interval: 2)",
    "Wait(seconds: 1)",
    "Idle",
    "Action(script: \"y.gd\")",
];
const FIELDS: [&str; 5] = [
    "name",
    "seconds",
    "properties",
    "properties/p",
    "properties/q",
];
const KEYS: [&str; 4] = ["a", "b", "c", "d e"];

fn file(gaps: &[u8], newline: &str) -> String {
    let mut text = String::new();
    for (index, (token, gap)) in TOKENS
        .split_whitespace()
        .zip(gaps.iter().cycle())
        .enumerate()
    {
        text += token;
        text += &match gap {
            0 => format!(" // é{index}, ]\n    "),
            1 => format!("\n  // é{index}\n  "),
            2 => format!("/* é{index} */"),
            3 => format!(" /* é{index}\n ) */\n"),
            4..=7 => "\n\t".to_owned(),
            8..=11 => String::new(),
            _ => " ".to_owned(),
        };
    }
    text.replace('\n', newline)
}

/// The comments of `document` that are not in any of `gone`, sorted.
fn comments(document: &Document, gone: &[Span]) -> Vec<String> {
    let all = syntax::parse(document.text()).unwrap().comments.into_iter();
    let kept = all.filter(|at| {
        !gone
            .iter()
            .any(|gone| gone.start <= at.start && at.end <= gone.end)
    });
    let mut kept: Vec<_> = kept.map(|at| at.of(document.text()).to_owned()).collect();
    kept.sort();
    kept
}

/// The kinds of its nodes, sorted, without the sequences and states that edits may add.
fn kinds(document: &Document, gone: &[Span]) -> Vec<String> {
    let kept = document.nodes().iter().filter(|node| {
        !gone
            .iter()
            .any(|gone| (gone.start..gone.end).contains(&node.span.start))
    });
    let mut kinds: Vec<_> = kept
        .map(|node| node.kind.clone())
        .filter(|kind| kind != "Sequence" && kind != "State")
        .collect();
    kinds.sort();
    kinds
}

/// Makes the edit that the numbers choose, checks it, and gives the result unless it was refused.
fn step(before: &Document, [choice, a, b, c]: [usize; 4]) -> Option<Document> {
    let count = before.nodes().len().max(1);
    let (node, template) = (a % count, TEMPLATES[c % TEMPLATES.len()]);
    let nodes = &[node, c % count][..1 + usize::from(c.is_multiple_of(3))];
    let place = [Place::Into, Place::Before, Place::After][b % 3](b / 3 % count);
    let (name, field) = (KEYS[a % KEYS.len()], FIELDS[b % FIELDS.len()]);
    let copied = before.copy(nodes).unwrap_or_default();
    let edit = match choice {
        0 | 1 => Edit::Insert {
            place,
            text: template,
            from: None,
        },
        2 => Edit::Insert {
            place,
            text: &copied,
            from: Some(before),
        },
        3 => Edit::Delete { nodes },
        4..=6 => Edit::Move { nodes, place },
        7 => Edit::Duplicate { nodes },
        8 => Edit::Wrap { nodes, template },
        9 => Edit::Unwrap { node },
        10 => Edit::ChangeKind { node, template },
        11 => Edit::SetField {
            node,
            field,
            value: c.is_multiple_of(2).then_some("\"v\""),
        },
        12 => Edit::SetDisabled {
            nodes,
            is_disabled: b.is_multiple_of(2),
        },
        13 => Edit::DeclareKey {
            name,
            declaration: ["Any", "Int(1)"][c % 2],
            is_private: b.is_multiple_of(2),
        },
        14 => Edit::RemoveKey { name },
        15 => Edit::RenameKey {
            name,
            to: KEYS[b % KEYS.len()],
        },
        _ => Edit::Extract {
            node,
            path: "res://ai/part.bt.ron",
        },
    };
    let context = format!("{edit:?} on\n{}", before.text());
    let (after, affected) = match before.apply(edit) {
        Ok(result) => result,
        Err(why) => {
            assert!(!why.to_string().contains("spoil"), "{why} {context}");
            assert!(
                before.nodes().is_empty() || !why.to_string().contains("no such"),
                "{why} {context}"
            );
            return None;
        }
    };
    let context = format!("{context}\ngave\n{}", after.text());
    assert!(
        affected.iter().all(|&node| node < after.nodes().len()),
        "{context}"
    );

    let spans = |nodes: &[usize]| {
        nodes
            .iter()
            .map(|&node| before.nodes()[node].span)
            .collect()
    };
    let gone: Vec<_> = match edit {
        Edit::Delete { nodes } => {
            let ways = nodes.iter().flat_map(|node| before.ways_into(*node));
            spans(&ways.chain(nodes.iter().copied()).collect::<Vec<_>>())
        }
        Edit::Extract { node, .. } => spans(&[node]),
        _ => Vec::new(),
    };
    let (expected, mut found) = (comments(before, &gone), comments(&after, &[]));
    if matches!(choice, 2 | 7) {
        found.retain(|comment| expected.contains(comment));
        assert!(
            expected.iter().all(|comment| found.contains(comment)),
            "{context}"
        );
    } else {
        assert_eq!(found, expected, "{context}");
    }
    if matches!(choice, 3..=6 | 11..=15) {
        assert_eq!(kinds(&after, &[]), kinds(before, &gone), "{context}");
    }
    if let (Edit::Move { .. }, [node], [moved]) = (edit, nodes, &affected[..]) {
        let is_wrapped = after.nodes()[*moved].is_state() && !before.nodes()[*node].is_state();
        assert_eq!(
            after.nodes()[moved + usize::from(is_wrapped)].label,
            before.nodes()[*node].label,
            "{context}"
        );
    }
    Some(after)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn edits_keep_every_comment_outside_deleted_nodes_and_undoing_them_restores_the_file(
        gaps in prop::collection::vec(0..20_u8, 1..60),
        newline in prop::sample::select(&["\n", "\r\n", "\r"]),
        steps in prop::collection::vec([0..17_usize, 0..999_usize, 0..999_usize, 0..999_usize], 1..12),
    ) {
        let mut document = open(&file(&gaps, newline));
        prop_assert_eq!(document.nodes().len(), 20);
        let mut history = History::new(document.text());
        let mut versions = vec![(history.current(), document.text().to_owned())];
        for numbers in steps {
            document = step(&document, numbers).unwrap_or(document);
            history.record(document.text());
            versions.push((history.current(), document.text().to_owned()));
        }
        for (revision, text) in versions.iter().rev().chain(&versions) {
            prop_assert_eq!(history.go_to(*revision), Some(text.as_str()));
        }
    }
}
