//! The allocator on Linux: small blocks lie in huge pages.
//!
//! A short job spends a fifth of its time on the first touches of small pages, and one touch of a
//! huge page replaces 512 of them. Large blocks stay with the C library, which zeroes and moves them
//! without touching them, and gives them back to the system.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr;

use spinning_top::RawSpinlock;
use talc::TalcLock;
use talc::base::Talc;
use talc::base::binning::Binning;
use talc::source::Source;

const HUGE_PAGE: usize = 2 << 20;
/// The size of the smallest large block.
const LARGE: usize = 2 * HUGE_PAGE;
/// The heap of small blocks grows by this much at a time.
const EXTENT: Layout = match Layout::from_size_align(16 * HUGE_PAGE, HUGE_PAGE) {
    Ok(layout) => layout,
    Err(_) => unreachable!(),
};

#[global_allocator]
static ALLOCATOR: BySize = BySize(TalcLock::new(HugePages));

struct BySize(TalcLock<RawSpinlock, HugePages>);

// SAFETY: The size of a block alone chooses one of two sound allocators. Each call on a block has
// that size, so the block returns to the one that made it.
unsafe impl GlobalAlloc for BySize {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: The caller keeps the same contract.
        unsafe { if layout.size() < LARGE { self.0.alloc(layout) } else { System.alloc(layout) } }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        let is_small = layout.size() < LARGE;
        // SAFETY: The caller keeps the same contract.
        unsafe { if is_small { self.0.alloc_zeroed(layout) } else { System.alloc_zeroed(layout) } }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let is_small = layout.size() < LARGE;
        // SAFETY: The caller keeps the same contract, and the size names the block's maker.
        unsafe {
            if is_small { self.0.dealloc(block, layout) } else { System.dealloc(block, layout) }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match (layout.size() < LARGE, size < LARGE) {
            // SAFETY: The caller keeps the same contract, and the block stays with its maker.
            (true, true) => unsafe { self.0.realloc(block, layout, size) },
            // SAFETY: Likewise.
            (false, false) => unsafe { System.realloc(block, layout, size) },
            // SAFETY: The caller vouches for `block` and for the new layout. The two blocks are
            // live at once, so they do not overlap, and both hold the bytes that are copied.
            _ => unsafe {
                let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                if !moved.is_null() {
                    ptr::copy_nonoverlapping(block, moved, size.min(layout.size()));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}

#[derive(Debug)]
struct HugePages;

// SAFETY: `acquire` does not come back to the global allocator.
unsafe impl Source for HugePages {
    fn acquire<B: Binning>(talc: &mut Talc<Self, B>, _: Layout) -> Result<(), ()> {
        // SAFETY: The size is not zero.
        let extent = ptr::NonNull::new(unsafe { System.alloc(EXTENT) }).ok_or(())?.as_ptr();
        // SAFETY: The range is ours, and this advice changes none of its contents.
        unsafe { libc::madvise(extent.cast(), EXTENT.size(), libc::MADV_HUGEPAGE) };
        // SAFETY: Nobody else has the extent, and it is never freed.
        unsafe { talc.claim(extent, EXTENT.size()) }.map(drop).ok_or(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_keeps_its_bytes_on_the_way_from_small_to_large_and_back() {
        let pattern = b"0123456".repeat(LARGE / 7);
        let mut bytes = pattern.clone();
        for capacity in [LARGE, 3 * LARGE] {
            bytes.reserve_exact(capacity - bytes.len());
        }
        bytes.shrink_to_fit();
        assert!(bytes == pattern);
    }

    #[test]
    fn small_blocks_may_fill_several_extents() {
        let blocks = Vec::from_iter((0..24).map(|number| vec![number; LARGE - 1]));
        assert!(blocks.iter().zip(0..).all(|(block, number)| block[LARGE - 2] == number));
    }
}
