//! Counts which traces run, and chooses the superinstructions of the [table](super::table) from that.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

use super::Interpreter;
use super::idioms::{LONGEST_IDIOM, first_letter, letter};
use super::op::{BY_REGISTER, Form, Kind, NO_LINK};
use super::sprint::sprint;
use super::traces::Traces;
use crate::engine::{Engine, Fault};
use crate::machine::Machine;
use crate::run::Stop;

/// One run of a trace in so many is counted. It is a prime, so as not to keep step with a loop.
const SAMPLING: u32 = 13;

/// Operations, each as its [`letter`].
type Word = Vec<u8>;

/// For each trace, how often each of its operations was reached. A clone adds to the same counts.
#[derive(Clone, Default)]
pub struct Census(Rc<RefCell<BTreeMap<Word, Vec<u64>>>>);

/// The interpreter, made to come back after each trace.
struct Counter {
    interpreter: Interpreter,
    census: Census,
    runs: u32,
    last_exit: usize,
}

impl Engine for Counter {
    fn name(&self) -> &'static str {
        "census"
    }

    fn run(&mut self, machine: &mut Machine, deadline: u64) -> Result<Stop, Fault> {
        Ok(self.interpreter.run_by(machine, deadline, |traces, machine, entry, budget| {
            // With no links and no entries, one trace cannot go on to the next.
            if let Some(op) = traces.ops.get_mut(self.last_exit).filter(|op| op.link != BY_REGISTER)
            {
                op.link = NO_LINK;
            }
            let entries = std::mem::take(&mut traces.entries);
            let exit = sprint(traces, machine, entry, budget);
            traces.entries = entries;

            self.last_exit = exit?;
            self.runs = (self.runs + 1) % SAMPLING;
            if self.runs == 0 {
                self.census.count(traces, entry as usize, self.last_exit);
            }
            exit
        }))
    }
}

impl Census {
    /// An engine that counts what it runs.
    pub fn engine(&self) -> Box<dyn Engine> {
        let (interpreter, census) = (Interpreter::default(), self.clone());
        Box::new(Counter { interpreter, census, runs: 0, last_exit: 0 })
    }

    fn count(&self, traces: &Traces, entry: usize, exit: usize) {
        let letters = traces.ops[entry..].iter().map(|op| first_letter(op.idiom));
        let end = letter(Kind::Exit, Form::Any);
        let word: Word = letters.take_while(|&it| it != end).chain([end]).collect();
        let mut counts = self.0.borrow_mut();
        let reached = counts.entry(word).or_insert_with_key(|word| vec![0; word.len()]);
        reached[..=exit - entry].iter_mut().for_each(|count| *count += 1);
    }
}

/// A trace, and how much each of its operations counts.
struct Sample {
    word: Word,
    reached: Vec<u64>,
}

impl Sample {
    /// The places where the interpreter would start a superinstruction of `table`, and the end.
    fn cuts(&self, table: &BTreeSet<Word>) -> Vec<usize> {
        let length = self.word.len();
        // The pieces needed from each place on, and where the first of them ends.
        let mut best = vec![(0, length); length + 1];
        for start in (0..length).rev() {
            let ends = (start + 1..=length).take(LONGEST_IDIOM);
            let fitting = ends.filter(|&end| table.contains(&self.word[start..end]));
            best[start] = fitting.map(|end| (best[end].0 + 1, end)).min().expect("a single fits");
        }
        std::iter::successors(Some(0), |&at| (at < length).then(|| best[at].1)).collect()
    }

    /// The dispatches that joining neighbouring pieces would save.
    fn savings<'a>(&'a self, cuts: &'a [usize]) -> impl Iterator<Item = (&'a [u8], u64)> {
        (0..cuts.len()).flat_map(move |first| {
            let start = cuts[first];
            let pairs = cuts[first + 1..].windows(2);
            pairs.take_while(move |pair| pair[1] - start <= LONGEST_IDIOM).scan(
                0,
                move |sum, pair| {
                    *sum += self.reached[pair[0]];
                    Some((&self.word[start..pair[1]], *sum))
                },
            )
        })
    }
}

/// Chooses `size` superinstructions for workloads, of which each has a census and a weight.
/// Gives the entries of the table, and how many operations one of them covers on average.
///
/// Each operation by itself is one. The others are added one by one, each time the one that saves
/// the most dispatches for its length.
pub fn choose_idioms(workloads: &[(Census, u64)], size: usize) -> (Vec<String>, f64) {
    let mut samples = Vec::new();
    for (census, weight) in workloads {
        let counts = census.0.borrow();
        let total: u64 = counts.values().flatten().sum();
        for (word, reached) in counts.iter() {
            let reached = reached.iter().map(|count| ((count * weight) << 28) / total).collect();
            samples.push(Sample { word: word.clone(), reached });
        }
    }

    let names: BTreeMap<u8, String> = Form::all_with_kinds()
        .map(|(kind, form)| (letter(kind, form), format!("{kind:?}.{form:?}").replace(".Any", "")))
        .collect();
    let mut table: BTreeSet<Word> = names.keys().map(|&letter| vec![letter]).collect();
    let mut cuts: Vec<_> = samples.iter().map(|sample| sample.cuts(&table)).collect();
    while table.len() < size {
        let mut savings = HashMap::new();
        for (word, saving) in samples.iter().zip(&cuts).flat_map(|(it, cuts)| it.savings(cuts)) {
            *savings.entry(word).or_insert(0) += saving;
        }
        let worth = savings.into_iter().map(|(word, saving)| (saving / word.len() as u64, word));
        let Some(best) = worth.max().map(|(_, word)| word.to_vec()) else { break };
        table.insert(best.clone());
        for (sample, cuts) in samples.iter().zip(&mut cuts) {
            if sample.word.windows(best.len()).any(|part| part == best) {
                *cuts = sample.cuts(&table);
            }
        }
    }

    let operations: u64 = samples.iter().flat_map(|sample| &sample.reached).sum();
    let starts = samples.iter().zip(&cuts);
    let dispatches: u64 =
        starts.flat_map(|(it, cuts)| cuts.iter().flat_map(|&at| it.reached.get(at))).sum();
    let spell = |word: &Word| Vec::from_iter(word.iter().map(|it| &*names[it])).join(" ");
    (table.iter().map(spell).collect(), operations as f64 / dispatches as f64)
}
