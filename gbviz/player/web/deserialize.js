// Reads what serialize.py writes.
const GAP = -32768;

function inRows(numbers, across) {
  if (!across) return numbers;
  return Array.from({ length: numbers.length / across }, (_, k) =>
    numbers.subarray(k * across, (k + 1) * across),
  );
}

// Numbers that change with the round.
export class Moving {
  constructor(description) {
    Object.assign(this, description);
  }

  // Which frame shows at a round, or -1 before the first.
  frameAt(round) {
    const { offsets, rounds } = this.frames;
    const shown = Math.max(round - this.lag, 0);
    return rounds ? rounds.findLastIndex((from) => from <= shown) : Math.min(shown, offsets.length - 1);
  }

  // Gives null if there is nothing to show yet.
  at(round) {
    const { codes, width, offsets, scales } = this.frames;
    const m = this.frameAt(round);
    if (m < 0) return null;
    const numbers = new Float64Array(this.stop - this.start);
    for (let i = 0; i < numbers.length; i++) {
      const code = codes[m * width + this.start + i];
      numbers[i] = code === GAP ? Number.NaN : offsets[m] + scales[m] * code;
    }
    return inRows(numbers, this.across);
  }
}

export const moves = ({ y, z, marker }) => [y, z, marker?.color].some((part) => part instanceof Moving);

// A trace with the numbers of one round, or null if it has none yet.
export function traceAt(trace, round) {
  const key = ["y", "z"].find((name) => trace[name] instanceof Moving);
  if (key) {
    const values = trace[key].at(round);
    return values && { ...trace, [key]: values };
  }
  return moves(trace)
    ? { ...trace, marker: { ...trace.marker, color: trace.marker.color.at(round) } }
    : trace;
}

export function deserialize(bytes) {
  const body = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const arrays = new Map();
  // With a `stride`, each number is a change from the one that far before it. The sums wrap around, as in Python.
  const array = (Kind, [from, to], stride = 0) => {
    if (from === to) return new Kind();
    if (!arrays.has(from)) {
      const numbers = new Kind(bytes.slice(body + from, body + to).buffer);
      if (stride) for (let i = stride; i < numbers.length; i++) numbers[i] += numbers[i - stride];
      arrays.set(from, numbers);
    }
    return arrays.get(from);
  };
  // JSON.parse's own reviver would be called for every label and date, which takes several times as long.
  const revived = (value) => {
    if (value.$numbers) return inRows(array(Float64Array, value.$numbers), value.across);
    for (const key of Array.isArray(value) ? value.keys() : Object.keys(value)) {
      if (value[key] && typeof value[key] === "object") value[key] = revived(value[key]);
    }
    if (value.$codes)
      return { ...value, codes: array(Int16Array, value.$codes, value.changes ? value.width : 0) };
    return value.frames ? new Moving(value) : value;
  };
  return revived(JSON.parse(new TextDecoder().decode(bytes.subarray(4, body))));
}
