//! The rows of the lists for science, history and geography.

use super::{Row, cells, integer, keys, tiles};
use crate::{
    chemistry::{self, Atoms},
    questions::MOST_STANDS,
};

pub struct Reaction<'a> {
    /// The reactants' formulae, then the products'.
    pub formulae: Vec<&'a str>,
    pub reactants: usize,
    pub atoms: Vec<Atoms>,
    pub coefficients: Vec<i32>,
}

impl<'a> Row<'a> for Reaction<'a> {
    const LIST: &'static str = "school_reactions";

    fn read(row: &'a [String]) -> Result<Self, String> {
        let sides =
            cells(row, ["reactants", "products"])?.map(|side| side.split('+').map(str::trim));
        let reactants = sides[0].clone().count();
        let formulae: Vec<_> = sides.into_iter().flatten().collect();
        if formulae.len() > MOST_STANDS {
            return Err(format!(
                "a reaction can have {MOST_STANDS} substances, one for each stand"
            ));
        }
        let atoms: Vec<_> =
            formulae.iter().map(|formula| chemistry::atoms(formula)).collect::<Result<_, _>>()?;
        Ok(Self {
            coefficients: chemistry::balance(&atoms, reactants)?,
            formulae,
            reactants,
            atoms,
        })
    }

    fn keys(&self) -> Vec<String> {
        Vec::new()
    }
}

pub struct Element<'a> {
    pub symbol: &'a str,
    pub name: &'a str,
    pub number: i32,
    pub relative_mass: f64,
    /// Of its commonest isotope.
    pub mass_number: i32,
    /// Of its usual ion. 0 if it has none.
    pub charge: i32,
}

impl<'a> Row<'a> for Element<'a> {
    const LIST: &'static str = "school_elements";

    fn read(row: &'a [String]) -> Result<Self, String> {
        let [symbol, name, number, mass, mass_number, charge] = cells(
            row,
            ["symbol", "name", "atomic number", "relative mass", "mass number", "charge"],
        )?;
        if !chemistry::atoms(symbol)?.contains_key(symbol) {
            return Err(format!("`{symbol}` is not an element's symbol"));
        }
        let number = integer(number, "atomic number", 1..=118)?;
        let relative_mass: f64 = (mass.parse().ok().filter(|mass| (1.0..=300.0).contains(mass)))
            .ok_or_else(|| format!("`{mass}` is no relative mass: give a number from 1 to 300"))?;
        Ok(Self {
            symbol,
            name,
            number,
            relative_mass: (relative_mass * 1000.0).round() / 1000.0,
            mass_number: integer(mass_number, "mass number", number..=300)?,
            charge: integer(charge, "charge", -4..=number.min(7))?,
        })
    }

    fn keys(&self) -> Vec<String> {
        keys(&[self.symbol, self.name])
    }
}

#[derive(Clone, Copy)]
pub struct Event<'a> {
    pub name: &'a str,
    /// Below 0 it is BC.
    pub year: i32,
}

impl<'a> Row<'a> for Event<'a> {
    const LIST: &'static str = "school_events";

    fn read(row: &'a [String]) -> Result<Self, String> {
        let [name, year] = cells(row, ["event", "year"])?;
        tiles(&[name])?;
        match integer(year, "year", -9999..=9999)? {
            0 => Err("there was no year 0: 1 BC is -1".into()),
            year => Ok(Self { name, year }),
        }
    }

    fn keys(&self) -> Vec<String> {
        keys(&[self.name])
    }
}

#[derive(Clone, Copy)]
pub struct Capital<'a> {
    pub country: &'a str,
    pub city: &'a str,
    /// A city that is often taken for the capital.
    pub rival: &'a str,
}

impl<'a> Row<'a> for Capital<'a> {
    const LIST: &'static str = "school_capitals";

    fn read(row: &'a [String]) -> Result<Self, String> {
        let [country, city, rival] = cells(row, ["country", "capital", "another city"])?;
        tiles(&[city, rival]).map(|()| Self { country, city, rival })
    }

    fn keys(&self) -> Vec<String> {
        keys(&[self.country, self.city, self.rival])
    }
}
