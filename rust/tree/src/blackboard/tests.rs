use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use prowl_random::Random;

use super::*;

fn health() -> Key {
    Key::new("health")
}

fn watch_health(board: &Rc<Board>) -> Rc<View> {
    let mut layout = Layout::default();
    layout.add(SlotInfo {
        key: health(),
        value_type: ValueType::Float,
        default: Value::Float(1.0),
        is_shared: true,
    });
    View::attach(board, &Arc::new(layout), None)
}

fn child_of(parent: &Rc<Board>) -> Rc<Board> {
    let child = Board::new();
    assert!(child.set_parent(Some(parent.clone())));
    child
}

#[test]
fn defaults_fill_only_unset_keys() {
    let (empty, wounded) = (Board::new(), Board::new());
    wounded.set(&health(), 0.5.into()).unwrap();
    assert_eq!(watch_health(&empty).read(Slot(0)), 1.0.into());
    assert_eq!(watch_health(&wounded).read(Slot(0)), 0.5.into());
}

#[test]
fn a_wrong_type_keeps_the_old_value_and_an_int_becomes_a_float() {
    let board = Board::new();
    let _view = watch_health(&board);
    let error = board.set(&health(), "full".into()).unwrap_err();
    assert_eq!(
        error.to_string(),
        r#"key "health" holds Float values, so it cannot take "full""#
    );
    assert_eq!(board.get(&health()), 1.0.into());
    board.set(&health(), Value::Int(2)).unwrap();
    assert_eq!(board.get(&health()), 2.0.into());
}

#[test]
fn a_value_of_the_wrong_type_that_came_first_is_kept_but_not_read() {
    let board = Board::new();
    board.set(&health(), "full".into()).unwrap();
    let view = watch_health(&board);
    assert_eq!(
        (view.read(Slot(0)), view.misfits().count()),
        (Value::Unset, 1)
    );
    assert_eq!(board.get(&health()), "full".into());
}

#[test]
fn a_parents_key_is_shared_even_when_it_arrives_after_the_defaults() {
    let squad = Board::new();
    let (first, second) = (child_of(&squad), child_of(&child_of(&squad)));
    let (first_view, second_view) = (watch_health(&first), watch_health(&second));
    assert!(squad.set(&health(), true.into()).is_err());
    squad.set(&health(), 0.5.into()).unwrap();
    assert_eq!(second_view.read(Slot(0)), 0.5.into());
    first_view.write(Slot(0), 0.25.into()).unwrap();
    assert_eq!(second_view.read(Slot(0)), 0.25.into());
    second.set_parent(None);
    assert_eq!(second_view.read(Slot(0)), 1.0.into());
}

#[test]
fn other_keys_stay_on_the_child() {
    let squad = Board::new();
    child_of(&squad).set(&health(), 0.5.into()).unwrap();
    assert_eq!(squad.get(&health()), Value::Unset);
}

#[test]
fn a_loop_of_parents_is_refused() {
    let squad = Board::new();
    assert!(!squad.set_parent(Some(child_of(&squad))));
    assert!(!squad.set_parent(Some(squad.clone())));
}

#[test]
fn listeners_hear_each_change_once_and_may_write() {
    let squad = Board::new();
    let member = child_of(&squad);
    let heard = Rc::new(RefCell::new(Vec::new()));
    let (log, board) = (heard.clone(), Rc::downgrade(&member));
    member.listen(move |key, value| {
        log.borrow_mut().push(format!("{key}={value}"));
        board
            .upgrade()
            .unwrap()
            .set(&Key::new("echo"), true.into())
            .unwrap();
    });
    for value in [0.5.into(), 0.5.into(), Value::Unset] {
        squad.set(&health(), value).unwrap();
    }
    assert_eq!(*heard.borrow(), ["health=0.5", "echo=true", "health=unset"]);
}

/// A second view keeps a board from lending, so it is the reference for one that lends.
#[test]
fn a_board_behaves_the_same_whether_or_not_it_lends() {
    let keys = ["health", "undeclared"].map(CachedKey::new);
    let values = [
        0.5.into(),
        1.0.into(),
        Value::Int(2),
        "x".into(),
        Value::Unset,
    ];
    let play = |seed, may_lend: bool| {
        let (board, squad, mut random) = (Board::new(), Board::new(), Random::new(seed));
        let _second = (!may_lend).then(|| View::attach(&board, &Arc::default(), None));
        let log = Rc::new(RefCell::new(Vec::new()));
        let mut writer = Writer::new(board.clone());
        let (mut view, mut saved, mut child, mut loans) = (None, Vec::new(), None, 0);
        for turn in 0..60 {
            if turn == seed % 20 {
                let heard = log.clone();
                board.listen(move |key, value| heard.borrow_mut().push(format!("{key}={value}")));
            }
            let key = &keys[random.index(keys.len())];
            let value = values[random.index(values.len())].clone();
            let mut written = Ok(());
            match random.index(14) {
                0 | 1 => view = Some(watch_health(&board)),
                2 => view = None,
                3 => written = board.set_initial(key, value),
                4 => saved = board.entries(),
                5 => board.restore(saved.clone()),
                6 => _ = board.set_parent((random.index(3) == 0).then(|| squad.clone())),
                7 => written = squad.set(key, value),
                8 if seed % 4 == 0 => child = Some(child_of(&board)),
                9 => {
                    written = view
                        .as_ref()
                        .map_or(Ok(()), |view| view.write(Slot(0), value))
                }
                10 => written = board.set(key, value),
                _ => written = writer.find(key).set(key, &value),
            }
            loans += usize::from(view.as_ref().is_some_and(|view| view.has_loan()));
            let shown = view.as_ref().map(|view| view.read(Slot(0)));
            let shared = child.as_ref().map(|child| child.get(key));
            let state = (written, shown, shared, board.get(key), board.entries());
            log.borrow_mut().push(format!("{state:?}"));
        }
        (log.take(), loans)
    };
    let mut loans = 0;
    for seed in 0..300 {
        let (lending, keeping) = (play(seed, true), play(seed, false));
        assert_eq!((&lending.0, keeping.1), (&keeping.0, 0), "seed {seed}");
        loans += lending.1;
    }
    assert!(loans > 3000, "{loans}");
}

#[test]
fn a_cached_key_finds_its_slot_in_each_tree() {
    let mut layout = Layout::default();
    for name in ["armour", "health"] {
        layout.add(SlotInfo {
            key: Key::new(name),
            value_type: ValueType::Float,
            default: Value::Float(1.0),
            is_shared: true,
        });
    }
    let views = [
        watch_health(&Board::new()),
        View::attach(&Board::new(), &Arc::new(layout), None),
    ];
    let mut writers = (views.each_ref()).map(|view| Writer::new(view.board().clone()));
    let key = CachedKey::new("health");
    for number in [0.25, 0.5, 0.75] {
        for writer in &mut writers {
            writer.find(&key).set(&key, &number.into()).unwrap();
        }
    }
    let read = |view: usize, slot| views[view].read(Slot(slot)).as_number().unwrap();
    assert_eq!([read(0, 0), read(1, 0), read(1, 1)], [0.75, 1.0, 0.75]);
}
