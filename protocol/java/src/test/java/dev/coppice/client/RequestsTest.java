package dev.coppice.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.InvalidProtocolBufferException;
import dev.coppice.protocol.Proto;
import java.util.List;
import org.junit.jupiter.api.Test;

class RequestsTest {
    private final ClientCore core = new ClientCore(
            ClientOptions.server("dell", "game").builtFor("grove", "0000002a"), new ClientListener() {}, () -> 0);

    @Test
    void aUseCanGiveAYawAndAnOwner() throws InvalidProtocolBufferException {
        assertThat(core.use("hammer", Targets.point(1, 2, 0), 90, "clan")).isNotDone();

        Proto.UseTool use = sent().getUseTool();
        assertThat(use.getYaw()).isEqualTo(90);
        assertThat(use.getOwner()).isEqualTo("clan");
    }

    @Test
    void aHitWithGroupsStillNamesTheLayoutThatItsIndexIsFrom() throws InvalidProtocolBufferException {
        assertThat(core.hit("ann", Proto.Damage.getDefaultInstance(), Targets.instance("grove", 2), List.of("clan")))
                .isNotDone();

        Proto.Request request = sent();
        assertThat(request.getGroupsList()).containsExactly("clan");
        assertThat(request.getHit().getTarget().getLayout()).isEqualTo(0x2a);
    }

    private Proto.Request sent() throws InvalidProtocolBufferException {
        return Proto.ClientMessage.parseFrom(core.nextMessage()).getRequests(0);
    }
}
