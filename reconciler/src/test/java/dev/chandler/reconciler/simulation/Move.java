package dev.chandler.reconciler.simulation;

import dev.chandler.api.Drift;
import dev.chandler.reconciler.memory.Faults;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/**
 * One thing that happens in a schedule. A move that does not apply, such as deleting what is not
 * there, does nothing.
 */
sealed interface Move {
  List<String> OBJECTS =
      List.of("Database/db", "Cache/cache", "Bucket/one", "Bucket/two", "Identity/app");

  /** The edits of each kind's spec. A null removes a field. */
  Map<String, List<String>> EDITS =
      Map.of(
          "Database",
              List.of(
                  "engine: mysql",
                  "engine: null",
                  "backupRetentionDays: 1",
                  "backupRetentionDays: 30",
                  "instanceClass: large",
                  "preset: usual",
                  "rotateEvery: 30m"),
          "Cache",
              List.of(
                  "engine: redis",
                  "engine: null",
                  "backupRetentionDays: 0",
                  "backupRetentionDays: 30",
                  "nodeType: large",
                  "rotationGrace: 1s"),
          "Bucket", List.of("versioning: false", "versioning: null", "adopt: true", "adopt: null"),
          "Identity",
              List.of(
                  "access: []",
                  "access: [{bucket: one, level: Read}]",
                  "access: [{bucket: one, level: Read}, {bucket: two, level: Read}]"));

  List<String> COMMON_EDITS =
      List.of(
          "",
          "",
          "deletionPolicy: Delete",
          "deletionPolicy: Delete",
          "deletionPolicy: Retain",
          "suspend: true",
          "suspend: null",
          "drift: Report",
          "drift: Report",
          "drift: Repair",
          "tags: {invalid: x}",
          "tags: null",
          "tags: {team: a}");

  /** Creates an object, or changes some fields of its spec. */
  record Edit(String object, String fields) implements Move {}

  /** Creates a Bucket that names a resource which someone else made. */
  record DeclareOverForeign(String object, boolean adopts, Drift drift) implements Move {}

  /** Plans an edit, makes it, and compares the plan with what happens. */
  record PlanAndEdit(String object, String fields) implements Move {}

  record Delete(String object) implements Move {}

  /** Approves the plan that the status shows, if any. */
  record Approve(String object) implements Move {}

  record Rotate(String object) implements Move {}

  record RollPods(String object) implements Move {}

  /** Changes the Preset usual, or the Account's name prefix and tags. */
  record EditPlatform(String object, String fields) implements Move {}

  record Admit(boolean whether) implements Move {}

  /** Deletes the namespace with its objects, and creates one of the same name. */
  record RecreateNamespace() implements Move {}

  /** Replaces the cluster with one that is restored from its backup. */
  record RebuildCluster() implements Move {}

  record TakeOver() implements Move {}

  record BackUpLedgers() implements Move {}

  /** Puts one Ledger back as it was in the last backup. If the backup lacks it, it is lost. */
  record RestoreLedger(String object) implements Move {}

  /** Someone changes an object's resource or Secret without telling Chandler. */
  record HandEdit(String object, Tampering what) implements Move {}

  enum Tampering {
    CHANGE_SETTING,
    LENGTHEN_RETENTION,
    CHANGE_PASSWORD,
    DELETE_RESOURCE,
    DELETE_SECRET
  }

  /** Makes one of the operator's next writes go wrong. */
  record Fault(int afterWrites, Faults.Effect effect) implements Move {}

  /** Reconciles one of the objects that are due, chosen by its place in the queue. */
  record ReconcileOne(int place) implements Move {}

  record Settle() implements Move {}

  record Wait(int seconds) implements Move {}

  /** A schedule dwells on a few objects, so that its moves meet. */
  static List<Move> schedule(RandomGenerator random) {
    var objects = List.of(pick(random, OBJECTS), pick(random, OBJECTS));
    var moves = new ArrayList<Move>();
    objects.forEach(it -> moves.addAll(opening(random, it)));
    moves.add(new Settle());
    moves.add(new BackUpLedgers());
    for (int count = 4 + random.nextInt(14); count > 0; count--) {
      moves.add(event(random, pick(random, objects)));
      if (random.nextInt(3) == 0) {
        moves.add(new Fault(random.nextInt(14), pick(random, List.of(Faults.Effect.values()))));
      }
      switch (random.nextInt(8)) {
        case 0, 1, 2, 3 -> moves.add(new Settle());
        case 4, 5 -> moves.add(new ReconcileOne(random.nextInt(4)));
        case 6 -> moves.add(new Wait(pick(random, List.of(1, 20, 600))));
        default -> {}
      }
    }
    return moves;
  }

  /** Some objects start with what later moves would seldom reach: an adoption, or a grant. */
  private static List<Move> opening(RandomGenerator random, String object) {
    if (object.startsWith("Bucket/") && random.nextInt(4) == 0) {
      return List.of(
          new DeclareOverForeign(object, true, pick(random, List.of(Drift.values()))),
          new Settle(),
          new Approve(object));
    }
    if (object.startsWith("Identity/") && random.nextBoolean()) {
      return List.of(
          new Edit("Bucket/one", ""),
          new Edit(object, "access: [{bucket: one, level: Read}]"),
          new Settle(),
          new Edit(object, "drift: " + pick(random, List.of(Drift.values()))));
    }
    return List.of(new Edit(object, pick(random, COMMON_EDITS)));
  }

  private static Move event(RandomGenerator random, String object) {
    var edits = EDITS.get(object.substring(0, object.indexOf('/')));
    return switch (random.nextInt(34)) {
      case 32, 33 -> new Edit(object, "drift: " + pick(random, List.of(Drift.values())));
      case 0, 1, 2, 3, 4 -> new Edit(object, pick(random, edits));
      case 5, 6, 7 -> new Edit(object, pick(random, COMMON_EDITS));
      case 8, 9 -> new PlanAndEdit(object, pick(random, edits));
      case 10, 11 -> new Delete(object);
      case 12, 13, 14, 15 -> new Approve(object);
      case 16, 17, 18 -> new Rotate(object);
      case 19 -> new RollPods(object);
      case 20, 21, 22 -> new HandEdit(object, pick(random, List.of(Tampering.values())));
      case 23 -> new BackUpLedgers();
      case 24, 25 -> new RestoreLedger(object);
      case 26 ->
          new DeclareOverForeign(
              pick(random, List.of("Bucket/one", "Bucket/two")),
              random.nextBoolean(),
              pick(random, List.of(Drift.values())));
      case 27 -> new Admit(random.nextBoolean());
      case 28 ->
          random.nextBoolean()
              ? new EditPlatform(
                  "Preset/database.usual",
                  "defaults: {backupRetentionDays: " + pick(random, List.of(2, 20)) + "}")
              : new EditPlatform(
                  "Account/default",
                  pick(
                      random,
                      List.of("namePrefix: other", "tags: {cost: a}", "state: {bucket: state}")));
      case 29 -> new RecreateNamespace();
      case 30 -> new RebuildCluster();
      default -> new TakeOver();
    };
  }

  private static <T> T pick(RandomGenerator random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
