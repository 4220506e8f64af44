//! Maths. Each family draws the answer first, and builds the question round it.

use oddshift_kit::dice::Dice;
use rand::{RngExt, seq::IndexedRandom};

use super::{
    Draft, Family,
    draft::draft,
    notation::{bracketed, fraction, root, sum, whole},
};
use crate::textbook::Textbook;

pub const FAMILIES: &[Family] = &[
    Family { id: "linear_equations", draw: linear_equation },
    Family { id: "systems", draw: system },
    Family { id: "slopes", draw: slope },
    Family { id: "pythagoras", draw: pythagoras },
    Family { id: "percentages", draw: percentage },
    Family { id: "factoring", draw: factoring },
];

/// From `-most` to `most`, but not 0.
fn signed(dice: &mut Dice, most: i32) -> i32 {
    dice.random_range(1..=most) * if dice.random() { 1 } else { -1 }
}

/// `ax + b = cx + d`, with the left side often in brackets.
fn linear_equation(dice: &mut Dice, _: Textbook) -> Option<Draft> {
    let (x, a, c, inner) =
        (signed(dice, 9), dice.random_range(2..=9), signed(dice, 6), signed(dice, 9));
    let (b, left) = if dice.random() {
        (a * inner, format!("{a}({})", sum(&[(1, "x"), (inner, "")])))
    } else {
        (inner, sum(&[(a, "x"), (inner, "")]))
    };
    let d = (a - c) * x + b;
    let mistakes = [
        // Only the x in the brackets is multiplied.
        whole(d - inner, a - c),
        // A term changes sides and keeps its sign.
        whole(d + b, a - c),
        whole(d - b, a + c),
        whole(d + b, a + c),
        Some(-x),
        // The last division is left out.
        Some(d - b),
    ];
    let draft = draft!(
        "linear",
        left,
        right = sum(&[(c, "x"), (d, "")]),
        collected = sum(&[(a - c, "x")]),
        rest = d - b,
        factor = bracketed(a - c),
    );
    ((a - c).abs() > 1).then(|| draft.chosen(x, mistakes.into_iter().flatten()))
}

fn system(dice: &mut Dice, _: Textbook) -> Option<Draft> {
    let (x, y) = (signed(dice, 7), signed(dice, 7));
    let [(a, b), (c, d)] = [(); 2].map(|()| (dice.random_range(1..=4), signed(dice, 3)));
    let equation =
        |a, b| format!("{} = {}", sum(&[(a, "x"), (b, "y")]), sum(&[(a * x + b * y, "")]));
    let determinant = a * d - b * c;
    let draft = draft!(
        "system",
        first = equation(a, b),
        second = equation(c, d),
        times_first = bracketed(d),
        times_second = bracketed(b),
        without_y = equation(determinant, 0),
    );
    // The first two each fit one equation and not the other.
    let mistakes = [[x + b, y - a], [x - d, y + c], [y, x], [x, -y], [-x, -y]];
    (determinant.abs() > 1).then(|| draft.arranged([x, y], mistakes))
}

/// The line through two points.
fn slope(dice: &mut Dice, _: Textbook) -> Option<Draft> {
    let (rise, run, intercept) = (signed(dice, 5), dice.random_range(1..=3), signed(dice, 9));
    let [(x1, y1), (x2, y2)] =
        [signed(dice, 3), signed(dice, 3)].map(|steps| (steps * run, intercept + steps * rise));
    let through_first = |rise, run| [fraction(rise, run), fraction(y1 * run - x1 * rise, run)];
    let mistakes = [
        through_first(run, rise),
        through_first(-rise, run),
        // `mx` is added where it should be taken away, or left out.
        [fraction(rise, run), fraction(y1 * run + x1 * rise, run)],
        [fraction(rise, run), fraction(y1, 1)],
    ];
    let draft = draft!(
        "slope",
        x1,
        y1,
        x2,
        y2,
        rise = y2 - y1,
        run = bracketed(x2 - x1),
        x = bracketed(x1)
    );
    (x1 != x2).then(|| draft.arranged(through_first(rise, run), mistakes))
}

/// Half of the triangles have whole sides. The rest are answered with a surd.
fn pythagoras(dice: &mut Dice, _: Textbook) -> Option<Draft> {
    let (a, b, c) = if dice.random() {
        let &(a, b, c) = [(3, 4, 5), (4, 3, 5), (5, 12, 13), (12, 5, 13), (8, 15, 17), (7, 24, 25)]
            .choose(dice)?;
        let scale = dice.random_range(1..=40 / c);
        (a * scale, b * scale, c * scale)
    } else {
        let a: i32 = dice.random_range(2..=12);
        (a, dice.random_range(2..=12), a + dice.random_range(1..=6))
    };
    // In order: the sides unsquared, the wrong operation, no root taken, doubling for squaring.
    let (draft, square, mistakes) = if dice.random() {
        let square = a * a + b * b;
        let draft = draft!("hypotenuse", a, b, a2 = a * a, b2 = b * b, square);
        (draft, square, [(a + b).pow(2), (a * a - b * b).abs(), square.pow(2), 2 * (a + b)])
    } else {
        let square = c * c - a * a;
        let draft = draft!("leg", a, c, a2 = a * a, c2 = c * c, square);
        (draft, square, [(c - a).pow(2), c * c + a * a, square.pow(2), 2 * (c - a)])
    };
    Some(draft.chosen(root(square), mistakes.into_iter().filter(|square| *square > 0).map(root)))
}

/// A discount, a rise, or the price before a discount.
fn percentage(dice: &mut Dice, _: Textbook) -> Option<Draft> {
    let (price, percent) = (dice.random_range(2..=40) * 20, dice.random_range(1..=9) * 5);
    let change = price * percent / 100;
    let (less, more) = (price - change, price + change);
    Some(match dice.random_range(0..3) {
        0 => draft!("discount", price, percent, change)
            .chosen(less, [change, price - percent, more].into_iter().filter(|price| *price > 0)),
        1 => draft!("rise", price, percent, change).chosen(more, [change, price + percent, less]),
        _ => {
            // The percentage is taken of the new price, and not of the old.
            let of_new = whole(less * percent, 100)?;
            draft!("original", price = less, percent, left = 100 - percent)
                .chosen(price, [less + of_new, less - of_new, less + percent])
        }
    })
}

/// `x² + (p + q)x + pq`.
fn factoring(dice: &mut Dice, _: Textbook) -> Option<Draft> {
    let (p, q) = (signed(dice, 10), signed(dice, 10));
    let (total, product) = (p + q, p * q);
    let other_factors = (-12..=12).filter_map(|factor| Some([factor, whole(product, factor)?]));
    let other_factors: Vec<_> =
        other_factors.filter(|[a, b]| a < b && a.abs() != p.abs() && a.abs() != q.abs()).collect();
    // The roots in place of the factors; the right sum alone; the right product alone; one sign wrong.
    let mistakes = [[-q, -p], [p - 1, q + 1]]
        .into_iter()
        .chain(other_factors.choose(dice).copied())
        .chain([[p.min(-q), p.max(-q)]]);
    let draft = draft!(
        "factors",
        quadratic = sum(&[(1, "x²"), (total, "x"), (product, "")]),
        start = sum(&[(1, "x²"), (total, "x")]),
        total,
        product
    );
    (p < q && total != 0).then(|| draft.arranged([p, q], mistakes))
}
