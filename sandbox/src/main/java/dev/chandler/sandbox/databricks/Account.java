package dev.chandler.sandbox.databricks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.InstantSource;
import java.util.UUID;
import java.util.stream.Stream;

/** One Databricks account. All the state that survives a restart is in one JSON tree. */
final class Account {
  private final String name;
  private final String id;
  private final ObjectNode state;
  private final Propagation propagation;
  private final Roles roles;
  private final RateLimit rateLimit = new RateLimit();

  Account(String name, ObjectNode state, AwsView aws, InstantSource clock) {
    this.name = name;
    this.state = state;
    id = uuid("account");
    propagation = new Propagation(clock);
    roles = new Roles(aws, propagation, clock);
    if (state.isEmpty()) {
      principals().populate();
    }
  }

  String name() {
    return name;
  }

  String id() {
    return id;
  }

  /** The application id of the service principal that the account starts with. */
  String adminId() {
    return uuid("admin");
  }

  ObjectNode state() {
    return state;
  }

  Propagation propagation() {
    return propagation;
  }

  Roles roles() {
    return roles;
  }

  RateLimit rateLimit() {
    return rateLimit;
  }

  Principals principals() {
    return new Principals(this);
  }

  Table table(String table) {
    return new Table(state.withObjectProperty(table));
  }

  String newId() {
    long serial = state.path("serial").asLong() + 1;
    state.put("serial", serial);
    return uuid(Long.toString(serial));
  }

  /** Returns a new sixteen-digit id, which is too large for an int. */
  long newNumber() {
    long least = 1_000_000_000_000_000L;
    return least + Math.floorMod(UUID.fromString(newId()).getLeastSignificantBits(), 8 * least);
  }

  /** Returns the name of the object with this id, or the id itself if there is no such object. */
  String nameOf(String objectId) {
    return state
        .valueStream()
        .map(table -> table.path(objectId))
        .flatMap(it -> Route.nameIn(it).stream())
        .findFirst()
        .orElse(objectId);
  }

  Stream<Instant> effects() {
    return Stream.of(propagation.arrivals(), roles.arrivals(), rateLimit.reopens().stream())
        .flatMap(it -> it);
  }

  private String uuid(String of) {
    return UUID.nameUUIDFromBytes((name + "\n" + of).getBytes(UTF_8)).toString();
  }
}
