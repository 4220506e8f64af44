//! Chemical formulae, and the balancing of a reaction by elimination.

use std::collections::{BTreeMap, BTreeSet};

pub const SUBSCRIPTS: [char; 10] = ['₀', '₁', '₂', '₃', '₄', '₅', '₆', '₇', '₈', '₉'];
/// The largest subscript or coefficient, and the longest formula. They keep the sums small.
const LARGEST: i128 = 99;
const LONGEST: usize = 24;

/// How many atoms of each element, by its symbol.
pub type Atoms = BTreeMap<String, i32>;

pub fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

/// The value of a digit, on the line or below it.
pub fn digit(letter: char) -> Option<u32> {
    letter
        .to_digit(10)
        .or(SUBSCRIPTS.iter().position(|own| *own == letter).map(|digit| digit as u32))
}

/// Reads a formula such as `Ca(OH)2`. Brackets do not nest.
pub fn atoms(formula: &str) -> Result<Atoms, String> {
    let unreadable = || format!("`{formula}` is not a formula such as Ca(OH)2");
    let mut letters = formula.chars().peekable();
    let (mut found, mut bracket) = (Vec::<(String, i32)>::new(), None);
    while let Some(letter) = letters.next() {
        let counted_from = match (letter, bracket) {
            ('A'..='Z', _) => {
                let symbol = [letter].into_iter().chain(letters.next_if(char::is_ascii_lowercase));
                found.push((symbol.collect(), 1));
                found.len() - 1
            }
            ('(', None) => {
                bracket = Some(found.len());
                continue;
            }
            (')', Some(opened)) => {
                bracket = None;
                opened
            }
            _ => return Err(unreadable()),
        };
        let digits =
            std::iter::from_fn(|| letters.next_if(|next| digit(*next).is_some()).and_then(digit));
        let count = digits.take(2).reduce(|tens, units| tens * 10 + units).unwrap_or(1);
        found[counted_from..].iter_mut().for_each(|(_, atoms)| *atoms *= count as i32);
    }
    let is_whole =
        bracket.is_none() && !found.is_empty() && found.iter().all(|(_, count)| *count > 0);
    if !is_whole || formula.chars().count() > LONGEST {
        return Err(unreadable());
    }
    Ok(found.into_iter().fold(Atoms::new(), |mut atoms, (symbol, count)| {
        *atoms.entry(symbol).or_default() += count;
        atoms
    }))
}

/// The smallest whole coefficients, for the first `reactants` substances and then the products.
pub fn balance(substances: &[Atoms], reactants: usize) -> Result<Vec<i32>, String> {
    let elements: BTreeSet<_> = substances.iter().flat_map(Atoms::keys).collect();
    let row_of = |element: &String| {
        let signed = |(index, atoms): (usize, &Atoms)| {
            i128::from(atoms.get(element).copied().unwrap_or(0))
                * if index < reactants { 1 } else { -1 }
        };
        substances.iter().enumerate().map(signed).collect()
    };
    let mut rows: Vec<Vec<i128>> = elements.into_iter().map(row_of).collect();

    // Row `column` is left to relate that substance to the last one alone.
    let last = substances.len() - 1;
    for column in 0..last {
        let pivot = (column..rows.len()).find(|row| rows[*row][column] != 0);
        rows.swap(column, pivot.ok_or("this reaction has no single way to balance")?);
        let pivot = rows[column].clone();
        for (_, row) in rows.iter_mut().enumerate().filter(|(index, _)| *index != column) {
            let own = row[column];
            row.iter_mut()
                .zip(&pivot)
                .for_each(|(cell, by)| *cell = *cell * pivot[column] - by * own);
            lower(row);
        }
    }
    let scale: i128 = (0..last).map(|row| rows[row][row]).product::<i128>().abs();
    let mut coefficients: Vec<_> =
        (0..last).map(|row| -rows[row][last] * (scale / rows[row][row])).chain([scale]).collect();
    lower(&mut coefficients);
    if rows[last..].iter().any(|row| row[last] != 0) || coefficients.iter().any(|each| *each <= 0) {
        Err("this reaction cannot be balanced".into())
    } else if coefficients.iter().any(|each| *each > LARGEST) {
        Err(format!("this reaction needs a coefficient above {LARGEST}"))
    } else {
        Ok(coefficients.into_iter().map(|each| each as i32).collect())
    }
}

/// Divides out the common factor.
fn lower(numbers: &mut [i128]) {
    let common = numbers.iter().copied().fold(0, gcd).max(1);
    numbers.iter_mut().for_each(|number| *number /= common);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn balanced(reactants: &[&str], products: &[&str]) -> Result<Vec<i32>, String> {
        let substances: Result<Vec<_>, _> =
            reactants.iter().chain(products).map(|each| atoms(each)).collect();
        balance(&substances?, reactants.len())
    }

    #[test]
    fn known_reactions_balance_as_the_books_have_them() {
        assert_eq!(balanced(&["Fe", "O2"], &["Fe2O3"]), Ok(vec![4, 3, 2]));
        assert_eq!(balanced(&["C₈H₁₈", "O₂"], &["CO₂", "H₂O"]), Ok(vec![2, 25, 16, 18]));
        assert_eq!(balanced(&["Al(OH)3", "HCl"], &["AlCl3", "H2O"]), Ok(vec![1, 3, 1, 3]));
    }

    #[test]
    fn a_reaction_with_no_balance_or_with_many_is_refused() {
        assert!(balanced(&["Pb"], &["Au"]).is_err());
        assert!(balanced(&["H2O", "O2"], &["H2"]).is_err());
        assert!(balanced(&["C", "O2"], &["CO", "CO2"]).is_err());
        for formula in ["", "h2o", "2H", "H0", "H100", "Ca(OH", "((H))", "()", "H2 O"] {
            assert!(atoms(formula).is_err(), "{formula}");
        }
    }
}
