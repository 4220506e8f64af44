//! Marks science by counting atoms, and by checking each law the other way round.

use std::collections::BTreeMap;

use super::{Givens, Reader, Test, arithmetic::number, numbers, same};
use crate::{chemistry::digit, textbook::Textbook};

pub const READERS: &[(&str, Reader)] = &[
    ("balance", balance),
    ("moles", |givens, _| {
        let ([formula, masses], [moles]) =
            (givens.texts(["formula", "masses"])?, givens.numbers(["moles"])?);
        let masses: BTreeMap<_, _> =
            masses.split(", ").filter_map(|entry| entry.split_once(' ')).collect();
        let molar: f64 = spelt_out(formula)
            .iter()
            .map(|atom| number(masses.get(atom.as_str())?))
            .sum::<Option<_>>()?;
        numbers(move |[grams]| Some(same(grams / molar, moles)))
    }),
    ("ion", |givens, _| {
        let ([charge], [element, mass]) =
            (givens.texts(["charge"])?, givens.numbers(["number", "mass_number"])?);
        let charge = match charge.strip_suffix('−') {
            Some(size) => -number(size)?,
            None => number(charge.strip_suffix('+')?)?,
        };
        numbers(move |[protons, neutrons, electrons]| {
            Some(
                same(protons, element)
                    && same(protons + neutrons, mass)
                    && same(protons - electrons, charge),
            )
        })
    }),
    ("force", |givens, _| {
        let [mass, push, friction] = givens.numbers(["mass", "push", "friction"])?;
        numbers(move |[acceleration]| Some(same(mass * acceleration + friction, push)))
    }),
    ("circuit", |givens, _| {
        let [volts, first, second] = givens.numbers(["volts", "first", "second"])?;
        numbers(move |[current]| Some(same(current * first + current * second, volts)))
    }),
    ("density", |givens, _| {
        let [mass, before, after] = givens.numbers(["mass", "before", "after"])?;
        numbers(move |[density]| Some(same(before + mass / density, after)))
    }),
    // A Punnett square, cell by cell.
    ("cross", |givens, _| {
        let ([first, second], [count]) =
            (givens.texts(["first", "second"])?, givens.numbers(["count"])?);
        let mut expected = [0.0; 3];
        for cell in first.chars().flat_map(|own| second.chars().map(move |other| [own, other])) {
            expected[cell.iter().filter(|allele| allele.is_lowercase()).count()] += count / 4.0;
        }
        numbers(move |counts| Some(counts == expected))
    }),
];

fn balance<'a>(givens: &Givens<'a>, _: Textbook<'a>) -> Option<Test<'a>> {
    let sides = givens.texts(["reactants", "products"])?.into_iter().zip([1, -1]);
    let terms = sides.flat_map(|(side, sign)| side.split(" + ").map(move |term| (term, sign)));
    // For each element, the atoms that one of each substance adds to the left pan.
    let mut pans = BTreeMap::<String, BTreeMap<usize, i32>>::new();
    for (stand, (term, sign)) in terms.enumerate() {
        for atom in spelt_out(term.split_once(' ')?.1) {
            *pans.entry(atom).or_default().entry(stand).or_default() += sign;
        }
    }
    Some(Box::new(move |tiles| {
        let times: Vec<i32> = tiles.iter().map(|tile| tile.parse().ok()).collect::<Option<_>>()?;
        let is_level = |pan: &BTreeMap<usize, i32>| {
            pan.iter().map(|(stand, atoms)| Some(times.get(*stand)? * atoms)).sum::<Option<i32>>()
                == Some(0)
        };
        let has_factor = |factor| times.iter().all(|each| each % factor == 0);
        Some(pans.values().all(is_level) && !(2..=*times.first()?).any(has_factor))
    }))
}

/// Every atom of a formula, one by one. It is read from its end, where each count comes before what it counts.
fn spelt_out(formula: &str) -> Vec<String> {
    let (mut atoms, mut symbol, mut digits, mut bracket) =
        (Vec::new(), String::new(), Vec::new(), 1);
    for letter in formula.chars().rev() {
        if let Some(digit) = digit(letter) {
            digits.push(digit as usize);
            continue;
        }
        let mut count =
            || digits.drain(..).rev().reduce(|tens, units| tens * 10 + units).unwrap_or(1);
        match letter {
            ')' => bracket = count(),
            '(' => bracket = 1,
            'a'..='z' => symbol.push(letter),
            _ => atoms.extend(vec![
                format!("{letter}{}", std::mem::take(&mut symbol));
                count() * bracket
            ]),
        }
    }
    atoms
}
