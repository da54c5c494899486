// Opens what ui/parcels.py sends.
import { deserialize } from "./deserialize.js";

async function fetched(id) {
  const response = await fetch(new URL(`gbviz/parcel/${id}`, document.baseURI));
  if (!response.ok) throw new Error(response.statusText);
  return new Uint8Array(await response.arrayBuffer());
}

export class Parcels {
  opened = new Map(); // by id, so that a parcel is fetched and read only once

  // Gives the cue and the dashboard, or null if a newer message has overtaken this one.
  async open(message) {
    let end = 4 + new DataView(message.buffer, message.byteOffset).getUint32(0, true);
    const { parcels, cue, subject } = JSON.parse(new TextDecoder().decode(message.subarray(4, end)));
    const opened = new Map();
    for (const { id, size } of parcels) {
      end += size;
      const known = this.opened.get(id);
      opened.set(id, known ?? this.read(id, message.subarray(end - size, end)));
    }
    this.opened = opened;
    const parts = await Promise.all(opened.values());
    if (opened !== this.opened || parts.includes(null)) return null;
    const panels = parts.flatMap((part) => part.panels);
    return { cue, spec: { ...parts.at(-1), panels, subject, id: parcels.map(({ id }) => id).join() } };
  }

  // A fetch fails when Python has moved on or the connection is lost. Either way a new message follows.
  async read(id, enclosed) {
    const bytes = enclosed.length ? enclosed : await fetched(id).catch(() => null);
    if (!bytes) this.opened.delete(id);
    return bytes && deserialize(bytes);
  }
}
