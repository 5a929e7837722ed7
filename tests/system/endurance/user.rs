//! Someone who clicks, drags and types at random, and sees nothing but the screen.

use fastrand::Rng;
use risc5_driver::Session;
use risc5_driver::input::{Button, Event, Stroke};
use risc5_emulator::Screen;
use risc5_emulator::timing::CYCLES_PER_MILLISECOND;

const WIDTH: u32 = Screen::STANDARD.width;
const HEIGHT: u32 = Screen::STANDARD.height;
/// Where the two tracks start.
const TRACKS: [u32; 2] = [0, WIDTH / 8 * 5];
const SCROLL_BAR_WIDTH: u32 = 12;
/// From a viewer's left edge to the first character of a line.
const MARGIN: u32 = 21;

const KEYS: &str = "enter tab backspace delete up down left right home end pageup pagedown \
                    wheelup wheeldown escape insert f1 f2 a c x v z y f";

pub struct User<'a> {
    pub session: &'a mut Session,
    pub random: &'a mut Rng,
    /// The keys struck, the moves, and the buttons pressed and released.
    pub events: u64,
}

impl<'a> User<'a> {
    pub fn new(session: &'a mut Session, random: &'a mut Rng) -> User<'a> {
        User { session, random, events: 0 }
    }

    pub fn send(&mut self, event: Event) {
        self.events += 1;
        self.session.send(event);
    }

    pub fn pause(&mut self, milliseconds: u64) {
        let end = self.session.counts().cycles + milliseconds * CYCLES_PER_MILLISECOND;
        self.session.run_until(end).unwrap();
    }

    /// Waits for the system, and then does nothing for a while. The millisecond interrupt is held off
    /// meanwhile: it would find no key, and it keeps the engine from skipping more than a millisecond.
    pub fn rest(&mut self, milliseconds: u64) {
        self.session.settle().unwrap();
        let interrupts = &mut self.session.machine_mut().cpu.interrupts;
        let were_enabled = !interrupts.in_handler && std::mem::take(&mut interrupts.enabled);
        self.pause(milliseconds);
        self.session.machine_mut().cpu.interrupts.enabled |= were_enabled;
    }

    pub fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    pub fn click(&mut self, button: Button) {
        self.send(Event::Press(button));
        self.send(Event::Release(button));
    }

    pub fn write(&mut self, text: &str) {
        text.chars().for_each(|it| self.send(Event::Key(Stroke::typing(it).unwrap())));
    }

    /// Strikes a key that moves or edits, often many times.
    pub fn strike_key(&mut self) {
        let name = self.one_of(&KEYS.split(' ').collect::<Vec<_>>());
        let mut stroke: Stroke = name.parse().unwrap();
        stroke.shift = self.random.usize(..4) == 0;
        stroke.control = name.len() == 1 || self.random.usize(..8) == 0;
        // Pasting all of a text nine times over would soon be more than any heap holds.
        let times = if name.len() == 1 { 1 } else { self.one_of(&[1, 1, 1, 2, 9]) };
        (0..times).for_each(|_| self.send(Event::Key(stroke)));
    }

    pub fn scribble(&mut self) {
        let length = self.random.usize(1..12);
        let text: String = (0..length).map(|_| self.random.char(' '..='~')).collect();
        self.write(&text);
    }

    /// Holds a button over some moves, with an interclick or a key now and then.
    pub fn drag(&mut self, buttons: &[Button]) {
        let held = self.one_of(buttons);
        let (mut x, mut y) = self.point();
        self.send(Event::Move { x, y });
        self.send(Event::Press(held));
        for _ in 0..self.random.usize(..4) {
            (x, y) = if self.random.usize(..4) == 0 {
                self.point()
            } else {
                let (right, down) = (self.random.i32(-90..90), self.random.i32(-20..20));
                (x.saturating_add_signed(right), y.saturating_add_signed(down))
            };
            self.send(Event::Move { x, y });
            match (self.random.usize(..12), self.one_of(&Button::ALL)) {
                (0..3, other) if other != held => self.click(other),
                (3, _) => self.strike_key(),
                _ => {}
            }
        }
        self.send(Event::Release(held));
    }

    /// One gesture that runs no command by its name.
    pub fn edit(&mut self) {
        match self.random.usize(..5) {
            0 | 1 => self.drag(&[Button::Left, Button::Right]),
            2 | 3 => self.strike_key(),
            _ => self.scribble(),
        }
    }

    /// Clicks on some word of some menu.
    pub fn use_menu(&mut self) {
        let (x, y) = self.point_in_menu();
        self.send(Event::Move { x, y });
        self.click(Button::Middle);
    }

    /// Types a command at the start of some line, and clicks on it there.
    pub fn command(&mut self, line: &str) {
        let (x, y) = (self.one_of(&TRACKS) + MARGIN, self.random.u32(..HEIGHT));
        self.send(Event::Move { x, y });
        self.click(Button::Left);
        self.write(line);
        self.write("\n");
        self.send(Event::Move { x: x + 3, y });
        self.click(Button::Middle);
    }

    fn point(&mut self) -> (u32, u32) {
        let (track, y) = (self.one_of(&TRACKS), self.random.u32(..HEIGHT));
        match self.random.usize(..8) {
            0 => (track + self.random.u32(..SCROLL_BAR_WIDTH), y),
            1 => self.point_in_menu(),
            2 | 3 => (track + self.random.u32(..150), y),
            _ => (self.random.u32(..WIDTH), y),
        }
    }

    /// A menu is a white bar.
    fn point_in_menu(&mut self) -> (u32, u32) {
        let track = self.one_of(&TRACKS);
        let rows = self.session.computer().frame_buffer().chunks(WIDTH as usize / 8).rev();
        let is_white = |row: &[u8]| row[track as usize / 8 + 44] == 0xFF;
        let bars: Vec<u32> = (0..).zip(rows).filter(|it| is_white(it.1)).map(|it| it.0).collect();
        (track + self.random.u32(..380), self.random.choice(bars).unwrap_or(0))
    }
}
