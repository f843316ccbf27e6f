// A camera that turns about a point. A drag turns it, the wheel or a pinch zooms, and a drag with Shift, another button or two fingers pans.

const FIELD_OF_VIEW = (30 * Math.PI) / 180;
// Distances are in the model's radius.
const FIRST_DISTANCE = 3.8;
const LEAST_DISTANCE = 0.05;
const MOST_DISTANCE = 40;
// The nearest and furthest that are drawn: a share of the distance, and a length beyond it.
const NEAR_SHARE = 0.02;
const FAR_MARGIN = 50;
const ZOOM_PER_PIXEL = 0.001;
const PIXELS_PER_LINE = 30;

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

class Orbit {
  // In degrees.
  yaw = 24;
  pitch = 13;
  distance = FIRST_DISTANCE;
  pointers = new Map();

  constructor(canvas, { centre, radius }, onChange) {
    this.canvas = canvas;
    this.target = new DOMPoint(...centre);
    this.radius = radius;
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.pointers.set(event.pointerId, event);
    });
    for (const end of ["pointerup", "pointercancel"]) canvas.addEventListener(end, (event) => this.pointers.delete(event.pointerId));
    canvas.addEventListener("pointermove", (event) => {
      if (!this.pointers.has(event.pointerId)) return;
      this.drag(this.pointers.get(event.pointerId), event);
      this.pointers.set(event.pointerId, event);
      onChange();
    });
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(Math.exp(ZOOM_PER_PIXEL * event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE)));
      onChange();
    }, { passive: false });
  }

  drag(from, to) {
    const side = Math.min(this.canvas.clientWidth, this.canvas.clientHeight);
    const [right, down] = [(to.clientX - from.clientX) / side, (to.clientY - from.clientY) / side];
    const other = [...this.pointers.values()].find((pointer) => pointer !== from);
    if (other) {
      const gap = (pointer) => Math.max(Math.hypot(pointer.clientX - other.clientX, pointer.clientY - other.clientY), 1);
      this.zoom(gap(from) / gap(to));
      this.pan(right / 2, down / 2);
    } else if (to.shiftKey || to.ctrlKey || to.metaKey || to.buttons > 1) {
      this.pan(right, down);
    } else {
      this.yaw -= 360 * right;
      this.pitch = clamp(this.pitch + 360 * down, -90, 90);
    }
  }

  zoom(factor) {
    this.distance = clamp(this.distance * factor, LEAST_DISTANCE, MOST_DISTANCE);
  }

  // By shares of the picture's shorter side.
  pan(right, down) {
    const side = 2 * this.distance * Math.tan(FIELD_OF_VIEW / 2);
    this.target = this.view().inverse().transformPoint(new DOMPoint(-right * side, down * side, -this.distance));
  }

  turn() {
    return identity().rotateAxisAngleSelf(1, 0, 0, this.pitch).rotateAxisAngleSelf(0, 1, 0, -this.yaw);
  }

  // From the world to the eye, which looks along -Z and measures in the model's radius.
  view() {
    const { x, y, z } = this.target;
    return identity().translateSelf(0, 0, -this.distance).multiplySelf(this.turn()).scale3dSelf(1 / this.radius).translateSelf(-x, -y, -z);
  }

  // The field of view spans the picture's shorter side.
  projection() {
    const { width, height } = this.canvas;
    const focal = Math.min(width, height) / Math.tan(FIELD_OF_VIEW / 2);
    const [near, far] = [NEAR_SHARE * this.distance, this.distance + FAR_MARGIN];
    return new DOMMatrix([
      focal / width, 0, 0, 0,
      0, focal / height, 0, 0,
      0, 0, (near + far) / (near - far), -1,
      0, 0, (2 * near * far) / (near - far), 0,
    ]);
  }
}
