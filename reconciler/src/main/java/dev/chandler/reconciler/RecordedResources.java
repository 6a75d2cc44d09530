package dev.chandler.reconciler;

import dev.chandler.core.LedgerEntry;
import dev.chandler.core.kind.CloudKind;
import dev.chandler.manifests.KindType;
import java.util.List;
import java.util.Optional;

/** The cloud resources that a Ledger records for its object. */
public record RecordedResources(KindType<?, ?> kind, LedgerEntry entry) {
  /** Whether any resource has been created, or may have been created by an interrupted apply. */
  public boolean any() {
    return entry.proven() != null
        || entry.isBound()
        || !ids().isEmpty()
        || (kind.logic() instanceof CloudKind<?> cloud && cloud.hasUnfinishedCreate(entry));
  }

  public String name() {
    return Optional.ofNullable(entry.proven())
        .flatMap(it -> it.outputs().text("name"))
        .orElse("(never finished)");
  }

  /** The cloud's ids of all the object's resources. */
  public List<String> ids() {
    return ids(entry.stagesWithStoredValues());
  }

  List<String> ids(List<String> stages) {
    return kind.logic() instanceof CloudKind<?> cloud
        ? stages.stream().flatMap(it -> cloud.resourceIds(entry, it).stream()).distinct().toList()
        : List.of();
  }
}
