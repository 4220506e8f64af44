//! Science: three families of chemistry, three of physics and one of biology.

use std::collections::BTreeSet;

use oddshift_kit::dice::Dice;
use rand::{
    RngExt,
    seq::{IndexedRandom, IteratorRandom, SliceRandom},
};

use super::{
    Draft, Family,
    draft::draft,
    notation::{Chalk, subscripted},
};
use crate::textbook::{Element, Reaction, Textbook};

pub const FAMILIES: &[Family] = &[
    Family { id: "balancing", draw: balancing },
    Family { id: "moles", draw: moles },
    Family { id: "ions", draw: ion },
    Family { id: "forces", draw: force },
    Family { id: "circuits", draw: circuit },
    Family { id: "density", draw: density },
    Family { id: "inheritance", draw: inheritance },
];

fn balancing(dice: &mut Dice, book: Textbook) -> Option<Draft> {
    let Reaction { formulae, reactants, atoms, coefficients } = book.any(dice)?;
    let side = |before: &dyn Fn(usize) -> String, range: std::ops::Range<usize>| {
        range
            .map(|index| before(index) + &subscripted(formulae[index]))
            .collect::<Vec<_>>()
            .join(" + ")
    };
    let letter = |index: usize| format!("{} ", ["a", "b", "c", "d"][index]);
    let number = |index: usize| {
        if coefficients[index] == 1 { String::new() } else { coefficients[index].chalk() }
    };
    let elements: BTreeSet<_> = atoms.iter().flat_map(|atoms| atoms.keys()).collect();
    let tally = elements.into_iter().map(|element| {
        let each = atoms.iter().zip(&coefficients).take(reactants);
        format!(
            "{} {element}",
            each.map(|(atoms, times)| atoms.get(element).unwrap_or(&0) * times).sum::<i32>()
        )
    });

    // One substance is left alone, or counted in atoms where it comes in pairs, or two are exchanged.
    let changed = |index: usize, to: i32| {
        [&coefficients[..index], &[to], &coefficients[index + 1..]].concat()
    };
    let mut mistakes = vec![vec![1; coefficients.len()]];
    for (index, &own) in coefficients.iter().enumerate() {
        mistakes.extend([1, own * 2, (own + 1) / 2].map(|to| changed(index, to)));
        mistakes.push(coefficients.clone());
        mistakes.last_mut()?.swap(index, (index + 1) % coefficients.len());
    }
    mistakes.shuffle(dice);
    let (left, right) = (0..reactants, reactants..formulae.len());
    let draft = draft!(
        "balance",
        reactants = side(&letter, left.clone()),
        products = side(&letter, right.clone()),
        balanced = format!("{} → {}", side(&number, left), side(&number, right)),
        tally = tally.collect::<Vec<_>>().join(", "),
    );
    Some(draft.arranged(coefficients, mistakes))
}

/// The mass of so many moles of a compound from one of the reactions.
fn moles(dice: &mut Dice, book: Textbook) -> Option<Draft> {
    let (reaction, elements) = (book.any::<Reaction>(dice)?, book.rows::<Element>());
    let compounds =
        reaction.formulae.iter().zip(&reaction.atoms).filter(|(_, atoms)| atoms.len() > 1);
    let (formula, atoms) = compounds.choose(dice)?;
    let element = |symbol: &str| elements.iter().find(|element| element.symbol == symbol);
    let parts: Vec<_> = atoms
        .iter()
        .map(|(symbol, count)| Some((element(symbol)?, f64::from(*count))))
        .collect::<Option<_>>()?;
    let total = |each: fn(&Element, f64) -> f64| {
        parts.iter().map(|(element, count)| each(element, *count)).sum::<f64>()
    };
    let list = |between, each: fn(&Element, f64) -> String| {
        parts.iter().map(|(element, count)| each(element, *count)).collect::<Vec<_>>().join(between)
    };
    let (molar, moles) = (
        total(|element, count| element.relative_mass * count),
        f64::from(dice.random_range(2..=5)),
    );
    let mistakes = [
        // The subscripts are left out, or the moles; atomic numbers are used; it is divided.
        total(|element, _| element.relative_mass) * moles,
        molar,
        total(|element, count| f64::from(element.number) * count) * moles,
        molar / moles,
    ];
    let draft = draft!(
        "moles",
        formula = subscripted(formula),
        masses = list(", ", |element, _| format!(
            "{} {}",
            element.symbol,
            element.relative_mass.chalk()
        )),
        terms =
            list(" + ", |element, count| format!("{count} × {}", element.relative_mass.chalk())),
        molar,
        moles,
    );
    Some(draft.measured(molar * moles, mistakes))
}

fn ion(dice: &mut Dice, book: Textbook) -> Option<Draft> {
    let elements = book.rows::<Element>();
    let &Element { name, number, mass_number, charge, .. } = elements.choose(dice)?;
    let (neutrons, electrons) = (mass_number - number, number - charge);
    let mistakes = [
        [number, neutrons, number + charge],
        [number, mass_number, electrons],
        [number, neutrons, number],
        [electrons, neutrons, number],
        [number, mass_number, number + charge],
    ];
    let sign = if charge < 0 { '−' } else { '+' };
    let draft =
        draft!("ion", name, number, mass_number, charge = format!("{}{sign}", charge.abs()));
    (charge != 0).then(|| draft.arranged([number, neutrons, electrons], mistakes))
}

/// Newton's second law, against friction.
fn force(dice: &mut Dice, _: Textbook) -> Option<Draft> {
    let mass = *[2.0, 4.0, 5.0, 8.0, 10.0, 20.0, 25.0].choose(dice)?;
    let (acceleration, friction) =
        (f64::from(dice.random_range(1..=12)) / 2.0, f64::from(dice.random_range(2..=20)));
    let net = mass * acceleration;
    let push = net + friction;
    let mistakes = [push / mass, (push + friction) / mass, net * mass, net, mass / net];
    Some(draft!("force", mass, push, friction, net).measured(acceleration, mistakes))
}

/// Ohm's law, for two resistors in series.
fn circuit(dice: &mut Dice, _: Textbook) -> Option<Draft> {
    let [first, second] =
        [2.0, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0, 12.0, 15.0, 20.0, 30.0].sample_array(dice)?;
    let (total, current): (f64, f64) =
        (first + second, *[0.2, 0.25, 0.4, 0.5, 1.5, 2.0, 3.0].choose(dice)?);
    let volts = total * current;
    // One resistor alone; the law upside down; the two in parallel; multiplied.
    let mistakes = [
        volts / first,
        total / volts,
        volts / first + volts / second,
        volts / second,
        volts * total,
    ];
    (volts <= 60.0)
        .then(|| draft!("circuit", volts, first, second, total).measured(current, mistakes))
}

/// From the water that a stone displaces.
fn density(dice: &mut Dice, _: Textbook) -> Option<Draft> {
    let (before, volume) =
        (f64::from(dice.random_range(2..=10) * 10), f64::from(dice.random_range(1..=8) * 5));
    let density = f64::from(dice.random_range(16..=50)) / 10.0;
    let (mass, after) = (density * volume, before + volume);
    let mistakes = [mass / after, volume / mass, mass / before, mass * volume];
    Some(draft!("density", mass, before, after, volume).measured(density, mistakes))
}

/// A cross for one gene.
fn inheritance(dice: &mut Dice, _: Textbook) -> Option<Draft> {
    const GENOTYPES: [&str; 3] = ["TT", "Tt", "tt"];
    // How many of a parent's two alleles are `t`.
    let (first, second): (i32, i32) = (dice.random_range(0..3), dice.random_range(0..3));
    let quarters =
        [(2 - first) * (2 - second), first * (2 - second) + second * (2 - first), first * second];
    let quarter = dice.random_range(6..=50);
    // The ratios of other crosses, and of looks in place of genes.
    let mut mistakes = [[1, 2, 1], [3, 0, 1], [2, 2, 0], [0, 2, 2], [2, 0, 2], [0, 4, 0]];
    mistakes.shuffle(dice);
    let draft = draft!(
        "cross",
        first = GENOTYPES[first as usize],
        second = GENOTYPES[second as usize],
        count = quarter * 4,
        quarter,
        pure = quarters[0],
        mixed = quarters[1],
        recessive = quarters[2],
    );
    let counts = |quarters: [i32; 3]| quarters.map(|share| share * quarter);
    (first != second || first == 1).then(|| draft.arranged(counts(quarters), mistakes.map(counts)))
}
