package dev.chandler.cli.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LinkRuleTest {
  @TempDir Path folder;

  @Test
  void aCycleIsReportedAtEachFieldInIt() throws IOException {
    write("a", "Bucket", "", "kmsKey: resource/b");
    write("b", "Resource", "", "recipe: key\n  inputsFrom: {origin: bucket/a}");
    write("c", "Bucket", "", "accessLogs: {bucket: a}");

    assertThat(errors(""))
        .containsExactly(
            "a.yaml:5: spec.kmsKey: makes a cycle: Bucket a -> Resource b -> Bucket a. Remove one of these references",
            "b.yaml:6: spec.inputsFrom.origin: makes a cycle: Resource b -> Bucket a -> Resource b. Remove one of these references");
  }

  @Test
  void twoQueuesMayNotWantTheSameEventsOfOneBucket() throws IOException {
    write("a", "Queue", "shop", "subscriptions:\n  - {topic: t}\n  - {bucket: up, prefix: in/}");
    write("b", "Queue", "billing", "subscriptions: [{bucket: shop/up, suffix: .jpg}]");
    write("c", "Queue", "billing", "subscriptions: [{bucket: up}]");
    write("d", "Queue", "shop", "subscriptions: [{bucket: up, events: [Removed]}]");

    assertThat(errors(""))
        .singleElement()
        .asString()
        .startsWith(
            "b.yaml:5: spec.subscriptions[0]: overlaps spec.subscriptions[1] of Queue shop/a at a.yaml:7,");
  }

  @Test
  void anObjectThatNamesNoNamespaceIsInTheGivenOne() throws IOException {
    write("a", "Queue", "shop", "subscriptions: [{bucket: up}]");
    write("b", "Queue", "", "subscriptions: [{bucket: up}]");

    assertThat(errors("")).isEmpty();
    assertThat(errors("shop")).singleElement().asString().contains("of Queue shop/a");
  }

  private void write(String name, String kind, String namespace, String spec) throws IOException {
    Files.writeString(
        folder.resolve(name + ".yaml"),
        "apiVersion: chandler.dev/v1\nkind: %s\nmetadata: {name: %s%s}\nspec:\n  %s\n"
            .formatted(kind, name, namespace.isEmpty() ? "" : ", namespace: " + namespace, spec));
  }

  private List<String> errors(String namespace) {
    return FileOptions.readerFor(namespace)
        .read(List.of(folder), false, Optional.empty())
        .errors()
        .stream()
        .map(it -> it.toString().replace(folder + "/", ""))
        .toList();
  }
}
