package dev.chandler.manifests;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.chandler.api.Account;
import dev.chandler.api.AccountSpec;
import dev.chandler.api.Annotations;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.Ephemeral;
import dev.chandler.core.Json;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How one Account's {@code spec.ephemeral} applies to one namespace.
 *
 * <p>A namespace is ephemeral only if it has matched the selector since its own creation. The API
 * server's {@code managedFields} show that, since they say who set each field and when. But an
 * entry's time moves on whenever its writer changes anything else. So the operator also lists the
 * Account in {@link Annotations#EPHEMERAL}, for as long as it sees the namespace match.
 */
public record EphemeralNamespace(ChandlerObject<?> account, ObjectMeta namespace) {
  /** An Account and a namespace that are applied together may be stored in either order. */
  private static final Duration APPLIED_TOGETHER = Duration.ofMinutes(1);

  private static final String NAME_LABEL = "kubernetes.io/metadata.name";
  private static final String LABELS = "/fieldsV1/f:metadata/f:labels";

  /** The value of {@link Annotations#EPHEMERAL} that a namespace should have, if any. */
  public static Optional<String> annotationFor(ObjectMeta namespace, List<Account> accounts) {
    var names =
        accounts.stream()
            .filter(it -> new EphemeralNamespace(it, namespace).isEphemeral())
            .map(it -> it.getMetadata().getName())
            .sorted()
            .collect(joining(" "));
    // With the UID, a copy of the annotation means nothing on another namespace.
    return names.isEmpty() ? Optional.empty() : Optional.of(namespace.getUid() + " " + names);
  }

  private Optional<Ephemeral> selecting() {
    return Optional.ofNullable(((AccountSpec) account.getSpec()).ephemeral())
        .filter(it -> it.selects(namespace.getLabels()));
  }

  /** Whether the namespace's labels match now, whatever they were before. */
  public boolean isSelected() {
    return selecting().isPresent();
  }

  public boolean isEphemeral() {
    return isSelected() && objection().isEmpty();
  }

  /** Why a selected namespace is not ephemeral. A namespace with no UID is yet to be created. */
  public Optional<String> objection() {
    var ephemeral = selecting().orElse(null);
    if (ephemeral == null || namespace.getUid() == null) {
      return Optional.empty();
    }
    var name = account.getMetadata().getName();
    var wasSeen = isListed();
    return ephemeral.labelKeys().stream()
        .filter(key -> !isOwnedByCreator(key) || !(wasSeen || isUnchangedSinceCreation(key)))
        .findFirst()
        .map(key -> "its namespace is not known to have had the label " + key + " from the start")
        .or(
            () ->
                Optional.of("its namespace is older than the last edit of Account " + name)
                    .filter(_ -> !wasSeen && !isYoungerThanSelector()));
  }

  private boolean isListed() {
    var words =
        Splitter.on(' ')
            .splitToList(namespace.getAnnotations().getOrDefault(Annotations.EPHEMERAL, ""));
    return words.getFirst().equals(namespace.getUid())
        && words.lastIndexOf(account.getMetadata().getName()) > 0;
  }

  /**
   * Whether the namespace's creator still owns the label. Whoever else changes or removes a label
   * ends that for good. A plain create also owns the label with the namespace's name, and a
   * server-side apply leaves that one to nobody.
   */
  private boolean isOwnedByCreator(String label) {
    var entries = namespace.getManagedFields();
    var creator = entries.stream().filter(it -> owns(it, NAME_LABEL)).findFirst();
    return creator
        .map(Stream::of)
        .orElseGet(() -> entries.stream().filter(it -> "Apply".equals(it.getOperation())))
        .anyMatch(it -> label.equals(NAME_LABEL) || owns(it, label));
  }

  private static boolean owns(ManagedFieldsEntry entry, String label) {
    return Json.convert(entry, JsonNode.class).at(LABELS).has("f:" + label);
  }

  /** Every owner counts, since an apply of the value that is there already moves no time. */
  private boolean isUnchangedSinceCreation(String label) {
    return label.equals(NAME_LABEL)
        || namespace.getManagedFields().stream()
            .filter(it -> owns(it, label))
            .allMatch(
                it -> it.getTime() != null && !Instant.parse(it.getTime()).isAfter(created()));
  }

  /** Without this, a careless selector would make long-lived namespaces ephemeral. */
  private boolean isYoungerThanSelector() {
    return account.getMetadata().getManagedFields().stream()
        .filter(it -> Json.convert(it, JsonNode.class).at("/fieldsV1/f:spec").has("f:ephemeral"))
        .flatMap(it -> Stream.ofNullable(it.getTime()))
        .map(Instant::parse)
        .max(Comparator.naturalOrder())
        .filter(it -> !it.isAfter(created().plus(APPLIED_TOGETHER)))
        .isPresent();
  }

  public Instant created() {
    return Instant.parse(namespace.getCreationTimestamp());
  }

  /**
   * When the namespace's ttl ends. Empty if there is none, if the namespace is not selected now, or
   * if its {@link Annotations#KEEP_UNTIL} cannot be read.
   */
  public Optional<Instant> expiry() {
    return selecting()
        .flatMap(Ephemeral::lifetime)
        .filter(_ -> namespace.getUid() != null && unreadableExtension().isEmpty())
        .map(it -> created().plus(it))
        .map(end -> keptUntil().filter(end::isBefore).orElse(end));
  }

  /** What is wrong with the namespace's {@link Annotations#KEEP_UNTIL}, if anything. */
  public Optional<String> unreadableExtension() {
    return Optional.of(
            "its namespace's annotation "
                + Annotations.KEEP_UNTIL
                + " is not a date such as 2027-01-31, or a time such as 2027-01-31T18:00:00Z")
        .filter(
            _ ->
                namespace.getAnnotations().containsKey(Annotations.KEEP_UNTIL)
                    && keptUntil().isEmpty());
  }

  /** A date stands for the end of that day in UTC. */
  private Optional<Instant> keptUntil() {
    var text = namespace.getAnnotations().getOrDefault(Annotations.KEEP_UNTIL, "").strip();
    try {
      return Optional.of(text)
          .filter(it -> it.matches("\\d{4}-.*"))
          .map(
              it ->
                  it.contains("T")
                      ? OffsetDateTime.parse(it).toInstant()
                      : LocalDate.parse(it).plusDays(1).atStartOfDay().toInstant(ZoneOffset.UTC));
    } catch (DateTimeParseException unreadable) {
      return Optional.empty();
    }
  }
}
