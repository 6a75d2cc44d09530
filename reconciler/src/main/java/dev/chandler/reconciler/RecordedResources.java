package dev.chandler.reconciler;

import dev.chandler.core.LedgerEntry;
import dev.chandler.core.kind.CloudKind;
import dev.chandler.manifests.KindType;
import java.util.List;
import java.util.Optional;

/** What a Ledger says that its object has in the cloud. */
public record RecordedResources(KindType<?, ?> kind, LedgerEntry entry) {
  /** Whether anything has been made, or may have been by an apply that was cut short. */
  public boolean any() {
    return entry.proven() != null
        || !ids().isEmpty()
        || (kind.logic() instanceof CloudKind<?> cloud && cloud.hasUnfinishedCreate(entry));
  }

  public String name() {
    return Optional.ofNullable(entry.proven())
        .flatMap(it -> it.outputs().text("name"))
        .orElse("(never finished)");
  }

  /** The cloud's ids of all its resources. */
  public List<String> ids() {
    return ids(entry.stagesWithStoredValues());
  }

  List<String> ids(List<String> stages) {
    return kind.logic() instanceof CloudKind<?> cloud
        ? stages.stream().flatMap(it -> cloud.resourceIds(entry, it).stream()).distinct().toList()
        : List.of();
  }
}
