//! Writes whole numbers in few bits if they are small: exponential Golomb codes, whose order follows the numbers.

use std::io;

use bitstream_io::{BigEndian, BitRead, BitReader, BitWrite, BitWriter};

/// How many bits the numbers of one kind have lately had, in sixteenths.
#[derive(Clone, Copy)]
pub(super) struct Usual(u32);

impl Usual {
    pub const fn bits(bits: u32) -> Self {
        Self(16 * bits + 4)
    }

    fn order(self) -> u32 {
        self.0.saturating_sub(4) / 16
    }

    fn learn(&mut self, number: u32) {
        self.0 = (3 * self.0 + 16 * (u32::BITS - number.leading_zeros())) / 4;
    }
}

pub(super) struct Writer {
    bits: BitWriter<Vec<u8>, BigEndian>,
    written: u32,
}

impl Writer {
    pub fn new() -> Self {
        Self { bits: BitWriter::new(Vec::new()), written: 0 }
    }

    pub fn bytes(&self) -> usize {
        self.written.div_ceil(8) as usize
    }

    /// 0 takes one bit, 1 and 2 take three, and 3 to 6 take five.
    pub fn count(&mut self, number: u32) {
        self.code(number, 0);
    }

    pub fn change(&mut self, number: i32, usual: &mut Usual) {
        let folded = ((number << 1) ^ (number >> 31)) as u32;
        self.code(folded, usual.order());
        usual.learn(folded);
    }

    fn code(&mut self, number: u32, order: u32) {
        let raised = u64::from(number) + (1 << order);
        let (low_bits, zeros) = (raised.ilog2(), raised.ilog2() - order);
        (self.bits.write_unary::<1>(zeros))
            .and_then(|()| self.bits.write_var(low_bits, raised - (1 << low_bits)))
            .expect("a vector takes any bits");
        self.written += zeros + 1 + low_bits;
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.bits.byte_align().expect("a vector takes any bits");
        self.bits.into_writer()
    }
}

/// Each call gives None if the bytes end too soon, or hold a number that no writer makes.
pub(super) struct Reader<'a>(BitReader<io::Cursor<&'a [u8]>, BigEndian>);

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(BitReader::new(io::Cursor::new(bytes)))
    }

    pub fn count(&mut self) -> Option<u32> {
        self.code(0)
    }

    pub fn change(&mut self, usual: &mut Usual) -> Option<i32> {
        let folded = self.code(usual.order())?;
        usual.learn(folded);
        Some((folded >> 1) as i32 ^ -((folded & 1) as i32))
    }

    fn code(&mut self, order: u32) -> Option<u32> {
        let low_bits = Some(self.0.read_unary::<1>().ok()? + order).filter(|bits| *bits <= 32)?;
        let raised = (1 << low_bits) + self.0.read_var::<u64>(low_bits).ok()?;
        (raised - (1 << order)).try_into().ok()
    }
}
