package dev.coppice.security;

import dev.coppice.world.limit.BadInputException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.server.ServerHttpResponse;
import org.springframework.web.cors.CorsConfiguration;
import org.springframework.web.cors.DefaultCorsProcessor;
import org.springframework.web.filter.CorsFilter;

/** Which web pages may call the routes and open the socket, beside those that the service serves itself. */
final class Origins extends DefaultCorsProcessor {
    private static final Pattern FORM = Pattern.compile("\\*|[a-z][a-z0-9+.-]*://[^/\\s]+/?");

    private Origins() {}

    /** Throws {@link BadInputException} for a pattern that no origin could match. */
    static CorsConfiguration allowing(List<String> patterns) {
        for (String pattern : patterns) {
            if (!FORM.matcher(pattern).matches()) {
                throw new BadInputException(
                        "coppice.allowed-origins takes origins such as https://play.example.com, not '" + pattern
                                + "'");
            }
        }
        var cors = new CorsConfiguration();
        cors.setAllowedOriginPatterns(patterns);
        cors.addAllowedMethod(CorsConfiguration.ALL);
        cors.addAllowedHeader(CorsConfiguration.ALL);
        cors.setExposedHeaders(List.of(HttpHeaders.ETAG, HttpHeaders.RETRY_AFTER, HttpHeaders.WWW_AUTHENTICATE));
        cors.setMaxAge(Duration.ofHours(1));
        return cors;
    }

    static CorsFilter filter(CorsConfiguration cors) {
        var filter = new CorsFilter(request -> cors);
        filter.setCorsProcessor(new Origins());
        return filter;
    }

    @Override
    protected void rejectRequest(ServerHttpResponse response) throws IOException {
        response.setStatusCode(HttpStatus.FORBIDDEN);
        response.getHeaders().setContentType(MediaType.APPLICATION_PROBLEM_JSON);
        response.getBody()
                .write(Refusals.body(HttpStatus.FORBIDDEN, "the Origin header is not in coppice.allowed-origins"));
        response.flush();
    }
}
