use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ron::Value;
use ron::ser::PrettyConfig;

use crate::syntax::{Item, ItemKind, parse};

fn kind(text: &str) -> String {
    format!("{:?}", parse(text).unwrap().root.kind)
}

#[test]
fn every_form_of_literal_has_its_value() {
    for (text, value) in [
        ("1u8", "Int(1)"),
        ("-0x1_fi128", "Int(-31)"),
        ("007", "Int(7)"),
        ("b'a'", "Int(97)"),
        ("1.5f32", "Float(1.5)"),
        ("+.5", "Float(0.5)"),
        ("1.", "Float(1.0)"),
        ("1e3", "Float(1000.0)"),
        ("-inf", "Float(-inf)"),
        ("NaN", "Float(NaN)"),
        ("'é'", r#"String("é")"#),
        (r#"b"\xc3\xa9""#, r#"String("é")"#),
        (r##"br#"\"#"##, r#"String("\\")"#),
        ("\"a\\\n   b\"", r#"String("ab")"#),
        ("\"a\r\nb\\r\\n\"", r#"String("a\nb\r\n")"#),
        ("r\"a\r\nb\"", r#"String("a\nb")"#),
    ] {
        assert_eq!(kind(text), value, "{text}");
    }
}

#[test]
fn a_bad_literal_is_marked_and_told_what_to_write() {
    for (literal, marked, advice) in [
        (r#""caf\xe9""#, r"\", r"`\u{e9}`"),
        (r#""C:\\trees\dog""#, r"\", "`/` in paths"),
        (r#"b"\xff""#, "b", "a list of numbers"),
        ("r#\"open\"", "r", "never closed"),
        ("0x-1", "0x-1", "write one such as"),
        ("1..2", "1..2", "write one such as"),
        ("256u8", "256u8", "too large"),
        ("9223372036854775808", "9223372036854775808", "too large"),
    ] {
        let text = format!("A(\n  b: {literal})");
        let error = &parse(&text).unwrap_err()[0];
        assert_eq!(error.span.of(&text), marked);
        assert!(error.message.contains(advice), "{error}");
    }
}

/// What `ron` should make of the same text, with each number a float and all text a string.
fn as_ron(item: &Item) -> Value {
    let list = |items: &[Item]| Value::Seq(items.iter().map(as_ron).collect());
    match &item.kind {
        ItemKind::Bool(truth) => Value::Bool(*truth),
        ItemKind::Int(whole) => Value::from(*whole as f64),
        ItemKind::Float(number) => Value::from(*number),
        ItemKind::String(text) => Value::String(text.clone()),
        ItemKind::List(items) => list(items),
        ItemKind::Map(pairs) => (pairs
            .iter()
            .map(|(key, value)| (as_ron(key), as_ron(value))))
        .collect(),
        ItemKind::Record(record) => match (&record.values[..], &record.fields[..]) {
            ([], []) => Value::Unit,
            ([_], []) => as_ron(item.without_some()),
            (_, fields) => (fields
                .iter()
                .map(|(name, value)| (&*name.text, as_ron(value))))
            .collect(),
        },
    }
}

/// The same for a value of `ron`'s. It is `None` for bytes that are not text.
fn simplified(value: Value) -> Option<Value> {
    let pair = |(key, value)| Some((simplified(key)?, simplified(value)?));
    Some(match value {
        Value::Number(number) => Value::from(number.into_f64()),
        Value::Char(letter) => Value::String(letter.into()),
        Value::Bytes(bytes) => Value::String(String::from_utf8(bytes).ok()?),
        Value::Option(value) => value.map_or(Some(Value::Unit), |value| simplified(*value))?,
        Value::Seq(items) => Value::Seq(items.into_iter().map(simplified).collect::<Option<_>>()?),
        Value::Map(map) => map.into_iter().map(pair).collect::<Option<_>>()?,
        other => other,
    })
}

/// Any literal, in any of the ways that `ron` writes one.
fn written_by_ron() -> impl Strategy<Value = String> {
    let value = prop_oneof![
        any::<bool>().prop_map(Value::from),
        any::<u8>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        prop::num::f32::ANY.prop_map(Value::from),
        prop::num::f64::ANY.prop_map(Value::from),
        any::<char>().prop_map(Value::from),
        "[^\r]{0,8}".prop_map(Value::from),
        "[^\r]{0,8}".prop_map(|text| Value::Bytes(text.into())),
    ];
    (value, any::<(bool, bool)>()).prop_map(|(value, (suffixes, escapes))| {
        let style = PrettyConfig::new()
            .number_suffixes(suffixes)
            .escape_strings(escapes);
        ron::ser::to_string_pretty(&value, style).unwrap()
    })
}

/// Pieces of literals in any order, which are often just wrong.
fn nearly_right() -> impl Strategy<Value = String> {
    let number = r"[-+]?(0x|0o|0b|\.)?([-_019ef]|inf|NaN){1,4}(\.[_05]{0,2})?(u8|i16|f32|f64|s)?";
    let text =
        r##"(b|r|br)?#?["']([aé"' \n]|\\([nq"'\\\n]|x(41|c3|a9|e9)|u\{(e9|d800)?\})){0,3}["']#?"##;
    prop_oneof![number, text]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_parser_and_ron_accept_the_same_and_read_the_same(
        literal in prop_oneof![written_by_ron(), nearly_right()],
        around in prop::sample::select(&["@", "[@/* c */,1]", "{@:@}", "r#N(r#a-b: Some(@)\u{200e})"][..]),
    ) {
        let text = around.replace('@', &literal);
        let theirs = ron::from_str(&text).ok().and_then(simplified);
        match parse(&text) {
            Ok(ours) => prop_assert_eq!(Some(as_ron(&ours.root)), theirs, "{}", text),
            Err(errors) => {
                let is_too_large = errors[0].message.contains("too large") && literal.contains('e');
                prop_assert!(theirs.is_none() || is_too_large, "{text}: {}", errors[0]);
            }
        }
    }

    /// A save fits only a tree whose numbers have the same bits.
    #[test]
    fn a_number_is_read_exactly(whole: i64, number in prop::num::f64::NORMAL, short in -999..999) {
        prop_assert_eq!(kind(&whole.to_string()), format!("Int({whole})"));
        for number in [number, f64::from(short) / 100.0] {
            for text in [format!("{number:?}"), format!("{number:E}")] {
                prop_assert_eq!(kind(&text), format!("Float({number:?})"));
            }
        }
    }
}
