//! Measures what has been laid out, and finds what is off the screen, out of its box or under another.

use std::collections::BTreeMap;

use bevy::{
    prelude::*,
    text::TextLayoutInfo,
    ui::UiStack,
    window::{WindowResized, WindowResolution},
};
use oddshift_kit_view::Preferences;

use super::Desk;

/// In real pixels, with the desktop's scaling.
const SCREENS: [(u32, u32, f32); 6] = [
    (960, 540, 1.0),
    (1280, 800, 1.0),
    (1920, 1080, 1.0),
    (3440, 1440, 1.0),
    (1920, 1080, 2.0),
    (2560, 1600, 2.0),
];
const TEXT_SIZES: [f32; 2] = [1.0, 1.4];
/// A share of the window's height, for rounding and for what is set askew.
const SLACK: f32 = 0.004;

/// A text, or a node with a backing.
struct Shape {
    entity: Entity,
    area: Rect,
    text: Option<String>,
    /// The nearest first.
    ancestors: Vec<Entity>,
    /// It hangs from a point, as a name tag does, and so may pass under a panel or off the screen.
    floats: bool,
}

impl Shape {
    fn of(world: &World, entity: Entity) -> Option<Self> {
        let node = world.entity(entity);
        let text = node.get::<Text>().map(|text| text.0.clone()).filter(|text| !text.is_empty());
        let is_backed = node.get::<BackgroundColor>().is_some_and(|fill| fill.0.alpha() > 0.0);
        (node.get::<InheritedVisibility>()?.get() && (text.is_some() || is_backed)).then_some(())?;
        let parent = |child: &Entity| world.get::<ChildOf>(*child).map(ChildOf::parent);
        let ancestors = Vec::from_iter(std::iter::successors(parent(&entity), parent));
        let (mut area, mut floats) = (area(node)?, false);
        for ancestor in ancestors.iter().map(|ancestor| world.entity(*ancestor)) {
            let frame = self::area(ancestor)?;
            floats |= frame.size() == Vec2::ZERO;
            // A list may scroll, and the oldest chat is cut off.
            if !ancestor.get::<Node>()?.overflow.y.is_visible() {
                (area.min.y, area.max.y) =
                    (area.min.y.max(frame.min.y), area.max.y.min(frame.max.y));
            }
        }
        (!area.is_empty()).then_some(Self { entity, area, text, ancestors, floats })
    }
}

/// With all of its writing, which a node does not grow to hold.
fn area(node: EntityRef) -> Option<Rect> {
    let (size, at) = (node.get::<ComputedNode>()?.size(), node.get::<UiGlobalTransform>()?);
    let scale = at.matrix2.x_axis.length();
    let written = node.get::<TextLayoutInfo>().filter(|_| node.contains::<Text>()).map_or(
        Vec2::ZERO,
        |text| {
            // Its own width counts the space at the end of a line.
            let ends = text.glyphs.iter().map(|glyph| glyph.position.x);
            vec2(ends.fold(0.0, f32::max), text.size.y * text.scale_factor)
        },
    );
    let min = at.translation - size * scale / 2.0;
    Some(Rect { min, max: min + size.max(written) * scale })
}

fn faults(world: &World, window: Rect) -> Vec<String> {
    let back_to_front = world.resource::<UiStack>().uinodes.iter();
    let shapes = Vec::from_iter(back_to_front.filter_map(|entity| Shape::of(world, *entity)));
    // What lies under the shade of a dialog is not being read.
    let shapes = &shapes[shapes.iter().rposition(|shape| shape.area == window).unwrap_or(0)..];
    let slack = SLACK * window.height();
    let holds = |outer: Rect, inner: Rect| {
        [inner.min, inner.max].into_iter().all(|at| outer.inflate(slack).contains(at))
    };
    let name = |shape: &Shape| {
        let mut inside = shapes.iter().filter(|other| other.ancestors.contains(&shape.entity));
        let text = shape
            .text
            .as_ref()
            .or_else(|| inside.find_map(|other| other.text.as_ref().filter(|text| text.len() > 3)));
        format!("{text:?}")
    };
    assert!(shapes.iter().any(|shape| shape.text.is_some()));

    let mut faults = Vec::new();
    for (index, shape) in shapes.iter().enumerate() {
        if !shape.floats && !holds(window, shape.area) {
            faults.push(format!("{} is off the screen", name(shape)));
        }
        let backing =
            shape.ancestors.iter().find_map(|it| shapes.iter().find(|box_| box_.entity == *it));
        if backing.is_some_and(|backing| !holds(backing.area, shape.area)) {
            faults.push(format!("{} is out of its box", name(shape)));
        }
        let covers = |other: &&Shape| {
            !other.floats && other.area.intersect(shape.area).size().min_element() > slack
        };
        if let Some(over) = shapes[index + 1..]
            .iter()
            .find(covers)
            .filter(|_| shape.text.is_some() && !shape.floats)
        {
            faults.push(format!("{} is under {}", name(shape), name(over)));
        }
    }
    faults
}

impl Desk {
    /// What is wrong with the screen that shows these words, at each size of window and of text.
    #[must_use]
    pub(super) fn layout_faults(&mut self, words: &str) -> Vec<String> {
        let mut found = BTreeMap::<_, String>::new();
        for text_size in TEXT_SIZES {
            self.app.world_mut().resource_mut::<Preferences>().text_size = text_size;
            for (width, height, scaling) in SCREENS {
                self.resize(
                    WindowResolution::new(width, height).with_scale_factor_override(scaling),
                );
                assert!(self.shows(words), "{words}");
                for fault in
                    faults(self.app.world(), Rect::new(0.0, 0.0, width as f32, height as f32))
                {
                    *found.entry(fault).or_default() +=
                        &format!(" {width}x{height}@{scaling}:{text_size}");
                }
            }
        }
        found.iter().map(|(fault, sizes)| format!("{words}: {fault}, at{sizes}\n")).collect()
    }

    fn resize(&mut self, resolution: WindowResolution) {
        let (window, mut own) = self.window();
        let (width, height, pixels) =
            (resolution.width(), resolution.height(), resolution.physical_size());
        own.resolution = resolution;
        self.app.world_mut().write_message(WindowResized { window, width, height });
        self.wait(0.08);
        let world = self.app.world_mut();
        let mut roots = world.query_filtered::<&ComputedNode, Without<ChildOf>>();
        assert!(roots.iter(world).any(|root| root.size() == pixels.as_vec2()), "{pixels}");
    }
}
