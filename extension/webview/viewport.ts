/** Zooms and moves the drawing within its window. */

import { type Point, scaleToFit, type Size } from "../src/map/layout";

const MARGIN = 12;
const [LEAST_SCALE, MOST_SCALE] = [0.2, 3];
/** A press that moves less than this many pixels is a click. */
const DRAG_PIXELS = 4;

export class Viewport {
  /** Whether the last press moved the map, and so is no click on the box under it. */
  wasDragged = false;
  private content: Size = { width: 1, height: 1 };
  private offset: Point = { x: 0, y: 0 };
  private scale = 1;

  constructor(
    private readonly frame: HTMLElement,
    private readonly drawing: HTMLElement,
  ) {
    frame.addEventListener("wheel", (event) => this.zoom(event), { passive: false });
    frame.addEventListener("pointerdown", (event) => this.drag(event));
  }

  get room(): Size {
    const { clientWidth, clientHeight } = this.frame;
    return { width: clientWidth - 2 * MARGIN, height: clientHeight - 2 * MARGIN };
  }

  fit(content = this.content): void {
    this.content = content;
    this.scale = Math.max(LEAST_SCALE, scaleToFit(content, this.room));
    this.moveTo(
      (this.frame.clientWidth - content.width * this.scale) / 2,
      (this.frame.clientHeight - content.height * this.scale) / 2,
    );
  }

  /** Move as little as it takes to bring an element into sight. */
  reveal(element: Element): void {
    const [box, frame] = [element.getBoundingClientRect(), this.frame.getBoundingClientRect()];
    const shift = (before: number, after: number) => Math.max(0, before) - Math.max(0, after);
    this.moveTo(
      this.offset.x + shift(frame.left - box.left, box.right - frame.right),
      this.offset.y + shift(frame.top - box.top, box.bottom - frame.bottom),
    );
  }

  private zoom(event: WheelEvent): void {
    event.preventDefault();
    const wanted = this.scale * Math.exp(-event.deltaY / 500);
    const factor = Math.min(MOST_SCALE, Math.max(LEAST_SCALE, wanted)) / this.scale;
    const { left, top } = this.frame.getBoundingClientRect();
    const [x, y] = [event.clientX - left, event.clientY - top];
    this.scale *= factor;
    this.moveTo(x - (x - this.offset.x) * factor, y - (y - this.offset.y) * factor);
  }

  private drag(press: PointerEvent): void {
    const { frame, offset } = this;
    this.wasDragged = false;
    frame.onpointermove = ({ clientX, clientY, buttons, pointerId }) => {
      const [dx, dy] = [clientX - press.clientX, clientY - press.clientY];
      if (buttons === 0) {
        frame.onpointermove = null;
      } else if (this.wasDragged || Math.hypot(dx, dy) > DRAG_PIXELS) {
        this.wasDragged = true;
        frame.setPointerCapture(pointerId);
        this.moveTo(offset.x + dx, offset.y + dy);
      }
    };
  }

  private moveTo(x: number, y: number): void {
    this.offset = { x, y };
    this.drawing.style.transform = `translate(${x}px, ${y}px) scale(${this.scale})`;
  }
}
