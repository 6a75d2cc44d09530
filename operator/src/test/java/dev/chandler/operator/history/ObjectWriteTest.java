package dev.chandler.operator.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class ObjectWriteTest {
  private static ObjectWrite update(String before, String after) throws IOException {
    var object =
        "{\"metadata\": {\"generation\": 3, \"managedFields\": %1$s}, \"spec\": {\"v\": %1$s}}";
    var review =
        "{\"request\": {\"userInfo\": {\"username\": \"ann\", \"extra\": {\"username\": \"bob\"}}, \"oldObject\": %s, \"object\": %s}}"
            .formatted(object.formatted(before), object.formatted(after));
    return ObjectWrite.read(new ByteArrayInputStream(review.getBytes(UTF_8)));
  }

  private static String nested(String value) {
    return "[".repeat(9000) + value + "]".repeat(9000);
  }

  @Test
  void anObjectOfAnyDepthIsRead() throws IOException {
    var write = update(nested("1"), nested("\"1\""));

    assertThat(write.user()).isEqualTo("ann");
    assertThat(write.old().orElseThrow().getGeneration()).isEqualTo(3);
    assertThat(write.changesSpec()).isTrue();
    assertThat(update(nested("1"), nested("1")).changesSpec()).isFalse();
  }
}
