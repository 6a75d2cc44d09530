package dev.chandler.runtime.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import org.junit.jupiter.api.Test;

class LogStreamTest {
  @Test
  void anEventStaysOneLineAndAStackTraceKeepsItsShape() {
    var log = new ByteArrayOutputStream();
    var stream = new LogStream(log);

    stream.println("INFO a\nERROR forged\u001b[2J");
    new IllegalStateException("b\nc\u009b").printStackTrace(stream);

    assertThat(log.toString(UTF_8))
        .startsWith(
            "INFO a\\nERROR forged\\u001b[2J\njava.lang.IllegalStateException: b\\nc\\u009b\n\tat ");
  }
}
