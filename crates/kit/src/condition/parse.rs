//! Reads a condition from text.

use super::{Condition, Relation};
use crate::clock::{Tick, ticks};

const MAX_DEPTH: usize = 32;

/// A name in a condition, for the caller to give a meaning.
pub enum Term<'a> {
    /// `broken`
    Name(&'a str),
    /// `crank.held`
    Flag(&'a str, &'a str),
    /// `heat >= 100`
    Compare(&'a str, Relation, f32),
}

type Parsed<T = Condition> = Result<T, String>;

/// `resolve` gives each name its meaning. An error is a sentence for the designer.
pub fn parse(text: &str, resolve: &mut dyn FnMut(Term) -> Parsed) -> Parsed {
    let mut parser = Parser { rest: text, resolve, depth: 0 };
    let condition = parser.any()?;
    match parser.peek() {
        "" => Ok(condition),
        "&" | "|" => Err("write `and` and `or` as words".into()),
        token => Err(format!("expected `and` or `or` before `{token}`")),
    }
}

struct Parser<'a, 'r> {
    rest: &'a str,
    resolve: &'r mut dyn FnMut(Term) -> Parsed,
    depth: usize,
}

fn in_word(c: char) -> bool {
    c.is_alphanumeric() || "_.-".contains(c)
}

impl<'a> Parser<'a, '_> {
    fn any(&mut self) -> Parsed {
        Ok(joined(self.list("or", Self::all)?, Condition::Any))
    }

    fn all(&mut self) -> Parsed {
        Ok(joined(self.list("and", Self::single)?, Condition::All))
    }

    fn list(&mut self, separator: &str, part: fn(&mut Self) -> Parsed) -> Parsed<Vec<Condition>> {
        let mut parts = vec![part(self)?];
        while self.peek() == separator {
            self.take();
            parts.push(part(self)?);
        }
        Ok(parts)
    }

    fn single(&mut self) -> Parsed {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(format!("the condition is nested more than {MAX_DEPTH} deep"));
        }
        let condition = match (self.take(), self.peek()) {
            ("", _) => Err("the condition ends too early".into()),
            ("true", _) => Ok(Condition::Always(true)),
            ("false", _) => Ok(Condition::Always(false)),
            ("not", _) => Ok(Condition::Not(self.single()?.into())),
            ("(", _) => self.any().and_then(|inner| self.expect(")").map(|()| inner)),
            (name, _) if !name.starts_with(in_word) => {
                Err(format!("expected a name, not `{name}`"))
            }
            (name, "(") => self.function(name),
            (name, _) => self.term(name),
        };
        self.depth -= 1;
        condition
    }

    fn function(&mut self, name: &str) -> Parsed {
        self.expect("(")?;
        let condition = match name {
            "all" => Condition::All(self.list(",", Self::any)?),
            "any" => Condition::Any(self.list(",", Self::any)?),
            "latch" => Condition::Latch(self.any()?.into()),
            "delay" => Condition::Delay(self.span()?, self.any()?.into()),
            "within" => Condition::Within(self.span()?, self.list(",", Self::any)?),
            _ => return Err(format!("`{name}` is not one of all, any, latch, delay and within")),
        };
        self.expect(")")?;
        Ok(condition)
    }

    fn term(&mut self, name: &'a str) -> Parsed {
        let relation = match self.peek() {
            "<" => Relation::Below,
            "<=" => Relation::AtMost,
            "=" | "==" => Relation::Exactly,
            ">=" => Relation::AtLeast,
            ">" => Relation::Above,
            _ => {
                return (self.resolve)(match name.split_once('.') {
                    Some((thing, flag)) => Term::Flag(thing, flag),
                    None => Term::Name(name),
                });
            }
        };
        self.take();
        let to = self.number()?;
        (self.resolve)(Term::Compare(name, relation, to))
    }

    fn span(&mut self) -> Parsed<Tick> {
        let seconds = self.number()?;
        if seconds < 0.0 {
            return Err("seconds cannot be negative".into());
        }
        self.expect(",")?;
        Ok(ticks(seconds))
    }

    fn number(&mut self) -> Parsed<f32> {
        let token = self.take();
        let number = token.parse().ok().filter(|number: &f32| number.is_finite());
        number.ok_or_else(|| format!("expected a number, not `{token}`"))
    }

    fn expect(&mut self, wanted: &str) -> Parsed<()> {
        match self.take() {
            token if token == wanted => Ok(()),
            "" => Err(format!("expected `{wanted}` at the end")),
            token => Err(format!("expected `{wanted}`, not `{token}`")),
        }
    }

    /// The next word, comparison or single mark; empty at the end.
    fn peek(&self) -> &'a str {
        let rest = self.rest.trim_start();
        let run = |of: fn(char) -> bool| rest.find(|c| !of(c)).unwrap_or(rest.len());
        let mark = rest.chars().next().map_or(0, char::len_utf8);
        &rest[..run(in_word).max(run(|c| "<=>".contains(c))).max(mark)]
    }

    fn take(&mut self) -> &'a str {
        let token = self.peek();
        self.rest = &self.rest.trim_start()[token.len()..];
        token
    }
}

fn joined(mut parts: Vec<Condition>, join: fn(Vec<Condition>) -> Condition) -> Condition {
    if parts.len() == 1 { parts.remove(0) } else { join(parts) }
}
