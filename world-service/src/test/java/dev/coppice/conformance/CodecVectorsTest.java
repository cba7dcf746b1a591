package dev.coppice.conformance;

import dev.coppice.protocol.CellCodec;
import dev.coppice.protocol.Hashes;
import dev.coppice.protocol.InstanceCodec;
import dev.coppice.protocol.ShardSets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Records what the server's encoders make of chosen items. What is expected is their input, not a decoder's output. */
class CodecVectorsTest {
    private static final HexFormat HEX = HexFormat.of();

    private final Random random = new Random(1);
    private final List<CodecVectors.Items> items = new ArrayList<>();

    @Test
    void codecs() {
        instances("no instances", 10, IntStream.empty(), index -> 3);
        instances("the last of ten million", 10_000_000, IntStream.of(9_999_999), index -> 3);
        instances("every state", 16, IntStream.range(1, 16), index -> index);
        instances("scattered", 4_096, random.ints(40, 0, 4_096), index -> 3);
        instances("clumped", 1_000_000, IntStream.range(0, 30).map(i -> i + i / 10 * 400_000), index -> 3 + index % 2);
        items.add(new CodecVectors.Items(
                "an instance stands again",
                9,
                0,
                List.of("2 03", "5 01"),
                HEX.formatHex(InstanceCodec.encode(new int[] {2}, index -> 0)),
                List.of("5 01"),
                false));
        for (int side = 1; side <= 8; side++) {
            wholeCells(side * side, (1 << side) - 1);
        }
        patch(
                "a patch of the front keeps the back",
                "000102030405060708",
                "000109030405060708",
                0b0010,
                CellCodec.FRONT);
        patch(
                "a patch of the back keeps the front",
                "000102030405060708",
                "000102030415161718",
                0b1111,
                CellCodec.BACK);
        patch("a patch of holes alone", "000102030405060708", "00ff0203ffff0607ff", 0b1001, CellCodec.FRONT);
        patch(
                "a patch of a hole and both faces",
                "000102030405060708",
                "00ff200304ff210708",
                0b0011,
                CellCodec.FRONT | CellCodec.BACK);
        items.add(new CodecVectors.Items(
                "a cell is repaired",
                9,
                1,
                List.of("4 01ffff"),
                HEX.formatHex(CellCodec.encode(List.of(CellCodec.Part.whole(4, null, 1)))),
                List.of(),
                false));
        malformed("an index at the bound", 5, 0, HEX.formatHex(InstanceCodec.encode(new int[] {1, 5}, index -> 3)));
        malformed("instances that end too soon", 100, 0, "34");
        malformed("a count of more items than there are bits", 1 << 30, 0, "3000000ffffffff0");
        malformed("a count of more than 31 bits", 100, 0, "3000000000ffffffffff");
        malformed("gaps with 32 low bits", 100, 0, "34004300000000000000");
        malformed("cells that end too soon", 100, 16, "f03f");

        VectorFiles.save("codecs", new CodecVectors(itemHashes(), terms(), shardSets(), items));
    }

    private List<CodecVectors.ItemHash> itemHashes() {
        return IntStream.of(1, 2, 3, 4, 5, 9, 33, 129)
                .mapToObj(length -> {
                    byte[] value = new byte[length];
                    random.nextBytes(value);
                    int index = length == 1 ? 0 : random.nextInt(10_000_000);
                    return new CodecVectors.ItemHash(
                            index, HEX.formatHex(value), Hashes.hex(Hashes.item(index, value)));
                })
                .toList();
    }

    private static List<CodecVectors.Term> terms() {
        var terms = new ArrayList<CodecVectors.Term>();
        for (String name : List.of("hut", "f\u00e9nce-\ud83c\udf32")) {
            for (int hash : new int[] {0, 0xfedcba98}) {
                terms.add(new CodecVectors.Term("s", name, Hashes.hex(hash), Hashes.hex(Hashes.spawner(name, hash))));
                terms.add(new CodecVectors.Term("w", name, Hashes.hex(hash), Hashes.hex(Hashes.wall(name, hash))));
            }
            terms.add(new CodecVectors.Term("+", name, Hashes.hex(1), Hashes.hex(Hashes.wallBuilt(name))));
            terms.add(new CodecVectors.Term("-", name, Hashes.hex(1), Hashes.hex(Hashes.wallRemoved(name))));
        }
        return terms;
    }

    private List<CodecVectors.ShardSet> shardSets() {
        return Stream.of(
                        IntStream.empty(),
                        IntStream.of(0),
                        IntStream.range(0, 20),
                        random.ints(20, 0, 100_000),
                        IntStream.of(1, 2, 3, 4, 5, Integer.MAX_VALUE - 1))
                .map(shards -> shards.sorted().distinct().toArray())
                .map(shards -> new CodecVectors.ShardSet(
                        IntStream.of(shards).mapToObj(Integer::toString).collect(Collectors.joining(" ")),
                        HEX.formatHex(ShardSets.encode(shards).toByteArray())))
                .toList();
    }

    private void instances(String about, int size, IntStream chosen, IntUnaryOperator state) {
        int[] indices = chosen.sorted().distinct().toArray();
        List<String> lines = IntStream.of(indices)
                .mapToObj(index -> index + " " + HEX.toHexDigits((byte) state.applyAsInt(index)))
                .toList();
        items.add(new CodecVectors.Items(
                about, size, 0, List.of(), HEX.formatHex(InstanceCodec.encode(indices, state)), lines, true));
    }

    /** Each face alone and both, in part and all over, with holes and without; then all holes, and fallen. */
    private void wholeCells(int subCells, int deepest) {
        var parts = new ArrayList<CellCodec.Part>();
        var lines = new ArrayList<String>();
        for (int cell = 1; cell <= 17; cell++) {
            byte[] value = new byte[1 + 2 * subCells];
            value[0] = (byte) (cell == 17 ? 1 : 0);
            for (int sub = 0; sub < subCells; sub++) {
                boolean last = sub == subCells - 1;
                boolean touched = last || (cell & 8) != 0 || random.nextInt(3) == 0;
                boolean hole =
                        cell >= 16 || (touched && ((cell & 3) == 0 || ((cell & 4) != 0 && random.nextInt(4) == 0)));
                int front = touched && (cell & 1) != 0 ? 1 + random.nextInt(Math.min(deepest, 200)) : 0;
                int back = touched && (cell & 2) != 0 ? 1 + random.nextInt(Math.min(deepest, 50)) : 0;
                value[1 + sub] = (byte) (hole ? CellCodec.HOLE : front);
                value[1 + subCells + sub] = (byte) (hole ? CellCodec.HOLE : back);
            }
            parts.add(CellCodec.Part.whole(cell * cell, value, subCells));
            lines.add(cell * cell + " " + HEX.formatHex(value));
        }
        List<String> held = List.of("1 00" + "07".repeat(2 * subCells));
        items.add(new CodecVectors.Items(
                "whole cells of " + subCells + " sub-cells",
                300,
                subCells,
                held,
                HEX.formatHex(CellCodec.encode(parts)),
                lines,
                true));
    }

    private void patch(String about, String before, String after, long subCells, int faces) {
        byte[] bytes = CellCodec.encode(List.of(CellCodec.Part.changed(7, HEX.parseHex(after), subCells, faces)));
        items.add(new CodecVectors.Items(
                about, 9, 4, List.of("7 " + before), HEX.formatHex(bytes), List.of("7 " + after), false));
    }

    private void malformed(String about, int size, int subCells, String bytes) {
        items.add(new CodecVectors.Items(about, size, subCells, List.of(), bytes, List.of("malformed"), false));
    }
}
