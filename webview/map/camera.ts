export interface Camera {
  x: number;
  y: number;
  scale: number;
}

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

type Size = Pick<Box, 'width' | 'height'>;

const MARGIN = 20;

export function zoomed({ x, y, scale }: Camera, factor: number, about: Pick<Box, 'x' | 'y'>): Camera {
  const next = Math.min(2, Math.max(Math.min(0.1, scale), scale * factor));
  return { x: about.x - ((about.x - x) * next) / scale, y: about.y - ((about.y - y) * next) / scale, scale: next };
}

export function fitted(world: Box, { width, height }: Size): Camera {
  const scale = Math.max(0.005, Math.min(1, (width - 2 * MARGIN) / world.width, (height - 2 * MARGIN) / world.height));
  return { x: (width - world.width * scale) / 2 - world.x * scale, y: MARGIN - world.y * scale, scale };
}

/** Moves no further than it must to show the box. */
export function revealing({ x, y, scale }: Camera, box: Box, { width, height }: Size): Camera {
  const within = (offset: number, start: number, length: number, room: number) =>
    Math.max(Math.min(offset, room - MARGIN - (start + length) * scale), MARGIN - start * scale);
  return { x: within(x, box.x, box.width, width), y: within(y, box.y, box.height, height), scale };
}
