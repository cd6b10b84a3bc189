import pixelmatch from "pixelmatch";
import { PNG } from "pngjs";

export interface DifferingPixel {
  readonly x: number;
  readonly y: number;
  /** In each screenshot, from 0 to 255. */
  readonly brightness: readonly [number, number];
}

const CHANNELS = 4;
/** A pixel counts only if these neighbours differ too. A thinner streak is an edge that was rounded the other way. */
const BLOCK = [-1, 0, 1].flatMap((dy) => [-1, 0, 1].map((dx) => [dx, dy] as const));

/** Where two screenshots differ in what both show, row by row. They are PNGs in base64. */
export function* differingPixels(own: string, rival: string): Generator<DifferingPixel> {
  const images = [own, rival].map((png) => PNG.sync.read(Buffer.from(png, "base64")));
  const [width, height] = [Math.min(...images.map((it) => it.width)), Math.min(...images.map((it) => it.height))];
  const [first, second] = images.map((image) => {
    const part = new PNG({ width, height });
    PNG.bitblt(image, part, 0, 0, width, height);
    return part.data;
  }) as [Buffer, Buffer];
  const mask = Buffer.alloc(first.length);
  if (pixelmatch(first, second, mask, width, height, { diffMask: true, includeAA: true }) === 0) return;
  const differs = (x: number, y: number): boolean => mask[CHANNELS * (y * width + x + 1) - 1] !== 0;
  for (let y = 1; y < height - 1; y++) {
    for (let x = 1; x < width - 1; x++) {
      if (!differs(x, y) || !BLOCK.every(([dx, dy]) => differs(x + dx, y + dy))) continue;
      const at = CHANNELS * (y * width + x);
      const brightnessIn = (data: Buffer): number =>
        data.subarray(at, at + 3).reduce((sum, value) => sum + value, 0) / 3;
      yield { x, y, brightness: [brightnessIn(first), brightnessIn(second)] };
    }
  }
}

/** What is kept around the content of a cropped screenshot, and the least that is kept. */
const CROP = { margin: 24, width: 280, height: 100 };

/** Screenshots without the blank space at their right and bottom, all cut to one size. */
export function cropped(screenshots: readonly string[]): string[] {
  const images = screenshots.map((png) => PNG.sync.read(Buffer.from(png, "base64")));
  let [right, bottom] = [CROP.width, CROP.height];
  for (const { data, width } of images) {
    const blank = data.readUInt32BE(data.length - CHANNELS);
    for (let at = 0; at < data.length / CHANNELS; at++) {
      if (data.readUInt32BE(at * CHANNELS) === blank) continue;
      right = Math.max(right, (at % width) + CROP.margin);
      bottom = Math.max(bottom, Math.floor(at / width) + CROP.margin);
    }
  }
  return images.map((image) => {
    const part = new PNG({ width: Math.min(right, image.width), height: Math.min(bottom, image.height) });
    PNG.bitblt(image, part, 0, 0, part.width, part.height);
    return PNG.sync.write(part).toString("base64");
  });
}
