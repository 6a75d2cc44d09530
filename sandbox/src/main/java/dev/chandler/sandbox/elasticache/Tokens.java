package dev.chandler.sandbox.elasticache;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A group's AUTH tokens.
 *
 * @param digests the SHA-256 digests of the one or two valid tokens, oldest first; {@link #NONE}
 *     lets clients in without a token
 * @param change the change that is in progress or waiting for the maintenance window, if any
 */
record Tokens(List<String> digests, @Nullable Instant modified, @Nullable Change change) {
  private static final String NONE = "";
  private static final Pattern ALLOWED = Pattern.compile("[A-Za-z0-9!&#$^<>-]{16,128}");

  /** A token change: its status (ROTATING or SETTING), and the digests that are valid after it. */
  record Change(String status, List<String> digests, boolean applied) {}

  static Tokens initial(JsonNode input, boolean tls, Instant now) {
    return input.has("AuthToken")
        ? new Tokens(List.of(digest(input, tls)), now, null)
        : new Tokens(List.of(NONE), null, null);
  }

  /** Returns these tokens with the call's requested change, if any, recorded as pending. */
  Tokens ask(JsonNode input, boolean tls) {
    var strategy = input.path("AuthTokenUpdateStrategy").asText("ROTATE");
    if (strategy.equals("DELETE")) {
      throw Refusals.contradictory("An AUTH token can be deleted only when moving to user groups");
    }
    if (!input.has("AuthToken")) {
      if (input.has("AuthTokenUpdateStrategy")) {
        throw Refusals.contradictory("An AuthTokenUpdateStrategy needs an AuthToken");
      }
      return this;
    }
    var digest = digest(input, tls);
    if (strategy.equals("ROTATE")) {
      var both = List.of(digests.getLast(), digest);
      return new Tokens(digests, modified, new Change("ROTATING", both, false));
    }
    if (digests.size() < 2) {
      throw Refusals.invalid("There is no AUTH token to SET. SET is allowed only after ROTATE.");
    }
    if (!digest.equals(digests.getLast())) {
      throw Refusals.invalid("The AUTH token to SET must be the one that was last rotated in");
    }
    return new Tokens(digests, modified, new Change("SETTING", List.of(digest), false));
  }

  Tokens apply(Instant now) {
    return change == null || change.applied
        ? this
        : new Tokens(change.digests, now, new Change(change.status, change.digests, true));
  }

  /** Clears a change that has been applied. Called when the group becomes available again. */
  Tokens settle() {
    return change != null && change.applied ? new Tokens(digests, modified, null) : this;
  }

  @Nullable String status() {
    return change == null ? null : change.status;
  }

  boolean isEnabled() {
    return !digests.getLast().equals(NONE);
  }

  boolean isRequired() {
    return !digests.contains(NONE);
  }

  private static String digest(JsonNode input, boolean tls) {
    var token = input.path("AuthToken").asText();
    if (!tls) {
      throw Refusals.invalid(
          "The AUTH token is only supported when encryption-in-transit is enabled");
    }
    if (!ALLOWED.matcher(token).matches()) {
      throw Refusals.invalid("Invalid AuthToken provided.");
    }
    return Hashing.sha256().hashString(token, UTF_8).toString();
  }
}
