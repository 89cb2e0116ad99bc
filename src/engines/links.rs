//! The forms in which an engine takes its links.

use std::borrow::Cow;
use std::sync::Arc;
use std::{fmt, slice};

use crate::rules::Link;
use crate::search::LinkTable;
use crate::support::Private;

/// Links that are sorted once, when they are collected, for any number of searches on any engine.
///
/// An engine sorts a slice of links again for every search, which takes noticeable time once there
/// are a few dozen. With `Links`, a search pays only for the links that it comes near. Clones share
/// their memory.
///
/// ```
/// use brushfire::{Bfs, ByTerrain, Grid, Link, Links};
///
/// let tower = Grid::from_elem((100, 9), true)?;
/// let lifts: Links = (0..9).map(|col| Link::new((0, col), (99, col)).both_ways()).collect();
/// let path = Bfs::new(ByTerrain).links(&lifts).path(&tower, (1, 4), (99, 4))?;
/// assert_eq!(path.unwrap().steps(), 2);
/// # Ok::<(), brushfire::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Links {
    /// `None` if there are no links, so that an engine without any allocates nothing.
    table: Option<Arc<LinkTable>>,
}

impl Links {
    /// How many links there are. A two-way link counts once.
    ///
    /// ```
    /// # use brushfire::*;
    /// assert_eq!(Links::from_iter([Link::new((0, 0), (0, 5)).both_ways()]).len(), 1);
    /// ```
    pub fn len(&self) -> usize {
        self.listed().len()
    }

    /// Whether there are no links.
    ///
    /// ```
    /// assert!(brushfire::Links::default().is_empty());
    /// ```
    pub fn is_empty(&self) -> bool {
        self.table.is_none()
    }

    /// The links in the order in which they were given. [`Step::link`](crate::Step::link) is an
    /// index into this order.
    ///
    /// ```
    /// # use brushfire::*;
    /// let portals = [Link::new((9, 9), (0, 0)), Link::new((0, 0), (5, 5))];
    /// assert!(Links::from_iter(portals).iter().eq(&portals));
    /// ```
    pub fn iter(&self) -> slice::Iter<'_, Link> {
        self.listed().iter()
    }

    pub(super) fn table(&self) -> Option<&Arc<LinkTable>> {
        self.table.as_ref()
    }

    fn listed(&self) -> &[Link] {
        self.table().map_or(&[], |table| &table.listed)
    }

    /// Leaves the sorting to the first search, which may need only one direction.
    fn unsorted(links: Vec<Link>) -> Self {
        Self { table: (!links.is_empty()).then(|| Arc::new(LinkTable::new(links))) }
    }
}

impl From<Vec<Link>> for Links {
    fn from(links: Vec<Link>) -> Self {
        let links = Self::unsorted(links);
        if let Some(table) = links.table() {
            table.build_indexes();
        }
        links
    }
}

impl FromIterator<Link> for Links {
    fn from_iter<I: IntoIterator<Item = Link>>(links: I) -> Self {
        Vec::from_iter(links).into()
    }
}

impl<'a> IntoIterator for &'a Links {
    type Item = &'a Link;
    type IntoIter = slice::Iter<'a, Link>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl PartialEq for Links {
    fn eq(&self, other: &Self) -> bool {
        self.listed() == other.listed()
    }
}

impl fmt::Debug for Links {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.listed().fmt(f)
    }
}

/// An engine's links: [`Links`], owned or borrowed, or anything that gives a slice of [`Link`],
/// such as an array or a `Vec`. This trait is sealed.
///
/// ```
/// use brushfire::{AsLinks, Bfs, ByTerrain, Grid, Link, Links};
///
/// fn steps_across(links: impl AsLinks) -> usize {
///     let hall = Grid::from_elem((1, 9), true).unwrap();
///     Bfs::new(ByTerrain).links(links).path(&hall, (0, 0), (0, 8)).unwrap().unwrap().steps()
/// }
/// let portals = [Link::new((0, 1), (0, 8))];
/// assert_eq!([steps_across(portals), steps_across(Links::from_iter(portals))], [2, 2]);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list of links",
    note = "give `Links`, `&Links`, or an array, slice or `Vec` of `Link`"
)]
pub trait AsLinks {
    /// The links with their indexes. No other crate can name the argument, so no other crate can
    /// implement this trait.
    #[doc(hidden)]
    fn as_links(&self, _: Private) -> Cow<'_, Links>;
}

impl<L: AsRef<[Link]>> AsLinks for L {
    fn as_links(&self, _: Private) -> Cow<'_, Links> {
        Cow::Owned(Links::unsorted(self.as_ref().to_vec()))
    }
}

impl AsLinks for Links {
    fn as_links(&self, _: Private) -> Cow<'_, Links> {
        Cow::Borrowed(self)
    }
}

impl AsLinks for &Links {
    fn as_links(&self, _: Private) -> Cow<'_, Links> {
        Cow::Borrowed(self)
    }
}
