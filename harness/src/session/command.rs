//! Running a command as a click on it would, and judging how it went.

use risc5_disk_image::text;
use risc5_emulator::Counts;

use super::Session;
use super::call::{Caller, Escape};
use super::error::{LoadError, SessionError};
use super::system::{System, field};
use crate::trap::Trap;

/// The longest name of a module or a procedure.
const MAX_NAME: usize = 31;

/// How a command went.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// What the log has gained since it was last taken, with LF line ends.
    pub log: String,
    /// Why the command failed, if it did.
    pub failure: Option<Failure>,
    /// The work from its call to its return or its trap, module loading included.
    pub counts: Counts,
}

impl Outcome {
    /// Whether the command succeeded.
    pub fn ok(&self) -> bool {
        self.failure.is_none()
    }

    /// The trap that ended it, if one did.
    pub fn trap(&self) -> Option<&Trap> {
        match &self.failure {
            Some(Failure::Trap(trap)) => Some(trap),
            _ => None,
        }
    }
}

/// Why a command failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say what each variant means")]
pub enum Failure {
    #[error(
        "it cannot be called: a command has the form Module.Procedure, with at most {MAX_NAME} letters and digits in each name"
    )]
    BadName,
    #[error("it cannot be called: {0}")]
    Load(LoadError),
    #[error("{0}")]
    Trap(Trap),
    #[error("it was aborted and did not return")]
    Aborted,
    #[error(
        "it waits for a key or the mouse, and a command that is called directly gets neither; \
         click on it in a script"
    )]
    AwaitsInput,
    #[error("the compilation reports errors")]
    Compilation,
}

impl Session {
    /// Runs `Module.Procedure arguments`, once earlier input is dealt with and garbage collected.
    pub fn run_command(&mut self, line: &str) -> Result<Outcome, SessionError> {
        let line = line.trim_start();
        let Some((name, procedure)) = split_command(line) else {
            return Ok(self.outcome(Some(Failure::BadName), Counts::default()));
        };
        let mut outcome = self.measure(|caller| {
            caller.set_parameters(line, name.len())?;
            let [name, length] = caller.string(name);
            let result = caller.variable(4);
            Ok(Call { procedure: caller.system.oberon.call, arguments: [name, length, result] })
        })?;
        if outcome.ok() && procedure == "Compile" && outcome.log.lines().any(reports_an_error) {
            outcome.failure = Some(Failure::Compilation);
        }
        Ok(outcome)
    }

    /// Loads a module, which runs its body unless it is loaded already.
    pub fn load_module(&mut self, name: &str) -> Result<Outcome, SessionError> {
        if !is_name(name) {
            return Ok(self.outcome(Some(Failure::BadName), Counts::default()));
        }
        self.measure(|caller| {
            caller.set_parameters("", 0)?;
            let [name, length] = caller.string(name);
            let module = caller.variable(4);
            Ok(Call { procedure: caller.system.modules.load, arguments: [name, length, module] })
        })
    }

    /// Makes the call that `prepare` gives, and counts it alone.
    fn measure(
        &mut self,
        prepare: impl FnOnce(&mut Caller) -> Result<Call, Escape>,
    ) -> Result<Outcome, SessionError> {
        let mut counts = Counts::default();
        let ending = self.with_caller(|caller| {
            caller.collect_garbage()?;
            let Call { procedure, arguments } = prepare(caller)?;
            let start = caller.session.counts();
            let returned = caller.call(procedure, &arguments);
            counts = caller.session.counts() - start;
            returned?;
            // A command may use the loader itself, so only `Oberon.Call` knows its own result.
            Ok(if procedure == caller.system.oberon.call {
                caller.session.load_error(caller.word(arguments[2]))
            } else {
                caller.session.last_load_error()
            })
        });
        let failure = match ending {
            Ok(refusal) => refusal.map(Failure::Load),
            Err(Escape::Trap(trap)) => Some(Failure::Trap(trap)),
            Err(Escape::Restart) => Some(Failure::Aborted),
            Err(Escape::AwaitsInput) => Some(Failure::AwaitsInput),
            Err(Escape::Error(error)) => return Err(error),
        };
        Ok(self.outcome(failure, counts))
    }

    fn outcome(&mut self, failure: Option<Failure>, counts: Counts) -> Outcome {
        Outcome { log: self.take_log(), failure, counts }
    }
}

/// A call of a procedure that takes a name and a variable for its answer.
struct Call {
    procedure: u32,
    arguments: [u32; 3],
}

impl Caller<'_> {
    /// Points `Oberon.Par` at `position` of a new text that holds `line`.
    fn set_parameters(&mut self, line: &str, position: usize) -> Result<(), Escape> {
        let text = self.new_text(&text::with_line_ends(line.as_bytes(), b'\r'))?;
        let frame = self.tool_frame()?;
        self.call(self.system.oberon.set_par, &[frame, text, position as u32]).map(drop)
    }

    fn new_text(&mut self, characters: &[u8]) -> Result<u32, Escape> {
        let System { kernel, texts, .. } = self.system;
        let pointer = self.variable(4);
        self.call(kernel.new, &[pointer, texts.text_type])?;
        let text = self.keep(self.word(pointer))?;
        let [no_name, length] = self.string("");
        self.call(texts.open, &[text, no_name, length])?;
        // Older systems call a text's notifier even if it is NIL. `Kernel.Time` changes nothing.
        self.session.computer.ram.set_word(text.wrapping_add(field::TEXT_NOTIFY), kernel.time);

        let writer = self.record(texts.writer_type);
        self.call(texts.open_writer, &[writer, texts.writer_type])?;
        for &character in characters {
            self.call(texts.write, &[writer, texts.writer_type, character.into()])?;
        }
        self.call(texts.append, &[text, self.word(writer + field::WRITER_BUFFER)])?;
        Ok(text)
    }

    /// The main frame of the viewer in the lower right corner, where users keep their commands.
    fn tool_frame(&mut self) -> Result<u32, Escape> {
        let viewers = self.system.viewers;
        let viewer = self.call(viewers.this, &[self.word(viewers.width).wrapping_sub(1), 0])?;
        let follow = |frame: u32, link| {
            Some(self.word(frame.wrapping_add(link))).filter(|&linked| linked != 0)
        };
        let menu = follow(viewer, field::FRAME_FIRST_CHILD);
        Ok(menu.and_then(|menu| follow(menu, field::FRAME_NEXT)).unwrap_or(viewer))
    }
}

/// The command that a line starts with, and the procedure's part of that name.
pub(crate) fn split_command(line: &str) -> Option<(&str, &str)> {
    let name = line.split(|next: char| !next.is_alphanumeric() && !"._".contains(next)).next()?;
    let (module, procedure) = name.split_once('.')?;
    (is_name(module) && is_name(procedure)).then_some((name, procedure))
}

fn is_name(name: &str) -> bool {
    name.len() <= MAX_NAME
        && name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|next| next.is_ascii_alphanumeric())
}

/// Whether a compiler says with this line of the log that it has failed. It has no other way.
fn reports_an_error(line: &str) -> bool {
    let line = line.trim();
    line.starts_with("pos ") || line.ends_with("compilation FAILED") || line.ends_with(" not found")
}
