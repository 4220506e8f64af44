//! Works out what is written on a blackboard, such as `3(x − 2) + √49/2`.

use std::{iter::Peekable, str::Chars};

/// Each bracket and root is a call deeper, and the text comes from the host.
const MAX_BYTES: usize = 256;

pub fn number(text: &str) -> Option<f64> {
    text.parse().ok().or_else(|| value(text, &[]))
}

/// With each of `letters` standing for its number.
pub fn value(text: &str, letters: &[(char, f64)]) -> Option<f64> {
    if text.len() > MAX_BYTES {
        return None;
    }
    let mut reader = Reader { rest: text.chars().peekable(), letters };
    reader.sum().filter(|_| reader.peek().is_none())
}

/// Whether the two sides of an equation come to the same.
pub fn holds(equation: &str, letters: &[(char, f64)]) -> Option<bool> {
    let (left, right) = equation.split_once('=')?;
    Some(super::same(value(left, letters)?, value(right, letters)?))
}

struct Reader<'a> {
    rest: Peekable<Chars<'a>>,
    letters: &'a [(char, f64)],
}

impl Reader<'_> {
    fn peek(&mut self) -> Option<char> {
        while self.rest.next_if_eq(&' ').is_some() {}
        self.rest.peek().copied()
    }

    fn takes(&mut self, sign: char) -> bool {
        self.peek() == Some(sign) && self.rest.next().is_some()
    }

    fn sum(&mut self) -> Option<f64> {
        let mut total = if self.peek() == Some('−') { 0.0 } else { self.product()? };
        loop {
            if self.takes('+') {
                total += self.product()?;
            } else if self.takes('−') {
                total -= self.product()?;
            } else {
                return Some(total);
            }
        }
    }

    fn product(&mut self) -> Option<f64> {
        let mut product = self.factor()?;
        loop {
            if self.takes('/') {
                product /= self.factor()?;
            } else if self.peek().is_some_and(|next| next == '(' || next.is_alphabetic()) {
                product *= self.factor()?;
            } else {
                return Some(product);
            }
        }
    }

    fn factor(&mut self) -> Option<f64> {
        let base = if self.takes('√') {
            self.factor()?.sqrt()
        } else if self.takes('(') {
            self.sum().filter(|_| self.takes(')'))?
        } else if let Some(letter) = self.rest.next_if(|next| next.is_alphabetic()) {
            self.letters.iter().find(|(own, _)| *own == letter)?.1
        } else {
            let digits = std::iter::from_fn(|| {
                self.rest.next_if(|next| matches!(next, '0'..='9' | '.' | ','))
            });
            digits.filter(|digit| *digit != ',').collect::<String>().parse().ok()?
        };
        Some(if self.takes('²') { base * base } else { base })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_keeps_to_the_order_of_operations() {
        for (text, wanted) in
            [("−x² + 2x", -3.0), ("3(x − 5) + √49/2", -2.5), ("−3/4", -0.75), ("25,000", 25e3)]
        {
            assert_eq!(value(text, &[('x', 3.0)]), Some(wanted), "{text}");
        }
        for nonsense in ["", "y", "3 +", "(1", "14:00", &"(".repeat(60_000)] {
            assert_eq!(value(nonsense, &[('x', 3.0)]), None, "{nonsense}");
        }
    }
}
