package dev.chandler.addons.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Impact;
import dev.chandler.core.Json;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObjectReviewTest {
  private static JsonNode object(String kind, String fields) {
    return Json.read("{\"kind\": \"" + kind + "\", " + fields + "}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ClusterRole | "rules": [1]       | "rules": [2, 1] | widens access
          RoleBinding | "subjects": [1, 2] | "subjects": [2] | takes access away
          Service     | "spec": {}         | "spec": {"type": "LoadBalancer"} | widens access
          Service     | "spec": {"ports": [{"port": 80}]} | "spec": {"ports": [{"port": 81}]} | interrupts service
          Deployment  | "spec": {"template": 1} | "spec": {"template": 2} | ''
          Deployment  | "spec": {"replicas": 2} | "spec": {"replicas": 0} | interrupts service
          StatefulSet | "spec": {"template": 1} | "spec": {"template": 2} | interrupts service
          """)
  void marksChangesToAccessAndService(String kind, String before, String after, String marks) {
    var review = ObjectReview.ofChanging(object(kind, before), object(kind, after));

    assertThat(String.join(", ", review.impacts().stream().map(Impact::mark).toList()))
        .isEqualTo(marks);
  }
}
