package dev.coppice.storage;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import com.google.protobuf.UnsafeByteOperations;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.agrona.collections.Long2ObjectHashMap;

/** A world's saved state, or changes to it: pieces of numbered items. Not thread-safe. */
public final class Records {
    private static final byte[] DELETED = {};

    private static final class Piece {
        final Long2ObjectHashMap<byte[]> items = new Long2ObjectHashMap<>();
        boolean cleared;
    }

    /** An item that is there. */
    public record Item(PieceKey piece, long number, ByteString value) {
        public String name() {
            return piece.name();
        }

        public <T> T as(Parser<T> parser) {
            return Seal.parse("a record of " + piece.kind() + " '" + name() + "'", value.toByteArray(), parser);
        }
    }

    private final Map<PieceKey, Piece> pieces = new LinkedHashMap<>();

    public boolean isEmpty() {
        return pieces.isEmpty();
    }

    /** The value must not be empty, since that is how a deletion is written. */
    public void put(PieceKey key, long item, byte[] value) {
        if (value.length == 0) {
            throw new IllegalArgumentException("an empty value for " + key);
        }
        piece(key).items.put(item, value);
    }

    /** Makes this the one item of its piece. */
    public void put(PieceKey key, MessageLite value) {
        put(key, 0, value.toByteArray());
    }

    void put(Item item) {
        put(item.piece(), item.number(), item.value().toByteArray());
    }

    public void delete(PieceKey key, long item) {
        piece(key).items.put(item, DELETED);
    }

    public void clear(PieceKey key) {
        Piece piece = piece(key);
        piece.items.clear();
        piece.cleared = true;
    }

    /** Takes out every piece of these kinds, leaving no trace. For state, not for changes. */
    public void discard(Saved.Kind... kinds) {
        var doomed = Set.of(kinds);
        pieces.keySet().removeIf(key -> doomed.contains(key.kind()));
    }

    /** Takes out what lets a request that is sent again count once, which a new incarnation does not know. */
    public void discardRequests() {
        discard(Saved.Kind.KIND_SENDER, Saved.Kind.KIND_ANSWERS, Saved.Kind.KIND_KEYED_HITS);
    }

    /** Applies one piece of changes that came later. */
    void apply(Records later, PieceKey key) {
        Piece changes = requireNonNull(later.pieces.get(key));
        if (changes.cleared) {
            clear(key);
        }
        piece(key).items.putAll(changes.items);
    }

    /** In no order. */
    public Stream<Item> items(Saved.Kind kind) {
        return pieces.keySet().stream().filter(key -> key.kind() == kind).flatMap(key -> itemsOf(key).stream());
    }

    public Optional<Saved.Head> head() {
        return itemsOf(PieceKey.HEAD).stream().findAny().map(item -> item.as(Saved.Head.parser()));
    }

    List<Item> itemsOf(PieceKey key) {
        var found = new ArrayList<Item>();
        Optional.ofNullable(pieces.get(key))
                .ifPresent(piece -> piece.items.forEachLong((number, value) -> {
                    if (value.length > 0) {
                        found.add(new Item(key, number, UnsafeByteOperations.unsafeWrap(value)));
                    }
                }));
        return found;
    }

    Set<PieceKey> keys() {
        return Collections.unmodifiableSet(pieces.keySet());
    }

    void apply(Saved.Piece later) {
        PieceKey key = PieceKey.of(later);
        if (key.kind() == Saved.Kind.UNRECOGNIZED || later.getItemsCount() != later.getValuesCount()) {
            throw UnreadableException.damaged("a piece of state", "its kind is unknown, or its items lack values");
        }
        if (later.getCleared()) {
            clear(key);
        }
        Piece piece = piece(key);
        for (int i = 0; i < later.getItemsCount(); i++) {
            piece.items.put(later.getItems(i), later.getValues(i).toByteArray());
        }
    }

    /** With its deletions. */
    Saved.Piece asChanges(PieceKey key) {
        Piece piece = piece(key);
        var message = named(key).setCleared(piece.cleared);
        piece.items.forEachLong(
                (item, value) -> message.addItems(item).addValues(UnsafeByteOperations.unsafeWrap(value)));
        return message.build();
    }

    /** Only what is there. */
    Saved.Piece asState(PieceKey key) {
        var message = named(key);
        itemsOf(key).forEach(item -> message.addItems(item.number()).addValues(item.value()));
        return message.build();
    }

    private static Saved.Piece.Builder named(PieceKey key) {
        return Saved.Piece.newBuilder().setKind(key.kind()).setName(key.name()).setPart(key.part());
    }

    private Piece piece(PieceKey key) {
        return pieces.computeIfAbsent(key, unknown -> new Piece());
    }
}
