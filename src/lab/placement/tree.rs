//! The search tree. A node is the choice of a pose for one object, given the choices above it.

use super::footprint::Pose;

/// How strongly UCT favours choices that have been tried little, against rewards scaled from 0 to 1.
const EXPLORATION: f64 = 0.35;

/// A pose and its score; `None` leaves the object out.
pub(super) type Choice = Option<(Pose, f64)>;

#[derive(Default)]
pub(super) struct Node {
    pub choice: Choice,
    pub visits: u32,
    total: f64,
    best: f64,
    pub children: Vec<Node>,
}

impl Node {
    pub fn new(choice: Choice) -> Self {
        Self { choice, ..Self::default() }
    }

    /// Poses are endless, so a node gains children only as the square root of its visits: progressive widening.
    pub fn wants_child(&self) -> bool {
        self.children.len() * self.children.len() <= 2 * self.visits as usize
    }

    /// The child with the highest upper confidence bound. Only the best layout is kept in the end, so a child's
    /// value is midway between its mean reward and its best.
    pub fn select(&self) -> usize {
        let value = |child: &Self| (child.total / f64::from(child.visits.max(1)) + child.best) / 2.0;
        let (low, high) = self
            .children
            .iter()
            .map(value)
            .fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        let log = libm::log(f64::from(self.visits.max(1)));
        let bound = |child: &Self| {
            (value(child) - low) / (high - low).max(1e-9) + EXPLORATION * (log / f64::from(child.visits.max(1))).sqrt()
        };
        (0..self.children.len())
            .max_by(|&a, &b| bound(&self.children[a]).total_cmp(&bound(&self.children[b])))
            .unwrap_or(0)
    }

    /// Back-propagation: credits a reward to this node and to each along a path of children.
    pub fn credit(&mut self, path: &[usize], reward: f64) {
        (self.visits, self.total, self.best) = (self.visits + 1, self.total + reward, self.best.max(reward));
        if let [child, rest @ ..] = path {
            self.children[*child].credit(rest, reward);
        }
    }

    /// Adds to every reward in the tree, so that old ones compare with new.
    pub fn shift(&mut self, amount: f64) {
        (self.total, self.best) = (self.total + amount * f64::from(self.visits), self.best + amount);
        self.children.iter_mut().for_each(|child| child.shift(amount));
    }

    pub fn size(&self) -> usize {
        1 + self.children.iter().map(Self::size).sum::<usize>()
    }
}
