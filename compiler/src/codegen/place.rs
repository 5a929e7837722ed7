//! Designators: where a variable is, and how to load it, store it and take its address.

use risc5_emulator::asm::encode;
use risc5_emulator::isa::{Op, Size};

use super::code::{BELOW, EQUAL, Item, Operand, Register, SCRATCH, STACK, Trap, WIDE, not};
use super::descriptors::{BLOCK_HEADER, record};
use super::frame::word_offset;
use super::translator::Translator;
use crate::typed::{Expression, ExpressionKind, External, Place, Root, Step, Tag};
use crate::types::{TypeId, WORD};

/// An address that has not been added up yet.
#[derive(Clone, Copy)]
pub struct Location {
    base: Base,
    offset: i32,
}

/// All but the last stay the same while a procedure runs, so they are fetched only when needed.
#[derive(Clone, Copy)]
enum Base {
    Frame,
    Data,
    /// The address at this offset in the frame.
    Reference(i32),
    Imported(External),
    /// A register of the stack.
    Register(Register),
}

impl Location {
    fn at(base: Base) -> Location {
        Location { base, offset: 0 }
    }

    pub fn in_data(offset: u32) -> Location {
        Location { base: Base::Data, offset: offset as i32 }
    }

    pub fn plus(self, bytes: i32) -> Location {
        Location { offset: self.offset.wrapping_add(bytes), ..self }
    }
}

/// The length of one dimension of an array.
#[derive(Clone, Copy)]
pub enum Length {
    Fixed(u32),
    /// It is at this offset in the frame.
    Open(i32),
}

/// The registers that [`Translator::locate`] needs.
pub fn registers_for(place: &Place) -> usize {
    if place.path.iter().all(|step| matches!(step, Step::Field(_) | Step::Dereference)) {
        1
    } else {
        2
    }
}

impl Translator<'_, '_> {
    /// Evaluates a designator. This pushes a register only if the address depends on values.
    pub fn locate(&mut self, place: &Place) -> Location {
        let mut location = self.root(&place.root);
        let mut steps = place.path.iter().enumerate().peekable();
        while let Some((position, step)) = steps.next() {
            match *step {
                Step::Field(offset) => location = location.plus(offset as i32),
                Step::Index { array, ref index } => {
                    location = self.index(location, &place.root, position, array, index);
                }
                Step::Dereference => location = self.dereference(location),
                Step::GuardPointer(target) => {
                    if steps.next_if(|(_, next)| matches!(next, Step::Dereference)).is_some() {
                        location = self.dereference(location);
                        self.guard_record(location, Tag::Heap, target);
                    } else {
                        self.guard_pointer(location, target);
                    }
                }
                Step::GuardRecord(tag, target) => self.guard_record(location, tag, target),
            }
        }
        location
    }

    fn root(&mut self, root: &Root) -> Location {
        match root {
            Root::Global(index) => Location::in_data(self.unit.data.globals[*index]),
            Root::String(bytes) => Location::in_data(self.unit.data.string(bytes)),
            Root::Imported(external) => Location::at(Base::Imported(*external)),
            Root::Local(index) => match self.frame.slots[*index] {
                slot if slot.is_reference => Location::at(Base::Reference(slot.offset)),
                slot => Location::at(Base::Frame).plus(slot.offset),
            },
        }
    }

    /// The width and location of `value`, if it just reads a variable.
    pub fn plain_variable(&mut self, value: &Expression) -> Option<(Size, Location)> {
        let ExpressionKind::Load(place) = &value.kind else { return None };
        place.path.is_empty().then(|| (self.width(place.ty), self.locate(place)))
    }

    fn dereference(&mut self, location: Location) -> Location {
        let pointer = self.fetch(Size::Word, location);
        if self.code.checks() {
            self.code.test(pointer);
            self.code.trap(EQUAL, Trap::Nil);
        }
        Location::at(Base::Register(pointer))
    }

    fn guard_pointer(&mut self, location: Location, target: TypeId) {
        if self.code.checks() {
            let pointer = self.push();
            self.load(Size::Word, pointer, location);
            self.test_pointer(pointer, target);
            self.code.trap(not(EQUAL), Trap::Guard);
            self.top = pointer;
        }
    }

    fn guard_record(&mut self, location: Location, tag: Tag, target: TypeId) {
        if self.code.checks() {
            let descriptor = self.push();
            self.load_tag(descriptor, tag, location);
            self.test_descriptor(descriptor, target);
            self.code.trap(not(EQUAL), Trap::Guard);
            self.top = descriptor;
        }
    }

    /// Selects an element. `position` counts the steps from `root` that came before.
    fn index(
        &mut self,
        location: Location,
        root: &Root,
        position: usize,
        array: TypeId,
        index: &Expression,
    ) -> Location {
        let (element, length) = self.types.array(array).expect("only arrays have elements");
        if let (Some(_), ExpressionKind::Constant(index)) = (length, &index.kind) {
            return location.plus(index.wrapping_mul(self.types[element].size as i32));
        }
        let index = self.value(index);
        if self.code.checks() {
            let length = length.map_or_else(|| self.open_length(root, position), Length::Fixed);
            let length = self.length_operand(length, SCRATCH);
            self.code.compare(index, length);
            self.code.trap(not(BELOW), Trap::Index);
        }
        self.scale(index, element, root, position + 1);

        let sum = if let Base::Register(base) = location.base { base } else { index };
        let base = self.base_register(location.base, SCRATCH);
        self.code.compute(Op::Add, sum, base, index);
        self.top = sum + 1;
        Location { base: Base::Register(sum), ..location }
    }

    /// Multiplies `count` by the size of `element`, which starts at `dimension` of `root` if it is open.
    pub fn scale(&mut self, count: Register, element: TypeId, root: &Root, dimension: usize) {
        let Some((inner, None)) = self.types.array(element) else {
            return self.multiply(count, self.types[element].size);
        };
        let length = self.open_length(root, dimension);
        self.load_length(SCRATCH, length);
        let is_padded = self.types[inner].size == 1;
        if is_padded {
            self.code.compute_with(Op::Add, SCRATCH, SCRATCH, WORD as i32 - 1);
            self.code.compute_with(Op::Ann, SCRATCH, SCRATCH, WORD as i32 - 1);
        }
        self.code.compute(Op::Mul, count, count, SCRATCH);
        self.scale(count, inner, root, dimension + 1);
    }

    /// Multiplies by a size, with shifts if it has one or two bits.
    fn multiply(&mut self, register: Register, size: u32) {
        if !matches!(size.count_ones(), 1 | 2) {
            return self.code.compute_with(Op::Mul, register, register, size as i32);
        }
        let (high, low) = (size.ilog2() as i32, size.trailing_zeros() as i32);
        if high > low {
            self.code.compute_with(Op::Lsl, WIDE, register, high - low);
            self.code.compute(Op::Add, register, register, WIDE);
        }
        if low > 0 {
            self.code.compute_with(Op::Lsl, register, register, low);
        }
    }

    fn open_length(&self, root: &Root, dimension: usize) -> Length {
        let Root::Local(index) = *root else { unreachable!("an open array is a parameter") };
        Length::Open(self.frame.slots[index].offset + word_offset(1 + dimension))
    }

    /// The length of each dimension of an array or string, the outermost first.
    pub fn lengths(&self, place: &Place) -> Vec<Length> {
        if let Root::String(bytes) = &place.root {
            return vec![Length::Fixed(bytes.len() as u32)];
        }
        let arrays = std::iter::successors(self.types.array(place.ty), |it| self.types.array(it.0));
        let length = |((_, length), dimension): ((TypeId, Option<u32>), usize)| {
            length.map_or_else(|| self.open_length(&place.root, dimension), Length::Fixed)
        };
        arrays.zip(place.path.len()..).map(length).collect()
    }

    /// A length as an operand, in `spare` unless it is constant.
    pub fn length_operand(&mut self, length: Length, spare: Register) -> Operand {
        match length {
            Length::Fixed(length) => Operand::Constant(length as i32),
            Length::Open(offset) => {
                self.code.load(Size::Word, spare, STACK, offset);
                spare.into()
            }
        }
    }

    pub fn load_length(&mut self, target: Register, length: Length) {
        let length = self.length_operand(length, target);
        self.code.set(target, length);
    }

    /// Where the descriptor of a record type is.
    pub fn descriptor(&self, id: TypeId) -> Location {
        match record(self.types, id) {
            own if own.import == 0 => Location::in_data(self.unit.data.descriptors.offsets[&id]),
            foreign => {
                let external = External { import: foreign.import, export: foreign.export };
                Location::at(Base::Imported(external))
            }
        }
    }

    /// Loads the address of the descriptor for the record at `location`.
    pub fn load_tag(&mut self, target: Register, tag: Tag, location: Location) {
        match tag {
            Tag::Static(id) => self.load_address(target, self.descriptor(id)),
            Tag::Parameter(index) => {
                let offset = self.frame.slots[index].offset + word_offset(1);
                self.code.load(Size::Word, target, STACK, offset);
            }
            Tag::Heap => self.load(Size::Word, target, location.plus(-(BLOCK_HEADER as i32))),
            Tag::Hidden => self.code.set(target, Operand::Constant(0)),
        }
    }

    /// The width of a load or store for a value of type `id`.
    pub fn width(&self, id: TypeId) -> Size {
        if self.types[id].size == 1 { Size::Byte } else { Size::Word }
    }

    /// The register that holds `base`, which is `spare` if it has to be fetched.
    fn base_register(&mut self, base: Base, spare: Register) -> Register {
        match base {
            Base::Frame => return STACK,
            Base::Data => return self.code.base(),
            Base::Register(register) => return register,
            Base::Reference(offset) => self.code.load(Size::Word, spare, STACK, offset),
            Base::Imported(external) => {
                let add = encode::immediate(Op::Add, spare, spare, 0).expect("0 fits");
                self.code.add_writing(spare, Item::ImportedData(spare, external, add));
            }
        }
        spare
    }

    pub fn load(&mut self, size: Size, target: Register, location: Location) {
        if let Location { base: Base::Imported(external), offset: 0 } = location {
            let load = encode::load(size, target, SCRATCH, 0).expect("0 fits");
            return self.code.add_writing(target, Item::ImportedData(SCRATCH, external, load));
        }
        let base = self.base_register(location.base, SCRATCH);
        self.code.load(size, target, base, location.offset);
    }

    pub fn store(&mut self, size: Size, source: Register, location: Location) {
        let base = self.base_register(location.base, SCRATCH);
        self.code.store(size, source, base, location.offset);
    }

    pub fn load_address(&mut self, target: Register, location: Location) {
        let base = self.base_register(location.base, target);
        match location.offset {
            0 => self.code.set(target, base),
            offset => self.code.compute_with(Op::Add, target, base, offset),
        }
    }

    /// The register that `location` has on the stack, or else a new one.
    pub fn register_for(&mut self, location: Location) -> Register {
        if let Base::Register(register) = location.base { register } else { self.push() }
    }

    /// Puts the value at `location` on the stack, in its stead.
    pub fn fetch(&mut self, size: Size, location: Location) -> Register {
        let target = self.register_for(location);
        self.load(size, target, location);
        target
    }

    /// Puts the address of `location` on the stack, in its stead.
    pub fn address_of(&mut self, location: Location) -> Register {
        let target = self.register_for(location);
        self.load_address(target, location);
        target
    }

    /// Pushes the address of a designator.
    pub fn address(&mut self, place: &Place) -> Register {
        self.with_room(registers_for(place), |this| {
            let location = this.locate(place);
            this.address_of(location);
        })
    }

    /// The same place, ready for several accesses. This may push a register.
    pub fn hold(&mut self, location: Location) -> Location {
        match location.base {
            Base::Reference(_) | Base::Imported(_) => {
                let spare = self.push();
                Location {
                    base: Base::Register(self.base_register(location.base, spare)),
                    ..location
                }
            }
            _ => location,
        }
    }
}

/// What the address in `register` points to.
pub fn pointed_to(register: Register) -> Location {
    Location::at(Base::Register(register))
}
