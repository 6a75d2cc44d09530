package dev.chandler.core;

import java.util.Optional;

/**
 * Says which object holds a name that the cloud would let two objects use, such as a Kafka login.
 * It is shared by every replica and shard. Steps reach it through {@link NameClaims}.
 */
public interface NameRegistry {
  /**
   * A registry in which every name is free, for a caller that runs a single object, such as a
   * benchmark.
   */
  NameRegistry NONE =
      new NameRegistry() {
        @Override
        public Optional<Address> holder(String name) {
          return Optional.empty();
        }

        @Override
        public Address claim(String name, Address claimant) {
          return claimant;
        }

        @Override
        public void release(String name, Address claimant) {}
      };

  /** The object that holds the name, if any does. */
  Optional<Address> holder(String name);

  /**
   * Claims the name if it is free, and returns its holder. If two claims race, exactly one wins.
   */
  Address claim(String name, Address claimant);

  /** Frees the name, if this object holds it. */
  void release(String name, Address claimant);
}
