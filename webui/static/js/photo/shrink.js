// @ts-check
// Makes a large JPEG smaller before it is sent, and keeps what it says of its lens and of which way up it is.

const USED_PX = 4032;
const SPARED_PX = 4400; // a photo that is only a little too large would lose more by being packed again
const HEAD_BYTES = 2 ** 21;
const QUALITY = 0.93;
const [START, EXIF, COLOUR_PROFILE, SCAN] = [0xffd8, 0xffe1, 0xffe2, 0xffda];
const FRAMES = [0xffc0, 0xffc1, 0xffc2];

/** @typedef {{marker: number, start: number, end: number}} Segment */

/**
 * What a JPEG holds before its pixels; nothing for any other file.
 * @param {DataView} head
 * @returns {Segment[]}
 */
function segmentsOf(head) {
  const segments = [];
  if (head.byteLength < 2 || head.getUint16(0) !== START) return [];
  for (let start = 2; start + 4 <= head.byteLength && head.getUint8(start) === 0xff; ) {
    const [marker, end] = [head.getUint16(start), start + 2 + head.getUint16(start + 2)];
    if (marker === SCAN) return segments;
    segments.push({ marker, start, end });
    start = end;
  }
  return [];
}

/**
 * @param {Blob} jpeg
 * @param {number} zoom
 * @returns {Promise<Blob | null>}
 */
async function redrawn(jpeg, zoom) {
  const [bitmap, canvas] = [await createImageBitmap(jpeg), document.createElement("canvas")];
  try {
    [canvas.width, canvas.height] = [Math.round(bitmap.width * zoom), Math.round(bitmap.height * zoom)];
    const context = canvas.getContext("2d");
    if (!context) return null;
    context.imageSmoothingQuality = "high";
    context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
    // A phone that is short of memory draws nothing, and does not say so.
    if (context.getImageData(canvas.width - 1, canvas.height - 1, 1, 1).data[3] === 0) return null;
    return await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", QUALITY));
  } finally {
    bitmap.close();
    canvas.width = 0;
  }
}

/**
 * Browsers differ over EXIF's orientation, so it is hidden from them and put back afterwards.
 * @param {Blob} file
 * @returns {Promise<Blob>} the file itself if it is small enough, or cannot be shrunk here
 */
export async function shrunk(file) {
  try {
    const head = new DataView(await file.slice(0, HEAD_BYTES).arrayBuffer());
    const segments = segmentsOf(head);
    const frame = segments.find(({ marker }) => FRAMES.includes(marker));
    const longest = frame ? Math.max(head.getUint16(frame.start + 5), head.getUint16(frame.start + 7)) : 0;
    if (longest <= SPARED_PX) return file;
    const bytes = (/** @type {Segment} */ { start, end }) => file.slice(start, end);
    const plain = segments.filter(({ marker }) => marker !== EXIF && marker !== COLOUR_PROFILE).map(bytes);
    const pixels = file.slice(segments[segments.length - 1].end);
    const small = await redrawn(new Blob([file.slice(0, 2), ...plain, pixels], { type: "image/jpeg" }), USED_PX / longest);
    if (!small) return file;
    const own = segmentsOf(new DataView(await small.slice(0, HEAD_BYTES).arrayBuffer()));
    const kept = own.filter(({ marker }) => marker !== EXIF).map(({ start, end }) => small.slice(start, end));
    const exif = segments.filter(({ marker }) => marker === EXIF).map(bytes);
    return new Blob([small.slice(0, 2), ...exif, ...kept, small.slice(own[own.length - 1].end)], { type: "image/jpeg" });
  } catch {
    return file;
  }
}
