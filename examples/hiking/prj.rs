//! The units in a `.prj` file, which is well-known text or ArcInfo's keywords. This is no
//! projection library: what it does not know is an error.

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::units::{Unit, height_unit};
use crate::wkt::Element;

/// Parts of the names of the projections that keep lengths within a few percent, in the regions
/// that they are made for.
const TRUE_TO_SCALE: [&str; 12] = [
    "TRANSVERSE",
    "GAUSS",
    "UTM",
    "STATEPLANE",
    "CONFORMAL",
    "ALBERS",
    "LAMBERT_AZIMUTH",
    "OBLIQUE",
    "STEREOGRAPHIC",
    "KROVAK",
    "CASSINI",
    "NEW_ZEALAND",
];

const GLOBES: [&str; 2] = ["GEOGCS", "GEOGCRS"];
const PLANES: [&str; 3] = ["PROJCS", "PROJCRS", "LOCAL_CS"];
const VERTICALS: [&str; 4] = ["VERTCS", "VERT_CS", "VERTCRS", "VERTICALCRS"];
const COMPOUNDS: [&str; 2] = ["COMPD_CS", "COMPOUNDCRS"];

/// Each part fails by itself, since flags can overrule one part and rely on another.
pub struct Prj {
    pub ground: Result<Unit>,
    /// Whether lengths in that unit are those on the ground.
    pub scale: Result<()>,
    /// The metres up for each unit of height, if the file says.
    pub heights: Result<Option<f64>>,
}

impl Prj {
    pub fn parse(text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}').to_uppercase();
        let prj = if text.contains('[') { from_wkt(&text) } else { from_keywords(&text) };
        let unknown = || {
            anyhow!(
                "it is neither well-known text that this example knows nor ArcInfo's keywords, in UTF-8"
            )
        };
        prj.unwrap_or_else(|| Self {
            ground: Err(unknown()),
            scale: Ok(()),
            heights: Err(unknown()),
        })
    }
}

fn from_keywords(text: &str) -> Option<Prj> {
    let value = |keyword: &str| text.split_whitespace().skip_while(|&word| word != keyword).nth(1);
    let projection = value("PROJECTION");
    projection.or(value("UNITS"))?;
    // ArcInfo's LAMBERT is the conformal one.
    let scale = projection.filter(|name| !["GEOGRAPHIC", "LAMBERT"].contains(name));
    let scale = scale.map_or(Ok(()), check_scale);
    let ground = || {
        let name = value("UNITS").context("it has no Units")?;
        let unit = Unit::named(name).with_context(|| format!("its Units are {name}"))?;
        let is_angle = matches!(unit, Unit::Degrees(_));
        ensure!(is_angle || projection != Some("GEOGRAPHIC"), "it is geographic, but in {name}");
        Ok(unit)
    };
    let heights = value("ZUNITS").filter(|&name| name != "NO");
    let heights =
        heights.map(|name| height_unit(name).with_context(|| format!("its Zunits are {name}")));
    Some(Prj { ground: ground(), scale, heights: heights.transpose() })
}

fn from_wkt(text: &str) -> Option<Prj> {
    let file = Element::parse(text)?;
    let systems = file.parts_named(&COMPOUNDS).next().unwrap_or(&file);
    let horizontal = systems.parts.first()?;
    let is_globe = GLOBES.contains(&&*horizontal.keyword);
    if !is_globe && !PLANES.contains(&&*horizontal.keyword) {
        return None;
    }
    Some(Prj {
        ground: ground_unit(horizontal, is_globe),
        scale: if is_globe { Ok(()) } else { check_plane(horizontal) },
        heights: heights_unit(systems, horizontal),
    })
}

/// The vertical system follows the `horizontal` one among the `systems`, or is inside it.
fn heights_unit(systems: &Element, horizontal: &Element) -> Result<Option<f64>> {
    let vertical = systems.parts_named(&VERTICALS).chain(horizontal.parts_named(&VERTICALS)).next();
    if let Some(vertical) = vertical {
        return metres_up(vertical).map(Some);
    }
    let is_system = |part: &&Element| part.keyword.ends_with("CS") || part.keyword.ends_with("CRS");
    if let Some(unknown) = systems.parts.iter().skip(1).find(is_system) {
        bail!("it has a {}, which may give the heights' unit", unknown.keyword);
    }
    third_unit(horizontal).map(size).transpose()
}

fn ground_unit(system: &Element, is_globe: bool) -> Result<Unit> {
    let size = size(first_unit(system).context("it has no unit")?)?;
    Ok(if is_globe { Unit::Degrees(size.to_degrees()) } else { Unit::Metres(size) })
}

fn check_plane(system: &Element) -> Result<()> {
    let methods =
        system.parts_named(&["CONVERSION"]).flat_map(|part| part.parts_named(&["METHOD"]));
    match system.parts_named(&["PROJECTION"]).chain(methods).next() {
        Some(projection) => check_scale(&projection.values[0]),
        None => check_site_grid(&system.values[0]),
    }
}

/// A plane with no projection is a site's own grid, or else what GDAL writes for a system that it
/// could not look up. Such a system's name is a placeholder, or has the form `datum / projection`.
fn check_site_grid(name: &str) -> Result<()> {
    let is_placeholder = ["UNNAMED", "UNKNOWN"].iter().any(|word| name.contains(word));
    ensure!(!is_placeholder, "its system, {name}, has no projection");
    let names_a_projection = name.contains('/') || name.contains("MERCATOR");
    if names_a_projection { check_scale(name) } else { Ok(()) }
}

fn check_scale(projection: &str) -> Result<()> {
    let name = projection.replace(' ', "_");
    ensure!(
        TRUE_TO_SCALE.iter().any(|part| name.contains(part)),
        "lengths in the projection {projection} may be far from those on the ground"
    );
    Ok(())
}

/// Negative for depths.
fn metres_up(vertical: &Element) -> Result<f64> {
    let size = size(first_unit(vertical).context("its vertical system has no unit")?)?;
    let is_down = |part: &Element| match &part.values[..] {
        [_, direction, ..] if direction == "DOWN" => true,
        [name, ..] => name == "DIRECTION" && part.number() == Some(-1.0),
        [] => false,
    };
    Ok(if vertical.parts.iter().any(is_down) { -size } else { size })
}

/// The unit of a whole system, or of its first axis.
fn first_unit(system: &Element) -> Option<&Element> {
    const UNITS: [&str; 3] = ["UNIT", "ANGLEUNIT", "LENGTHUNIT"];
    let mut owners = system.parts_named(&["AXIS"]).take(1).chain([system]);
    owners.find_map(|owner| owner.parts_named(&UNITS).next())
}

/// The unit of height, in a system that has three dimensions.
fn third_unit(system: &Element) -> Option<&Element> {
    let of_axis = system.parts_named(&["AXIS"]).nth(2).and_then(first_unit);
    of_axis.or(system.parts_named(&["LINUNIT"]).next())
}

fn size(unit: &Element) -> Result<f64> {
    match unit.number() {
        Some(size) if size > 0.0 => Ok(size),
        _ => bail!("its unit {} has no size", unit.values[0]),
    }
}

#[cfg(test)]
mod tests {
    use super::{Prj, Unit};

    const GLOBE: &str =
        r#"GEOGCS["WGS 84",PRIMEM["Greenwich",0],UNIT["Degree",0.017453292519943295]]"#;
    const FEET_UP: &str = r#"VERTCS["y",PARAMETER["Direction",1.0],UNIT["Foot",0.3048]]"#;

    fn plane(projection: &str) -> String {
        format!(
            r#"PROJCS["x [1]",{GLOBE},PROJECTION["{projection}"],UNIT["Foot",0.3048,AUTHORITY["EPSG","9002"]]]"#
        )
    }

    #[test]
    fn a_file_gives_both_units() {
        let degrees = Unit::Degrees(1.0);
        let feet = Unit::Metres(0.3048);
        let utm = plane("Transverse_Mercator");
        let angle = r#"AXIS["a",ANGLEUNIT["degree",0.017453292519943295]]"#;
        for (text, ground, heights) in [
            (GLOBE, degrees, None),
            (&format!("\u{feff}{}\r\n", GLOBE.replace(',', ",\r\n  ")), degrees, None),
            (&format!("{GLOBE},{FEET_UP}"), degrees, Some(0.3048)),
            (&GLOBE.replace("]]", r#"],LINUNIT["Meter",1.0]]"#), degrees, Some(1.0)),
            (
                &format!(r#"GEOGCRS["z",{angle},{angle},AXIS["h",up,LENGTHUNIT["ft",0.3048]]]"#),
                degrees,
                Some(0.3048),
            ),
            (&utm, feet, None),
            (r#"LOCAL_CS["NAD83 / UTM zone 13N",UNIT["Foot",0.3048]]"#, feet, None),
            (r#"LOCAL_CS["Quarry",UNIT["Foot",0.3048]]"#, feet, None),
            (
                &format!(r#"COMPD_CS["both",{utm},{}]"#, FEET_UP.replace("VERTCS", "VERT_CS")),
                feet,
                Some(0.3048),
            ),
            (&format!("{utm},{}", FEET_UP.replace("1.0", "-1.0")), feet, Some(-0.3048)),
            ("Projection GEOGRAPHIC\r\nZunits METERS\r\nUnits DD\r\n", degrees, Some(1.0)),
            (
                "Projection UTM\nZone 13\nZunits FEET\nUnits METERS\n",
                Unit::Metres(1.0),
                Some(0.3048),
            ),
            ("Projection STATEPLANE\nZunits NO\nUnits FEET\n", feet, None),
        ] {
            let prj = Prj::parse(text);
            prj.scale.unwrap();
            assert_eq!((prj.ground.unwrap(), prj.heights.unwrap()), (ground, heights), "{text}");
        }
    }

    #[test]
    fn what_is_not_understood_is_an_error() {
        let utf_16: String = GLOBE.chars().flat_map(|character| [character, '\0']).collect();
        for (text, cause) in [
            (&*plane("Mercator_Auxiliary_Sphere"), "MERCATOR_AUXILIARY_SPHERE"),
            (&plane("Equidistant_Cylindrical"), "on the ground"),
            (
                r#"PROJCRS["x",CONVERSION["y",METHOD["Pseudo Mercator"]],LENGTHUNIT["m",1]]"#,
                "on the ground",
            ),
            ("Projection MERCATOR\nUnits METERS", "on the ground"),
            ("Projection GEOGRAPHIC\nUnits METERS", "geographic"),
            (r#"LOCAL_CS["unnamed",UNIT["metre",1]]"#, "no projection"),
            (r#"LOCAL_CS["WGS 84 / Plate Carree",UNIT["metre",1]]"#, "on the ground"),
            ("Projection UTM\nUnits 3.280839895013123", "3.280839895013123"),
            (&GLOBE.replace("0.0174", "x"), "no size"),
            (&GLOBE[..40], "neither"),
            (&GLOBE.replace("GEOGCS", "GEOCCS"), "neither"),
            (&utf_16, "UTF-8"),
            (&"A[".repeat(100_000), "neither"),
        ] {
            let prj = Prj::parse(text);
            let message = format!("{:#}", prj.scale.and(prj.ground).unwrap_err());
            assert!(message.contains(cause), "{message}");
        }
        assert!(Prj::parse("Units METERS\nZunits 100").heights.is_err());
        let bound = format!(r#"COMPOUNDCRS["both",{GLOBE},BOUNDCRS[SOURCECRS[{FEET_UP}]]]"#);
        assert!(Prj::parse(&bound).heights.unwrap_err().to_string().contains("BOUNDCRS"));
    }
}
