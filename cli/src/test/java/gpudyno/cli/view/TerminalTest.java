package gpudyno.cli.view;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TerminalTest {
    private static String failure(boolean interactive, Map<String, String> environment) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new Terminal(bytes, interactive, environment).line(Terminal.Style.FAILURE, "bad");
        return bytes.toString(UTF_8);
    }

    @Test
    void colourNeedsATerminalAndNoObjection() {
        assertThat(failure(true, Map.of())).isEqualTo("\033[31mbad\033[0m\n");
        assertThat(failure(true, Map.of("NO_COLOR", "1"))).isEqualTo("bad\n");
        assertThat(failure(true, Map.of("TERM", "dumb"))).isEqualTo("bad\n");
        assertThat(failure(false, Map.of())).isEqualTo("bad\n");
    }
}
