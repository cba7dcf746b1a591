package dev.coppice.gateway;

import java.util.Map;
import org.eclipse.jetty.ee11.servlet.ServletCoreRequest;
import org.eclipse.jetty.ee11.servlet.ServletCoreResponse;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.Blocker;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpStatus;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.web.HttpRequestHandler;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.servlet.handler.SimpleUrlHandlerMapping;

@Configuration(proxyBeanMethods = false)
@EnableScheduling
class GatewayConfiguration {
    /** For the handshakes that {@link ShortCut} leaves to the security filters. */
    @Bean
    SimpleUrlHandlerMapping socketRoute(GameSockets sockets) {
        HttpRequestHandler route = (call, answer) -> {
            Request request = ServletCoreRequest.wrap(call);
            try (Blocker.Callback done = Blocker.callback()) {
                if (!sockets.upgrade(request, ServletCoreResponse.wrap(request, answer, false), done)) {
                    done.succeeded();
                    throw new ResponseStatusException(
                            HttpStatus.BAD_REQUEST, "this route takes only a WebSocket handshake");
                }
                done.block();
            }
        };
        return new SimpleUrlHandlerMapping(Map.of(GameSockets.PATH, route), 1);
    }
}
