import { Group, type InstancedMesh, Vector3 } from "three";
import type { Level } from "../world/level";
import type { WallCollider } from "../world/wall-collider";
import { rubbleOf } from "./rubble";
import { WallMesh } from "./wall-mesh";

interface DrawnWall {
  /** The level has another once the wall has changed. */
  readonly collider: WallCollider;
  readonly wallMesh: WallMesh;
  readonly rubble: InstancedMesh;
}

/** A mesh and a heap of rubble for each wall within the draw distance. */
export class Walls {
  readonly group = new Group();
  private readonly drawn = new Map<string, DrawnWall>();
  private readonly culledAt = new Vector3(Infinity, 0, 0);

  constructor(
    private readonly level: Level,
    private readonly drawMetres: number,
  ) {}

  /** Call when a wall has changed. It is meshed on the next frame, and so at most once a frame. */
  invalidate(): void {
    this.culledAt.set(Infinity, 0, 0);
  }

  follow(eye: Vector3): void {
    if (this.culledAt.distanceTo(eye) < 4) return;
    this.culledAt.copy(eye);
    const wanted = new Map(this.level.wallsNear(eye, this.drawMetres).map((near) => [near.wall.name, near]));
    for (const name of this.drawn.keys()) if (!wanted.has(name)) this.erase(name);
    for (const [name, collider] of wanted) if (this.drawn.get(name)?.collider !== collider) this.draw(collider);
  }

  dispose(): void {
    for (const name of this.drawn.keys()) this.erase(name);
  }

  private draw(collider: WallCollider): void {
    const { wall } = collider;
    const before = this.drawn.get(wall.name);
    before?.rubble.removeFromParent().dispose();
    const wallMesh = before?.wallMesh ?? new WallMesh();
    wallMesh.show(wall, this.level.geometry.meshPatches(wall.name));
    const rubble = rubbleOf(collider, this.level);
    this.drawn.set(wall.name, { collider, wallMesh, rubble });
    this.group.add(wallMesh.mesh, rubble);
  }

  private erase(name: string): void {
    const drawn = this.drawn.get(name);
    drawn?.wallMesh.dispose();
    drawn?.rubble.removeFromParent().dispose();
    this.drawn.delete(name);
  }
}
