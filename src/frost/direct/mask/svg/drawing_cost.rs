//! The memory and the work that drawing an SVG will take, found by going through it as resvg does.
//!
//! Work is counted and not timed, so a file is refused on every machine or on none. A unit is about a nanosecond.

use glam::{UVec2, Vec2};
use resvg::tiny_skia::Transform;
use resvg::usvg::filter::Filter;
use resvg::usvg::filtra_types::Primitive;
use resvg::usvg::{self, ClipPath, Group, ImageKind, Mask, Node, Paint, Tree};

/// The pixels that are held at once. Each takes four bytes.
const MOST_PIXELS: f64 = (1u64 << 29) as f64;
const MOST_WORK: f64 = 3e10;
/// Work for each element, each point of a path, each pixel of its outline, and each dash.
const ELEMENT: f64 = 2000.0;
const POINT: f64 = 300.0;
const OUTLINE: f64 = 30.0;
const DASH: f64 = 1000.0;
/// tiny-skia leaves out a path that has more.
const MOST_DASHES: f64 = 1e6;
/// Work for each pixel: of a plain paint, a gradient, and a picture or a pattern; of a layer, a mask or a clip.
const PLAIN: f64 = 1.0;
const GRADIENT: f64 = 6.0;
const PICTURE: f64 = 50.0;
const LAYER: f64 = 15.0;
/// The same for a step of a filter, and for each of its weights or octaves.
const FILTER_STEP: f64 = 20.0;
const WEIGHT: f64 = 2.0;
const OCTAVE: f64 = 20.0;
const MOST_OCTAVES: i32 = 24;
/// A filter's layer reaches at most this many pages past the page.
const FILTER_REACH: f32 = 2.0;

type Outcome = Result<(), String>;

/// A rectangle of pixels.
#[derive(Clone, Copy)]
struct Area {
    low: Vec2,
    high: Vec2,
}

impl Area {
    fn of(rect: usvg::Rect, transform: Transform) -> Self {
        let corner = |x: f32, y: f32| placed(usvg::tiny_skia_path::Point { x, y }, transform);
        let (left, top, right, bottom) = (rect.left(), rect.top(), rect.right(), rect.bottom());
        let [a, b, c, d] = [corner(left, top), corner(right, top), corner(left, bottom), corner(right, bottom)];
        Self { low: a.min(b).min(c).min(d), high: a.max(b).max(c).max(d) }
    }

    fn within(self, other: Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    fn size(self) -> Vec2 {
        (self.high - self.low).ceil().max(Vec2::ZERO)
    }

    fn pixels(self) -> f64 {
        self.size().as_dvec2().element_product()
    }
}

fn placed(mut point: usvg::tiny_skia_path::Point, transform: Transform) -> Vec2 {
    transform.map_point(&mut point);
    Vec2::new(point.x, point.y)
}

/// What is being drawn on.
#[derive(Clone, Copy)]
struct Canvas {
    transform: Transform,
    area: Area,
    /// Of the page, or of the drawing that it is in.
    page: Vec2,
    /// The pixels of this and of all that it will be laid on.
    held: f64,
}

impl Canvas {
    fn moved(self, transform: Transform) -> Self {
        Self { transform: self.transform.pre_concat(transform), ..self }
    }

    /// With so many more pixels held for `purpose`.
    fn holding(self, pixels: f64, purpose: &str) -> Result<Self, String> {
        let held = self.held + pixels;
        if held > MOST_PIXELS {
            let gibibytes = (4.0 * held / f64::from(1 << 30)).ceil();
            return Err(format!("{purpose} would take {gibibytes:.0} GiB of memory to draw, and the limit is 2 GiB"));
        }
        Ok(Self { held, ..self })
    }
}

/// An error says what is too much.
pub(super) fn check(tree: &Tree, transform: Transform, size: UVec2) -> Outcome {
    let area = Area { low: Vec2::ZERO, high: size.as_vec2() };
    Work(0.0).children(tree.root(), Canvas { transform, area, page: area.size(), held: area.pixels() })
}

struct Work(f64);

impl Work {
    fn add(&mut self, work: f64) -> Outcome {
        self.0 += work.max(0.0);
        if self.0 > MOST_WORK {
            return Err("its shapes, layers and filters are too many or too large to draw in reasonable time".into());
        }
        Ok(())
    }

    fn children(&mut self, parent: &Group, canvas: Canvas) -> Outcome {
        for node in parent.children() {
            self.add(ELEMENT)?;
            match node {
                Node::Group(group) => self.group(group, canvas)?,
                Node::Text(text) => self.group(text.flattened(), canvas)?,
                Node::Path(path) if path.is_visible() => self.path(path, canvas)?,
                Node::Image(image) if image.is_visible() => self.image(image, canvas)?,
                Node::Path(_) | Node::Image(_) => {}
            }
        }
        Ok(())
    }

    fn group(&mut self, group: &Group, canvas: Canvas) -> Outcome {
        let canvas = canvas.moved(group.transform());
        if !group.should_isolate() {
            return self.children(group, canvas);
        }
        let Some(bounds) = group.layer_bounding_box() else { return Ok(()) };
        let reach = if group.filters().is_empty() { Vec2::ZERO } else { FILTER_REACH * canvas.page };
        let bound = Area { low: canvas.area.low - reach, high: canvas.area.high + reach };
        let area = Area::of(bounds.to_rect(), canvas.transform).within(bound);
        if area.pixels() == 0.0 {
            return Ok(());
        }
        let layer = Canvas { area, ..canvas }.holding(area.pixels(), "its groups within groups")?;
        self.add(LAYER * area.pixels())?;
        self.children(group, layer)?;
        group.filters().iter().try_for_each(|filter| self.filter(filter, layer))?;
        self.clip(group.clip_path(), layer)?;
        self.mask(group.mask(), layer)
    }

    fn clip(&mut self, clip: Option<&ClipPath>, canvas: Canvas) -> Outcome {
        let Some(clip) = clip else { return Ok(()) };
        let canvas = canvas.holding(canvas.area.pixels(), "its clips")?;
        self.add(ELEMENT + LAYER * canvas.area.pixels())?;
        self.children(clip.root(), canvas.moved(clip.transform()))?;
        self.clip(clip.clip_path(), canvas)
    }

    fn mask(&mut self, mask: Option<&Mask>, canvas: Canvas) -> Outcome {
        let Some(mask) = mask else { return Ok(()) };
        let canvas = canvas.holding(canvas.area.pixels(), "its masks")?;
        self.add(ELEMENT + LAYER * canvas.area.pixels())?;
        self.children(mask.root(), canvas)?;
        self.mask(mask.mask(), canvas)
    }

    fn filter(&mut self, filter: &Filter, canvas: Canvas) -> Outcome {
        let pixels = canvas.area.pixels();
        // At worst, the result of each step is kept to the end.
        let canvas = canvas.holding(pixels * (filter.nodes().len() + 1) as f64, "a filter")?;
        for step in filter.nodes() {
            let more = match &step.primitive {
                Primitive::ConvolveMatrix(matrix) => WEIGHT * matrix.kernel.len() as f64,
                Primitive::Turbulence(noise) => OCTAVE * f64::from(noise.num_octaves.clamp(0, MOST_OCTAVES)),
                _ => 0.0,
            };
            self.add(ELEMENT + pixels * (FILTER_STEP * step.inputs.len().max(1) as f64 + more))?;
            if let Primitive::Image(root) = &step.primitive {
                let (x, y) = canvas.transform.get_scale();
                let area = Area { low: Vec2::ZERO, high: canvas.area.size() };
                self.children(root, Canvas { transform: Transform::from_scale(x, y), area, ..canvas })?;
            }
        }
        Ok(())
    }

    fn path(&mut self, path: &usvg::Path, canvas: Canvas) -> Outcome {
        let points = path.data().points();
        self.add(POINT * points.len() as f64)?;
        // Along its control points, in pixels: its whole length, no more than can be seen, and the area of a fan.
        let (mut length, mut seen, mut swept) = (0.0, 0.0, 0.0);
        let place = |index: usize| placed(points[index], canvas.transform).as_dvec2();
        for index in 1..points.len() {
            let (from, to) = (place(index - 1), place(index));
            length += from.distance(to);
            seen += from.distance(to).min(canvas.area.size().element_sum().into());
            swept += (from - place(0)).perp_dot(to - from).abs() / 2.0;
        }
        let bounds = path.stroke_bounding_box().unwrap_or(path.data().bounds());
        let boxed = Area::of(bounds, canvas.transform).within(canvas.area).pixels();
        if let Some(fill) = path.fill() {
            self.paint(fill.paint(), swept.min(boxed), canvas)?;
        }
        if let Some(stroke) = path.stroke() {
            let (x, y) = canvas.transform.get_scale();
            let scale = f64::from(x.max(y));
            let width = (f64::from(stroke.width().get()) * scale).max(1.0);
            let dashes = stroke.dasharray().map_or(0.0, |lengths| {
                let period = f64::from(lengths.iter().sum::<f32>()) * scale;
                (length / period * (lengths.len() / 2) as f64).min(MOST_DASHES)
            });
            self.add(DASH * dashes)?;
            seen += dashes * width.min(canvas.area.size().element_sum().into());
            self.paint(stroke.paint(), ((length + width) * width).min(boxed), canvas)?;
        }
        self.add(if boxed > 0.0 { OUTLINE * seen } else { 0.0 })
    }

    fn paint(&mut self, paint: &Paint, pixels: f64, canvas: Canvas) -> Outcome {
        let pattern = match paint {
            Paint::Color(_) => return self.add(PLAIN * pixels),
            Paint::LinearGradient(gradient) => return self.add((GRADIENT + gradient.stops().len() as f64) * pixels),
            Paint::RadialGradient(gradient) => return self.add((GRADIENT + gradient.stops().len() as f64) * pixels),
            Paint::Pattern(pattern) => pattern,
        };
        // Its whole tile is drawn for each shape, however little of it shows.
        let (x, y) = canvas.transform.pre_concat(pattern.transform()).get_scale();
        let area = Area { low: Vec2::ZERO, high: Vec2::new(pattern.rect().width() * x, pattern.rect().height() * y) };
        let tile = Canvas { transform: Transform::from_scale(x, y), area, ..canvas };
        let tile = tile.holding(area.pixels(), "a pattern's tile")?;
        self.add(PICTURE * pixels)?;
        self.children(pattern.root(), tile)
    }

    fn image(&mut self, image: &usvg::Image, canvas: Canvas) -> Outcome {
        if let ImageKind::SVG(tree) = image.kind() {
            let layer =
                Canvas { page: canvas.area.size(), ..canvas }.holding(canvas.area.pixels(), "a drawing in it")?;
            self.add(LAYER * canvas.area.pixels())?;
            return self.children(tree.root(), layer);
        }
        let size = image.size();
        let texels = f64::from(size.width()) * f64::from(size.height());
        // It is held as it was decoded, and again as it is drawn.
        canvas.holding(2.0 * texels, &format!("a picture in it, of {} by {},", size.width(), size.height()))?;
        let shown = size.to_rect(0.0, 0.0).map(|rect| Area::of(rect, canvas.transform).within(canvas.area));
        self.add(LAYER * texels + PICTURE * shown.map_or(0.0, Area::pixels))
    }
}
