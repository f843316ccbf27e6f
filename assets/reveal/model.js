// The model as a list of parts, each a glTF primitive, which its nodes, morph targets and skins put in place.

// `new DOMMatrix()` is marked as 2D, and Chromium refuses such a matrix once a turn about Z has rounded it.
const identity = () => new DOMMatrix([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);

function nodeMatrix({ matrix, translation = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1] }) {
  if (matrix) return new DOMMatrix(matrix);
  const [x, y, z, w] = rotation;
  const degrees = (360 / Math.PI) * Math.atan2(Math.hypot(x, y, z), w);
  return identity().translateSelf(...translation).rotateAxisAngleSelf(x, y, z, degrees).scaleSelf(...scale);
}

// Adds `weight` times a point (w = 1) or a direction (w = 0) of `from`, moved by a column-major matrix, to its place in `sums`.
function addMoved(sums, from, start, w, matrix, weight) {
  for (let axis = 0; axis < 3; axis++) {
    const turned = matrix[axis] * from[start] + matrix[4 + axis] * from[start + 1] + matrix[8 + axis] * from[start + 2];
    sums[start + axis] += weight * (turned + w * matrix[12 + axis]);
  }
}

class Part {
  constructor(glb, node, { attributes, indices, material, targets = [] }) {
    this.node = node;
    this.material = material;
    this.indices = glb.array(indices);
    this.stored = Object.fromEntries(Object.entries(attributes).map(([name, accessor]) => [name, glb.array(accessor)]));
    this.targets = targets.map((target) => glb.array(target.POSITION));
    // The attributes that the pose has changed, and what takes them to the world.
    this.posed = {};
    this.matrix = identity();
  }

  attribute(name) {
    return this.posed[name] ?? this.stored[name];
  }

  morph(weights) {
    const positions = this.stored.POSITION.slice();
    for (const [target, offsets] of this.targets.entries()) {
      if (weights[target] === 0) continue;
      for (let index = 0; index < positions.length; index++) positions[index] += weights[target] * offsets[index];
    }
    this.posed.POSITION = positions;
  }

  skin(joints) {
    for (const [name, width, w] of [["POSITION", 3, 1], ["NORMAL", 3, 0], ["TANGENT", 4, 0]]) {
      const from = this.attribute(name);
      if (!from) continue;
      const sums = new Float32Array(from.length);
      for (let set = 0; this.stored[`JOINTS_${set}`]; set++) {
        const [numbers, weights] = [this.stored[`JOINTS_${set}`], this.stored[`WEIGHTS_${set}`]];
        for (let slot = 0; slot < weights.length; slot++) {
          if (weights[slot] > 0) addMoved(sums, from, Math.floor(slot / 4) * width, w, joints[numbers[slot]], weights[slot]);
        }
      }
      // A tangent's fourth number is its handedness.
      if (width === 4) for (let index = 3; index < from.length; index += 4) sums[index] = from[index];
      this.posed[name] = sums;
    }
  }
}

// The sphere around the box that holds these parts, each moved by the matrix that `matrixOf` gives for it.
function boundingSphere(parts, matrixOf) {
  const low = [Infinity, Infinity, Infinity];
  const high = [-Infinity, -Infinity, -Infinity];
  for (const part of parts) {
    const points = part.attribute("POSITION");
    const moved = new Float64Array(points.length);
    const matrix = matrixOf(part).toFloat64Array();
    for (let start = 0; start < points.length; start += 3) addMoved(moved, points, start, 1, matrix, 1);
    for (let index = 0; index < moved.length; index++) {
      low[index % 3] = Math.min(low[index % 3], moved[index]);
      high[index % 3] = Math.max(high[index % 3], moved[index]);
    }
  }
  const halves = low.map((least, axis) => (high[axis] - least) / 2);
  return { centre: low.map((least, axis) => least + halves[axis]), radius: Math.hypot(...halves) };
}

class Model {
  constructor(glb) {
    const { nodes, meshes, animations } = glb.json;
    this.glb = glb;
    this.parts = nodes.flatMap((node) => meshes[node.mesh]?.primitives.map((primitive) => new Part(glb, node, primitive)) ?? []);
    this.clip = animations && new Clip(glb, animations[0]);
    this.pose();
    // At rest, in the world.
    this.bounds = boundingSphere(this.parts, (part) => part.matrix);
  }

  // Puts the parts where the nodes now say.
  pose() {
    const { nodes, meshes, scenes, skins = [] } = this.glb.json;
    const toWorld = new Map();
    const waiting = scenes[0].nodes.map((root) => [nodes[root], identity()]);
    for (const [node, parent] of waiting) {
      toWorld.set(node, parent.multiply(nodeMatrix(node)));
      for (const child of node.children ?? []) waiting.push([nodes[child], toWorld.get(node)]);
    }
    const skeletons = skins.map(({ joints, inverseBindMatrices }) => {
      const binds = this.glb.array(inverseBindMatrices);
      // Skinned vertices are measured from the first joint, since single precision would round them far from the origin.
      const first = toWorld.get(nodes[joints[0]]);
      const origin = identity().translateSelf(first.m41, first.m42, first.m43);
      const bind = (number) => DOMMatrix.fromFloat32Array(binds.subarray(16 * number, 16 * number + 16));
      const matrices = joints.map((joint, number) => origin.inverse().multiply(toWorld.get(nodes[joint])).multiply(bind(number)));
      return { origin, joints: matrices.map((matrix) => matrix.toFloat64Array()) };
    });
    for (const part of this.parts) {
      const skeleton = skeletons[part.node.skin];
      part.posed = {};
      part.matrix = skeleton?.origin ?? toWorld.get(part.node);
      if (part.targets.length > 0) part.morph(part.node.weights ?? meshes[part.node.mesh].weights);
      if (skeleton) part.skin(skeleton.joints);
    }
  }
}
