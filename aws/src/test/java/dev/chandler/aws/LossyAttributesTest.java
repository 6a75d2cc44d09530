package dev.chandler.aws;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Json;
import dev.chandler.tofu.ResourceChange;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LossyAttributesTest {
  private static final String RULES = "aws_s3_bucket_lifecycle_configuration";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      aws_cloudwatch_log_group | {'retention_in_days': 0} | {'retention_in_days': 365} | true
      aws_cloudwatch_log_group | {'retention_in_days': 30} | {'retention_in_days': 0} | false
      aws_cloudwatch_log_group | null | {'retention_in_days': 1} | false
      aws_db_instance | {'backup_retention_period': 7} | {'backup_retention_period': 6} | true
      aws_db_instance | {'backup_retention_period': 0} | {'backup_retention_period': 7} | false
      aws_db_instance | {'backup_retention_period': 7} | {} | false
      aws_dynamodb_table | {'ttl': [{'enabled': false}]} | {'ttl': [{'enabled': true}]} | true
      aws_dynamodb_table | {'ttl': [{'enabled': true, 'attribute_name': 'a'}]} | {'ttl': [{'enabled': true, 'attribute_name': 'b'}]} | true
      aws_dynamodb_table | {'ttl': [{'enabled': true, 'attribute_name': 'a'}]} | {'ttl': [{'enabled': false}]} | false
      aws_dynamodb_table | {'point_in_time_recovery': [{'enabled': true}]} | {'point_in_time_recovery': [{'enabled': false}]} | true
      aws_dynamodb_table | {'point_in_time_recovery': [{'enabled': true}]} | {} | false
      aws_s3_bucket_versioning | {'versioning_configuration': [{'status': 'Enabled'}]} | null | true
      aws_ecr_lifecycle_policy | null | {'repository': 'r', 'policy': 'p'} | true
      aws_ecr_lifecycle_policy | null | {'policy': 'p'} | false
      aws_msk_configuration | {'server_properties': 'log.retention.ms=-1'} | {'server_properties': 'a=b'} | true
      aws_msk_configuration | {'server_properties': 'log.retention.hours=1'} | {'server_properties': 'log.retention.minutes=60'} | false
      aws_msk_configuration | {'server_properties': ''} | {'server_properties': 'log.cleanup.policy=compact'} | true
      aws_msk_configuration | {'server_properties': ''} | {'server_properties': 'log.retention.bytes=1000'} | true
      """)
  void knowsWhichChangesKeepLess(String type, String before, String after, boolean expected) {
    assertThat(keepsLess(type, before, after)).isEqualTo(expected);
  }

  /** Against what the rules would delete of a grid of objects. */
  @Test
  void rulesWidenExactlyIfSomeObjectWouldGoSooner() {
    var random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      var before = rules(random);
      var after = rules(random);
      var sooner =
          Stream.of("z", "az", "abz", "bz").anyMatch(key -> life(after, key) < life(before, key));

      assertThat(keepsLess(RULES, json(before), json(after)))
          .as("%s to %s", before, after)
          .isEqualTo(sooner);
    }
  }

  private static List<Map.Entry<String, Integer>> rules(Random random) {
    return Stream.generate(
            () ->
                Map.entry(
                    List.of("", "a", "ab", "b").get(random.nextInt(4)), 1 + random.nextInt(3)))
        .limit(random.nextInt(3))
        .toList();
  }

  private static int life(List<Map.Entry<String, Integer>> rules, String key) {
    return rules.stream()
        .filter(it -> key.startsWith(it.getKey()))
        .mapToInt(Map.Entry::getValue)
        .min()
        .orElse(Integer.MAX_VALUE);
  }

  private static String json(List<Map.Entry<String, Integer>> rules) {
    return rules.stream()
        .map(
            it ->
                "{'status': 'Enabled', 'filter': [{'prefix': '%s'}], 'expiration': [{'days': %d}]}"
                    .formatted(it.getKey(), it.getValue()))
        .collect(joining(",", "{'bucket': 'b', 'rule': [", "]}"));
  }

  private static boolean keepsLess(String type, String before, String after) {
    return LossyAttributes.keepLess(
        new ResourceChange(
            type + ".a",
            type,
            Json.read(before.replace('\'', '"')),
            Json.read(after.replace('\'', '"'))),
        List.of());
  }
}
