package dev.chandler.core;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One thing that a plan would do to one resource.
 *
 * @param review left out of the action's JSON, from which the ids of plans are made
 */
public record Action(
    Verb verb,
    String resource,
    boolean losesData,
    List<Difference> differences,
    @JsonIgnore Review review) {
  public Action {
    review = requireNonNullElse(review, Review.NONE);
  }

  public Action(Verb verb, String resource, boolean losesData, List<Difference> differences) {
    this(verb, resource, losesData, differences, Review.NONE);
  }

  /** What the action does to the resource. */
  public enum Verb {
    CREATE,
    /** Records a resource that exists and is ours, but is missing from state. */
    IMPORT,
    /** Takes over a resource that was created outside Chandler. */
    ADOPT,
    /** Publishes a Secret for a resource that another tool goes on managing. */
    BIND,
    UPDATE,
    /** Creates a resource again that is in state, but has been deleted from the cloud. */
    RECREATE,
    REPLACE,
    DELETE,
    /** Takes a resource out of state, and leaves it in the cloud. */
    FORGET,
    /** Restricts something that is open to every client, which may cut some clients off. */
    RESTRICT,
    /** Replaces or removes something that Chandler did not set, and has left alone so far. */
    OVERWRITE,
    /** Gives a namespace the resources that an earlier namespace of the same name retained. */
    INHERIT,
    /** Starts to use another copy of some data, and leaves the present copy behind. */
    SWITCH,
    /** Reads the backups from which a new resource is made. */
    RESTORE,
    /** Stops counting a resource towards its namespace's quota, although the resource stays. */
    RELEASE;

    public String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** A value before and after, as JSON; empty if it is not set. Secrets are already masked. */
  public record Difference(String field, String before, String after, boolean forcesReplacement) {
    /** What stands in the place of a secret. */
    public static final String MASK = "(sensitive)";

    public boolean hidesSecret() {
      return before.equals(MASK) || after.equals(MASK);
    }

    @Override
    public String toString() {
      return field
          + ": "
          + (before.isEmpty() ? "unset" : before)
          + " -> "
          + (after.isEmpty() ? "unset" : after);
    }
  }

  public Action with(Review other) {
    return new Action(verb, resource, losesData, differences, other);
  }

  /** This action, with these impacts in place of any review. */
  public Action marked(Set<Impact> impacts) {
    return with(Review.of(impacts));
  }

  public Action marked(Impact impact) {
    return marked(Set.of(impact));
  }

  /** The impacts that its review has found, and those that its verb and its loss of data imply. */
  public Set<Impact> impacts() {
    return Impact.union(
        Stream.of(
            review.impacts(),
            losesData ? Set.of(Impact.LOSES_DATA) : Set.<Impact>of(),
            Impact.onAccess(verb == Verb.BIND || verb == Verb.INHERIT, verb == Verb.RESTRICT)));
  }

  public boolean destroys() {
    return verb == Verb.REPLACE || verb == Verb.DELETE;
  }

  public boolean needsApproval() {
    return losesData
        || EnumSet.of(Verb.ADOPT, Verb.BIND, Verb.RESTRICT, Verb.OVERWRITE).contains(verb)
        || needsClusterWideApproval();
  }

  /** Whether nobody may approve it whose rights end at the object's namespace. */
  public boolean needsClusterWideApproval() {
    return verb == Verb.INHERIT || verb == Verb.RELEASE;
  }

  /**
   * Describes the action without any values. An update lists the arguments that change, and a
   * replacement lists the arguments that force it.
   */
  @Override
  public String toString() {
    var fields =
        differences.stream()
            .filter(it -> verb == Verb.REPLACE ? it.forcesReplacement() : verb == Verb.UPDATE)
            .map(it -> Splitter.on(CharMatcher.anyOf(".[")).splitToList(it.field()).getFirst())
            .distinct()
            .collect(joining(", "));
    var text = verb.word() + " " + resource;
    return fields.isEmpty()
        ? text
        : text + (verb == Verb.REPLACE ? " (forced by " : " (") + fields + ")";
  }
}
