// Reads what serialize.py writes.
const GAP = -32768;

export const payloadId = (bytes) => bytes.subarray(0, 16).join();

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

  // `chosen` lists the feature of rounds 1, 2, ... Gives null if there is nothing to show yet.
  at(round, chosen) {
    const { codes, width, offsets, scales } = this.frames;
    let m = Math.max(Math.min(round - this.lag, offsets.length - 1), 0);
    if (this.feature !== null) {
      m = m && chosen.lastIndexOf(this.feature, m - 1) + 1;
      if (!m) return null;
    }
    const numbers = new Float64Array(this.stop - this.start);
    for (let i = 0; i < numbers.length; i++) {
      const code = codes[m * width + this.start + i];
      numbers[i] = code === GAP ? Number.NaN : offsets[m] + scales[m] * code;
    }
    return inRows(numbers, this.across);
  }
}

export function deserialize(bytes) {
  const body = 20 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(16, true);
  const arrays = new Map();
  const array = (Kind, [from, to]) => {
    if (from === to) return new Kind();
    if (!arrays.has(from)) arrays.set(from, new Kind(bytes.slice(body + from, body + to).buffer));
    return arrays.get(from);
  };
  return JSON.parse(new TextDecoder().decode(bytes.subarray(20, body)), (_, value) => {
    if (value?.$numbers) return inRows(array(Float64Array, value.$numbers), value.across);
    if (value?.$codes) return { ...value, codes: array(Int16Array, value.$codes) };
    return value?.frames ? new Moving(value) : value;
  });
}
