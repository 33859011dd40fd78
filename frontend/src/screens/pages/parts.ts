/** An upload goes in parts, so that no request is large and a broken connection costs one part. */
import type { PathFile } from "./dropped";

const PART_BYTES = 8 * 1024 ** 2;
const FILES_A_PART = 500;

export interface Part {
  pieces: { path: string; content: Blob }[];
  size: number;
  /** Its first piece is more of the last file of the part before. */
  continued: boolean;
}

export function partsOf(files: PathFile[], partBytes = PART_BYTES): Part[] {
  const parts: Part[] = [];
  for (const { path, file } of files) {
    let start = 0;
    do {
      let part = parts.at(-1);
      if (!part || part.size === partBytes || part.pieces.length === FILES_A_PART) {
        part = { pieces: [], size: 0, continued: start > 0 };
        parts.push(part);
      }
      const content = file.slice(start, start + partBytes - part.size);
      part.pieces.push({ path, content });
      part.size += content.size;
      start += content.size;
    } while (start < file.size);
  }
  return parts;
}
