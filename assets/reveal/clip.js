// Plays a glTF animation, by the formulas of the glTF 2.0 specification's appendix C.

const dot = (a, b) => a.reduce((sum, part, axis) => sum + part * b[axis], 0);

// The shares of two quaternions in the turn that is `share` of the short way between them.
function slerpShares(from, to, share) {
  const cosine = dot(from, to);
  const sign = cosine < 0 ? -1 : 1;
  const angle = Math.acos(Math.min(Math.abs(cosine), 1));
  if (angle < 1e-4) return [1 - share, sign * share];
  return [Math.sin((1 - share) * angle) / Math.sin(angle), (sign * Math.sin(share * angle)) / Math.sin(angle)];
}

function sampleTrack({ times, values, interpolation, path }, time) {
  // A cubic key has three rows: the slope before it, its value, and the slope after it.
  const rows = interpolation === "CUBICSPLINE" ? 3 : 1;
  const width = values.length / times.length / rows;
  const row = (key, offset = 0) => {
    const start = (key * rows + (rows - 1) / 2 + offset) * width;
    return Array.from(values.subarray(start, start + width));
  };
  const next = times.findIndex((keyTime) => keyTime > time);
  if (next === 0) return row(0);
  if (next < 0) return row(times.length - 1);
  const [from, to] = [row(next - 1), row(next)];
  if (interpolation === "STEP") return from;
  const span = times[next] - times[next - 1];
  const t = (time - times[next - 1]) / span;
  if (interpolation === "CUBICSPLINE") {
    const [leaving, arriving] = [row(next - 1, 1), row(next, -1)];
    const shares = [(1 + 2 * t) * (1 - t) ** 2, span * t * (1 - t) ** 2, t * t * (3 - 2 * t), span * t * t * (t - 1)];
    return from.map((_, axis) => dot(shares, [from[axis], leaving[axis], to[axis], arriving[axis]]));
  }
  const shares = path === "rotation" ? slerpShares(from, to, t) : [1 - t, t];
  return from.map((_, axis) => dot(shares, [from[axis], to[axis]]));
}

class Clip {
  constructor(glb, { channels, samplers }) {
    this.tracks = channels.map(({ sampler, target }) => {
      const { input, output, interpolation } = samplers[sampler];
      return { node: glb.json.nodes[target.node], path: target.path, times: glb.array(input), values: glb.array(output), interpolation };
    });
    this.duration = this.tracks.reduce((longest, track) => Math.max(longest, track.times.at(-1)), 0);
  }

  // Writes the pose into the file's nodes. The clip loops.
  seek(seconds) {
    const time = this.duration > 0 ? seconds % this.duration : 0;
    for (const track of this.tracks) track.node[track.path] = sampleTrack(track, time);
  }
}
