package dev.chandler.operator.reconcile;

import dev.chandler.core.Entry;
import dev.chandler.kinds.aws.Placement;
import dev.chandler.tofu.StackStep;
import dev.chandler.tofu.engine.Engine;
import java.util.List;
import java.util.Optional;

/** What a Ledger says that its object has in the cloud. */
public final class Holdings {
  private Holdings() {}

  /** Whether anything has been made, or may have been by a run that was cut short. */
  public static boolean any(Entry entry) {
    return entry.proven() != null
        || !arns(entry).isEmpty()
        || entry.stored().keySet().stream().anyMatch(it -> it.contains("/creating/"));
  }

  public static String name(Entry entry) {
    return Optional.ofNullable(entry.proven())
        .flatMap(it -> it.outputs().text("name"))
        .orElse("(never finished)");
  }

  /** Whether someone else made its resource. */
  public static boolean isAdopted(Entry entry) {
    return entry.saved().containsKey(Placement.ADOPTED)
        || (entry.proven() != null && entry.proven().outputs().is(Placement.ADOPTED));
  }

  public static List<String> arns(Entry entry) {
    return entry.storedAnywhere(StackStep.STATE).stream()
        .flatMap(it -> Engine.arnsIn(it).stream())
        .toList();
  }
}
