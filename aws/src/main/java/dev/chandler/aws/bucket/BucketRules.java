package dev.chandler.aws.bucket;

import com.google.common.base.CharMatcher;
import dev.chandler.api.BucketSpec;
import dev.chandler.api.BucketSpec.LifecycleRule;
import dev.chandler.api.BucketSpec.StorageClass;
import dev.chandler.aws.CloudNames;
import dev.chandler.aws.Overrides;
import dev.chandler.aws.SpecRules;
import dev.chandler.aws.links.PolicyRules;
import dev.chandler.aws.links.Service;
import dev.chandler.core.Problem;
import java.util.EnumSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the mistakes in a Bucket's spec that S3 would refuse, without calling S3. */
final class BucketRules {
  private static final List<String> RESERVED_SUFFIXES =
      List.of("-s3alias", "--ol-s3", ".mrap", "--x-s3", "--table-s3");
  private static final int MIN_DAYS_TO_INFREQUENT_ACCESS = 30;

  private BucketRules() {}

  static List<Problem> problems(BucketSpec spec) {
    var rules = new SpecRules(spec, BucketKind.OVERRIDES, BucketKind.KEYS);
    if (spec.name() != null) {
      checkName(rules, spec.name());
      rules.refuseIf(
          spec.name().contains(".") && !Overrides.isUnset(spec, "acceleration_status"),
          "spec.overrides.acceleration_status",
          "S3 cannot accelerate a bucket whose name has a dot");
    }
    BucketKind.checkObjectLock(rules, spec, spec.versioning());
    PolicyRules.check(rules, spec, Service.S3);
    checkCopies(rules, spec);
    SpecRules.each(
        "spec.lifecycle", spec.lifecycle(), (field, it) -> checkLifecycle(rules, field, it));
    SpecRules.each(
        "spec.cors",
        spec.cors(),
        (field, it) -> {
          checkWildcards(rules, field + ".origins", it.origins(), 1);
          checkWildcards(rules, field + ".headers", it.headers(), 1);
          checkWildcards(rules, field + ".exposeHeaders", it.exposeHeaders(), 0);
        });
    return rules.problems();
  }

  private static void checkCopies(SpecRules rules, BucketSpec spec) {
    var lock = spec.objectLock();
    if (lock != null) {
      rules
          .refuseIf(!spec.versioning(), "spec.objectLock", "needs spec.versioning: true")
          .refuseIf(
              lock.mode() != null && lock.days() == null, "spec.objectLock.mode", "needs days");
    }
    var replication = spec.replication();
    if (replication != null) {
      rules.refuseIf(!spec.versioning(), "spec.replication", "needs spec.versioning: true");
      PolicyRules.checkPrefix(rules, "spec.replication.prefix", replication.prefix(), Service.S3);
    }
    var logs = spec.accessLogs();
    if (logs != null) {
      PolicyRules.checkPrefix(rules, "spec.accessLogs.prefix", logs.prefix(), Service.S3);
    }
  }

  private static void checkName(SpecRules rules, String name) {
    rules.refuseIf(name.contains(".."), "spec.name", "S3 does not allow two dots in a row");
    rules.refuseIf(
        name.matches("\\d+(\\.\\d+){3}"),
        "spec.name",
        "S3 does not allow a name that looks like an IP address");
    CloudNames.RESERVED_PREFIXES.forEach(
        it ->
            rules.refuseIf(
                name.startsWith(it), "spec.name", "S3 reserves names that start with " + it));
    RESERVED_SUFFIXES.forEach(
        it ->
            rules.refuseIf(
                name.endsWith(it), "spec.name", "S3 reserves names that end with " + it));
  }

  private static void checkLifecycle(SpecRules rules, String path, LifecycleRule rule) {
    var clears = Boolean.TRUE.equals(rule.clearDeleteMarkers());
    rules.refuseIf(
        clears && rule.expireAfterDays() != null,
        path + ".clearDeleteMarkers",
        "cannot go with expireAfterDays, which clears them too");
    rules.refuseIf(
        !clears
            && rule.expireAfterDays() == null
            && rule.expireOldVersionsAfterDays() == null
            && rule.abortUploadsAfterDays() == null
            && rule.transitions().isEmpty()
            && rule.oldVersionTransitions().isEmpty(),
        path,
        "does nothing: set expireAfterDays, expireOldVersionsAfterDays, abortUploadsAfterDays or transitions");
    checkFilter(rules, path, rule);
    checkTransitions(
        rules,
        path + ".transitions",
        rule.transitions(),
        "expireAfterDays",
        rule.expireAfterDays());
    checkTransitions(
        rules,
        path + ".oldVersionTransitions",
        rule.oldVersionTransitions(),
        "expireOldVersionsAfterDays",
        rule.expireOldVersionsAfterDays());
    SpecRules.each(
        path + ".oldVersionTransitions",
        rule.oldVersionTransitions(),
        (field, it) ->
            rules.refuseIf(it.afterDays() == 0, field + ".afterDays", "must be at least 1"));
  }

  private static void checkFilter(SpecRules rules, String path, LifecycleRule rule) {
    var larger = rule.largerThanBytes();
    var smaller = rule.smallerThanBytes();
    var isNarrow = !rule.tags().isEmpty() || larger != null || smaller != null;
    var apart = "S3 refuses this in a rule with tags or sizes; give it a rule of its own";
    rules
        .refuseIf(
            isNarrow && rule.abortUploadsAfterDays() != null,
            path + ".abortUploadsAfterDays",
            apart)
        .refuseIf(
            isNarrow && Boolean.TRUE.equals(rule.clearDeleteMarkers()),
            path + ".clearDeleteMarkers",
            apart)
        .refuseIf(
            larger != null && smaller != null && smaller <= larger,
            path + ".smallerThanBytes",
            "must be more than largerThanBytes");
  }

  private static void checkTransitions(
      SpecRules rules,
      String path,
      List<BucketSpec.Transition> moves,
      String expiryField,
      @Nullable Integer expiry) {
    var classes = EnumSet.noneOf(StorageClass.class);
    for (int i = 0; i < moves.size(); i++) {
      var move = moves.get(i);
      var field = Problem.item(path, i);
      var infrequent =
          move.storageClass() == StorageClass.STANDARD_IA
              || move.storageClass() == StorageClass.ONEZONE_IA;
      rules.refuseIf(
          infrequent && move.afterDays() < MIN_DAYS_TO_INFREQUENT_ACCESS,
          field + ".afterDays",
          "must be at least " + MIN_DAYS_TO_INFREQUENT_ACCESS + " for " + move.storageClass());
      rules.refuseIf(
          expiry != null && move.afterDays() >= expiry,
          field + ".afterDays",
          "must be less than " + expiryField);
      rules.refuseIf(
          !classes.add(move.storageClass()), field + ".storageClass", "appears twice in this rule");
    }
  }

  private static void checkWildcards(
      SpecRules rules, String path, List<String> values, int allowed) {
    rules.requireEach(
        path,
        values,
        it -> CharMatcher.is('*').countIn(it) <= allowed,
        "S3 allows " + (allowed == 0 ? "no" : "only one") + " * here");
  }
}
