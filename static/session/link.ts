// A link's fragment is "v1." and its content as JSON, deflated (with zlib's checksum) and in URL-safe base64.
import { messageOf, siteUrl } from "../api/http";

const VERSION = "v1";
const LARGEST_BYTES = 8_000_000;
const LONGEST_ADDRESS = 2_000_000;

class TooLarge extends Error {}

export async function encodeLink(content: object): Promise<string> {
  const packed = new Blob([JSON.stringify(content)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Whether a browser will follow this link, and `decodeLink` read it. */
export const isOpenable = (fragment: string, content: object) =>
  fragment.length <= LONGEST_ADDRESS && new Blob([JSON.stringify(content)]).size <= LARGEST_BYTES;

/** The address that opens `content` on one of this site's pages. */
export const linkTo = async (path: string, content: object) => `${siteUrl(path)}#${await encodeLink(content)}`;

/** Reads a fragment (without its "#"). `check` gives the content its type, or throws the reason why it is unfit. */
export async function decodeLink<Content>(fragment: string, check: (content: Content) => Content): Promise<Content> {
  const [version, base64] = fragment.split(".");
  if (version !== VERSION && /^v\d+$/.test(version)) {
    throw new Error(`This link has format ${version}, and this Bellman Lab reads ${VERSION}. Open it in a newer one.`);
  }
  const text = await unpack(base64);
  try {
    return check(JSON.parse(text));
  } catch (error) {
    throw new Error(`This link cannot be opened. ${causeOf(error)}`);
  }
}

function causeOf(error: unknown): string {
  if (error instanceof SyntaxError) return "What it holds is not JSON.";
  // A check stumbles so on a part that it takes for granted.
  if (error instanceof TypeError) return "A part of it is missing or of the wrong kind, or it is for another page.";
  return messageOf(error);
}

async function unpack(base64: string): Promise<string> {
  try {
    const bytes = Uint8Array.from(atob(base64.replaceAll("-", "+").replaceAll("_", "/")), (char) => char.charCodeAt(0));
    const unpacked = inPieces(bytes).pipeThrough(new DecompressionStream("deflate"));
    return await readAtMost(unpacked, LARGEST_BYTES);
  } catch (error) {
    if (error instanceof TooLarge) throw error;
    throw new Error("This link is damaged, perhaps cut short when it was copied. Ask for it again.");
  }
}

/** Deflate expands up to a thousandfold and a chunk is unpacked whole, so it is fed small ones. */
function inPieces(bytes: Uint8Array<ArrayBuffer>): ReadableStream<BufferSource> {
  let offset = 0;
  return new ReadableStream({
    pull(controller) {
      if (offset >= bytes.length) return controller.close();
      controller.enqueue(bytes.subarray(offset, offset + 1024));
      offset += 1024;
    },
  });
}

async function readAtMost(stream: ReadableStream<Uint8Array<ArrayBuffer>>, limit: number): Promise<string> {
  const reader = stream.getReader();
  const chunks = [];
  let size = 0;
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    size += read.value.length;
    if (size > limit) throw new TooLarge(`This link unpacks to more than ${limit / 1e6} MB, so it was not opened.`);
    chunks.push(read.value);
  }
  return new Blob(chunks).text();
}
