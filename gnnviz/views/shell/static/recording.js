// Replies that were worked out in advance.

/** The reverse of packing.py. Gives the data, and a function from a key to its text. */
export async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { data, texts } = await new Response(stream).json();
  const pieces = texts.flatMap(([, cut]) => cut.filter((piece) => typeof piece === "string"));
  const byKey = new Map(texts);
  const whole = (piece) => (typeof piece === "string" ? piece : pieces[piece]);
  return [data, (key) => byKey.get(key)?.map(whole).join("")];
}
