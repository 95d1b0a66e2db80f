// Table centimetres to the picture's coordinates and back. The camera's sums are those of calibration/camera.py.

const MAP_PX_PER_CM = 12;
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** The spot of the table's surface that something at height `z` hides. */
export function seeming({ eye }, point, z = 0) {
  const [x, y] = point;
  const stretch = eye[2] / (eye[2] - z);
  return [eye[0] + (x - eye[0]) * stretch, eye[1] + (y - eye[1]) * stretch];
}

export function cameraProjection(camera) {
  const { axes, eye, focal, centre, size, trusted } = camera;
  const [k1, k2, k3, p1, p2] = camera.distortion;
  const half = Math.hypot(...size) / 2;
  function distorted([x, y]) {
    const whole = x * x + y * y;
    const [squared, held] = [Math.min(whole, trusted), Math.sqrt(trusted / Math.max(whole, trusted))];
    const gain = 1 + squared * (k1 + squared * (k2 + squared * k3)) + 2 * (p1 * y + p2 * x) * held;
    return [x * gain + p2 * squared, y * gain + p1 * squared];
  }
  return {
    size,
    toPicture([x, y], z = 0) {
      const [right, down, forward] = axes.map((axis) => dot(axis, [x - eye[0], y - eye[1], z - eye[2]]));
      const zoom = focal / half / Math.max(forward, 1e-3);
      return distorted([right * zoom, down * zoom]).map((value, axis) => value * half + centre[axis] + 0.5);
    },
    toTable(point) {
      const seen = point.map((value, axis) => (value - 0.5 - centre[axis]) / half);
      let ideal = seen;
      for (let step = 0; step < 30; step++) ideal = distorted(ideal).map((value, axis) => ideal[axis] + seen[axis] - value);
      const ray = [0, 1, 2].map((axis) => ((ideal[0] * axes[0][axis] + ideal[1] * axes[1][axis]) * half) / focal + axes[2][axis]);
      return ray[2] < -1e-3 ? [0, 1].map((axis) => eye[axis] - (eye[2] / ray[2]) * ray[axis]) : null;
    },
  };
}

export function mapProjection(camera, { low, high }) {
  return {
    size: [0, 1].map((axis) => (high[axis] - low[axis]) * MAP_PX_PER_CM),
    toPicture(point, z = 0) {
      const [x, y] = seeming(camera, point, z);
      return [(x - low[0]) * MAP_PX_PER_CM + 0.5, (high[1] - y) * MAP_PX_PER_CM - 0.5];
    },
    toTable: ([u, v]) => [low[0] + (u - 0.5) / MAP_PX_PER_CM, high[1] - (v + 0.5) / MAP_PX_PER_CM],
  };
}

export const centreOf = (model) => [model.x_cm, model.y_cm];

export function ahead(model, degrees, cm) {
  const angle = (degrees * Math.PI) / 180;
  return [model.x_cm + cm * Math.cos(angle), model.y_cm + cm * Math.sin(angle)];
}

export const bearing = (from, to) => (Math.round((Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI) + 360) % 360;

export function outlineOf(model, margin = 0) {
  const [a, b] = model.size_cm.map((side) => side / 2 + margin);
  const turn = ((model.heading_deg ?? 0) * Math.PI) / 180;
  const local = model.square
    ? [
        [a, b],
        [-a, b],
        [-a, -b],
        [a, -b],
      ]
    : Array.from({ length: 28 }, (_, step) => [a * Math.cos((step * Math.PI) / 14), b * Math.sin((step * Math.PI) / 14)]);
  const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
  return local.map(([x, y]) => [model.x_cm + x * cos - y * sin, model.y_cm + x * sin + y * cos]);
}

/** How far a point is from a polygon; zero inside it. */
export function gapTo(polygon, point) {
  const [x, y] = point;
  let [inside, gap] = [false, Infinity];
  polygon.forEach(([ax, ay], index) => {
    const [bx, by] = polygon.at(index - 1);
    if (ay > y !== by > y && x < ax + ((y - ay) / (by - ay)) * (bx - ax)) inside = !inside;
    const along = Math.min(
      Math.max(((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2 || 1), 0),
      1,
    );
    gap = Math.min(gap, Math.hypot(x - ax - along * (bx - ax), y - ay - along * (by - ay)));
  });
  return inside ? 0 : gap;
}
