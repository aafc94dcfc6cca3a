import type { ComponentChildren, Ref } from 'preact';
import { useRef } from 'preact/hooks';
import { revealing, zoomed, type Camera } from './camera';

const KEY_STEPS: Record<string, [number, number]> = {
  ArrowLeft: [80, 0],
  ArrowRight: [-80, 0],
  ArrowUp: [0, 80],
  ArrowDown: [0, -80],
};

interface Props {
  camera: Camera;
  move: (change: (camera: Camera) => Camera) => void;
  frame: Ref<HTMLDivElement>;
  children: ComponentChildren;
}

/** Pans by drag, wheel and arrow keys, zooms by Ctrl+wheel or pinch, and follows the keyboard's focus. */
export function Viewport({ camera, move, frame, children }: Props) {
  const grip = useRef<{ x: number; y: number }>(undefined);
  const pan = (x: number, y: number) => {
    move((from) => ({ ...from, x: from.x + x, y: from.y + y }));
  };
  return (
    <div
      class="viewport"
      ref={frame}
      tabIndex={0}
      role="group"
      aria-label="The route. Arrow keys move it."
      onPointerDown={({ target, currentTarget, pointerId, button, x, y }) => {
        grip.current = button === 0 && !(target as Element).closest('button') ? { x, y } : undefined;
        if (grip.current) currentTarget.setPointerCapture(pointerId);
      }}
      onPointerMove={({ x, y, buttons }) => {
        if (!grip.current || buttons !== 1) return;
        // `movementX` counts screen pixels, so the map would slip from under the pointer in a zoomed window.
        pan(x - grip.current.x, y - grip.current.y);
        grip.current = { x, y };
      }}
      onWheel={(event) => {
        event.preventDefault();
        const { left, top } = event.currentTarget.getBoundingClientRect();
        const about = { x: event.clientX - left, y: event.clientY - top };
        if (event.ctrlKey || event.metaKey) move((from) => zoomed(from, Math.exp(-event.deltaY / 400), about));
        else pan(-event.deltaX, -event.deltaY);
      }}
      onKeyDown={({ key }) => {
        const step = KEY_STEPS[key];
        if (step) pan(...step);
      }}
      onFocusIn={({ target, currentTarget }) => {
        // A card that moved under the pointer would miss its click.
        if (target === currentTarget || !(target as Element).matches(':focus-visible')) return;
        const [room, box] = [currentTarget.getBoundingClientRect(), (target as Element).getBoundingClientRect()];
        const { x, y, scale } = camera;
        const inWorld = {
          x: (box.x - room.x - x) / scale,
          y: (box.y - room.y - y) / scale,
          width: box.width / scale,
          height: box.height / scale,
        };
        move((from) => revealing(from, inWorld, room));
      }}
    >
      <div class="world" style={{ transform: `translate(${camera.x}px, ${camera.y}px) scale(${camera.scale})` }}>
        {children}
      </div>
    </div>
  );
}
