//! Marks maths by putting each candidate back into the question.

use super::{
    Reader,
    arithmetic::{holds, value},
    numbers, same,
};

pub const READERS: &[(&str, Reader)] = &[
    ("linear", |givens, _| {
        let [left, right] = givens.texts(["left", "right"])?;
        numbers(move |[x]| Some(same(value(left, &[('x', x)])?, value(right, &[('x', x)])?)))
    }),
    ("system", |givens, _| {
        let [first, second] = givens.texts(["first", "second"])?;
        numbers(move |[x, y]| {
            Some(holds(first, &[('x', x), ('y', y)])? && holds(second, &[('x', x), ('y', y)])?)
        })
    }),
    ("slope", |givens, _| {
        let [x1, y1, x2, y2] = givens.numbers(["x1", "y1", "x2", "y2"])?;
        numbers(move |[m, c]| Some(same(y1, m * x1 + c) && same(y2, m * x2 + c)))
    }),
    ("hypotenuse", |givens, _| {
        let [a, b] = givens.numbers(["a", "b"])?;
        numbers(move |[c]| Some(is_right_angled(a, b, c)))
    }),
    ("leg", |givens, _| {
        let [a, c] = givens.numbers(["a", "c"])?;
        numbers(move |[b]| Some(is_right_angled(a, b, c)))
    }),
    ("discount", |givens, _| {
        let [price, percent] = givens.numbers(["price", "percent"])?;
        numbers(move |[new]| Some(same(percent_change(price, new), -percent)))
    }),
    ("rise", |givens, _| {
        let [price, percent] = givens.numbers(["price", "percent"])?;
        numbers(move |[new]| Some(same(percent_change(price, new), percent)))
    }),
    ("original", |givens, _| {
        let [price, percent] = givens.numbers(["price", "percent"])?;
        numbers(move |[old]| Some(same(percent_change(old, price), -percent)))
    }),
    // Two quadratics that agree at three points are the same.
    ("factors", |givens, _| {
        let ([start], [k]) = (givens.texts(["start"])?, givens.numbers(["product"])?);
        let agree = move |p: f64, q: f64, x| {
            value(start, &[('x', x)]).is_some_and(|start| same(start + k, (x + p) * (x + q)))
        };
        numbers(move |[p, q]| Some(p < q && [0.0, 1.0, 2.0].into_iter().all(|x| agree(p, q, x))))
    }),
];

/// By the angles at the two ends of `c`.
fn is_right_angled(a: f64, b: f64, c: f64) -> bool {
    same((a / c).asin() + (b / c).asin(), std::f64::consts::FRAC_PI_2)
}

fn percent_change(old: f64, new: f64) -> f64 {
    (new / old - 1.0) * 100.0
}
