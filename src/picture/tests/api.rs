use brushfire::image::Rgb;
use brushfire::{Bfs, ByTerrain, Error, Grid, Hex, Moves, Picture, Wrap};

fn is_red(pixel: &Rgb<u8>) -> bool {
    pixel[0] > 200 && pixel[1] < 60
}

#[test]
fn each_cell_gets_its_colour_and_an_equal_share_of_the_picture() {
    let cells = Grid::from_fn((3, 4), |pos| (4 * pos.row + pos.col) as u8).unwrap();
    let hexes = [Hex::OddRows, Hex::EvenRows, Hex::OddCols, Hex::EvenCols].map(Moves::hex);
    for (moves, area) in hexes.map(|moves| (moves, 105)).into_iter().chain([(Moves::FOUR, 121)]) {
        let image =
            Picture::new(&cells, |&nth| [nth; 3]).moves(moves).cell_size(11).render().unwrap();
        for (_, &nth) in &cells {
            assert!(image.pixels().filter(|pixel| pixel[0] == nth).count().abs_diff(area) < 10);
        }
        // The first cell is in the corner, unless its row or column is shifted away from it.
        let is_shifted = [Hex::EvenRows, Hex::EvenCols].map(Moves::hex).contains(&moves);
        assert_eq!(image[(3, 3)], Rgb([if is_shifted { 255 } else { 0 }; 3]));
    }
}

#[test]
fn a_path_shows_at_any_scale() {
    for side in [8, 400, 2000] {
        let floor = Grid::from_elem((7, side), true).unwrap();
        let path = Bfs::new(ByTerrain).path(&floor, (3, 0), (3, side - 1)).unwrap().unwrap();
        let image = Picture::walls(&floor, |open| *open).path(&path).render().unwrap();
        assert!(
            (0..image.height()).filter(|&y| is_red(&image[(image.width() / 2, y)])).count() >= 2
        );
    }
}

#[test]
fn a_step_across_a_joined_edge_runs_off_the_edges() {
    let (floor, moves) = (Grid::from_elem((1, 5), true).unwrap(), Moves::FOUR.wrapping(Wrap::Both));
    let path = Bfs::new(ByTerrain).moves(moves).path(&floor, (0, 0), (0, 4)).unwrap().unwrap();
    let image =
        Picture::walls(&floor, |_| true).moves(moves).cell_size(20).path(&path).render().unwrap();
    assert_eq!([2, 50, 97].map(|x| is_red(&image[(x, 10)])), [true, false, true]);
}

#[test]
fn fields_run_from_light_to_dark_and_leave_walls_alone() {
    let floor = Grid::parse_with("...#", |c| Some(c == '.')).unwrap();
    let (bfs, bare) = (Bfs::new(ByTerrain), Picture::walls(&floor, |open| *open).cell_size(40));
    let shaded = bare.clone().distances(&bfs.distances(&floor, (0, 0)).unwrap()).render().unwrap();
    assert!([20, 60, 100].map(|x| shaded[(x, 20)][1]).is_sorted_by(|near, far| near > far));
    assert_eq!(shaded[(140, 20)], bare.render().unwrap()[(140, 20)]);

    // An arrow pointing left has its barbs on the left of its cell.
    let flow = bare.flow_field(&bfs.flow_field(&floor, (0, 0)).unwrap()).render().unwrap();
    assert_eq!([55, 65].map(|x| flow[(x, 24)] == shaded[(x, 24)]), [false, true]);
}

#[test]
fn a_thin_field_has_arrows() {
    for dim in [(1, 300), (2, 300), (300, 1), (40, 300)] {
        let floor = Grid::from_fn(dim, |pos| pos.row == 0 || pos.col == 0).unwrap();
        let flow = Bfs::new(ByTerrain).flow_field(&floor, (0, 0)).unwrap();
        let image = Picture::walls(&floor, |open| *open).flow_field(&flow).render().unwrap();
        // No colour of the field is near white.
        assert!(image.pixels().any(|pixel| pixel.0.iter().all(|&part| part > 200)), "{dim:?}");
    }
}

#[test]
fn odd_heights_still_make_a_picture() {
    for heights in [[1.0; 3], [f64::NAN; 3], [f64::MIN, f64::MAX, f64::INFINITY]] {
        let grid = Grid::from_vec((1, 3), heights.to_vec()).unwrap();
        assert_eq!(Picture::heights(&grid, |height| *height).render().unwrap().width(), 192);
    }
}

#[test]
fn colours_do_not_depend_on_the_scale_of_the_values() {
    let pictures = |scale: f64| {
        let values = [-scale, 0.0, scale];
        let heights = Grid::from_vec((1, 3), values.to_vec()).unwrap();
        let apart = brushfire::Dijkstra::new(|_: &f64, _: &f64| None::<f64>);
        let field =
            apart.seeded_distances(&heights, (0..3).map(|col| ((0, col), values[col]))).unwrap();
        let relief = Picture::heights(&heights, |height| *height);
        [relief.clone(), relief.distances(&field)].map(|picture| picture.render().unwrap())
    };
    assert!([1e308, 1e-320].iter().all(|&scale| pictures(scale) == pictures(1.0)));
}

#[test]
fn bad_sizes_and_positions_are_errors() {
    let picture = Picture::walls(&Grid::from_elem((2, 2), true).unwrap(), |_| true);
    for pixels in [0, 4097, u32::MAX] {
        assert!(matches!(
            picture.clone().cell_size(pixels).render(),
            Err(Error::PictureSize { .. })
        ));
    }
    let huge = Picture::walls(&Grid::from_elem((8193, 8192), ()).unwrap(), |_| unreachable!());
    assert!(matches!(huge.render(), Err(Error::PictureSize { .. })));
    for outside in [picture.clone().goals([(0, 2)]), picture.fill([(2, 0)], [0; 3])] {
        assert!(matches!(outside.render(), Err(Error::OutOfBounds { .. })));
    }
}
