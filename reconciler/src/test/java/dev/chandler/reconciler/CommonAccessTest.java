package dev.chandler.reconciler;

import static dev.chandler.reconciler.memory.MemoryCluster.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
}
