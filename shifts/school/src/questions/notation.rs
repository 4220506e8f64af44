//! How numbers, expressions and formulae are written on a blackboard.

use crate::chemistry::{SUBSCRIPTS, gcd};

/// Something that can be written in a question.
pub trait Chalk {
    fn chalk(&self) -> String;
}

impl Chalk for i32 {
    fn chalk(&self) -> String {
        self.to_string().replace('-', "−")
    }
}

/// To at most three decimal places.
impl Chalk for f64 {
    fn chalk(&self) -> String {
        ((self * 1000.0).round() / 1000.0).to_string().replace('-', "−")
    }
}

impl Chalk for str {
    fn chalk(&self) -> String {
        self.into()
    }
}

impl Chalk for String {
    fn chalk(&self) -> String {
        self.clone()
    }
}

impl<T: Chalk + ?Sized> Chalk for &T {
    fn chalk(&self) -> String {
        (**self).chalk()
    }
}

/// Whether it is written exactly.
pub fn is_tidy(number: f64) -> bool {
    (number * 1000.0 - (number * 1000.0).round()).abs() < 1e-6
}

/// The quotient, if it is a whole number.
pub fn whole(top: i32, bottom: i32) -> Option<i32> {
    (top.checked_rem(bottom)? == 0).then(|| top / bottom)
}

/// In its lowest terms.
pub fn fraction(top: i32, bottom: i32) -> String {
    let common = gcd(top.into(), bottom.into()) as i32 * bottom.signum();
    match (top / common, bottom / common) {
        (top, 1) => top.chalk(),
        (top, bottom) => format!("{}/{bottom}", top.chalk()),
    }
}

/// The square root, as a whole number where it is one.
pub fn root(square: i32) -> String {
    if square.isqrt().pow(2) == square { square.isqrt().chalk() } else { format!("√{square}") }
}

/// As it is written after another sign.
pub fn bracketed(number: i32) -> String {
    if number < 0 { format!("({})", number.chalk()) } else { number.chalk() }
}

/// The sum of terms, each a coefficient and what it multiplies: `3x² − x + 4`.
pub fn sum(terms: &[(i32, &str)]) -> String {
    let mut text = String::new();
    for &(coefficient, of) in terms.iter().filter(|(coefficient, _)| *coefficient != 0) {
        text += match (text.is_empty(), coefficient < 0) {
            (true, false) => "",
            (true, true) => "−",
            (false, false) => " + ",
            (false, true) => " − ",
        };
        if coefficient.abs() != 1 || of.is_empty() {
            text += &coefficient.abs().chalk();
        }
        text += of;
    }
    if text.is_empty() { "0".into() } else { text }
}

/// A chemical formula with its digits lowered.
pub fn subscripted(formula: &str) -> String {
    let lower =
        |letter: char| letter.to_digit(10).map_or(letter, |digit| SUBSCRIPTS[digit as usize]);
    formula.chars().map(lower).collect()
}

pub fn ordinal(number: i32) -> String {
    let ending = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{ending}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_written_as_a_teacher_would_write_it() {
        assert_eq!(sum(&[(-1, "x²"), (0, "x"), (1, "y"), (-1, "")]), "−x² + y − 1");
        assert_eq!([fraction(6, -8), fraction(-8, -4), fraction(0, -3)], ["−3/4", "2", "0"]);
        assert_eq!([root(169), root(52)], ["13", "√52"]);
        assert_eq!(subscripted("Ca(NO3)2"), "Ca(NO₃)₂");
        assert_eq!([2, 11, 13, 21].map(ordinal), ["2nd", "11th", "13th", "21st"]);
        assert_eq!([0.1 + 0.2, 40.0].map(|number: f64| number.chalk()), ["0.3", "40"]);
    }
}
