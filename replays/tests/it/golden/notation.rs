//! Parses the `schema` blocks of `docs/schema.md`, and the kinds of record in `docs/journal.md`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

const TYPES_PAGE: &str = include_str!("../../../../docs/schema.md");
const RECORDS_PAGE: &str = include_str!("../../../../docs/journal.md");

pub(super) static SCHEMA: LazyLock<Schema> = LazyLock::new(Schema::parse);

pub(super) enum Type {
    Byte,
    Bool,
    /// A number of at most so many bits, with or without a sign.
    Number(u32),
    Text,
    Named(&'static str),
    Option(Box<Self>),
    /// A map is a list of tuples.
    List(Box<Self>),
    Array(Box<Self>, usize),
    /// A struct and a variant are tuples.
    Tuple(Vec<Self>),
    Tagged(Vec<(u8, Self)>),
    Enum(Vec<Self>),
    /// Reading this meets the declaration with that number.
    Declared(usize, Box<Self>),
}

#[derive(Default)]
pub(super) struct Schema {
    pub(super) types: BTreeMap<&'static str, Type>,
    /// All that a replay could hold, each with a number: `record 1`, `Serial`, `Place::Bag` or
    /// `Stack.item`. The place of an option or a list, such as `Swing.skill`, stands for its having
    /// something in it.
    pub(super) declarations: BTreeMap<String, usize>,
}

impl Schema {
    fn parse() -> Self {
        let blocks = TYPES_PAGE.split("```schema").skip(1);
        let lines = blocks.flat_map(|rest| rest.split("```").next().unwrap().lines());
        let mut tokens = Vec::from_iter(lines.flat_map(tokens_of));
        tokens.reverse();
        let mut parser = Parser { tokens, schema: Self::default() };
        while !parser.tokens.is_empty() {
            parser.definition();
        }
        // A known kind's row begins as `| 1, content |` does.
        let kind = |row: &str| row.strip_prefix("| ")?.split_once(", ")?.0.parse::<u8>().ok();
        for kind in RECORDS_PAGE.lines().filter_map(kind) {
            parser.schema.declare(&format!("record {kind}"));
        }
        parser.schema
    }

    fn declare(&mut self, name: &str) -> usize {
        let next = self.declarations.len();
        *self.declarations.entry(name.to_owned()).or_insert(next)
    }
}

/// The words and the marks of a line, without its commas and its comment.
fn tokens_of(line: &'static str) -> impl Iterator<Item = &'static str> {
    let mut rest = line.split('#').next().unwrap();
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches([' ', ',']);
        let word = rest.find(|it: char| !it.is_ascii_alphanumeric() && it != '_');
        let (token, after) = rest.split_at_checked(word.unwrap_or(rest.len()).max(1))?;
        rest = after;
        Some(token)
    })
}

struct Parser {
    /// The next one is last.
    tokens: Vec<&'static str>,
    schema: Schema,
}

impl Parser {
    fn definition(&mut self) {
        let (keyword, name) = (self.token(), self.token());
        self.expect(if keyword == "type" { "=" } else { "{" });
        let defined = match keyword {
            "type" => self.any_type(name),
            "struct" => {
                let fields = self.fields(name, "}");
                self.declared(name, fields)
            }
            "tagged" => Type::Tagged(self.until("}", |parser, _| parser.tagged_field(name))),
            "enum" => Type::Enum(self.until("}", |parser, _| parser.variant(name))),
            _ => panic!("`{keyword} {name}` begins no definition"),
        };
        assert!(self.schema.types.insert(name, defined).is_none(), "{name} is defined twice");
    }

    fn tagged_field(&mut self, owner: &str) -> (u8, Type) {
        let number = self.token().parse().unwrap_or_else(|_| panic!("{owner} lacks a number"));
        let place = format!("{owner}.{}", self.token());
        self.expect(":");
        let field = self.any_type(&place);
        (number, self.declared(&place, field))
    }

    fn variant(&mut self, owner: &str) -> Type {
        let place = format!("{owner}::{}", self.token());
        let fields = if self.eat("(") {
            self.fields(&place, ")")
        } else if self.eat("{") {
            self.fields(&place, "}")
        } else {
            Type::Tuple(Vec::new())
        };
        self.declared(&place, fields)
    }

    /// Fields have names between braces, and none between parentheses.
    fn fields(&mut self, owner: &str, end: &str) -> Type {
        Type::Tuple(self.until(end, |parser, index| {
            if end == ")" {
                return parser.any_type(&format!("{owner}.{index}"));
            }
            let name = parser.token();
            parser.expect(":");
            parser.any_type(&format!("{owner}.{name}"))
        }))
    }

    fn any_type(&mut self, place: &str) -> Type {
        let plain = match self.token() {
            "u8" => Type::Byte,
            "bool" => Type::Bool,
            "u16" => Type::Number(16),
            "u32" | "i32" => Type::Number(32),
            "u64" | "i64" => Type::Number(64),
            "u128" => Type::Number(128),
            "text" => Type::Text,
            "(" => self.fields(place, ")"),
            "[" => {
                let item = self.any_type(&format!("{place}.item"));
                let list = if self.eat(";") {
                    Type::Array(Box::new(item), self.token().parse().unwrap())
                } else {
                    Type::List(Box::new(self.declared(place, item)))
                };
                self.expect("]");
                list
            }
            "{" => {
                let key = self.any_type(&format!("{place}.key"));
                self.expect(":");
                let value = self.any_type(&format!("{place}.value"));
                self.expect("}");
                Type::List(Box::new(self.declared(place, Type::Tuple(vec![key, value]))))
            }
            name => Type::Named(name),
        };
        if self.eat("?") {
            // An optional list needs a place apart from the list's own.
            let mark = if matches!(plain, Type::List(_)) { "?" } else { "" };
            Type::Option(Box::new(self.declared(&format!("{place}{mark}"), plain)))
        } else {
            plain
        }
    }

    fn declared(&mut self, name: &str, inner: Type) -> Type {
        Type::Declared(self.schema.declare(name), Box::new(inner))
    }

    fn until<T>(&mut self, end: &str, mut item: impl FnMut(&mut Self, usize) -> T) -> Vec<T> {
        let mut items = Vec::new();
        while !self.eat(end) {
            items.push(item(self, items.len()));
        }
        items
    }

    fn token(&mut self) -> &'static str {
        self.tokens.pop().expect("the schema ends inside a definition")
    }

    fn eat(&mut self, token: &str) -> bool {
        self.tokens.pop_if(|next| *next == token).is_some()
    }

    fn expect(&mut self, token: &str) {
        let found = self.token();
        assert_eq!(found, token, "before {:?}", Vec::from_iter(self.tokens.iter().rev().take(8)));
    }
}
