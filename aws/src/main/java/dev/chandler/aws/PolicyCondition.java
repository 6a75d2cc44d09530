package dev.chandler.aws;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** One test of one key in a statement's {@code Condition}, as it is written. */
public record PolicyCondition(String test, String key, List<String> values) {
  public static List<PolicyCondition> in(JsonNode statement) {
    return statement
        .path("Condition")
        .propertyStream()
        .flatMap(
            test ->
                test.getValue()
                    .propertyStream()
                    .map(
                        it ->
                            new PolicyCondition(
                                test.getKey(), it.getKey(), Grants.texts(it.getValue()).toList())))
        .toList();
  }

  /** Whether the test holds for what is not among the values. */
  public boolean isNegated() {
    return test.contains("Not");
  }
}
