package dev.chandler.sandbox.s3;

import dev.chandler.sandbox.wire.Xml;
import java.util.Set;

/** One of a bucket's lifecycle rules. */
record LifecycleRule(Xml rule) {
  private static final String GREATER = "ObjectSizeGreaterThan";
  private static final String LESS = "ObjectSizeLessThan";
  private static final int DAYS_BEFORE_INFREQUENT_ACCESS = 30;

  /** Throws if S3 would refuse the rule. */
  void check() {
    checkFilter();
    if (rule.all("NoncurrentVersionExpiration").stream().anyMatch(it -> it.text().isBlank())) {
      throw S3Errors.malformed();
    }
    if (!rule.texts("Date").stream().allMatch(it -> it.contains("T00:00:00"))) {
      throw S3Errors.invalidArgument("'Date' must be at midnight GMT");
    }
    checkTransitions("Transition", "Expiration", "Days");
    checkTransitions(
        "NoncurrentVersionTransition", "NoncurrentVersionExpiration", "NoncurrentDays");
  }

  private void checkFilter() {
    if (rule.all("Filter").stream().anyMatch(it -> it.children().size() > 1)
        || rule.all("Filter", "And").stream().anyMatch(it -> it.children().size() < 2)) {
      throw S3Errors.malformed();
    }
    var keys = rule.texts("Key");
    if (Set.copyOf(keys).size() < keys.size()) {
      throw S3Errors.invalidRequest("Duplicate Tag Keys are not allowed.");
    }
    var greater = rule.texts(GREATER);
    var less = rule.texts(LESS);
    if (!greater.isEmpty()
        && !less.isEmpty()
        && number(greater.getFirst()) >= number(less.getFirst())) {
      throw S3Errors.invalidRequest("'" + GREATER + "' has to be less than '" + LESS + "'.");
    }
    if (keys.isEmpty() && greater.isEmpty() && less.isEmpty()) {
      return;
    }
    var with = " cannot be specified with " + (keys.isEmpty() ? "Object Size." : "Tags.");
    if (!rule.all("AbortIncompleteMultipartUpload").isEmpty()) {
      throw S3Errors.invalidRequest("AbortIncompleteMultipartUpload" + with);
    }
    if (rule.text("Expiration", "ExpiredObjectDeleteMarker").equals("true")) {
      throw S3Errors.invalidRequest("ExpiredObjectDeleteMarker" + with);
    }
  }

  private void checkTransitions(String transition, String expiration, String days) {
    for (var move : rule.all(transition)) {
      if (move.text(days).isEmpty()) {
        continue;
      }
      long after = number(move.text(days));
      var storageClass = move.text("StorageClass");
      if (storageClass.endsWith("_IA") && after < DAYS_BEFORE_INFREQUENT_ACCESS) {
        throw S3Errors.invalidArgument(
            "'%s' in %s action must be greater than or equal to 30 for storageClass '%s'"
                .formatted(days, transition, storageClass));
      }
      var expires = rule.text(expiration, days);
      if (!expires.isEmpty() && number(expires) <= after) {
        throw S3Errors.invalidArgument(
            "'%1$s' in the %2$s action must be greater than '%1$s' in the %3$s action"
                .formatted(days, expiration, transition));
      }
    }
  }

  private static long number(String text) {
    if (!text.matches("\\d{1,18}")) {
      throw S3Errors.malformed();
    }
    return Long.parseLong(text);
  }
}
