package dev.chandler.reconciler.history;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.chandler.api.Annotations;
import dev.chandler.api.Api;
import dev.chandler.api.HistoryEntry;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The lines of an object's annotation {@link Annotations#ASKED_BY}, each of the form {@code OBJECT
 * SUBJECT by USER}.
 *
 * <p>A line counts only if it names this object and one of its present subjects: a recent
 * generation, or the value that one of the {@link #REQUESTS} has now. So a copied or stale line
 * means nothing. The webhook writes the lines, but what makes them true is an admission policy,
 * which repeats this class's rules in CEL and lets a line begin to count only in a write by the
 * user whom it names. Change the two together.
 *
 * <p>An object is named by its UID. It has none yet when the webhook sees it created, and is then
 * named {@code NAMESPACE/NAME@TIME}, with no name if that is still to be generated.
 */
public record Stamps(ObjectMeta metadata) {
  /** How many generations keep their lines, since the operator may see several edits as one. */
  public static final int GENERATIONS = 5;

  /** How far the webhook's time for a creation or a deletion may be from the API server's. */
  public static final Duration SLACK = Duration.ofSeconds(10);

  /** The annotations with which a person asks for something. */
  public static final List<String> REQUESTS =
      List.of(Annotations.APPROVE, Annotations.ROTATE, Annotations.MOVE_TO);

  private static final Pattern AT_CREATION = Pattern.compile("([^ @]*)@([0-9]{1,12})");

  /**
   * The annotation's value once a user has written the object. It never takes a line from what the
   * user has sent.
   *
   * @param old null if the object is being created
   */
  public static String afterWrite(
      @Nullable ObjectMeta old, ObjectMeta sent, boolean changesSpec, String user, Instant now) {
    var before = Optional.ofNullable(old).map(Stamps::new);
    var generation = old == null ? 1 : old.getGeneration() + (changesSpec ? 1 : 0);
    var object = old == null ? nameOf(sent) + "@" + now.getEpochSecond() : old.getUid();
    var earlier = old == null ? List.of() : subjects(old, old.getGeneration());
    return subjects(sent, generation).stream()
        .flatMap(
            subject ->
                earlier.contains(subject)
                    ? before.flatMap(it -> it.line(subject)).stream()
                    : Stream.of(object + subject + oneLine(user)))
        .collect(joining("\n"));
  }

  /** Who wrote this generation of the spec, if that is known. */
  Optional<String> ofGeneration(long generation) {
    return Optional.of(generation(generation))
        .filter(subjects(metadata, metadata.getGeneration())::contains)
        .flatMap(this::user);
  }

  /**
   * Who gave one of the {@link #REQUESTS} this value. That is known only while it has the value.
   */
  String ofRequest(String annotation, String value) {
    return Optional.of(request(annotation, value))
        .filter(subjects(metadata, metadata.getGeneration())::contains)
        .flatMap(this::user)
        .orElse(HistoryEntry.UNKNOWN);
  }

  private Optional<String> user(String subject) {
    return line(subject).map(it -> it.substring(it.indexOf(' ') + subject.length()));
  }

  private Optional<String> line(String subject) {
    return Splitter.on('\n')
        .splitToStream(metadata.getAnnotations().getOrDefault(Annotations.ASKED_BY, ""))
        .filter(it -> it.startsWith(subject, it.indexOf(' ')))
        .filter(it -> isThisObject(it.substring(0, it.indexOf(' '))))
        .findFirst();
  }

  private boolean isThisObject(String named) {
    var creation = AT_CREATION.matcher(named);
    if (!creation.matches()) {
      return named.equals(metadata.getUid());
    }
    var generated = Strings.nullToEmpty(metadata.getNamespace()) + "/";
    return List.of(nameOf(metadata), generated).contains(creation.group(1))
        && isNear(Long.parseLong(creation.group(2)), metadata.getCreationTimestamp());
  }

  /** Whether the webhook's time, in seconds since the epoch, fits one of the API server's. */
  static boolean isNear(long seconds, String timestamp) {
    return Math.abs(seconds - Instant.parse(timestamp).getEpochSecond()) <= SLACK.toSeconds();
  }

  private static List<String> subjects(ObjectMeta object, long generation) {
    return Stream.concat(
            LongStream.rangeClosed(Math.max(1, generation - GENERATIONS + 1), generation)
                .mapToObj(Stamps::generation),
            REQUESTS.stream()
                .filter(it -> !Strings.isNullOrEmpty(object.getAnnotations().get(it)))
                .map(it -> request(it, object.getAnnotations().getOrDefault(it, ""))))
        .toList();
  }

  private static String generation(long number) {
    return " generation " + number + " by ";
  }

  private static String request(String annotation, String value) {
    return " " + annotation.substring(Api.GROUP.length() + 1) + " " + oneLine(value) + " by ";
  }

  private static String nameOf(ObjectMeta object) {
    return requireNonNullElse(object.getNamespace(), "")
        + "/"
        + Strings.nullToEmpty(object.getName());
  }

  private static String oneLine(String text) {
    return text.replace('\n', ' ');
  }
}
