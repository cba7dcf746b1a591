import type { BlockingCheck } from "@coppice/client";
import type { BlockerView, PlayerView, TerritoryView } from "@coppice/rest-types";
import type { Bounds, Point } from "./camera";
import { Painter } from "./painter";
import type { Outline } from "./pick-shape";
import type { PlantedPoint } from "./planted-points";

export const CHECK_MILLIS = 10_000;
/** With more in view than this, an even sample is drawn. */
const MAX_PLANTED = 20_000;

/** The shapes that are drawn over the instances. */
export interface OverlayShapes {
  readonly walls: readonly (readonly Point[])[];
  readonly planted: Iterable<PlantedPoint>;
  readonly players: readonly PlayerView[];
  readonly territories: readonly TerritoryView[];
  readonly blockers: readonly BlockerView[];
  readonly checks: readonly BlockingCheck[];
  readonly selected?: Point;
  /** The selected blocker or territory. */
  readonly outlined?: Outline;
  /** What the selected blocker blocks. */
  readonly held?: readonly (readonly number[])[];
  /** A blocker or a territory that has not been saved. */
  readonly unsaved?: Outline;
  readonly area?: Bounds;
  /** An area that is round. */
  readonly circle?: Point & { readonly radius: number };
  readonly events?: readonly (Point & { readonly isDamage: boolean })[];
}

/** Draws one frame of the overlay on a 2D canvas. */
export class Overlay extends Painter {
  draw(shapes: OverlayShapes): void {
    this.clear();

    this.layer("territory", 0.08, [6, 4], () => {
      for (const territory of shapes.territories) this.shape(territory);
    });
    this.layer(
      "text",
      0.1,
      [],
      () => this.outlines(shapes.walls),
      Math.min(4, Math.max(1.2, 0.4 * this.camera.pixelsPerMetre)),
    );
    const inView = [...shapes.planted].filter(({ x, y }) => this.isInView(x, y, 0));
    const step = Math.ceil(inView.length / MAX_PLANTED);
    const planted = inView.filter((_, at) => at % step === 0);
    this.layer("good", 0.35, [], () => {
      for (const { x, y } of planted) this.circle(x, y, 0.4, 2.5);
    });
    this.layer("warn", 0.15, [], () => {
      for (const { at, radius } of shapes.blockers) this.circle(at[0], at[1], radius);
    });
    this.layer("warn", 1, [], () => {
      for (const { at } of shapes.blockers) this.circle(at[0], at[1], 0, 1.5);
    });
    for (const blocked of [false, true]) {
      this.layer(blocked ? "good" : "bad", blocked ? 0.3 : 0, blocked ? [] : [3, 3], () => {
        for (const { at, radius } of shapes.checks.filter((check) => check.blocked === blocked))
          this.circle(at?.x ?? 0, at?.y ?? 0, radius);
      });
    }
    const players = shapes.players.filter(({ at }) => this.isInView(at[0], at[1], 0));
    for (const [colour, pixels] of [
      ["surface", 5.5],
      ["blue", 3.5],
    ] as const) {
      this.layer(colour, 1, [], () => {
        for (const { at } of players) this.circle(at[0], at[1], 0, pixels);
      });
    }
    this.highlights(shapes);
    this.names(shapes, players, planted);
    this.scaleBar();
  }

  private highlights({ area, circle, selected, outlined, unsaved, held = [], events = [] }: OverlayShapes): void {
    for (const damage of [false, true]) {
      this.layer(damage ? "bad" : "blue", 0.45, [], () => {
        for (const { x, y, isDamage } of events) if (isDamage === damage) this.circle(x, y, 0, 3.5);
      });
    }
    if (circle) this.layer("blue", 0.1, [], () => this.circle(circle.x, circle.y, circle.radius));
    if (area) this.layer("blue", 0.1, [], () => this.box(area));
    if (selected) this.layer("text", 0, [], () => this.circle(selected.x, selected.y, 0, 12), 2);
    this.layer(
      "warn",
      0,
      [],
      () => {
        for (const [x = 0, y = 0] of held) this.circle(x, y, 0, 9);
      },
      2,
    );
    if (outlined) this.layer("text", 0, [], () => this.shape(outlined), 2);
    if (unsaved) this.layer("blue", 0.15, [6, 4], () => this.shape(unsaved), 2);
  }

  private names(shapes: OverlayShapes, players: readonly PlayerView[], planted: readonly PlantedPoint[]): void {
    for (const { id, owner, box, circle } of shapes.territories) {
      const name = owner ? `${id} · ${owner}` : id;
      if (box) this.label(name, "territory", box.min[0], box.max[1], 0, -5);
      if (circle)
        this.label(name, "territory", circle.center[0] - circle.radius, circle.center[1] + circle.radius, 0, -5);
    }
    if (this.camera.pixelsPerMetre > 1.5) {
      for (const { name, at } of players) this.label(name, "blue", at[0], at[1], 9, 4);
      for (const { id, type, at, radius } of shapes.blockers)
        this.label(`${id} · ${type}`, "warn", at[0] + radius, at[1], 7, 4);
      for (const { owner, x, y } of planted) if (owner) this.label(owner, "good", x + 0.4, y, 6, 4);
    }
  }

  private shape({ box, circle }: Outline): void {
    if (circle) this.circle(circle.center[0], circle.center[1], circle.radius);
    if (box) this.box({ minX: box.min[0], minY: box.min[1], maxX: box.max[0], maxY: box.max[1] });
  }
}
