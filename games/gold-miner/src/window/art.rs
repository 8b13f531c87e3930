//! The SVG art, rasterised for the display as each piece is first needed.
//!
//! A piece is a top-level group in one of the sheets under `assets/`. The origin of its transform
//! is the point that it is placed by and turns about, and its size there is its size in the field.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::time::{Duration, Instant};

use ballstorm::app::{Canvas, Shell};
use ballstorm::render::{Image, Sprite};
use ballstorm::{Color, Picture, UVec2, Vec2, egui};
use resvg::{tiny_skia, usvg};

const SHEETS: [&str; 6] = [
    include_str!("../../assets/mine.svg"),
    include_str!("../../assets/things.svg"),
    include_str!("../../assets/creatures.svg"),
    include_str!("../../assets/miner.svg"),
    include_str!("../../assets/icons.svg"),
    include_str!("../../assets/shop.svg"),
];

/// Pieces that turn and move by parts of a pixel stay sharp with this many texels for each pixel.
const OVERSAMPLING: f32 = 1.5;
/// While a window is being dragged to a new size, the old pixels are stretched.
const RESIZE_SETTLES: Duration = Duration::from_millis(200);

macro_rules! pieces {
    ($($piece:ident $id:literal),* $(,)?) => {
        /// One drawing.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Piece { $($piece),* }

        /// The id of each piece's group.
        const IDS: &[&str] = &[$($id),*];
    };
}

pieces! {
    Mine "mine", Shop "shop",
    SmallGold "small-gold", MediumGold "medium-gold", LargeGold "large-gold",
    SmallRock "small-rock", LargeRock "large-rock", Diamond "diamond", Tnt "tnt",
    Glint "glint", Ice "ice", Fireball "fireball", Smoke "smoke", GreatSnowflake "great-snowflake",
    Pig "pig", PigLeg "pig-leg", Bat "bat", BatWing "bat-wing",
    Goblin "goblin", GoblinLeg "goblin-leg", GoblinClub "goblin-club",
    WholePig "whole-pig", WholeBat "whole-bat", WholeGoblin "whole-goblin",
    Legs "legs", Shirt "shirt", Overalls "overalls",
    CalmHead "calm-head", StrainingHead "straining-head", GladHead "glad-head",
    Winch "winch", Wheel "wheel", ClawHub "claw-hub", ClawFinger "claw-finger",
    Dynamite "dynamite", Potion "potion", Snowflake "snowflake", Capsule "capsule",
    Coin "coin", Clock "clock", Pause "pause", Medal "medal", Sunglasses "sunglasses",
    Picks "picks", Hoard "hoard",
}

/// A piece as pixels.
struct Raster<T> {
    pixels: T,
    /// In the piece's units.
    size: Vec2,
    /// Where the piece's origin lies, as a share of the size.
    pivot: Vec2,
}

/// Every piece, as sprites for the canvas and as textures for egui.
pub struct Art {
    nodes: Vec<usvg::Node>,
    px_per_unit: f32,
    /// The scale that the display has had since this time, if the pixels are for another.
    new_scale: Option<(f32, Instant)>,
    sprites: Vec<OnceCell<Raster<Image>>>,
    /// By piece, and by the bits of the factor that it is enlarged by.
    textures: RefCell<HashMap<(Piece, u32), Raster<egui::TextureHandle>>>,
}

impl Art {
    pub fn new() -> Self {
        let (options, resolvers) = Default::default();
        let parse = |svg| usvg::Tree::from_str(svg, &options, &resolvers).expect("a sheet is SVG");
        let sheets = SHEETS.map(parse);
        let groups = sheets.iter().flat_map(|sheet| sheet.root().children());
        let find = |id: &&str| groups.clone().find(|group| group.id() == *id).cloned();
        Self {
            nodes: IDS.iter().map(|id| find(id).expect("each piece is in a sheet")).collect(),
            px_per_unit: 0.0,
            new_scale: None,
            sprites: Vec::new(),
            textures: RefCell::default(),
        }
    }

    /// Follows the display's scale. Call it at the start of each frame.
    pub fn suit(&mut self, shell: &mut Shell) {
        let view = shell.view();
        let wanted = view.camera.zoom as f32 * view.scale_factor;
        if wanted == self.px_per_unit {
            return self.new_scale = None;
        }
        self.new_scale.take_if(|(scale, _)| *scale != wanted);
        let (_, since) = self.new_scale.get_or_insert((wanted, Instant::now()));
        if since.elapsed() < RESIZE_SETTLES && shell.is_live() && !self.sprites.is_empty() {
            return shell.redraw_in(RESIZE_SETTLES);
        }
        (self.px_per_unit, self.new_scale) = (wanted, None);
        self.sprites = IDS.iter().map(|_| OnceCell::new()).collect();
        self.textures.get_mut().clear();
    }

    /// The piece with its origin at `place`.
    pub fn at(&self, piece: Piece, place: Vec2) -> Sprite<'_> {
        self.scaled(piece, place, 1.0)
    }

    /// The same, enlarged by `factor` about its origin.
    pub fn scaled(&self, piece: Piece, place: Vec2, factor: f32) -> Sprite<'_> {
        let raster = self.image(piece, OVERSAMPLING);
        raster.pixels.at(place).sized(raster.size * factor).pivot(raster.pivot)
    }

    /// Puts a piece that fills the field behind everything.
    pub fn paint_backdrop(&self, canvas: &mut Canvas, piece: Piece) {
        let raster = self.image(piece, 1.0);
        match self.new_scale {
            None => canvas.backdrop(&raster.pixels, -raster.pivot * raster.size),
            Some(_) => canvas.sprite(self.at(piece, Vec2::ZERO)),
        }
    }

    fn image(&self, piece: Piece, fineness: f32) -> &Raster<Image> {
        self.sprites[piece as usize].get_or_init(|| self.rasterise(piece, fineness, to_image))
    }

    /// A texture of the piece enlarged by `factor`, and its size in the field.
    pub fn texture(
        &self,
        context: &egui::Context,
        piece: Piece,
        factor: f32,
    ) -> (egui::TextureId, Vec2) {
        let mut textures = self.textures.borrow_mut();
        let raster = textures.entry((piece, factor.to_bits())).or_insert_with(|| {
            self.rasterise(piece, factor * OVERSAMPLING, |pixmap| {
                let size = [pixmap.width(), pixmap.height()].map(|side| side as usize);
                let image = egui::ColorImage::from_rgba_premultiplied(size, pixmap.data());
                context.load_texture(IDS[piece as usize], image, egui::TextureOptions::LINEAR)
            })
        });
        (raster.pixels.id(), raster.size * factor)
    }

    fn rasterise<T>(
        &self,
        piece: Piece,
        fineness: f32,
        convert: impl FnOnce(tiny_skia::Pixmap) -> T,
    ) -> Raster<T> {
        let (node, scale) = (&self.nodes[piece as usize], self.px_per_unit * fineness);
        let bounds = node.abs_layer_bounding_box().expect("a piece has an area");
        let origin = Vec2::new(node.abs_transform().tx, node.abs_transform().ty);
        // The origin falls between pixels, so that a backdrop lies on the display's own.
        let top_left_px = (Vec2::new(bounds.left(), bounds.top()) - origin) * scale;
        let bottom_right_px = (Vec2::new(bounds.right(), bounds.bottom()) - origin) * scale;
        let size_px = (bottom_right_px.ceil() - top_left_px.floor()).max(Vec2::ONE);
        let margin_px = top_left_px - top_left_px.floor();

        let mut pixmap = tiny_skia::Pixmap::new(size_px.x as u32, size_px.y as u32)
            .expect("a piece is no larger than the display");
        let to_px =
            tiny_skia::Transform::from_row(scale, 0.0, 0.0, scale, margin_px.x, margin_px.y);
        resvg::render_node(node, to_px, &mut pixmap.as_mut());
        Raster {
            pixels: convert(pixmap),
            size: size_px / scale,
            pivot: -top_left_px.floor() / size_px,
        }
    }
}

fn to_image(pixmap: tiny_skia::Pixmap) -> Image {
    let straight = pixmap.pixels().iter().map(|pixel| pixel.demultiply());
    let pixels = straight.map(|it| Color::rgba(it.red(), it.green(), it.blue(), it.alpha()));
    let size = UVec2::new(pixmap.width(), pixmap.height());
    Image::new(Picture { size, pixels: pixels.collect() }).expect("a pixmap is never empty")
}
