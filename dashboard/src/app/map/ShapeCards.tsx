import type { BlockerDetail, TerritoryView } from "@coppice/rest-types";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "../../common/api";
import { useHasRole } from "../data/permissions";
import { type Listing, pathOf } from "../data/queries";
import { brief, count, duration, plural, position } from "../format";
import { Action } from "../ui/Action";
import { Card, CloseButton, DefinitionList, QueryResult } from "../ui/primitives";
import { EVERY_HEIGHT } from "./camera";
import { isAddressable } from "./save-draft";
import { clearSelection, closeUp } from "./selection";

const MAX_HELD_LINKS = 8;

interface Props<T> {
  world: string;
  id: string;
  query: UseQueryResult<T>;
  onEdit(): void;
}

export function BlockerCard({ world, id, query, onEdit }: Props<BlockerDetail | null>): ReactNode {
  const details = ({ type, at, radius, millisLeft, heldCount, held }: BlockerDetail): ReactNode => (
    <>
      <DefinitionList
        of={{
          Type: type,
          Position: position(at),
          Radius: `${brief(radius)} m`,
          Lasts: millisLeft === undefined ? "until it is removed" : `${duration(millisLeft)} more`,
        }}
      />
      <div>
        <h3>Blocks {heldCount > 0 ? plural(heldCount, "instance") : "nothing"}</h3>
        {heldCount === 0 ? (
          <p className="muted">
            No instance in its reach waits to respawn or has an actor, or their <code>blockedBy</code> does not list{" "}
            {type}. Its reach counts height too.
          </p>
        ) : (
          <ul>
            {held.slice(0, MAX_HELD_LINKS).map(({ spawner, index, at }) => (
              <li key={`${spawner} ${index}`}>
                <a href={closeUp(world, { spawner, index }, at)}>{`${spawner} #${index}`}</a>
              </li>
            ))}
            {heldCount > MAX_HELD_LINKS && <li className="muted">and {count(heldCount - MAX_HELD_LINKS)} more</li>}
          </ul>
        )}
      </div>
      <Changes
        path={pathOf(world, "blockers", id)}
        what={`the blocker ${id}`}
        effect="What it blocks can respawn at the next sweep."
        onEdit={onEdit}
      />
    </>
  );
  return (
    <ShapeCard title={`Blocker ${id}`}>
      {isAddressable(id) ? (
        <QueryResult query={query}>{(blocker) => (blocker ? details(blocker) : <Missing />)}</QueryResult>
      ) : (
        <p className="muted">Its name cannot be part of a URL, so only a game server can change it, over its socket.</p>
      )}
    </ShapeCard>
  );
}

export function TerritoryCard({ world, id, query, onEdit }: Props<Listing<TerritoryView>>): ReactNode {
  const corner = (at: readonly number[]): string =>
    position(at.filter((metres, axis) => axis < 2 || Math.abs(metres) < EVERY_HEIGHT));
  const details = ({ owner, box, circle, respawn, access }: TerritoryView): ReactNode => (
    <>
      <DefinitionList
        of={{
          Owner: owner,
          From: box && corner(box.min),
          To: box && corner(box.max),
          Centre: circle && position(circle.center),
          Radius: circle && `${brief(circle.radius)} m`,
          Respawn: respawn.enabled === undefined ? "by type" : respawn.enabled ? "on" : "off",
          Delay: respawn.delay,
          "Sweep every": respawn.sweepEvery,
          "Block radius": respawn.blockRadius === undefined ? undefined : `${brief(respawn.blockRadius)} m`,
          "Blocked by": respawn.blockedBy && (respawn.blockedBy.join(", ") || "nothing"),
          Seasons: respawn.seasons && (respawn.seasons.join(", ") || "all"),
          ...access,
        }}
      />
      <Changes
        path={pathOf(world, "territories", id)}
        what={`the territory ${id}`}
        effect="Its respawn rules and its protection end at once."
        onEdit={onEdit}
      />
    </>
  );
  return (
    <ShapeCard title={`Territory ${id}`}>
      <QueryResult query={query}>
        {({ items }) => {
          const territory = items.find((each) => each.id === id);
          return territory ? details(territory) : <Missing />;
        }}
      </QueryResult>
    </ShapeCard>
  );
}

function ShapeCard({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Card title={title} actions={<CloseButton onClick={clearSelection} />}>
      <div className="body">{children}</div>
    </Card>
  );
}

function Missing(): ReactNode {
  return <p className="muted">It is not in the world any more.</p>;
}

function Changes({
  path,
  what,
  effect,
  onEdit,
}: {
  path: string;
  what: string;
  effect: string;
  onEdit(): void;
}): ReactNode {
  if (!useHasRole("server")) return null;

  async function remove(): Promise<string> {
    await api(path, { method: "DELETE" });
    clearSelection();
    return `Removed ${what}.`;
  }

  return (
    <div className="row end">
      <button type="button" onClick={onEdit}>
        Move or edit
      </button>
      <Action
        label="Remove"
        needs="server"
        look="danger"
        run={remove}
        confirm={{ title: `Remove ${what}?`, text: effect }}
      />
    </div>
  );
}
