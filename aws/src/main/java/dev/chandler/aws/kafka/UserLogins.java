package dev.chandler.aws.kafka;

import static java.util.Objects.requireNonNullElse;

import dev.chandler.aws.Placement;
import dev.chandler.core.Password;
import java.util.List;

/**
 * The names and secrets of one KafkaUser's logins.
 *
 * @param slots the logins that the object may ever have had. Only a derived name has a second.
 * @param isAsFound whether the user was adopted, and its secret keeps all that it need not change
 * @param hasAdministrator whether the cluster has Chandler's own user
 */
record UserLogins(
    ClusterOutputs cluster,
    Placement place,
    Password password,
    List<Slot> slots,
    boolean isAsFound,
    boolean hasAdministrator) {

  /** Whether the secret is to keep its content. A plan comes before any password is read. */
  boolean keepsContent() {
    return isAsFound && (password.found() || password.equals(Password.UNCHOSEN));
  }

  /** Whether ACLs can be read, which a plan cannot do before the cluster is ready for it. */
  boolean seesAcls() {
    return cluster.exists() && hasAdministrator;
  }

  String username(Slot slot) {
    var own = slot.name(place.name());
    return slot == Slot.FIRST ? requireNonNullElse(password.username(), own) : own;
  }

  /** The login that this slot has if it is the current one. */
  ScramSecret.Login login(Slot slot) {
    return new ScramSecret.Login(username(slot), password.value());
  }

  ScramSecret secret(Slot slot) {
    return new ScramSecret(
        place,
        cluster.name(),
        slot.name(place.name()),
        cluster.arn(),
        cluster.keyArn(),
        slot.label());
  }

  boolean mayHaveTwo() {
    return slots.contains(Slot.SECOND);
  }
}
