//! Lists that mostly have very few items.

/// A list that allocates nothing while it is as short as the actors in a joint action usually are.
pub(crate) type Few<T> = smallvec::SmallVec<[T; 8]>;

/// Visits each item with its position. The first is taken apart, since the compiler sets up a loop as
/// if it were long, which takes more time than one item does.
#[inline(always)]
pub(crate) fn for_each_of_few<T>(items: &[T], mut visit: impl FnMut(usize, &T)) {
    if let Some((first, rest)) = items.split_first() {
        visit(0, first);
        if !rest.is_empty() {
            std::hint::cold_path();
            (1..).zip(rest).for_each(|(position, item)| visit(position, item));
        }
    }
}
