import { type Schema, schema, t } from "@colyseus/schema";

/** A way to keep which trees are gone, in chunks of neighbouring indices. SchemaReader.java reads both. */
export interface TreeModel {
  readonly treesPerChunk: number;
  readonly Chunk: new () => Schema;
  fell(chunk: Schema, tree: number): void;
}

/** Schema fields of 32 bits. One that was never set is not sent, and one that is costs 5 bytes, to an array's 6. */
export function words(count: number) {
  const names = Array.from({ length: count }, (_, word) => `w${word}`);
  return { names, Words: schema(Object.fromEntries(names.map((name) => [name, t.uint32().optional()]))) };
}

/** As many as a schema can have. */
const bitset = words(62);

const GoneList = schema({ gone: t.array("uint16") });

export const treeModels: Record<string, TreeModel> = {
  bitsets: {
    treesPerChunk: 32 * bitset.names.length,
    Chunk: bitset.Words,
    fell(chunk, tree) {
      const fields = chunk as unknown as Record<string, number | undefined>;
      const name = bitset.names[tree >> 5] as string;
      fields[name] = ((fields[name] ?? 0) | (1 << (tree & 31))) >>> 0;
    },
  },
  lists: {
    treesPerChunk: 4096,
    Chunk: GoneList,
    fell(chunk, tree) {
      (chunk as InstanceType<typeof GoneList>).gone.push(tree);
    },
  },
};
