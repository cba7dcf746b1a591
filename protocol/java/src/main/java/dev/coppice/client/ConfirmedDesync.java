package dev.coppice.client;

import dev.coppice.protocol.Hashes;

record ConfirmedDesync(int shard, String name, int clientHash, int serverHash, long epoch) implements Desync {
    @Override
    public String toString() {
        return "DESYNC shard=" + shard + " name=" + name + " client=" + Hashes.hex(clientHash) + " server="
                + Hashes.hex(serverHash) + " epoch=" + epoch;
    }
}
