package dev.chandler.manifests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.core.Json;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

class CommonAccessTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          a, b | b, c | b
          {bucket: a, level: Read} | {bucket: a, level: ReadWrite} | {bucket: a, level: Read}
          {bucket: a, level: ReadWrite} | {bucket: a, level: Read, prefix: p/} | {bucket: a, level: Read, prefix: p/}
          {bucket: a, level: Read} | {bucket: a, level: Write}, {bucket: b, level: Read} | ""
          {bucket: a, level: Read} | {queue: a, level: Read} | ""
          {actions: [Get, Put], resources: [r]} | {actions: [Get, List], resources: ['*']} | {actions: [Get], resources: [r]}
          {actions: ['*']} | {actions: [Get]} | {actions: [Get]}
          {actions: [Get], conditions: [x]} | {actions: [Get]} | {actions: [Get], conditions: [x]}
          {actions: [Get]} | {actions: [Get], conditions: [x]} | {actions: [Get], conditions: [x]}
          {effect: Deny, actions: [Get]} | {effect: Deny, actions: [Put]} | {effect: Deny, actions: [Get]}, {effect: Deny, actions: [Put]}
          """)
  void keepsWhatBothListsGrant(String earlier, String later, String common) {
    assertThat(
            CommonAccess.of(yaml("l: [" + earlier + "]"), yaml("l: [" + later + "]"), Set.of("l")))
        .isEqualTo(yaml("l: [" + common + "]"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          a | a, b | a
          a, b | b, c | b, c
          a | "" | ""
          {prefix: ab, level: Read}, {prefix: c, level: Read} | {prefix: a, level: ReadWrite} | {prefix: ab, level: Read}
          {actions: [Get], resources: [r]} | {actions: ['*'], resources: [r]} | {actions: [Get], resources: [r]}
          {actions: [Get], resources: [r, s]} | {actions: [Get], resources: [r, t]} | {actions: [Get], resources: [r, t]}
          {effect: Deny, actions: [Get]} | "" | {effect: Deny, actions: [Get]}
          {effect: Deny, actions: [Get]}, {actions: [Put]} | "" | {effect: Deny, actions: [Get]}
          a | a, b, {effect: Deny, actions: [Get]} | a, {effect: Deny, actions: [Get]}
          """)
  void addsOnlyWhatMayReplaceALostEntry(String earlier, String later, String expected) {
    var newest = yaml("l: [" + later + "]");
    var once = CommonAccess.withReplacements(yaml("l: [" + earlier + "]"), newest, Set.of("l"));

    assertThat(once).isEqualTo(yaml("l: [" + expected + "]"));
    assertThat(CommonAccess.withReplacements(once, newest, Set.of("l"))).isEqualTo(once);
  }

  private static ObjectNode yaml(String text) {
    return Json.convert(
        new Load(LoadSettings.builder().build()).loadFromString(text), ObjectNode.class);
  }
}
