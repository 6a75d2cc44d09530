package dev.chandler.aws.database;

import com.google.common.base.Strings;
import dev.chandler.api.DatabaseSpec;
import dev.chandler.aws.Overrides;
import dev.chandler.aws.SpecRules;
import dev.chandler.core.Problem;
import java.util.List;
import java.util.Set;

/** Finds the problems of a Database's spec that need no other object to be seen. */
final class DatabaseRules {
  private static final Set<Integer> MONITORING_INTERVALS = Set.of(0, 1, 5, 10, 15, 30, 60);

  private DatabaseRules() {}

  static List<Problem> problems(DatabaseSpec spec, SpecRules rules) {
    var replica = spec.replicaOf() != null;
    spec.parameters()
        .keySet()
        .forEach(
            name ->
                rules
                    .refuseIf(
                        spec.rebootParameters().containsKey(name),
                        "spec.parameters." + name,
                        "is in spec.rebootParameters too")
                    .refuseIf(
                        DatabaseStack.STATIC_PARAMETERS.contains(name)
                            && spec.engine() == DatabaseSpec.Engine.postgres,
                        "spec.parameters." + name,
                        "must be in spec.rebootParameters"));
    return rules
        .refuseIf(
            spec.engine() == DatabaseSpec.Engine.mysql && !spec.engineVersion().contains("."),
            "spec.engineVersion",
            "MySQL's major versions have two numbers, such as 8.4")
        .refuseIf(
            !MONITORING_INTERVALS.contains(spec.monitoringIntervalSeconds()),
            "spec.monitoringIntervalSeconds",
            "must be 0, 1, 5, 10, 15, 30 or 60")
        .refuseIf(
            spec.maxStorageGiB() != null && spec.maxStorageGiB() * 10 < spec.storageGiB() * 11,
            "spec.maxStorageGiB",
            "must be at least 10% more than spec.storageGiB")
        .refuseIf(
            spec.kmsKeyArn() != null && !spec.encrypted(), "spec.kmsKeyArn", "needs spec.encrypted")
        .refuseIf(spec.kmsKey() != null && !spec.encrypted(), "spec.kmsKey", "needs spec.encrypted")
        .refuseIf(
            spec.parameterGroup() != null
                && !(spec.parameters().isEmpty() && spec.rebootParameters().isEmpty()),
            "spec.parameterGroup",
            "cannot go with parameters, which make a group of its own")
        .refuseIf(
            spec.multiAz() && spec.overrides() != null && spec.overrides().has("availability_zone"),
            "spec.overrides.availability_zone",
            "needs spec.multiAz to be false")
        .refuseIf(
            replica && spec.snapshot() != null, "spec.snapshot", "cannot go with spec.replicaOf")
        .refuseIf(
            replica && (spec.passwordSecret() != null || spec.rotateEvery() != null),
            "spec.replicaOf",
            "a replica has its source's password, so it takes no passwordSecret or rotateEvery")
        .refuseIf(
            spec.restore() != null && (replica || spec.snapshot() != null || spec.adopts()),
            "spec.restore",
            "cannot go with spec.replicaOf, spec.snapshot or spec.adopt")
        .refuseIf(
            spec.restore() != null
                && PointInTime.parse(Strings.nullToEmpty(spec.restore().time())).isEmpty(),
            "spec.restore.time",
            "must be a date and a time with its zone, such as 2027-01-05T09:50:00Z")
        .refuseIf(
            spec.iamAuthentication() != null
                && !Overrides.isUnset(spec, "iam_database_authentication_enabled"),
            "spec.overrides.iam_database_authentication_enabled",
            "cannot go with spec.iamAuthentication")
        .checkMaintenanceWindow(spec.maintenanceWindow(), 30)
        .checkRotation(spec, spec.passwordSecret())
        .problems();
  }
}
