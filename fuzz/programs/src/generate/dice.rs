//! The random choices behind one program.

use std::cell::RefCell;

use fastrand::Rng;

/// A weight, and how to write the text if it is chosen.
pub type Choice<'a> = (u32, &'a dyn Fn() -> String);

/// Where a program's casts are made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Casts {
    Nowhere,
    /// The program itself does not import SYSTEM.
    InLibrary,
    /// In the program too.
    Own,
}

pub struct Dice {
    random: RefCell<Rng>,
    /// Factors for the weights. A program that lacks some constructs and abounds in others finds
    /// more than an even mix, in which a call or a store through a pointer stops most optimizations.
    tastes: [u32; 61],
    /// How many in a hundred checks are left free to fail.
    risk: u32,
    /// Of the expressions in statements.
    pub max_depth: u32,
    pub casts: Casts,
}

impl Dice {
    pub fn new(seed: u64) -> Dice {
        let mut random = Rng::with_seed(seed);
        let tastes = std::array::from_fn(|_| [0, 0, 1, 1, 2, 6][random.usize(..6)]);
        let risk = [0, 0, 1, 2, 4, 12][random.usize(..6)];
        let max_depth = random.u32(1..=3);
        let casts = [Casts::Nowhere, Casts::InLibrary, Casts::Own][random.usize(..3)];
        Dice { random: RefCell::new(random), tastes, risk, max_depth, casts }
    }

    /// A number from `low` to `high`.
    pub fn number(&self, low: i32, high: i32) -> i32 {
        self.random.borrow_mut().i32(low..=high)
    }

    pub fn percent(&self, chance: u32) -> bool {
        self.random.borrow_mut().u32(..100) < chance
    }

    /// Whether to write something that may trap.
    pub fn dares(&self) -> bool {
        self.percent(self.risk)
    }

    /// Whether the program imports SYSTEM.
    pub fn has_system(&self) -> bool {
        self.casts != Casts::InLibrary
    }

    /// Whether its variables may be reached under other types.
    pub fn has_casts(&self) -> bool {
        self.casts != Casts::Nowhere
    }

    pub fn pick<T: Clone>(&self, items: &[T]) -> T {
        items[self.random.borrow_mut().usize(..items.len())].clone()
    }

    /// One of the words of `text`.
    pub fn word<'a>(&self, text: &'a str) -> &'a str {
        self.pick(&text.split(' ').collect::<Vec<_>>())
    }

    pub fn weighted<T>(&self, items: impl Iterator<Item = (u32, T)> + Clone) -> T {
        let total: u32 = items.clone().map(|(weight, _)| weight).sum();
        let mut rest = self.random.borrow_mut().u32(..total);
        for (weight, item) in items {
            match rest.checked_sub(weight) {
                Some(less) => rest = less,
                None => return item,
            }
        }
        unreachable!("the number is below the total")
    }

    /// Makes one of `choices`, to this program's taste. The first is always possible.
    pub fn one_of(&self, choices: &[Choice]) -> String {
        let tasted = choices.iter().enumerate().map(|(number, &(weight, write))| {
            let taste = self.tastes[(7 * choices.len() + number) % self.tastes.len()];
            (weight * taste.max((number == 0).into()), write)
        });
        self.weighted(tasted)()
    }
}
