package dev.chandler.sandbox.s3;

import static java.util.stream.Collectors.joining;

import dev.chandler.sandbox.wire.Xml;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * An entry of a bucket's notification configuration.
 *
 * @param filters the values of {@code Prefix} and {@code Suffix}, which are URL-encoded
 */
record NotificationRule(
    Target target, String id, String arn, List<String> events, Map<String, String> filters) {
  private static final String PREFIX = "Prefix";
  private static final String SUFFIX = "Suffix";
  private static final Pattern EVENT =
      Pattern.compile(
          """
          (?x) s3:( ObjectCreated:(\\*|Put|Post|Copy|CompleteMultipartUpload)
          | ObjectRemoved:(\\*|Delete|DeleteMarkerCreated) | ObjectTagging:(\\*|Put|Delete)
          | ObjectRestore:(\\*|Post|Completed|Delete) | Replication:(\\*|Operation\\w+)
          | LifecycleExpiration:(\\*|Delete|DeleteMarkerCreated) | LifecycleTransition
          | ObjectAcl:Put | IntelligentTiering | ReducedRedundancyLostObject )
          """);

  /** A kind of destination. */
  enum Target {
    TOPIC("Topic", "sns"),
    QUEUE("Queue", "sqs"),
    FUNCTION("CloudFunction", "lambda");

    private final String element;
    private final String service;

    Target(String element, String service) {
      this.element = element;
      this.service = service;
    }
  }

  /** Reads a configuration's entries, giving an id to those without. Throws for an invalid one. */
  static List<NotificationRule> in(Xml configuration) {
    return Arrays.stream(Target.values())
        .flatMap(
            target ->
                configuration.all(target.element + "Configuration").stream()
                    .map(it -> read(target, it)))
        .toList();
  }

  private static NotificationRule read(Target target, Xml entry) {
    var events = entry.texts("Event");
    var arn = entry.text(target.element);
    if (events.isEmpty() || arn.isEmpty()) {
      throw S3Errors.malformed();
    }
    if (!events.stream().allMatch(EVENT.asMatchPredicate())) {
      throw S3Errors.invalidArgument("The event is not supported for notifications");
    }
    if (!arn.matches("arn:aws:" + target.service + ":[a-z\\d-]+:\\d{12}:[\\w.:$-]+")) {
      throw S3Errors.invalidArgument("The ARN could not be parsed");
    }
    var filters = new TreeMap<String, String>();
    for (var filter : entry.all("Filter", "S3Key", "FilterRule")) {
      var name =
          switch (filter.text("Name").toLowerCase(Locale.ROOT)) {
            case "prefix" -> PREFIX;
            case "suffix" -> SUFFIX;
            default ->
                throw S3Errors.invalidArgument("filter rule name must be either prefix or suffix");
          };
      if (filters.put(name, filter.text("Value")) != null) {
        throw S3Errors.invalidArgument(
            "Cannot specify more than one " + name + " rule in a filter.");
      }
    }
    var id = entry.text("Id");
    return new NotificationRule(
        target, id.isEmpty() ? UUID.randomUUID().toString() : id, arn, events, filters);
  }

  boolean matches(String event, String encodedKey) {
    return events.stream().anyMatch(it -> covers(it, "s3:" + event))
        && encodedKey.startsWith(filter(PREFIX))
        && encodedKey.endsWith(filter(SUFFIX));
  }

  /** Returns whether one event could match both entries. */
  boolean overlaps(NotificationRule other) {
    return events.stream()
            .anyMatch(a -> other.events.stream().anyMatch(b -> covers(a, b) || covers(b, a)))
        && (filter(PREFIX).startsWith(other.filter(PREFIX))
            || other.filter(PREFIX).startsWith(filter(PREFIX)))
        && (filter(SUFFIX).endsWith(other.filter(SUFFIX))
            || other.filter(SUFFIX).endsWith(filter(SUFFIX)));
  }

  /** Writes the entry as S3 gives it back, which is with its filters' names capitalized. */
  String xml() {
    var rules =
        filters.entrySet().stream()
            .map(
                it ->
                    "<FilterRule>%s%s</FilterRule>"
                        .formatted(Xml.leaf("Name", it.getKey()), Xml.leaf("Value", it.getValue())))
            .collect(joining());
    return "<%1$sConfiguration>%2$s%3$s%4$s%5$s</%1$sConfiguration>"
        .formatted(
            target.element,
            Xml.leaf("Id", id),
            Xml.leaf(target.element, arn),
            events.stream().map(it -> Xml.leaf("Event", it)).collect(joining()),
            rules.isEmpty() ? "" : "<Filter><S3Key>" + rules + "</S3Key></Filter>");
  }

  private String filter(String name) {
    return filters.getOrDefault(name, "");
  }

  private static boolean covers(String pattern, String event) {
    return pattern.endsWith("*")
        ? event.startsWith(pattern.replace("*", ""))
        : pattern.equals(event);
  }
}
